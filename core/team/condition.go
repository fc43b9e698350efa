package team

import (
	"fmt"
	"regexp"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
)

// condition is a test of a value, such as "runbook/solved == false".
type condition struct {
	subject Reference
	// The operator is empty and the operand is nil in a truth test, such as "runbook/solved".
	operator string
	operand  *jsondoc.Value
	// negated is set for a truth test that starts with "not" or "!".
	negated bool
}

var (
	truthTestPattern  = regexp.MustCompile(`^(not\s+|!\s*)?([^\s=!<>]+)$`)
	comparisonPattern = regexp.MustCompile(`^([^\s=!<>]+)\s*(==|!=|<=|>=|<|>|=|\scontains\s)\s*(.+)$`)
	// secondTestPattern matches an operand that looks as if it goes on to another test.
	secondTestPattern = regexp.MustCompile(`\s(and|or)\s|&&|\|\||[=<>]`)
)

// parseCondition parses a step's When. An empty text gives a condition with no subject.
func parseCondition(text string) (condition, error) {
	if text == "" {
		return condition{}, nil
	}

	text = strings.TrimSpace(text)
	if match := truthTestPattern.FindStringSubmatch(text); match != nil {
		return condition{subject: Reference(match[2]), negated: match[1] != ""}, nil
	}

	match := comparisonPattern.FindStringSubmatch(text)
	if match == nil {
		return condition{}, fmt.Errorf("%q is not a condition like runbook/solved == false", text)
	}

	operandText := match[3]
	c := condition{
		subject:  Reference(match[1]),
		operator: strings.TrimSpace(match[2]),
		operand:  parseOperand(operandText),
	}

	isUnquotedText := c.operand.Str() == operandText
	if isUnquotedText && secondTestPattern.MatchString(operandText) {
		return c, fmt.Errorf("%q has more than one test; put a text in quotes, and chain steps for the rest", text)
	}
	if c.comparesNumbers() && c.operand.Rat() == nil {
		return c, fmt.Errorf("%s compares numbers, and %s is not one", c.operator, operandText)
	}

	return c, nil
}

// parseOperand reads JSON, or true or false in any case. Anything else is a string, less any quotes around it.
func parseOperand(text string) *jsondoc.Value {
	if value, err := jsondoc.Parse(text); err == nil {
		return value
	}
	if value, _ := jsondoc.Parse(strings.ToLower(text)); value.Kind() == jsondoc.Bool {
		return value
	}
	return jsondoc.NewString(strings.Trim(text, `'“”`))
}

func (c condition) comparesNumbers() bool { return strings.ContainsAny(c.operator, "<>") }

// testsStateOf reports whether the condition is about how a step ended. If so, it is tested even if that step failed.
func (c condition) testsStateOf(stepID string) bool {
	return c.subject.StepID() == stepID && c.subject.pointer() == statePointer
}

// evaluate tests a step's result. A missing value is false in a truth test, and an error in a comparison.
func (c condition) evaluate(step *Progress) (bool, error) {
	value, secrets, err := c.subject.resolve(step)
	if err != nil {
		return false, err
	}

	holds, err := c.test(value)
	return holds, secret.Mask(nil).With(secrets...).Error(err)
}

func (c condition) test(value *jsondoc.Value) (bool, error) {
	switch {
	case c.negated:
		return !isTruthy(value), nil
	case c.operand == nil:
		return isTruthy(value), nil
	case value == nil:
		return false, fmt.Errorf("the result of %s has no %s", c.subject.StepID(), c.subject.pointer())
	case c.comparesNumbers():
		return c.compareNumber(value)
	case c.operator == "contains":
		return c.isOperandIn(value), nil
	case c.operator == "!=":
		return !c.equalsOperand(value), nil
	default:
		return c.equalsOperand(value), nil
	}
}

// compareNumber applies <, <=, > or >= to a number, or to a string that holds one.
func (c condition) compareNumber(value *jsondoc.Value) (bool, error) {
	parsed, _ := jsondoc.Parse(value.Text())
	number := parsed.Rat()
	if number == nil {
		return false, fmt.Errorf("%s is %s, which is not a number", c.subject, human.Line(value.String(), 60))
	}

	order := number.Cmp(c.operand.Rat())
	switch c.operator {
	case "<":
		return order < 0, nil
	case "<=":
		return order <= 0, nil
	case ">":
		return order > 0, nil
	default:
		return order >= 0, nil
	}
}

// isOperandIn reports whether the operand is an item of a list, or part of a string. It ignores case.
func (c condition) isOperandIn(value *jsondoc.Value) bool {
	if value.Kind() == jsondoc.String {
		return strings.Contains(strings.ToLower(value.Str()), strings.ToLower(c.operand.Text()))
	}

	for _, item := range value.EachItem {
		if c.equalsOperand(item) {
			return true
		}
	}
	return false
}

// equalsOperand ignores case, and whether the value is in quotes, because a person's answer is always text.
func (c condition) equalsOperand(value *jsondoc.Value) bool {
	if c.operand.Kind() == jsondoc.Number {
		if number, _ := jsondoc.Parse(value.Str()); number.Kind() == jsondoc.Number {
			value = number
		}
	}

	if jsondoc.Equal(value, c.operand) {
		return true
	}
	return strings.EqualFold(strings.TrimSpace(value.Text()), c.operand.Text())
}

func isTruthy(value *jsondoc.Value) bool {
	if value == nil || value.Kind() == jsondoc.Null {
		return false
	}

	switch strings.ToLower(strings.TrimSpace(value.Text())) {
	case "false", "no", "0", "", "[]", "{}":
		return false
	default:
		return true
	}
}
