package card

import (
	"cmp"
	"errors"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
	"a2adesk/core/spec/schema/lint"
)

// maxTimeouts is how many schemas may run into the time limit before the rest are left unchecked.
const maxTimeouts = 3

var errTooManyTimeouts = errors.New("too many schemas before it ran into the time limit")

// checkSchemas checks each published schema, and each JSON example against its skill's input schemas.
func (c *checker) checkSchemas() {
	timeouts := 0
	run := func(pointer string, checkOne func() error) {
		err := errTooManyTimeouts
		if timeouts < maxTimeouts {
			err = checkOne()
		}

		if err != nil {
			c.report(ruleUnchecked, pointer, "%s was not checked in full: %v", pointer, err)
		}
		if errors.Is(err, schema.ErrTooCostly) {
			timeouts++
		}
	}

	for _, published := range c.schemas.published {
		run(published.pointer, func() error { return c.checkSchema(published) })
	}
	for _, example := range c.dataExamples {
		run(example.pointer, func() error { return c.checkExample(example) })
	}
}

// checkSchema returns an error if the schema could not be checked in full.
func (c *checker) checkSchema(published publishedSchema) error {
	c.markChecked(ruleUnusable)

	loaded, err := published.contract.Schema()
	if errors.Is(err, schema.ErrTooCostly) {
		return err
	}
	if err != nil {
		c.report(ruleUnusable, published.pointer, "The schema cannot be used: %v", err)
		return nil
	}

	c.markChecked(lint.Rules...)
	flaws, err := lint.Check(loaded)
	for _, flaw := range flaws {
		c.add(published.relocate(flaw, c.root))
	}
	return err
}

// relocate turns a finding that points into the schema into one that points into the card.
func (p publishedSchema) relocate(flaw finding.Finding, root node) finding.Finding {
	inSchema := flaw.Pointer
	value := p.contract.Doc.At(inSchema)
	inPropertyMap := strings.TrimPrefix(inSchema, "/properties")

	switch {
	case p.At(inSchema) != nil:
		flaw.Pointer = p.pointer + inSchema
	case value != nil && root.At(inSchema) == value: // It was copied from elsewhere in the card.
		flaw.Pointer = root.pointer + inSchema
	case p.At(inPropertyMap) != nil: // The schema was converted from a map of properties.
		flaw.Pointer = p.pointer + inPropertyMap
	default:
		pointer, isCopied := pointerTo(p.node, value)
		flaw.Pointer = cmp.Or(pointer, p.pointer)
		if !isCopied {
			flaw.Message += " (at " + inSchema + " of the schema)"
		}
	}

	return flaw
}

// pointerTo finds the very value, and not an equal one, that a converted schema took from the card.
func pointerTo(within node, value *jsondoc.Value) (pointer string, ok bool) {
	if within.Value == value {
		return within.pointer, value != nil
	}

	for key, child := range within.Children {
		if pointer, ok := pointerTo(node{Value: child, pointer: jsondoc.Child(within.pointer, key)}, value); ok {
			return pointer, true
		}
	}

	return "", false
}

// checkExample returns an error if the example could not be checked in full.
func (c *checker) checkExample(example dataExample) error {
	c.markChecked(ruleSkillExample)
	if c.isTruncated(ruleSkillExample) {
		return nil
	}

	var firstProblems []schema.Problem
	for _, contract := range example.inputs {
		loaded, _ := contract.Schema() // A schema that does not load has its own finding.
		if loaded == nil {
			return nil
		}

		problems, err := loaded.ForInput().Validate(example.Value, nil)
		if len(problems) == 0 {
			return err
		}
		firstProblems = append(firstProblems, problems[0])
	}

	c.report(ruleSkillExample, example.pointer, "The example breaks the skill's input schema. %s", firstProblems[0])
	return nil
}
