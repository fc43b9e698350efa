package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"a2adesk/core/testkit/agenttest"
)

// ui/e2e runs the programs.

func TestCodeIsPrintedAndNothingIsSent(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(counter), agenttest.CompleteAtOnce)
	send := func(args ...string) []string { return append([]string{"send", "-a", agent.URL}, args...) }

	folder := test.TempDir()
	test.Chdir(folder)
	if err := os.WriteFile("note.txt", []byte("Hello"), 0o600); err != nil {
		test.Fatal(err)
	}

	t.expect(0, `"data": {"n": 2}|"skillId": "s"`, send("--data-part", `{"n":2}`, "--print-code", "python")...)
	t.expect(0, "does not match the schema|{ n: 0 }", send("--data-part", `{"n":0}`, "--print-code", "JS")...)
	t.expect(0, filepath.Join(folder, "note.txt"), send("Hi", "--file", "note.txt", "--print-code", "go")...)
	t.expect(0, "A2A_FILE: the path of the file stdin", send("--file", "-", "--print-code", "go")...)
	t.expect(2, "python, javascript, go or shell", send("Hi", "--print-code", "ruby")...)
	t.expect(2, "continue", send("Hi", "--print-code", "go", "--continue")...)

	program := t.json(send("Hi", "--bearer", "hunter22", "-H", "X-Tenant: acme", "--print-code", "shell")...)
	code := program.Get("code").Str()
	if !strings.Contains(code, "-H 'X-Tenant: acme'") || strings.Contains(program.String(), "hunter22") {
		test.Errorf("got %s", program)
	}
	if name := program.At("/variables/0/name").Str(); name != "A2A_ACCESS_TOKEN" {
		test.Errorf("it reads %q", name)
	}

	if calls := agent.Calls(); calls != "" {
		test.Errorf("the agent got %s", calls)
	}
}

func TestARunGivesTheCodeThatItsCommandDid(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.CompleteAtOnce)
	send := []string{
		"send", "-a", agent.URL, "--stream", "--history", "2", "--accept", "text/plain", "--extension", "urn:x",
		"--text", "It's me", "--data-part", `{"password":"hunter22"}`,
		"--request-metadata", `{"token":"Zq8Xv41Lm77Pk0"}`,
	}

	t.expect(0, completed, append(send, "--record")...)
	id := t.json("history", "list").At("/0/id").Text()

	for _, language := range []string{"python", "javascript", "go", "shell"} {
		printed := t.expect(0, "A2A_PASSWORD|A2A_TOKEN", append(send, "--print-code", language)...)
		if recorded := t.run("history", "code", id, "-l", language); recorded.stdout != printed.stdout {
			test.Errorf("the run gave %+v\nand the command\n%s", recorded, printed.stdout)
		}
	}

	t.expect(1, "There is no run", "history", "code", "99")
}

func TestCodeHasAWorkspacesValuesButNotItsSecrets(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.CompleteAtOnce)
	test.Setenv("A2ADESK_VAR_token", "hunter22")
	t.enterWorkspace(`
agents:
  helper:
    address: %q
    headers: {Authorization: "Bearer {{token}}", X-User: "{{user}}"}
environments:
  dev: {user: Ada}
secrets: [token, door]
`, agent.URL)

	const want = `"Ada has " + env("A2A_DOOR")|"Authorization": "Bearer " + env("A2A_TOKEN")|"X-User": "Ada"`
	got := t.expect(0, want, "send", "-a", "@helper", "{{user}} has {{door}}", "--print-code", "python")
	if strings.Contains(got.stdout, "hunter22") {
		test.Errorf("got\n%s", got.stdout)
	}

	t.expect(2, "There is no variable {{usr}}", "send", "-a", "@helper", "{{usr}}", "--print-code", "python")

	t.expect(0, completed, "send", "-a", "@helper", "Hi", "--record")
	id := t.json("history", "list").At("/0/id").Text()
	t.expect(0, "--token-env A2A_TOKEN|-H 'X-User: Ada'", "history", "code", id)
}

func TestASecretIsReadFromTheVariableThatTheCommandNames(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.Echo)
	send := []string{"send", "-a", agent.URL, "--stream", "--data-part", `{"word":"{{A2A_WORD}}"}`, "--secret-env"}

	t.expect(2, "A2A_WORD is not set", append(send, "A2A_WORD")...)
	if got := t.expect(2, "without a $", append(send, "hunter22")...); strings.Contains(got.stderr, "hunter22") {
		test.Errorf("got %s", got.stderr)
	}

	test.Setenv("A2A_WORD", `open "sesame" 1`)
	if got := t.expect(0, completed, append(send, "A2A_WORD")...); strings.Contains(got.stdout, "sesame") {
		test.Errorf("got %s", got.stdout)
	}
	if word := lastRequestTo(test, agent).At("/params/message/parts/0/data/word").Str(); word != `open "sesame" 1` {
		test.Errorf("it sent %q", word)
	}
}
