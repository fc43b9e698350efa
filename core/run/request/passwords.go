package request

import (
	"maps"
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
	"a2adesk/core/spec/schema"
)

// Passwords finds the values in a request's data that a schema marks as passwords.
// It loads the schemas only when it is used.
type Passwords struct {
	contracts []*card.Contract
}

// PasswordsOf uses the question's schema and all the skill's input schemas. The question may be nil.
// If the skill is nil, the data could be meant for any of the card's, so it uses all of theirs.
func PasswordsOf(c *card.Card, skill *card.Skill, asked *question.Question) Passwords {
	var skills []card.Skill
	switch {
	case skill != nil:
		skills = []card.Skill{*skill}
	case len(c.PasswordFields) > 0:
		skills = c.Skills
	}

	var contracts []*card.Contract
	for _, s := range skills {
		contracts = append(contracts, s.Input)
		contracts = append(contracts, s.OtherInputs...)
	}

	if asked != nil {
		contracts = append(contracts, asked.Contract)
	}

	return Passwords{contracts: contracts}
}

// Possible reports whether any of the schemas has a password field.
func (p Passwords) Possible() bool { return len(p.schemas()) > 0 }

// In returns a value's passwords by their pointers.
func (p Passwords) In(data *jsondoc.Value) map[string]string {
	found := map[string]string{}
	for _, s := range p.schemas() {
		maps.Copy(found, s.Secrets(data))
	}

	return found
}

// RemoveFrom returns a copy of a value that is fit to be stored.
func (p Passwords) RemoveFrom(data *jsondoc.Value) *jsondoc.Value {
	for _, s := range p.schemas() {
		data = s.WithoutSecrets(data)
	}

	return data
}

// schemas returns those that have a password field.
func (p Passwords) schemas() []*schema.Schema {
	var schemas []*schema.Schema
	for _, contract := range p.contracts {
		loaded, _ := contract.Schema() // A schema that cannot be used is a finding on the card.
		if loaded != nil && loaded.HasSecrets() {
			schemas = append(schemas, loaded)
		}
	}

	return schemas
}

// secretsIn returns the passwords in all of a message's data parts.
func secretsIn(parts []protocol.Part, passwords Passwords) []string {
	var secrets []string
	for _, part := range parts {
		if part.Kind != protocol.DataPart || !passwords.Possible() {
			continue
		}

		data, _ := jsondoc.Parse(part.Content) // The content of a data part is valid JSON.
		secrets = slices.AppendSeq(secrets, maps.Values(passwords.In(data)))
	}

	return secrets
}
