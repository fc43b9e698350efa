package suite_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/variable"
	"a2adesk/core/check/suite"
)

// outcomes maps cases to the start of their findings.
var outcomes = map[string]string{
	`{text: hi, expect: {values: {/price: 9.5, /zip: "007"}, text: it COSTS 9.50, within: 1m}}`: "",
	`{text: ask, answers: [{text: red}], expect: {state: TASK_STATE_COMPLETED}}`:                "",
	`{text: ask, expect: {state: input_required, text: colour}}`:                                "",
	`{text: bad, expect: {error: invalid-params}}`:                                              "",
	`{text: bad, expect: {error: -32602}}`:                                                      "",

	`{text: bad}`: "suite-state: It should be completed, but: no",
	`{text: ask}`: "suite-state: It is input-required, not completed",
	`{text: hi, expect: {error: InvalidParamsError}}`:   "suite-state: It is completed, and should have been refused",
	`{text: hi, expect: {values: {/zip: 7}}}`:           `suite-value: /zip is "007", not 7`,
	`{text: hi, expect: {values: {/tax: null}}}`:        "suite-value: The result has nothing at /tax",
	`{text: hi, expect: {text: [costs, free]}}`:         `suite-text: The result's text does not have "free"`,
	`{text: hi, skill: s, expect: {outputSchema: yes}}`: "suite-output-schema: a: ",
	`{text: hang, expect: {within: 100ms}}`:             "suite-time: It was still",
	`{text: hi, skill: gone}`:                           `suite-case: The card has no skill "gone"`,
	`{text: hi, answers: [{text: red}]}`:                "suite-case: The agent never asked for 1 answer",

	`{text: hi, expect: {matches: 'costs\s9\.\d+$', notMatches: COSTS, notText: [free, zip]}}`: "",
	`{text: "say cafe\u0301", expect: {text: "CAF\u00c9"}}`:                                    "",
	`{text: echo, data: {city: Oslo}, expect: {text: oslo}}`:                                   "",
	`{text: hi, expect: {matches: ^costs}}`:                                                    "suite-text: The result's text does not match `^costs`",
	`{text: hi, expect: {notText: COSTS}}`:                                                     `suite-text: The result has "COSTS"`,
	`{text: hi, expect: {notText: 007}}`:                                                       `suite-text: The result has "007"`,
	`{text: hi, expect: {notMatches: '\d{3}'}}`:                                                "suite-text: The result matches",

	`{text: think, expect: {text: mild, notText: [sorry, 42, oslo], notMatches: "42"}}`: "",
	`{text: think, expect: {text: 42}}`:                                                 "suite-text: The result's text does not have",
	`{text: think, expect: {matches: Oslo}}`:                                            "suite-text: The result's text does not match",

	`{text: hi, expect: {anyOf: [free, costs]}}`:                                  "",
	`{text: hi, expect: {anyOf: [{values: {/zip: 1}}, {values: {/zip: "007"}}]}}`: "",
	`{text: ask, expect: {anyOf: [costs, {state: input_required}]}}`:              "",
	`{text: ask, expect: {anyOf: [colour, {state: failed}]}}`:                     "suite-any-of: No alternative holds: It is input-required",
	`{text: ask, expect: {anyOf: [colour, size]}}`:                                "suite-state: It is input-required",
	`{text: hi, expect: {anyOf: [free, gratis]}}`:                                 "suite-any-of: No alternative holds",

	`{text: hi, expect: {ranges: {/price: {min: 9.5, max: 9.5}}}}`: "",
	`{text: hi, expect: {ranges: {/price: {max: 9.49}}}}`:          "suite-value: /price is 9.50, and must be at most 9.49",
	`{text: hi, expect: {ranges: {/price: {min: 10}}}}`:            "suite-value: /price is 9.50, and must be at least 10",
	`{text: hi, expect: {ranges: {/zip: {min: 0}}}}`:               `suite-value: /zip is "007", not a number`,
	`{text: hi, expect: {ranges: {/tax: {min: 0}}}}`:               "suite-value: The result has nothing at /tax",

	`{text: hi, expect: {schema: {required: [zip]}}}`:                                       "",
	"{text: \"say ```json\\n{\\\"zip\\\": 1}\\n```\", expect: {schema: {required: [zip]}}}": "",
	`{text: hi, expect: {schema: whole.json}}`:                                              "suite-schema: The result does not match the schema: /price",
	`{text: say hi, expect: {schema: {required: [zip]}}}`:                                   "suite-schema: The result has no data",

	`{text: attach, expect: {files: [{name: "*.TXT", mediaType: text/*, sameAs: hello.txt}, {name: a.pdf}]}}`: "",
	`{text: attach, expect: {files: [{sameAs: whole.json}]}}`:                                                 "suite-file: The result has no file that is the same",
	`{text: attach, expect: {files: [{bytes: {min: 6}}]}}`:                                                    "suite-file: The result has no file with at least 6 bytes",
	`{text: attach, expect: {files: [{name: a.pdf, bytes: {max: 9}}]}}`:                                       "suite-file: The result has no file named a.pdf",
	`{text: hi, expect: {files: [{}]}}`:                                                                       "suite-file: The result has no file",

	`{text: think, expect: {tools: look_up, notTools: [delete]}}`:             "",
	`{text: think, expect: {tools: [{name: look_up, arguments: {days: 2}}]}}`: "",
	`{text: hi, expect: {tools: []}}`:                                         "",
	`{text: think, expect: {tools: []}}`:                                      "suite-tools: It called look_up, and must call no tool",
	`{text: think, expect: {tools: [look]}}`:                                  "suite-tools: It did not call look",
	`{text: think, expect: {tools: [{name: look_up, arguments: {days: 3}}]}}`: "suite-tools: It called look_up, but not",
	`{text: think, expect: {notTools: look_up}}`:                              "suite-tools: It called look_up, which it must not",

	`{text: think, expect: {tokens: {max: 30}, inputTokens: {min: 21}, outputTokens: {max: 9}}}`: "",
	`{text: think, expect: {tokens: {max: 29}}}`:                                                 "suite-tokens: It used 30 tokens, and must use at most 29",
	`{text: hi, expect: {tokens: {max: 29}}}`:                                                    "suite-tokens: The agent did not report",

	`{text: hi, keep: {id: /id}}`:          "suite-keep: The result has nothing at /id",
	`{text: hi, keep: {id: 'code (\d+)'}}`: "suite-keep: The result's text has no match",
	`{text: bad, repeat: 2}`:               "suite-pass-rate: 0 of 2 runs passed, and 2 must\nsuite-state: ",
}

