package request

import (
	"maps"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
	"a2adesk/core/spec/schema"
)

// Passwords finds the values in a request's data that a schema marks as passwords or as write-only.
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

// InText returns the passwords in the JSON object that some text is, or quotes.
func (p Passwords) InText(text string) []string {
	start := strings.IndexByte(text, '{')
	end := strings.LastIndexByte(text, '}') + 1
	if start < 0 || end < start || !p.Possible() {
		return nil
	}

	data, _ := jsondoc.Parse(text[start:end]) // Text that is not JSON has no fields.
	return slices.Collect(maps.Values(p.In(data)))
}

// InParts returns the passwords in a message's data parts, and in JSON that is sent as text.
func (p Passwords) InParts(parts []protocol.Part) []string {
	var secrets []string
	for _, part := range parts {
		switch {
		case part.Kind == protocol.TextPart:
			secrets = append(secrets, p.InText(part.Content)...)
		case part.Kind == protocol.DataPart && p.Possible():
			data, _ := jsondoc.Parse(part.Content) // The content of a data part is valid JSON.
			secrets = slices.AppendSeq(secrets, maps.Values(p.In(data)))
		}
	}

	return secrets
}
