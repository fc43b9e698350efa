package team

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
)

func schemaOf(skill *card.Skill) *schema.Schema {
	if skill == nil || !skill.Input.Binding() {
		return nil
	}
	loaded, _ := skill.Input.Schema() // One that cannot be used is a finding on the card, and the skill gets text.
	return loaded
}

// isSecret reports whether a field is a password, or has one inside it.
func isSecret(skill *card.Skill, field property) bool {
	if loaded := schemaOf(skill); loaded != nil && (!loaded.HasSecrets() || loaded.Shape().Property(field.name).Secret()) {
		return loaded.HasSecrets()
	}

	seen := map[string]bool{}
	var holds func(v *jsondoc.Value) bool
	holds = func(v *jsondoc.Value) bool {
		if pointer, isLocal := strings.CutPrefix(v.Get("$ref").Str(), "#"); isLocal && !seen[pointer] {
			seen[pointer] = true
			if holds(skill.Input.Doc.At(pointer)) {
				return true
			}
		}

		return v.Get("format").Str() == "password" || slices.ContainsFunc(v.Items(), holds) ||
			slices.ContainsFunc(v.Members(), func(m jsondoc.Member) bool { return holds(m.Value) })
	}

	return holds(field.doc)
}

// withoutSecrets returns those of a skill's values that may be stored, and whether any may not.
func withoutSecrets(skill *card.Skill, values *jsondoc.Value) (kept *jsondoc.Value, withheld bool) {
	if values == nil || skill == nil || !skill.Input.Binding() {
		return values, false
	}
	if loaded := schemaOf(skill); loaded != nil {
		return loaded.WithoutSecrets(values), len(loaded.Secrets(values)) > 0
	}

	kept = values
	for _, field := range propertiesOf(skill.Input.Doc) { // A schema that cannot be used still marks its passwords.
		if isSecret(skill, field) {
			kept = kept.With(field.name, nil)
		}
	}

	return kept, kept.Len() < values.Len()
}
