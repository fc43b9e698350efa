package team

// The settled values are what a conversation has established, by shared name: the user's input, and the top-level
// fields of the members' results. They never hold a secret, so they are stored as they are and may go to any member.

import (
	"cmp"
	"maps"
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/answer"
)

// sharedKeyword is the annotation that gives a field a shared name other than its own.
const sharedKeyword = "x-shared"

func (f field) sharedName() string {
	return normalize(cmp.Or(f.shape().Annotation(sharedKeyword).Str(), f.Name))
}

// settledValues is never changed once it is in a record.
type settledValues map[string]*jsondoc.Value

// withInput returns the values with those of a team's input put in.
func (s settledValues) withInput(input *jsondoc.Value, roster Roster, mask secret.Mask) settledValues {
	if input.Len() == 0 {
		return s
	}

	updated := settledValues{}
	maps.Copy(updated, s)

	masked := mask.Value(input)
	for _, m := range masked.Members() {
		name, isShared := roster.index().sharedNames()[normalize(m.Key)]
		switch {
		case !isShared:
		case secret.IsMasked(m.Value.String()):
			delete(updated, name)
		default:
			updated[name] = m.Value
		}
	}

	return updated
}

// sharedNames returns the shared name of each input field of the members, by the field's normalized name.
// A name that any member has for a password is not among them.
func (r Roster) sharedNames() map[string]string {
	names := map[string]string{}
	var passwords []string

	for _, s := range r {
		if s.Card == nil {
			continue
		}

		for _, skill := range s.Card.Skills {
			for _, f := range writableFieldsOf(skill.Input) {
				name := normalize(f.Name)
				names[name] = cmp.Or(names[name], f.sharedName())
				if f.isSecret() {
					passwords = append(passwords, name)
				}
			}
		}
	}

	for _, name := range passwords {
		delete(names, name)
	}

	return names
}

// sharing says how a job's fields are tied to the settled values.
type sharing struct {
	// Shares has the shared name of each input field that a settled value may fill.
	Shares map[string]string `json:"shares,omitempty"`
	// Gives has the shared name of each field of the result whose own name is not that. It is empty for a password.
	Gives map[string]string `json:"gives,omitempty"`
	// Own names the fields whose values are this step's alone.
	Own []string `json:"own,omitempty"`
}

func newSharing(step *Step, own []string, roster Roster) sharing {
	s := sharing{Shares: map[string]string{}, Gives: map[string]string{}, Own: own}

	for _, f := range writableFieldsOf(roster.inputOf(step)) {
		if !step.fills(f.Name) && !slices.Contains(own, f.Name) && !f.isSecret() && !f.IsTag && !f.takesRequest() {
			s.Shares[f.Name] = f.sharedName()
		}
	}

	for _, f := range fieldsOf(roster.outputOf(step)) {
		if f.isSecret() {
			s.Gives[f.Name] = ""
		} else if name := f.sharedName(); name != normalize(f.Name) {
			s.Gives[f.Name] = name
		}
	}

	return s
}

// wantedNames returns the shared names that any of some jobs has a field for.
func wantedNames(jobs []job) map[string]bool {
	wanted := map[string]bool{}
	for i := range jobs {
		for _, name := range jobs[i].Shares {
			wanted[name] = true
		}
	}
	return wanted
}

// resultFields returns the top-level fields of an answer's data, in the order of its parts.
func resultFields(output answer.Answer) []jsondoc.Member {
	var fields []jsondoc.Member
	for _, part := range output.Parts() {
		fields = append(fields, dataOf(part).Members()...)
	}
	return fields
}

// reported returns the values that a masked answer of the job gives, by shared name.
func (s *sharing) reported(output answer.Answer) settledValues {
	values := settledValues{}
	for _, m := range resultFields(output) {
		name, isRenamed := s.Gives[m.Key]
		if !isRenamed {
			name = normalize(m.Key)
		}
		if name != "" && m.Value.Kind() != jsondoc.Null {
			values[name] = m.Value
		}
	}

	return values
}

// withSettled returns a job's values with the settled ones put in. One that does not fit its field has only its name
// in common with it, and is left out.
func (j *job) withSettled(values *jsondoc.Value, settled settledValues) *jsondoc.Value {
	if len(j.Shares) == 0 || len(settled) == 0 {
		return values
	}

	input := j.input()
	fields := fieldsOf(input)
	for _, f := range fields {
		if value := settled[j.Shares[f.Name]]; value != nil && refusal(input, fields, f.Name, value) == "" {
			values = values.With(f.Name, value)
		}
	}

	return values
}
