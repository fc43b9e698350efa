package suite

import (
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/answer"
)

func (j *judge) checkTools(c *criteria) {
	fail := func(key, message string) { j.fail(c.pointer+key, ruleTools.At("", message), describeCalls(j.tools)) }

	if c.tools != nil && len(c.tools) == 0 && j.tools != nil {
		fail("/tools", "It called "+human.Line(j.tools[0].Tool, maxQuotedLength)+", and must call no tool")
	}

	for _, want := range c.tools {
		switch {
		case !slices.ContainsFunc(j.tools, ExpectedTool{Name: want.Name}.isMetBy):
			fail("/tools", "It did not call "+want.Name)
		case !slices.ContainsFunc(j.tools, want.isMetBy):
			arguments := secret.Mask(nil).Value(want.Arguments.Value)
			fail("/tools", "It called "+want.Name+", but not with "+shorten(arguments))
		}
	}

	for _, name := range c.notTools {
		if slices.ContainsFunc(j.tools, ExpectedTool{Name: name}.isMetBy) {
			fail("/notTools", "It called "+name+", which it must not")
		}
	}
}

func (t ExpectedTool) isMetBy(call answer.ToolCall) bool {
	if call.Tool != t.Name {
		return false
	}

	arguments, _ := jsondoc.Parse(call.Arguments) // None is nil.
	for name, want := range t.Arguments.EachMember {
		if !jsondoc.Equal(arguments.Get(name), want) {
			return false
		}
	}

	return true
}

func describeCalls(calls []answer.ToolCall) string {
	if calls == nil {
		return "The agent reported no tool call"
	}

	described := make([]string, len(calls))
	for i, call := range calls {
		call.Arguments = secret.Mask(nil).Data(call.Arguments)
		described[i] = call.Tool + " " + call.Arguments
	}

	return strings.Join(described, ", ")
}

// checkTokens fails if the agent reported no usage, since a limit that cannot be checked has not been kept.
func (j *judge) checkTokens(c *criteria) {
	check := func(key, noun string, bounds *Range, used int) {
		switch {
		case bounds == nil:
		case j.usage.Total == 0:
			j.fail(c.pointer+key, ruleTokens.At("", "The agent did not report how many "+noun+"s it used"), "")
		case !bounds.has(float64(used)):
			message := fmt.Sprintf("It used %s, and must use %s", human.Count(used, noun), bounds)
			j.fail(c.pointer+key, ruleTokens.At("", message), "")
		}
	}

	check("/tokens", "token", c.tokens, j.usage.Total)
	check("/inputTokens", "input token", c.inputTokens, j.usage.Input)
	check("/outputTokens", "output token", c.outputTokens, j.usage.Output)
}