func TestEachExpectationIsKeptAndBroken(t *testing.T) {
	f := newFixture(t)
	f.write("hello.txt", "hello")
	f.write("whole.json", `{"properties": {"price": {"type": "integer"}}}`)

	var broken []string
	for source, want := range outcomes {
		for _, found := range f.expect(source, want) {
			broken = append(broken, found.Rule)
		}
	}

	for _, rule := range suite.Rules {
		if !slices.Contains(broken, rule.ID) {
			t.Errorf("nothing breaks %s", rule.ID)
		}
	}

	if !strings.Contains(f.agent.Calls(), "CancelTask") {
		t.Error("the tasks that were left open were not cancelled")
	}
}

func TestAHangFailsWhateverIsExpected(t *testing.T) {
	f := newFixture(t)
	f.options.Timeout = 50 * time.Millisecond

	for _, source := range []string{
		`{text: hang, expect: {notText: sorry}}`,
		`{text: mute, expect: {error: -32602}}`,
		`{text: mute, delivery: async}`,
	} {
		f.expect(source, "suite-time: It was still")
	}
}

func TestAFindingHasTheLineOfItsExpectation(t *testing.T) {
	f := newFixture(t)
	findings := f.expect(`turns:
  - text: hi
  - text: hi
    expect:
      text: free
      values:
        /price: 9.5
        /zip: 1`, "suite-value: Turn 2: /zip")

	if len(findings) != 2 || findings[0].Line != 9 || findings[1].Line != 6 || findings[0].File == "" {
		t.Errorf("the findings are %+v", findings)
	}
}

func TestACaseThatCouldTestNothingIsRefusedWithItsLine(t *testing.T) {
	f := newFixture(t)
	f.to.Variables = variable.NewSet(nil).With(variable.FromText("blank", " ", ""), variable.FromText("word", "few", ""))
	f.write("empty.yaml", "")

	for expect, want := range map[string]string{
		`text: ""`:                  "expect.text is empty",
		`text: []`:                  "expect.text is empty",
		`text:`:                     "expect.text is empty",
		`text: [a, " "]`:            "expect.text is empty",
		`text: [a, ~]`:              "expect.text is empty",
		`text: "{{blank}}"`:         "expect.text is empty",
		`notText: ""`:               "expect.notText is empty",
		`matches: [""]`:             "expect.matches is empty",
		`anyOf: []`:                 "expect.anyOf is empty",
		`anyOf: [a, ""]`:            "expect.text is empty",
		`tools:`:                    "expect.tools is empty",
		`tools: [""]`:               "a tool in expect.tools has no name",
		`schema: {}`:                "expect.schema is empty",
		`schema: empty.yaml`:        "empty.yaml holds no schema",
		`schema: gone.json`:         "Cannot read gone.json",
		`schema: {type: wholesome}`: "The schema has a flaw",
		`matches: "{{nobody}}"`:     "There is no variable {{nobody}}",
		`state: "{{word}}"`:         `a task cannot end as "few"`,
		`tokens: {max: "{{word}}"}`: `the bound "few" is not a number`,
	} {
		_, err := f.prepare("text: hi\nexpect:\n  " + expect)
		if err == nil || !strings.Contains(err.Error(), "suite.yaml, line 4: Case 1: "+want) {
			t.Errorf("%s: got %v, want %q", expect, err, want)
		} else if code := fault.From(err).Code; code != fault.Usage {
			t.Errorf("%s: the code is %s", expect, code)
		}
	}
}

func TestASecretInAnExpectationIsInNoFinding(t *testing.T) {
	const phrase = `purple "monkey" (dishwasher)`

	f := newFixture(t)
	read := func() (string, error) { return phrase, nil }
	f.to.Variables = variable.NewSet(nil).With(variable.Variable{Name: "phrase", ReadSecret: read})

	findings := f.expect(`{text: 'say `+phrase+`', expect: {notText: "{{phrase}}", notMatches: "{{phrase}}", values: {/a: "{{phrase}}"}}}`, "suite-value")

	if shown := fmt.Sprint(findings); len(findings) != 3 || strings.Contains(shown, "monkey") {
		t.Errorf("the findings are %s", shown)
	}
}
