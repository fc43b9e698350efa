package cli_test

import (
	"strings"
	"testing"

	"a2adesk/core/testkit/agenttest"
)

func TestAConversationWithASecretInItsMetadataContinuesAfterARestart(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.Echo)

	const source = "agents:\n  a: %q\nenvironments:\n  dev: {user: %s}\nsecrets: [phrase]\n"
	folder := t.enterWorkspace(source, agent.URL, "u-1")
	t.stdin = plainSecret
	t.expect(0, "keychain", "workspace", "secret", "set", "phrase")
	t.expect(0, "Approved", "workspace", "approve", agent.URL)

	t.expect(0, completed, "send", "-a", "@a", "--record", "I am {{user}}", "--var", "once=1",
		"--metadata", `{"n":"{{once}}"}`,
		"--request-metadata", `{"say":"{{phrase}}","authorization":"Bearer {{phrase}}","user":"{{user}}"}`)

	t.rewriteWorkspace(folder, source, agent.URL, "u-2")
	for range 2 {
		t.expect(0, completed, "send", "-a", "@a", "--continue", "Again")

		sent := lastRequestTo(test, agent)
		want := `{"say":"` + plainSecret + `","authorization":"Bearer ` + plainSecret + `","user":"u-2"}`
		if sent.At("/params/metadata").String() != want || sent.At("/params/message/metadata/n").String() != "1" {
			t.Errorf("the agent got %s", sent.Body)
		}
	}

	exported := t.run("history", "export").stdout
	if !strings.Contains(exported, "I am {{user}}") || strings.Contains(exported, "monkey") {
		t.Errorf("the export is %s", exported)
	}
	t.expectNoFileHas(plainSecret, folder, t.home)

	t.expect(0, "", "workspace", "revoke", agent.URL)
	t.expect(4, "{{phrase}} would go to", "send", "-a", "@a", "--continue", "Again")
}
