package team

import (
	"fmt"
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
)

// offer is a value of the team's input, for one field of a step.
type offer struct {
	field
	// key is the value's in the team's input.
	key   string
	value *jsondoc.Value
	// refusal says why the value cannot fill the field, if it cannot.
	refusal string
}

// valueFor returns the team's value for a step's field, with its key: the member's own, or else the shared one.
func (p *Plan) valueFor(step *Step, name string) (key string, value *jsondoc.Value) {
	for _, wanted := range []string{normalize(qualified(step.Agent, name)), normalize(name)} {
		if m, found := p.inputByName()[wanted]; found {
			return m.Key, m.Value
		}
	}

	return "", nil
}

// offers matches the team's input to a step's fields, except those that the step fills in another way.
func (p *Plan) offers(step *Step, roster Roster) []offer {
	if p.Input.Len() == 0 {
		return nil
	}

	input := roster.inputOf(step)
	fields := append(fieldsOf(input), p.unnamedFields(step, roster)...)

	var offers []offer
	for _, f := range fields {
		key, value := p.valueFor(step, f.Name)
		if value == nil || step.fills(f.Name) {
			continue
		}

		isShared := normalize(key) == normalize(f.Name)
		if isShared && f.isReadOnly() {
			continue
		}

		o := offer{field: f, key: key, value: value, refusal: refusal(input, fields, f.Name, value)}
		if isShared && f.isSecret() {
			const format = "a password goes only to the member that is named with it, as in %q"
			o.refusal = fmt.Sprintf(format, qualified(step.Agent, f.Name))
		}

		offers = append(offers, o)
	}

	return offers
}

// fills reports whether the step has its own value for a field, or takes one from an earlier step.
func (s *Step) fills(name string) bool {
	_, taken := s.Take[name]
	return taken || s.Input.Get(name) != nil
}

// unnamedFields makes fields of the values that no member names, for a step whose schema invites any.
// A value that could be meant for another member is never among them.
func (p *Plan) unnamedFields(step *Step, roster Roster) []field {
	input := roster.inputOf(step)
	if !invitesOtherFields(input) {
		return nil
	}

	shape, _ := shapeOf(input)

	var fields []field
	for _, m := range p.Input.Members() {
		member, name := roster.splitKey(m.Key)
		isOwn := member != nil && member == roster.Find(step.Agent)
		isNobodys := member == nil && roster.fetchFailures() == nil

		if (isOwn || isNobodys) && !roster.hasField(m.Key) {
			shapes := []schema.Shape{shape.Property(name)}
			fields = append(fields, field{Field: schema.Field{Name: name, Shapes: shapes}})
		}
	}

	return fields
}

// splitKey returns the member that a key of the team's input is qualified with, if any, and the rest of it.
func (r Roster) splitKey(key string) (member *Specialist, name string) {
	for i, char := range key {
		if char != '.' {
			continue
		}
		if member := r.Find(key[:i]); member != nil {
			return member, key[i+1:]
		}
	}

	return nil, key
}

// inputFor gathers the values that a step has before any result is in.
func (p *Plan) inputFor(step *Step, roster Roster) *jsondoc.Value {
	var values *jsondoc.Value
	for _, o := range p.offers(step, roster) {
		if o.refusal == "" {
			values = values.With(o.Name, o.value)
		}
	}

	return overlay(values, step.Input.Value)
}

// ownFields names those of a step's values that were given for it alone.
func (p *Plan) ownFields(step *Step, values *jsondoc.Value) []string {
	var own []string
	for _, name := range values.Keys() {
		if key, _ := p.valueFor(step, name); normalize(key) != normalize(name) || step.fills(name) {
			own = append(own, name)
		}
	}
	return own
}

// refusal says why a value cannot fill a field of a skill's input. It is empty if the value can.
func refusal(input *card.Contract, fields []field, name string, value *jsondoc.Value) string {
	loaded, _ := input.Schema() // One that cannot be used is a finding on the card, and the skill is sent text.
	if loaded == nil {
		return ""
	}

	if slices.ContainsFunc(fields, func(f field) bool { return f.Name == name && f.accepts(value) }) {
		return ""
	}

	problems, _ := loaded.ForInput().Validate(jsondoc.NewObject(jsondoc.Pair(name, value)), nil)
	for _, problem := range problems {
		if fieldOf(problem) == name {
			return problem.String()
		}
	}

	return checkFieldName(input, name, "its input")
}

// fieldOf returns the top-level field that a problem is in, or "".
func fieldOf(problem schema.Problem) string {
	keys := jsondoc.SplitPointer(problem.Pointer)
	if len(keys) == 0 {
		return ""
	}

	return keys[0]
}

// withoutSecrets returns those of an input's values that may be stored, and whether any may not.
func withoutSecrets(input *card.Contract, values *jsondoc.Value) (kept *jsondoc.Value, withheld bool) {
	if values == nil || !input.IsEnforced() {
		return values, false
	}

	if loaded, err := input.Schema(); err == nil {
		return loaded.WithoutSecrets(values), len(loaded.Secrets(values)) > 0
	}

	// A schema that cannot be used still marks its passwords.
	kept = values
	for _, f := range fieldsOf(input) {
		if f.isSecret() {
			kept = kept.With(f.Name, nil)
		}
	}

	return kept, kept.Len() < values.Len()
}

// overlay returns some values with others put in.
func overlay(values, others *jsondoc.Value) *jsondoc.Value {
	for _, m := range others.Members() {
		values = values.With(m.Key, m.Value)
	}
	return values
}
