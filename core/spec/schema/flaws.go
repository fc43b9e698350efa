package schema

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

// critic looks for the mistakes that leave a schema valid.
type critic struct {
	*Schema
	findings []finding.Finding
	deadline time.Time
	err      error
}

// Flaws lists the Findings, and then the mistakes that leave the schema valid, such as a default that
// breaks it. Pointers are into the schema. With an error, the list may lack some.
func (s *Schema) Flaws() ([]finding.Finding, error) {
	c := &critic{Schema: s, findings: slices.Clone(s.Findings), deadline: time.Now().Add(limit.Validation)}
	for _, n := range s.nodes {
		c.keywords(n)
	}

	c.requiredNames()
	for _, n := range s.nodes {
		if time.Now().After(c.deadline) {
			c.err = ErrTooCostly
		}
		if c.err == nil && c.satisfiable(n) {
			c.ownValues(n)
		}
	}

	return c.findings, c.err
}

func (c *critic) report(rule finding.Rule, pointer, format string, args ...any) {
	c.findings = append(c.findings, rule.At(pointer, fmt.Sprintf(format, args...)))
}

// ownValues tries the values that a subschema itself holds.
func (c *critic) ownValues(n *node) {
	for _, m := range n.Members() {
		each := func(rule finding.Rule, what string) {
			for i, item := range m.Value.Items() {
				c.try(rule, what, n, item, m.Key, strconv.Itoa(i))
			}
		}

		switch m.Key {
		case "default":
			c.try(ruleDefault, "The default", n, m.Value, m.Key)
		case "example":
			c.try(ruleExample, "The example", n, m.Value, m.Key)
		case "examples":
			each(ruleExample, "The example")
		case "const":
			c.try(ruleChoice, "The constant", n, m.Value, m.Key)
		case "enum":
			if !onlyLists(n) {
				each(ruleChoice, "This value of enum")
			}
		}
	}
}

// onlyLists spots the usual enum, which has nothing beside it that a value could break. Trying each
// of a long one's values against it would take quadratic time.
func onlyLists(n *node) bool {
	types := declaredTypes(n)
	return !slices.ContainsFunc(n.Members(), func(m jsondoc.Member) bool { return m.Key != "enum" && m.Key != "type" && constrains(m.Key) }) &&
		!slices.ContainsFunc(n.Get("enum").Items(), func(v *jsondoc.Value) bool {
			return !types.Allows(v) || v.Rat() != nil && !v.Rat().IsInt() && types&fraction == 0
		})
}

func (c *critic) try(rule finding.Rule, what string, n *node, value *jsondoc.Value, keys ...string) {
	if c.err != nil {
		return
	}

	// The quick validator is compiled already, but a form may be waiting for it.
	failure, err := c.quick.validate(n, value, time.Now().Add(quickPatternTime))
	if errors.Is(err, ErrTooCostly) {
		var thorough *validator
		thorough, err = c.thorough()
		if err == nil {
			failure, err = thorough.validate(n, value, c.deadline)
		}
	}

	if time.Now().After(c.deadline) {
		err = ErrTooCostly
	}

	c.err = err
	if failure != nil {
		for _, problem := range explain(failure, value, nil) {
			c.report(rule, jsondoc.Child(n.at, keys...), "%s breaks its own schema. %s", what, problem)
			break
		}
	}
}
