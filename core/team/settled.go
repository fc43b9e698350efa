package team

// The settled values are what a conversation has established, by shared name: the user's input, and the top-level
// fields of the members' results. They never hold a secret, so they are stored as they are and may go to any member.

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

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

// digests stand for the values that a result rests on, by the names of their fields. They are made from masked
// copies, so they tell nothing of a secret. Once made, they are never changed.
type digests map[string]string

// takenPrefix marks the name of a field that is taken from another step.
const takenPrefix = "<"

func digestOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// digestInput returns the digests of all that a job would be sent now, besides its text.
func (j *job) digestInput(settled settledValues, view *View) digests {
	input := digests{}
	for _, m := range j.StoredValues.Members() {
		input[m.Key] = digestOf(m.Value.SortedString())
	}

	for field, name := range j.Shares {
		if value := settled[name]; value != nil {
			input[field] = digestOf(value.SortedString())
		}
	}

	for field, reference := range j.Take {
		from := view.step(reference.StepID())

		text := ""
		switch {
		case reference.pointer() == statePointer:
			text = string(from.State)
		case from.State == stateCompleted:
			if value := reference.findIn(from.maskedOutput()); value != nil {
				text = value.SortedString()
			}
		}

		if secret.IsMasked(text) && from.Run != nil { // Another run may have another secret.
			text += from.Run.ID.String()
		}
		if text != "" {
			input[takenPrefix+field] = digestOf(text)
		}
	}

	return input
}

// changedFields returns the fields whose values are not those that a result rests on. The result, which is read only
// if need be, may show that its member has a new value already.
func (j *job) changedFields(now, then digests, settled settledValues, result func() answer.Answer) []string {
	var changed []string
	var reported, fitting = settledValues(nil), (*jsondoc.Value)(nil)

	for key, digest := range now {
		if then[key] == digest {
			continue
		}

		if value := settled[j.Shares[key]]; value != nil {
			if reported == nil {
				reported = j.reported(result())
			}
			if jsondoc.Equal(reported[j.Shares[key]], value) {
				continue
			}

			if fitting == nil {
				fitting = j.withSettled(nil, settled)
			}
			if fitting.Get(key) == nil {
				continue
			}
		}
		changed = append(changed, strings.TrimPrefix(key, takenPrefix))
	}

	for key := range then {
		if field, wasTaken := strings.CutPrefix(key, takenPrefix); wasTaken && now[key] == "" {
			changed = append(changed, field)
		}
	}

	slices.Sort(changed)
	return changed
}

// isSameResult reports whether two answers have the same data or, if they have none, the same parts.
// A member may well word it anew when it has nothing to change.
func isSameResult(a, b answer.Answer) bool {
	dataA, dataB := dataParts(a), dataParts(b)
	if dataA == nil && dataB == nil {
		return slices.EqualFunc(a.Parts(), b.Parts(), answer.SamePart)
	}

	return slices.EqualFunc(dataA, dataB, jsondoc.Equal)
}

func dataParts(output answer.Answer) []*jsondoc.Value {
	var values []*jsondoc.Value
	for _, part := range output.Parts() {
		if data := dataOf(part); data != nil {
			values = append(values, data)
		}
	}
	return values
}
