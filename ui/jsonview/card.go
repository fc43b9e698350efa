package jsonview

import (
	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/signature"
)

// Card is a parsed card, with its schemas and findings.
type Card struct {
	Name        string            `json:"name"`
	Description string            `json:"description"`
	Version     string            `json:"version"`
	CardURL     string            `json:"cardUrl,omitempty"`
	Interfaces  []card.Interface  `json:"interfaces"`
	Streaming   bool              `json:"streaming"`
	Push        bool              `json:"pushNotifications"`
	SignIn      string            `json:"signIn,omitempty"`
	Signature   signature.Verdict `json:"signature"`
	Skills      []Skill           `json:"skills"`
	Findings    []finding.Finding `json:"findings"`
}

// Skill is one of a card's skills.
type Skill struct {
	ID                  string         `json:"id"`
	Name                string         `json:"name"`
	Description         string         `json:"description,omitempty"`
	Tags                []string       `json:"tags,omitempty"`
	Examples            []string       `json:"examples,omitempty"`
	InputSchema         *jsondoc.Value `json:"inputSchema,omitempty"`
	InferredInputSchema *jsondoc.Value `json:"inferredInputSchema,omitempty"`
	OutputSchema        *jsondoc.Value `json:"outputSchema,omitempty"`
}

// NewCard describes a card.
func NewCard(c *card.Card, source card.Source) Card {
	report := Card{
		Name:        c.Name,
		Description: c.Description,
		Version:     c.Version,
		CardURL:     source.URL,
		Interfaces:  EmptyIfNil(c.Interfaces),
		Streaming:   c.Streaming,
		Push:        c.Push,
		SignIn:      c.DescribeSignIn(),
		Signature:   source.Signature,
		Skills:      make([]Skill, len(c.Skills)),
		Findings:    EmptyIfNil(c.Findings()),
	}

	for i := range c.Skills {
		report.Skills[i] = NewSkill(&c.Skills[i])
	}

	return report
}

// NewSkill describes a skill.
func NewSkill(skill *card.Skill) Skill {
	report := Skill{
		ID:          skill.ID,
		Name:        skill.Name,
		Description: skill.Description,
		Tags:        skill.Tags,
		Examples:    skill.Examples,
	}

	if skill.Input.IsEnforced() {
		report.InputSchema = skill.Input.Doc
	} else if skill.Input != nil {
		report.InferredInputSchema = skill.Input.Doc
	}
	if skill.Output.IsEnforced() {
		report.OutputSchema = skill.Output.Doc
	}

	return report
}
