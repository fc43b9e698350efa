package cli_test

import (
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/agenttest"
)

func TestAWholeConversationBecomesACaseThatSendsTheSame(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), parrot)

	const source = "agents: {a: %q}\nenvironments:\n  dev: {user: Ada}\n  qa: {user: Grace}\nsecrets: [phrase]\n"
	folder := t.enterWorkspace(source, agent.URL)
	test.Setenv("A2ADESK_VAR_phrase", plainSecret)

	send := func(args ...string) {
		t.expect(0, completed, append([]string{"send", "-a", "@a", "--env", "dev", "--record"}, args...)...)
	}

	send("I am {{user}}", "--extension", "urn:x", "--metadata", `{"m":1}`, "--request-metadata", `{"say":"{{phrase}}"}`)
	send("--continue", "--text", `Keep \{{this}}`, "--text", "and this", "--data-part", `{"a":1}`, "--data-part", "[2]")
	send("--continue", "Bye", "--url", "https://example.com/a.pdf", "--metadata", `{"m":2}`)

	made := t.expect(0, `agent: "@a"|text: I am {{user}}|{{phrase}}|turns:`, "history", "suite", "3", "--env", "dev")
	if strings.Count(made.stdout, "urn:x") != 1 || strings.Contains(made.stdout, "monkey") || made.stderr != "" {
		t.Errorf("it is %s%s", made.stdout, made.stderr)
	}
	if early := t.run("history", "suite", "2").stdout; strings.Contains(early, "Bye") {
		t.Errorf("the suite of the second run is %s", early)
	}

	suite := t.writeIn(folder, "requests/talk.yaml", made.stdout)
	t.expect(0, "1 passed", "check", "--suite", suite, "--env", "dev")

	sent := agent.Requests()
	if len(sent) != 6 {
		t.Fatalf("the agent got %s", agent.Calls())
	}

	for i, original := range sent[:3] {
		want := original.Get("params").Edit(map[string]*jsondoc.Value{"/message/messageId": nil})
		got := sent[3+i].Get("params").Edit(map[string]*jsondoc.Value{"/message/messageId": nil})

		if !jsondoc.Equal(got, want) || sent[3+i].Header.Get("A2A-Extensions") != "urn:x" {
			t.Errorf("turn %d was\n%s, and is now\n%s", i+1, want, got)
		}
	}

	t.expect(0, "1 passed", "check", "--suite", suite, "--env", "qa")

	send("--continue", "{{once}}", "--var", "once=1")
	t.expect(0, "It needs a value for {{once}}.", "history", "suite", "4")
}
