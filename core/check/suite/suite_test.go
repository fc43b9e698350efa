package suite_test

import (
	"slices"
	"strings"
	"testing"

	"a2adesk/core/base/finding"
	"a2adesk/core/check/suite"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/testkit/agenttest"
)

type trials []finding.Trial

func (*trials) Expect(int)                   {}
func (t *trials) Report(trial finding.Trial) { *t = append(*t, trial) }

// quoter asks for a colour if it is told to ask, hangs if it is told to, refuses "bad", and otherwise quotes a price.
func quoter(request agenttest.Request, reply agenttest.Reply) {
	switch request.At("/params/message/parts/0/text").Str() {
	case "ask":
		reply.Stream(agenttest.Task("WORKING"), agenttest.Status("INPUT_REQUIRED", agenttest.TextParts("Which colour?")))
	case "bad":
		reply.Respond(200, `{"jsonrpc":"2.0","id":"1","error":{"code":-32602,"message":"no"}}`)
	case "hang":
		reply.Stream(agenttest.Task("WORKING"))
		<-reply.Disconnected
	default:
		if request.Method() == "CancelTask" {
			reply.Result(`{"id":"t1","status":{"state":"TASK_STATE_CANCELED"}}`)
			return
		}

		const parts = `[{"text":"It costs\n9.50"},{"data":{"price":9.50,"zip":"007"}}]`
		reply.Stream(agenttest.Task("WORKING"), agenttest.Artifact("a", parts, false), agenttest.Status("COMPLETED", ""))
	}
}

func TestEachExpectationIsKeptAndBroken(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(`"outputSchema":{"required":["total"]}`), quoter)
	c := client.New("test")
	found, err := c.FindCard(t.Context(), client.Ref{URL: agent.URL})
	if err != nil {
		t.Fatal(err)
	}

	target, _ := client.ChooseTarget(found.Card, client.Preference{})
	runs, _ := run.NewManager(c, nil)
	defer runs.Close()

	var broken []string

	for source, want := range map[string]string{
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
	} {
		s, err := suite.Parse([]byte("cases:\n  - " + source))
		if err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		if again, err := suite.Parse([]byte(s.YAML())); err != nil || again.YAML() != s.YAML() {
			t.Errorf("%s was written as\n%s%v", source, s.YAML(), err)
		}

		var got trials
		s.Check(t.Context(), runs, request.Recipient{Name: "a", Card: found.Card, Target: target}, "", &got)
		said := ""
		for _, f := range got[0].Findings {
			said += f.Rule + ": " + f.Message
			broken = append(broken, f.Rule)
		}

		if !strings.HasPrefix(said, want) || want == "" && said != "" {
			t.Errorf("%s: got %q, want %q", source, said, want)
		}
	}

	for _, rule := range suite.Rules {
		if !slices.Contains(broken, rule.ID) {
			t.Errorf("nothing breaks %s", rule.ID)
		}
	}

	if !strings.Contains(agent.Calls(), "CancelTask") {
		t.Error("the tasks that were left open were not cancelled")
	}
}

func TestAMistakeInASuiteIsNamed(t *testing.T) {
	for source, want := range map[string]string{
		"cases:\n  - text: a\n    expects: {}":               `line 3, column 5: unknown field "expects"`,
		"cases:\n  - name: Empty":                            "Empty: a message has no text",
		"cases:\n  - {text: a, expect: {state: working}}":    `Case 1: a task cannot end as "working"`,
		"cases:\n  - {text: a, expect: {values: {name: 1}}}": `"name" is not a JSON pointer`,
		"cases:\n  - {text: a, expect: {within: 5}}":         "with its unit",
		"cases:\n  - {text: a, delivery: pigeon}":            "the delivery is",
		"cases:\n" + strings.Repeat("  - text: a\n", 1001):   "limit of 1000 cases",
	} {
		if _, err := suite.Parse([]byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", source, err, want)
		}
	}
}

func TestAddingACaseKeepsTheUsersComments(t *testing.T) {
	added := suite.Case{Name: "Second", Turn: suite.Turn{Message: suite.Message{Text: "b"}}}
	for source, keeps := range map[string]string{
		"":                                    "name: Blank",
		"# Mine\ncases:\n  - text: a # why\n": "# why",
		"cases:\n- text: a\nname: Last\n":     "name: Last",
	} {
		got, err := suite.AppendCase(source, suite.Suite{Name: "Blank"}, added)
		s, _ := suite.Parse([]byte(got))
		if err != nil || !strings.Contains(got, keeps) || s.Cases[len(s.Cases)-1].Name != "Second" {
			t.Errorf("%q became %q: %v", source, got, err)
		}
	}
}
