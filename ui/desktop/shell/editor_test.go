package shell_test

import (
	"testing"

	"fyne.io/fyne/v2"

	"a2adesk/core/testkit/agenttest"
)

func TestASkillsJSONIsSuggestedAndItsResultIsMarked(t *testing.T) {
	card := agenttest.WithSkill(staySchema + `,"outputSchema":{"required":["total"]}`)
	agent := agenttest.Start(t, card, agenttest.Echo)
	d := open(t, agent.URL)
	d.Clicks("JSON")
	d.Clicks("{}")

	d.Shortcut(&fyne.ShortcutSelectAll{})
	d.Types("{\n\"ci\n\"Oslo\",\n\"pr\n-1")
	d.Sees("\"price\": -1\nMust be at least 0")

	d.Presses(fyne.KeyReturn)
	d.Clicks("Send anyway")
	d.titled("Stand-in · completed")
	if sent := lastSent(agent, "/parts/0/data"); sent != `{"city":"Oslo","price":-1}` {
		t.Errorf("sent %s", sent)
	}

	d.Sees("Raw frame")
	d.Clicks("JSON")
	d.Sees("{\nRequired: total")
}

func TestASuiteIsSuggestedAndItsErrorIsMarked(t *testing.T) {
	d := open(t, agenttest.Start(t, agenttest.WithSkill(staySchema), agenttest.Echo).URL)
	d.usesPalette("New suite")
	d.Types("smoke\n")
	d.Sees("This suite has no cases yet")

	d.Types("  - te\nhello\n")
	d.Presses(fyne.KeyS)
	d.Sees("- text: hello", "1 case")

	d.Types("zzz: 1")
	d.Sees("zzz: 1\nunknown field")
}

func TestACardsFindingsAreMarkedAndItsKeysSuggested(t *testing.T) {
	d := open(t, "")
	d.editsCard("{\n\"name\": 7\n}")
	d.Clicks("JSON")
	d.Sees("\"name\": 7\nname ")

	d.Clicks(`"name": 7`)
	d.Shortcut(&fyne.ShortcutSelectAll{})
	d.Types("{\"defaultInputM\n")
	d.Sees(`{"defaultInputModes": }` + "\ninvalid character")
}
