package suite_test

import (
	"strings"
	"testing"

	"a2adesk/core/check/suite"
)

func TestAMistakeInASuiteIsNamed(t *testing.T) {
	for source, want := range map[string]string{
		"cases:\n  - text: a\n    expects: {}":                      `line 3, column 5: unknown field "expects"`,
		"cases:\n  - name: Empty":                                   "Empty: a message has no text",
		"cases:\n  - {text: a, expect: {state: working}}":           `Case 1: a task cannot end as "working"`,
		"cases:\n  - {text: a, expect: {values: {name: 1}}}":        `"name" is not a JSON pointer`,
		"cases:\n  - {text: a, expect: {within: 5}}":                "with its unit",
		"cases:\n  - text: a\n    expect:\n      matches: a(?=b)":   "line 4: Case 1: `a(?=b)` is not a regular expression",
		"cases:\n  - text: a\n    expect:\n      anyOf: [{txt: a}]": `line 4, column 16: unknown field "txt"`,
		"cases:\n  - text: a\n    expect:\n      tools: [{nam: a}]": `unknown field "nam"`,
		"cases:\n  - text: a\n    newContext: maybe":                "line 3",
		"cases:\n  - text: a\n    repeat: often":                    "line 3",
		"cases:\n  - text: a\n    repeat: 2.5":                      "line 3",
		"cases:\n  - text: a\n    repeat: 0":                        "line 3: Case 1: repeat is a whole number from 1 to 1000",
		"cases:\n  - text: a\n    passRate: 90":                     "line 3: Case 1: passRate is above 0 and at most 1",
		"cases:\n  - {text: a, expect: {anyOf: [{}]}}":              "expects nothing",
		"cases:\n  - {text: a, expect: {tokens: {min: 2, max: 1}}}": "its min, 2, is above its max, 1",
		"cases:\n  - {text: a, expect: {ranges: {/n: {max: few}}}}": `the bound "few" is not a number`,
		"cases:\n  - {text: a, keep: {1st: /id}}":                   "cannot be the name of a variable",
		"cases:\n  - {turns: [{text: a}], expect: {text: b}}":       "expect belongs in one of its turns",
		"cases:\n  - {text: a, delivery: pigeon}":                   "the delivery is",
		"cases:\n" + strings.Repeat("  - text: a\n", 1001):          "limit of 1000 cases",
	} {
		if _, err := suite.Parse([]byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", source, err, want)
		}
	}
}
