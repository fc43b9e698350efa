//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"a2adesk/core/base/jsondoc"
)

// conciergeWithAForm returns the path of Concierge's card with a second skill, which has a schema.
func conciergeWithAForm(t *testing.T) string {
	t.Helper()

	response, err := http.Get(demoAgents(t)["Concierge"] + "/.well-known/agent-card.json")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()

	body, _ := io.ReadAll(response.Body)
	card := jsondoc.MustParse(string(body))

	const form = `{"id":"room","name":"Find a room","inputSchema":{"properties":{"city":{"type":"string"}}}}`
	skills := jsondoc.MustParse("[" + card.At("/skills/0").String() + "," + form + "]")

	path := filepath.Join(t.TempDir(), "card.json")
	if err := os.WriteFile(path, []byte(card.With("skills", skills).String()), 0o600); err != nil {
		t.Fatal(err)
	}

	return path
}

func TestASixTurnConversationWithAFormAnApprovalAndARestart(t *testing.T) {
	s := newScreen(t)
	s.start("dark", "-a", conciergeWithAForm(t))

	s.typeText("Hello.")
	s.press("shift+Return")
	s.typeText("My name is Ada\n")
	s.waitForTitle("Concierge · completed")

	// The second of these is typed while the first is being answered.
	s.typeText("What did I spend in Oslo?\nCancel the hotel, please\n")
	s.waitForTitle("Concierge · input-required")

	// From the box, back past Inspect, Edit, Send again, Cancel task and Reject.
	s.press(slices.Repeat([]string{"shift+Tab"}, 6)...)
	s.press("Return")
	s.waitForTitle("Concierge · completed")

	s.pickInPalette("find a room")
	s.typeText("Lisbon")
	s.press("ctrl+Return")
	s.waitUntilIdle()
	s.waitForTitle("Concierge · completed")

	s.stop(syscall.SIGTERM)
	s.start("light")
	s.waitForTitle("Concierge · completed")
	s.pickInPalette("chat skill")
	s.typeText("Who am I?\n")
	s.waitUntilIdle()
	s.waitForTitle("Concierge · completed")
	s.stop(syscall.SIGTERM)

	runs := s.lines(t, "", "history", "list")[0].Items()
	if len(runs) != 5 { // The approval is the second turn of its run.
		t.Fatalf("the history is %s", runs)
	}

	for _, run := range runs {
		if run.Get("contextId").Str() != runs[0].Get("contextId").Str() || run.Get("state").Str() != "completed" {
			t.Errorf("this run is not a completed one of the conversation: %s", run)
		}
	}

	for id, want := range map[string]string{
		"1": `Hello.\nMy name is Ada`,
		"2": "742.00",
		"3": `"confirmed":true`,
		"4": `{"city":"Lisbon"}`,
		"5": "Ada",
	} {
		if recorded := fmt.Sprint(s.lines(t, "", "history", "show", id)); !strings.Contains(recorded, want) {
			t.Errorf("run %s lacks %s:\n%s", id, want, recorded)
		}
	}
}
