// Package lint finds the mistakes that leave a JSON Schema valid, such as a misspelt keyword,
// constraints that conflict, or a default that breaks its own schema.
package lint

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/schema"
)

type linter struct {
	schema   *schema.Schema
	findings []finding.Finding
	deadline time.Time
	// err is the first failure. It ends the checks that are costly.
	err error
}

// Check returns the schema's Findings from loading, followed by the mistakes that leave it valid.
// Pointers are into the schema. If there is an error, the list may be incomplete.
func Check(s *schema.Schema) ([]finding.Finding, error) {
	s = s.AsWritten()
	l := &linter{
		schema:   s,
		findings: slices.Clone(s.Findings),
		deadline: time.Now().Add(limit.ValidationTimeout),
	}

	for _, n := range s.Nodes() {
		l.checkKeywords(n)
	}

	l.checkRequiredNames()

	for _, n := range s.Nodes() {
		if time.Now().After(l.deadline) {
			l.err = schema.ErrTooCostly
		}
		if l.err == nil && l.checkSatisfiable(n) {
			l.checkOwnValues(n)
		}
	}

	return l.findings, l.err
}

func (l *linter) report(rule finding.Rule, pointer, format string, args ...any) {
	l.findings = append(l.findings, rule.At(pointer, fmt.Sprintf(format, args...)))
}

// checkOwnValues validates a subschema's default, examples and choices against that subschema.
func (l *linter) checkOwnValues(n *schema.Node) {
	for _, m := range n.Members() {
		switch m.Key {
		case "default":
			l.checkValue(ruleBadDefault, "The default", n, m.Value, m.Key)
		case "example":
			l.checkValue(ruleBadExample, "The example", n, m.Value, m.Key)
		case "examples":
			l.checkItems(ruleBadExample, "The example", n, m)
		case "const":
			l.checkValue(ruleBadChoice, "The constant", n, m.Value, m.Key)
		case "enum":
			if !isPlainEnum(n) {
				l.checkItems(ruleBadChoice, "This value of enum", n, m)
			}
		}
	}
}

// isPlainEnum reports whether an enum's values have the right type and no other constraint to break.
// That is the usual case, and validating each value of a long enum would take quadratic time.
func isPlainEnum(n *schema.Node) bool {
	for _, m := range n.Members() {
		if m.Key != "enum" && m.Key != "type" && isConstraint(m.Key) {
			return false
		}
	}

	types := n.DeclaredTypes()
	for _, value := range n.Get("enum").Items() {
		if !types.Allows(value) {
			return false
		}
		if number := value.Rat(); number != nil && !number.IsInt() && types&schema.Fraction == 0 {
			return false
		}
	}

	return true
}

func (l *linter) checkItems(rule finding.Rule, subject string, n *schema.Node, list jsondoc.Member) {
	for i, item := range list.Value.Items() {
		l.checkValue(rule, subject, n, item, list.Key, strconv.Itoa(i))
	}
}

// checkValue reports the first problem of a value. The keys lead from the subschema to the value.
func (l *linter) checkValue(rule finding.Rule, subject string, n *schema.Node, value *jsondoc.Value, keys ...string) {
	if l.err != nil {
		return
	}

	problems, err := l.validate(n, value)
	if time.Now().After(l.deadline) {
		err = schema.ErrTooCostly
	}
	l.err = err

	if len(problems) > 0 {
		pointer := jsondoc.Child(n.Pointer, keys...)
		if value.At(problems[0].Pointer) != nil {
			pointer += problems[0].Pointer
		}

		l.report(rule, pointer, "%s breaks its own schema. %s", subject, problems[0])
	}
}

// validate tries the quick validator first, since it is already compiled. It allows that one little
// time, since a form may be waiting for it.
func (l *linter) validate(n *schema.Node, value *jsondoc.Value) ([]schema.Problem, error) {
	quickDeadline := time.Now().Add(schema.QuickPatternTimeout)
	problems, err := l.schema.QuickValidator().Problems(n, value, quickDeadline)
	if !errors.Is(err, schema.ErrTooCostly) {
		return problems, err
	}

	thorough, err := l.schema.ThoroughValidator()
	if err != nil {
		return nil, err
	}
	return thorough.Problems(n, value, l.deadline)
}
