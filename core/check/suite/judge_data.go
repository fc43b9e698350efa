package suite

import (
	"fmt"
	"path"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/spec/schema"
)

// maxSchemaProblems is how many ways in which a result breaks a schema are listed.
const maxSchemaProblems = 5

func (j *judge) checkValues(c *criteria) {
	for _, expected := range c.values {
		pointer := expected.Key
		got := lastValueAt(j.output.data, pointer)
		if got != nil && jsondoc.Equal(got, expected.Value) {
			continue
		}

		key := jsondoc.Child(c.pointer+"/values", pointer)
		shownWant := shorten(maskedAt(pointer, expected.Value))

		if got == nil {
			message := fmt.Sprintf("The result has nothing at %s, where %s is expected", pointer, shownWant)
			j.fail(key, ruleValue.At(pointer, message), j.output.describeData())
			continue
		}

		shownGot := maskedAt(pointer, got)
		message := fmt.Sprintf("%s is %s, not %s", pointer, shorten(shownGot), shownWant)
		j.fail(key, ruleValue.At(pointer, message), shownGot.String())
	}
}

func (j *judge) checkRanges(c *criteria) {
	for _, expected := range c.ranges {
		pointer := expected.pointer
		key := jsondoc.Child(c.pointer+"/ranges", pointer)

		got := lastValueAt(j.output.data, pointer)
		number, isNumber := numberOf(got)

		switch {
		case got == nil:
			message := fmt.Sprintf("The result has nothing at %s, where a number is expected", pointer)
			j.fail(key, ruleValue.At(pointer, message), j.output.describeData())
		case !isNumber:
			message := fmt.Sprintf("%s is %s, not a number", pointer, shorten(maskedAt(pointer, got)))
			j.fail(key, ruleValue.At(pointer, message), "")
		case !expected.bounds.has(number):
			shown := shorten(maskedAt(pointer, got))
			message := fmt.Sprintf("%s is %s, and must be %s", pointer, shown, expected.bounds)
			j.fail(key, ruleValue.At(pointer, message), "")
		}
	}
}

// has reports whether a number is within the bounds. A nil range has every number.
func (r *Range) has(number float64) bool {
	if r == nil {
		return true
	}

	low, hasLow := numberOf(r.Min.Value)
	high, hasHigh := numberOf(r.Max.Value)

	return (r.Min.Value == nil || (hasLow && number >= low)) && (r.Max.Value == nil || (hasHigh && number <= high))
}

func (r *Range) String() string {
	switch {
	case r.Min.Value == nil:
		return "at most " + shorten(r.Max.Value)
	case r.Max.Value == nil:
		return "at least " + shorten(r.Min.Value)
	default:
		return "from " + shorten(r.Min.Value) + " to " + shorten(r.Max.Value)
	}
}

// lastValueAt returns the value at a pointer in the last document that has one there, or nil.
func lastValueAt(documents []*jsondoc.Value, pointer string) *jsondoc.Value {
	var last *jsondoc.Value
	for _, document := range documents {
		if value := document.At(pointer); value != nil {
			last = value
		}
	}

	return last
}

// maskedAt masks a value whose pointer ends with the name of a credential. The session masks all other secrets.
func maskedAt(pointer string, value *jsondoc.Value) *jsondoc.Value {
	name := path.Base(pointer)
	return secret.Mask(nil).Value(jsondoc.NewObject(jsondoc.Pair(name, value))).Get(name)
}

func shorten(value *jsondoc.Value) string {
	return human.Line(value.String(), maxQuotedLength)
}

func (j *judge) checkSchema(c *criteria) {
	if c.schema == nil {
		return
	}

	key := c.pointer + "/schema"
	if j.output.data == nil {
		j.fail(key, ruleSchema.At("", "The result has no data to match the schema"), j.output.text)
		return
	}

	problems, err := c.schema.Validate(j.output.data[len(j.output.data)-1], nil)
	if err != nil {
		problems = []schema.Problem{schema.UncheckedProblem(err)}
	}

	for _, problem := range problems[:min(len(problems), maxSchemaProblems)] {
		message := "The result does not match the schema: " + problem.String()
		j.fail(key, ruleSchema.At(problem.Pointer, message), j.output.describeData())
	}
}

func (j *judge) checkOutputSchema(c *criteria) {
	if !c.outputSchema {
		return
	}

	key := c.pointer + "/outputSchema"
	if len(j.run.Setup.Outputs) == 0 {
		j.fail(key, ruleOutputSchema.At("", "The skill has no output schema to match"), "")
	}

	for _, found := range j.run.Findings() {
		if strings.HasPrefix(found.Rule, "result-") {
			j.fail(key, ruleOutputSchema.At(found.Pointer, found.Message), "")
		}
	}
}
