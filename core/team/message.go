package team

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// valueFor returns the team's value for a step's field, with its key: the member's own, or else the shared one.
func (p *Plan) valueFor(step *Step, name string) (key string, value *jsondoc.Value) {
	for _, wanted := range []string{fold(qualified(step.Agent, name)), fold(name)} {
		for _, m := range p.Input.Members() {
			if fold(m.Key) == wanted {
				return m.Key, m.Value
			}
		}
	}
	return "", nil
}

// offer is a value of the team's input, for a step's field of its name.
type offer struct {
	property
	key   string
	value *jsondoc.Value
	// refusal says why it cannot fill the field, if it cannot.
	refusal string
}

// offers leaves out the fields that the step fills in another way.
func (p *Plan) offers(step *Step, roster Roster) (offers []offer) {
	skill := roster.SkillOf(step)
	for _, field := range propertiesOf(roster.inputOf(step)) {
		o := offer{property: field}
		o.key, o.value = p.valueFor(step, field.name)
		if o.value == nil || step.Input.Get(field.name) != nil || step.Take[field.name] != "" {
			continue
		}

		o.refusal = refusal(skill, field.name, o.value)
		if fold(o.key) == fold(field.name) && isSecret(skill, field) {
			o.refusal = fmt.Sprintf("a password goes only to the member that is named with it, as in %q", qualified(step.Agent, field.name))
		}

		offers = append(offers, o)
	}

	return offers
}

// inputFor gathers what a step is given before any result is in.
func (p *Plan) inputFor(step *Step, roster Roster) (values *jsondoc.Value) {
	for _, o := range p.offers(step, roster) {
		if o.refusal == "" {
			values = values.With(o.name, o.value)
		}
	}

	for _, m := range step.Input.Members() {
		values = values.With(m.Key, m.Value)
	}
	return values
}

// refusal says why a value cannot fill a skill's field, or is empty.
func refusal(skill *card.Skill, name string, value *jsondoc.Value) string {
	loaded := schemaOf(skill)
	if loaded == nil {
		return ""
	}

	problems, _ := loaded.Validate(jsondoc.NewObject(jsondoc.Pair(name, value)), nil)
	for _, problem := range problems {
		if keys := jsondoc.Keys(problem.Pointer); len(keys) > 0 && keys[0] == name {
			return problem.String()
		}
	}

	return strings.Join(unlisted(skill.Input.Doc, name, "its input"), "")
}

// message words a job: the text, and a data part if the skill's schema can be filled. If it cannot, the
// values go in the text instead, so that none is lost and the agent can ask for the rest.
func (j *job) message(request string, given *jsondoc.Value, earlier func(id string) *Progress) (out run.Outgoing, err error) {
	for _, name := range slices.Sorted(maps.Keys(j.Take)) {
		from := earlier(j.Take[name].Step())
		value := j.Take[name].in(from)
		if value == nil {
			return out, fmt.Errorf("the result of %s has no %s to take", from.ID, cmp.Or(j.Take[name].pointer(), "content"))
		}
		given = given.With(name, value)
	}

	text := cmp.Or(j.Ask, j.Text, request)
	fields := propertiesOf(j.Schema)
	data := given
	complete := false
	for _, field := range fields {
		if data.Get(field.name) == nil && field.takesRequest() {
			data = data.With(field.name, jsondoc.NewString(text))
		} else if data.Get(field.name) == nil && field.required && field.doc.Get("default") != nil {
			data = data.With(field.name, field.doc.Get("default"))
		}
	}

	contract := card.NewContract(j.Schema, card.Inline)
	contract.MediaType = j.MediaType
	if j.Schema != nil && data.Len() > 0 {
		loaded, _ := contract.Schema()
		out.Protect(loaded, data)
		problems, unusable := contract.Validate(data)
		for _, problem := range problems {
			if keys := jsondoc.Keys(problem.Pointer); len(keys) > 0 && j.Take[keys[0]] != "" {
				return out, fmt.Errorf("the value taken from %s does not fit: %s", j.Take[keys[0]], problem)
			}
		}

		complete = len(problems) == 0 && unusable == nil
	}

	if !complete && (len(out.Secrets) > 0 || j.Withheld) {
		return out, errors.New("it has a password but its schema cannot be filled, and a password is never sent as text")
	}

	if !complete && given.Len() > 0 {
		text += "\n"
		for _, m := range given.Members() {
			text += "\n" + cmp.Or(findProperty(fields, m.Key), &property{name: m.Key}).label() + ": " + m.Value.Text()
		}
	}

	out.Add(protocol.Part{Content: text})
	if complete {
		out.Add(contract.Part(data))
	}

	return out, nil
}
