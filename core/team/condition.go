package team

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

// Reference names a value in a step's result: the step's id, then a JSON pointer into its data, as in
// flights/flights/0/arrives. The id alone is all its data or, if it has none, its text.
type Reference string

// These stand in place of a pointer.
const (
	textPointer  = "/$text"
	statePointer = "/$state"
)

// Step returns the step's id.
func (r Reference) Step() string {
	id, _, _ := strings.Cut(strings.TrimSpace(string(r)), "/")
	return id
}

func (r Reference) pointer() string { return strings.TrimSpace(string(r))[len(r.Step()):] }

// in returns the value, or nil if the step's result has none there. Of several data parts, the last that has one counts.
func (r Reference) in(step *Progress) *jsondoc.Value {
	if r.pointer() == statePointer {
		return jsondoc.NewString(string(step.State))
	}

	var texts []string
	var found *jsondoc.Value
	for _, result := range step.Results() {
		for _, part := range result.Parts {
			if part.Kind == protocol.TextPart {
				texts = append(texts, part.Content)
			}
			if data, _ := jsondoc.Parse(part.Content); part.Kind == protocol.DataPart || part.Kind == protocol.TextPart && data.Len() > 0 {
				found = cmp.Or(data.At(r.pointer()), found)
			}
		}
	}

	if len(texts) > 0 && (r.pointer() == textPointer || r.pointer() == "" && found == nil) {
		return jsondoc.NewString(strings.Join(texts, "\n"))
	}

	return found
}

// condition is a test of a value, such as "runbook/solved == false".
type condition struct {
	subject  Reference
	operator string
	operand  *jsondoc.Value
}

var (
	comparison = regexp.MustCompile(`^([^\s=!<>]+)\s*(==|!=|<=|>=|<|>|=|\scontains\s)\s*(.+)$`)
	bareTest   = regexp.MustCompile(`^(not\s+|!\s*)?([^\s=!<>]+)$`)
)

// parseCondition gives a condition with no subject for no text.
func parseCondition(text string) (condition, error) {
	if text == "" {
		return condition{}, nil
	}

	text = strings.TrimSpace(text)
	if m := bareTest.FindStringSubmatch(text); m != nil {
		return condition{subject: Reference(m[2]), operator: map[bool]string{true: "is", false: "not"}[m[1] == ""]}, nil
	}

	m := comparison.FindStringSubmatch(text)
	if m == nil {
		return condition{}, fmt.Errorf("%q is not a condition like runbook/solved == false", text)
	}

	c := condition{subject: Reference(m[1]), operator: strings.TrimSpace(m[2])}
	c.operand, _ = jsondoc.Parse(m[3])
	if c.operand == nil {
		c.operand, _ = jsondoc.Parse(strings.ToLower(m[3]))
		if c.operand.Kind() != jsondoc.Bool {
			c.operand = jsondoc.NewString(strings.Trim(m[3], `'“”`))
		}
		if compound.MatchString(m[3]) && c.operand.Str() == m[3] {
			return c, fmt.Errorf("%q has more than one test; put a text in quotes, and chain steps for the rest", text)
		}
	}

	if strings.ContainsAny(c.operator, "<>") && c.operand.Rat() == nil {
		return c, fmt.Errorf("%s compares numbers, and %s is not one", c.operator, m[3])
	}

	return c, nil
}

var compound = regexp.MustCompile(`\s(and|or)\s|&&|\|\||[=<>]`)

// holds tests a step's result. A value that is missing is an error, unless the test is only whether it is there.
func (c condition) holds(step *Progress) (bool, error) {
	value := c.subject.in(step)
	switch {
	case c.operand == nil:
		return isTrue(value) == (c.operator == "is"), nil
	case value == nil:
		return false, fmt.Errorf("the result of %s has no %s", c.subject.Step(), c.subject.pointer())
	case c.operator == "contains":
		return slices.ContainsFunc(value.Items(), c.equals) || value.Kind() == jsondoc.String && strings.Contains(strings.ToLower(value.Str()), strings.ToLower(c.operand.Text())), nil
	case !strings.ContainsAny(c.operator, "<>"):
		return c.equals(value) == (c.operator != "!="), nil
	}

	number, _ := jsondoc.Parse(value.Text())
	if number.Rat() == nil {
		return false, fmt.Errorf("%s is %s, which is not a number", c.subject, human.Line(value.String(), 60))
	}

	order := number.Rat().Cmp(c.operand.Rat())
	return order == 0 && strings.HasSuffix(c.operator, "=") || order < 0 && c.operator[0] == '<' || order > 0 && c.operator[0] == '>', nil
}

// equals does not mind case, or a value in quotes, since a person's answer is always text.
func (c condition) equals(value *jsondoc.Value) bool {
	if number, _ := jsondoc.Parse(value.Str()); number.Kind() == jsondoc.Number && c.operand.Kind() == jsondoc.Number {
		value = number
	}
	return jsondoc.Equal(value, c.operand) || strings.EqualFold(strings.TrimSpace(value.Text()), c.operand.Text())
}

func isTrue(value *jsondoc.Value) bool {
	return value.Kind() > jsondoc.Null && !slices.Contains([]string{"false", "no", "0", "", "[]", "{}"}, strings.ToLower(strings.TrimSpace(value.Text())))
}

// outlives reports whether the condition is about how a step ended, and so is still to be tested if that failed.
func (c condition) outlives(step string) bool {
	return c.subject.Step() == step && c.subject.pointer() == statePointer
}
