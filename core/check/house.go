package check

import (
	"cmp"
	"fmt"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
	"a2adesk/core/spec/schema/lint"
)

const houseRulePrefix = "house-"

// HouseRule is a JSON Schema that each card, or each skill, must meet as it is written.
type HouseRule struct {
	finding.Rule
	// Description is the user's own wording of the demand, or "".
	Description string
	// IsForSkills is set if the schema is for each skill, rather than for the whole card.
	IsForSkills bool
	Schema      *schema.Schema
}

// HouseRuleID returns the id of the house rule with a name.
func HouseRuleID(name string) string {
	return houseRulePrefix + strings.TrimPrefix(name, houseRulePrefix)
}

// LoadHouseSchema refuses a schema of which any part would be left out, since it would then pass what it should fail.
func LoadHouseSchema(doc *jsondoc.Value) (*schema.Schema, error) {
	loaded, err := schema.Load(doc)
	if err != nil {
		return nil, err
	}

	findings, err := lint.Check(loaded)
	if err != nil {
		return nil, err
	}

	for _, found := range append(findings, loaded.Findings...) {
		if lint.DisablesKeyword(found) {
			return nil, &HouseSchemaError{Pointer: found.Pointer, Message: found.Message}
		}
	}

	return loaded.AsWritten(), nil
}

// HouseSchemaError is a flaw at one place in a house rule's schema.
type HouseSchemaError struct {
	Pointer string
	Message string
}

func (e *HouseSchemaError) Error() string { return e.Message }

func (h HouseRule) try(c *card.Card) finding.Trial {
	pointers := []string{""}
	if h.IsForSkills {
		pointers = nil
		for _, skill := range c.Skills {
			pointers = append(pointers, skill.Pointer)
		}
	}

	trial := finding.Trial{Rule: h.Rule}
	if len(pointers) == 0 {
		trial.Skipped = "The card has no skills."
	}

	for _, pointer := range pointers {
		problems, err := h.Schema.Validate(c.Doc.At(pointer), nil)
		if err != nil {
			problems = []schema.Problem{schema.UncheckedProblem(err)}
		}

		for _, problem := range problems {
			trial.Findings = append(trial.Findings, h.At(pointer+problem.Pointer, h.describe(problem)))
		}

		if err != nil { // Each further skill could take as long.
			break
		}
	}

	c.CompleteFindings(trial.Findings)
	return trial
}

func (h HouseRule) describe(problem schema.Problem) string {
	whole := "the card"
	if h.IsForSkills {
		whole = "the skill"
	}

	field := cmp.Or(strings.TrimPrefix(problem.Pointer, "/"), whole)
	return fmt.Sprintf("%s (%s: %s)", cmp.Or(h.Description, "A house rule is broken"), field, problem.Message)
}
