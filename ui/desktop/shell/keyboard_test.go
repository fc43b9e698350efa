package shell_test

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"a2adesk/core/testkit/agenttest"
)

func TestAStepIsOpenedFromTheKeyboard(t *testing.T) {
	d := open(t, "")
	d.importsTeam("Do the tax", specialist(t, "Taxman", "tax", "", agenttest.CompleteAtOnce))
	d.Sees("1 step planned")
	d.DoesNotSee("Drop this step")
	d.Types("\t\t\t\t\t\n") // Form, Review plan, Send, the orchestrator, and then the step.
	d.Sees("Drop this step")

	d.Types("More tax\n") // The letters find their way to the box.
	d.titled("Books · completed")
	d.Sees("More tax")
}

func TestTabReachesTheEndOfAFormThatIsMostlyOffScreen(t *testing.T) {
	const fields = 120
	var properties []string
	for i := range fields {
		properties = append(properties, fmt.Sprintf(`"f%d":{"type":"string"}`, i))
	}

	schema := `"inputSchema":{"properties":{` + strings.Join(properties, ",") + `}}`
	agent := specialist(t, "Clerk", "forms", schema, agenttest.CompleteAtOnce)
	d := open(t, agent.URL)
	d.Sees("F0")
	d.Types(strings.Repeat("\t", fields-1) + "last")
	d.Sees("F119")
	d.Presses(fyne.KeyReturn)
	d.titled("Clerk · completed")
	if sent := lastSent(agent, "/parts/0/data"); sent != `{"f119":"last"}` {
		t.Errorf("it sent %s", sent)
	}
}

func TestAHiddenSidebarHasAWayBack(t *testing.T) {
	d := open(t, "")
	d.Presses(fyne.KeyB)
	d.DoesNotSee("CONVERSATIONS")
	d.Clicks("Show the sidebar")
	d.Sees("CONVERSATIONS")
	d.DoesNotSee("Show the sidebar")
}

func TestThePalettePrefersTheWordsTogether(t *testing.T) {
	d := open(t, specialist(t, "Clerk", "forms", "", agenttest.CompleteAtOnce).URL)
	d.Sees("Send")
	d.Presses(fyne.KeyK)
	d.Types("show how the card\n") // "Show the card" has each of these too.
	d.Sees("Results", "Changes")
}
