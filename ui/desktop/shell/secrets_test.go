package shell_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"a2adesk/core/testkit/agenttest"
	"a2adesk/storage"
)

const (
	pastedToken  = "9fK2mQ7xLp4Zr8Vb1Nc6"
	pastedHeader = "Use Authorization: Bearer " + pastedToken
)

func TestAPastedSecretIsSentAndSavedButNotShownOrStored(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(`"tags":[]`), agenttest.Echo)
	d := open(t, agent.URL)
	d.Types(pastedHeader)
	d.Clicks("Send")
	d.titled("Stand-in · completed")
	d.Sees("Secrets masked", "Bearer ••••••")

	if sent := lastSent(agent, "/parts/0/text"); sent != `"`+pastedHeader+`"` {
		t.Errorf("the agent received %s", sent)
	}

	path := filepath.Join(t.TempDir(), "echo.txt")
	d.Clicks("Result")
	d.Sees("Save writes exactly what the agent sent")
	d.Clicks("Save…")
	d.Pastes(path)
	d.Clicks("Save file")
	d.WaitFor("the file with the true text", func() bool {
		saved, _ := os.ReadFile(path)
		return string(saved) == pastedHeader
	})

	d.quit()
	stored, err := os.ReadFile(filepath.Join(d.home, storage.FileName))
	if err != nil || bytes.Contains(stored, []byte(pastedToken)) {
		t.Errorf("the token is in the store, or that cannot be read: %v", err)
	}
}

func TestADraftThatWasStoredMaskedIsSentOnlyIfTheUserInsists(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(`"tags":[]`), agenttest.CompleteAtOnce)
	d := open(t, agent.URL)
	d.Types(pastedHeader)

	d.restart(agent.URL)
	d.DoesNotSee(pastedToken)
	d.Clicks("Send")
	d.Sees("Type the secret in its place")
	if len(agent.Requests()) > 0 {
		t.Fatal("a mask was sent")
	}

	d.Clicks("Send it as it is")
	d.titled("Stand-in · completed")
	if sent := lastSent(agent, "/parts/0/text"); sent != `"Use Authorization: Bearer ••••••"` {
		t.Errorf("the agent received %s", sent)
	}
}
