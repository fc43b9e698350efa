package card

import (
	"errors"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/spec/schema"
)

// publishedSchema is a schema with where the card has it, or its URL.
type publishedSchema struct {
	place
	contract *Contract
}

// dataExample is a skill's example that is JSON, with the schemas of which it should pass one.
type dataExample struct {
	place
	inputs []*Contract
}

// maxCostly is how many schemas may run into the time limit before the rest are left unchecked.
const maxCostly = 3

func (j *judge) schemas() {
	costly := 0
	giveUp := func(pointer string, err error) {
		j.report(ruleUnchecked, pointer, "%s was not checked in full: %v", pointer, err)
		if errors.Is(err, schema.ErrTooCostly) {
			costly++
		}
	}

	tooMany := errors.New("too many schemas before it ran into the time limit")
	for _, published := range j.published {
		if costly >= maxCostly {
			giveUp(published.at, tooMany)
		} else if err := j.schema(published); err != nil {
			giveUp(published.at, err)
		}
	}

	for _, example := range j.examples {
		if costly >= maxCostly {
			giveUp(example.at, tooMany)
		} else if err := j.example(example); err != nil {
			giveUp(example.at, err)
		}
	}
}

// schema returns an error if the schema could not be checked in full.
func (j *judge) schema(published publishedSchema) error {
	j.try(ruleUnusable)
	loaded, err := published.contract.Schema()
	if errors.Is(err, schema.ErrTooCostly) {
		return err
	}

	if err != nil {
		j.report(ruleUnusable, published.at, "The schema cannot be used: %v", err)
		return nil
	}

	j.try(schema.Rules...)
	flaws, err := loaded.Flaws()
	for _, flaw := range flaws {
		j.add(j.inCard(flaw, published))
	}

	return err
}

// inCard moves a finding from a schema to where the card has that part of it.
func (j *judge) inCard(flaw finding.Finding, published publishedSchema) finding.Finding {
	within := flaw.Pointer
	seen := published.contract.Doc.At(flaw.Pointer)
	switch asField := strings.TrimPrefix(within, "/properties"); {
	case published.At(within) != nil:
		flaw.Pointer = published.at + within
	case seen != nil && j.root.At(within) == seen: // It was borrowed.
		flaw.Pointer = j.root.at + within
	case published.At(asField) != nil: // It was converted from a map of properties.
		flaw.Pointer = published.at + asField
	default:
		flaw.Pointer = published.at
		flaw.Message = flaw.Message + " (at " + within + " of the schema)"
	}

	return flaw
}

func (j *judge) example(example dataExample) error {
	j.try(ruleSkillExample)
	if j.cut[ruleSkillExample.ID] {
		return nil
	}

	var first []schema.Problem
	for _, contract := range example.inputs {
		loaded, _ := contract.Schema() // A schema that does not load has its own finding.
		if loaded == nil {
			return nil
		}

		problems, err := loaded.Validate(example.Value, nil)
		if len(problems) == 0 {
			return err
		}

		first = append(first, problems[0])
	}

	j.report(ruleSkillExample, example.at, "The example breaks the skill's input schema. %s", first[0])
	return nil
}
