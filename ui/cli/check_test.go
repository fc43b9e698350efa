package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/demo"
	"a2adesk/core/serve/host"
	"a2adesk/core/testkit/agenttest"
)

func (t *terminal) demoAgent(path string) string {
	t.Helper()
	server, err := host.Start(0, nil, demo.Speed(50).Agents()...)
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() { _ = server.Close() })
	address, _ := server.URLForPath(path)
	return address
}

func (t *terminal) writeFile(name, content string) string {
	t.Helper()
	path := filepath.Join(filepath.Dir(t.home), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// expects runs a command, and looks for texts in all that it prints.
func (t *terminal) expects(code int, args []string, texts ...string) outcome {
	t.Helper()
	got := t.run(args...)
	for _, text := range texts {
		if !strings.Contains(got.stdout+got.stderr, text) {
			t.Errorf("%q does not say %q:\n%s%s", args, text, got.stdout, got.stderr)
		}
	}

	if got.code != code {
		t.Errorf("%q exits with %d, not %d:\n%s%s", args, got.code, code, got.stdout, got.stderr)
	}

	return got
}

func TestCardFilesAreCheckedOfflineAndOneBadOneHidesNoOther(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, "", agenttest.CompleteAtOnce)
	sound := strings.Replace(agenttest.WithSkill(counter), "URL", agent.URL+"/rpc", 1)
	good := t.writeFile("good.json", sound)
	mild := t.writeFile("mild.json", strings.Replace(sound, `"minimum"`, `"minimun"`, 1))
	t.expects(0, []string{"check", good}, "0 errors, 0 warnings", "checked offline")
	t.expects(0, []string{"check", mild}, "mild.json:3:", "warning", "minimum is likely meant")
	t.expects(1, []string{"check", mild, "--fail-on", "warning", "-o", "junit"}, `failures="1"`)
	t.expects(0, []string{"check", mild, "--fail-on", "warning", "--ignore", "schema-misspelt-keyword"}, "Its rule is ignored")
	t.writeFile("broken.json", "{\n\"name\" \"A\"}")
	all := t.expects(1, []string{"check", filepath.Dir(good), "-o", "json"})
	doc := jsondoc.MustParse(all.stdout)
	first := doc.At("/findings/0")
	if first.Get("rule").Str() != "card-unreadable" || first.Get("line").Text() != "2" || doc.Get("findings").Len() != 2 {
		t.Errorf("the findings are %s", doc.Get("findings"))
	}

	t.expects(3, []string{"check", good + ".json"}, "Cannot read")
	t.expects(2, []string{"check", good, "--ignore", "no-such"}, "There is no rule")
	t.expects(2, []string{"check", good, "--only", "contract"}, "needs --live")
	t.expects(2, []string{"check", good, mild, "--bearer", "one-agents-token"}, "for one agent")
	t.expects(2, []string{"card", "get", "-a", good, "-o", "html"}, "text or json")
	if agent.Calls() != "" {
		t.Errorf("the agent got %s", agent.Calls())
	}
}

func TestAnAgentIsSentNoMessageUnlessTheCheckIsLive(test *testing.T) {
	t := newTerminal(test)
	faulty := t.demoAgent(demo.FaultyPath)
	withoutLive := t.expects(1, []string{"check", "-a", faulty}, "live-task-not-found", "card-missing-field")
	if strings.Contains(withoutLive.stdout, "contract-invalid-accepted") {
		t.Error("contract tests ran unasked")
	}
	if tasks := t.json("task", "list", "-a", faulty).Get("tasks"); tasks.Len() != 0 {
		t.Errorf("it began %s", tasks)
	}

	t.expects(1, []string{"check", "-a", faulty, "--live", "-o", "html"}, "contract-invalid-accepted", "live-required-fields", "<!doctype html>")
	t.expects(0, []string{"check", t.demoAgent("weather"), "--live", "--fail-on", "warning"}, "0 errors, 0 warnings")
}

func TestARecordedRunBecomesASuiteThatPassesUntilTheAnswerChanges(test *testing.T) {
	t := newTerminal(test)
	hotels := t.demoAgent("hotels")
	stay := t.writeFile("stay.json", `{"city":"Seattle","checkIn":"2031-01-12","checkOut":"2031-01-15"}`)
	t.json("send", "-a", hotels, "--skill", "search-hotels", "--data", stay, "--record")
	made := t.expects(0, []string{"history", "suite", "1"}, "outputSchema: true", "name: Harbour View", "within: 5s").stdout
	t.expects(0, []string{"check", "--suite", t.writeFile("suite.yaml", made)}, "0 errors, 0 warnings, 0 notes; 1 passed")
	failing := t.writeFile("suite.yaml", strings.Replace(made, "Harbour View", "Elsewhere", 1))
	t.expects(1, []string{"check", "--suite", failing, "--transport", "grpc"}, `is "Harbour View", not "Elsewhere"`)
	t.expects(2, []string{"check", "--suite", t.writeFile("suite.yaml", "cases: []")}, "has no cases")
}

func TestCardDiffFailsOnlyOnABreakingChange(test *testing.T) {
	t := newTerminal(test)
	version := func(minimum int) string {
		return t.writeFile(fmt.Sprint(minimum, ".json"), strings.Replace(agenttest.WithSkill(counter), `"minimum":1`, fmt.Sprint(`"minimum":`, minimum), 1))
	}
	t.expects(0, []string{"card", "diff", version(1), version(1)}, "No change")
	t.expects(0, []string{"card", "diff", version(1), version(0)}, "1 change, none breaking")
	t.expects(1, []string{"card", "diff", version(1), version(2), "-o", "json"}, `"breaking": true`)
	t.expects(3, []string{"card", "diff", "gone.json", version(2)}, "OLD: Cannot read")
}

func TestTheManualListsTheRulesThatTheCodeUses(test *testing.T) {
	if page, _ := os.ReadFile("../../docs/rules.md"); string(page) != newTerminal(test).run("check", "--rules").stdout {
		test.Error("docs/rules.md is out of date; run `a2adesk check --rules > docs/rules.md`")
	}
}

func TestTheAgentInTheEnvironmentIsCheckedOnlyIfNothingElseIs(test *testing.T) {
	t := newTerminal(test)
	sound := strings.Replace(agenttest.WithSkill(counter), "URL", "http://127.0.0.1:1/rpc", 1)
	test.Setenv("A2ACLI_AGENT_CARD", t.writeFile("broken.json", "{"))

	t.expect(1, "broken.json", "check")
	t.expect(1, "broken.json", "check", "--fail-on", "info")
	t.expect(0, "0 errors", "check", t.writeFile("good.json", sound))
}
