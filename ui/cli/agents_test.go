package cli_test

import (
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/agenttest"
)

const pastedCard = `{"name":"Pasted\u001b[2J","url":"https://a.example","skills":[{"id":"s","tags":["Météo"]}]}`

// prints checks the exit code and both streams, in which no escape may reach the terminal.
func (t *terminal) prints(code int, want string, args ...string) {
	t.Helper()
	if got := t.run(args...); got.code != code || !strings.Contains(got.stdout+got.stderr, want) || strings.Contains(got.stdout+got.stderr, "\x1b") {
		t.Errorf("%q: %+v", args, got)
	}
}

func TestAgentsAreAddedFoundAndRemoved(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(counter), agenttest.CompleteAtOnce)
	t.prints(0, "[]", "agents", "list", "-o", "json")
	t.prints(2, "No agent was given", "agents", "add")
	t.prints(3, "Cannot read", "agents", "add", "missing.json")
	t.prints(0, "Added: Stand-in", "agents", "add", agent.URL)
	t.prints(0, "Refreshed: Twin", "agents", "add", "-a", agent.URL, "--name", "Twin")
	id := t.json("agents", "add", pastedCard, "--name", "Twin").Get("id").Str()
	t.prints(0, "tag Météo", "agents", "list", "meteo")
	t.prints(0, "No saved agent has all", "agents", "list", "meteo", "nowhere")
	t.prints(2, id, "agents", "remove", "twin")
	t.prints(0, "Removed: Twin", "agents", "remove", strings.Replace(agent.URL, "http://127.0.0.1", "localhost", 1))
	t.prints(0, "Removed: Twin", "agents", "remove", id)
	t.prints(1, "No saved agent", "agents", "remove", "Twin")
}

func TestAnImportSaysWhatBecameOfEachEntry(test *testing.T) {
	t := newTerminal(test)
	gone := agenttest.Start(test, "", agenttest.CompleteAtOnce)
	gone.Stop()
	const other, inline = `{"displayName":"Tools","type":"application/mcp-server-card+json"}`, `{"data":` + pastedCard + `}`
	t.stdin = `{"entries":[` + other + `,` + inline + `,{"displayName":"Gone","url":"` + gone.URL + `/agent-card.json"}]}`
	t.prints(0, "2 found, 1 skipped.", "agents", "import", "-", "--dry-run")
	t.prints(0, "[]", "agents", "list", "-o", "json")
	t.prints(1, "1 agent could not be added: Gone", "agents", "import", "-")
	const skippedAndListed = "Skipped: Tools: It is application/mcp-server-card+json, not an A2A agent.\n" +
		"Already listed: Pasted"
	t.prints(0, skippedAndListed, "agents", "import", `{"entries":[`+other+`,`+inline+`]}`)
	t.prints(1, "no agent that can be added", "agents", "import", `{"entries":[`+other+`]}`)
	t.prints(1, "an agent's card", "agents", "import", pastedCard)
	t.prints(3, "refused the connection", "agents", "import", gone.URL)
	report, _ := jsondoc.Parse(t.run("agents", "import", "-", "-o", "json").stdout)
	if report.At("/entries/2/status").Str() != "failed" || report.Get("error") == nil {
		t.Error(report)
	}

	colleague := newTerminal(test)
	colleague.stdin = t.run("agents", "export").stdout
	report = colleague.json("agents", "import", "-")
	exported := colleague.run("agents", "export").stdout
	if report.At("/entries/0/status").Str() != "added" || exported != colleague.stdin {
		t.Error(report)
	}
}

func TestAConvertedCardGoesToStdoutAndItsNotesToStderr(test *testing.T) {
	got := newTerminal(test).run("card", "convert", "-a", pastedCard)
	doc, _ := jsondoc.Parse(got.stdout)
	version := doc.At("/supportedInterfaces/0/protocolVersion").Str()
	if got.code != 0 || version != "1.0" || !strings.Contains(got.stderr, "Note: url is now supportedInterfaces.") {
		test.Errorf("%+v", got)
	}
}
