package shell_test

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"a2adesk/core/testkit/agenttest"
)

func TestFindingInARunScrollsToTheMatch(t *testing.T) {
	filler := strings.Repeat("Some filler. ", 1500)
	agent := agenttest.Start(t, agenttest.WithSkill(""), func(_ agenttest.Request, reply agenttest.Reply) {
		reply.Stream(
			agenttest.Task("SUBMITTED"),
			agenttest.Artifact("a", agenttest.TextParts(filler+"A **Needle**. "), false),
			agenttest.Artifact("a", agenttest.TextParts(filler), true),
			agenttest.Status("COMPLETED", ""),
		)
	})

	d := open(t, agent.URL)
	d.Pastes("Hello")
	d.Presses(fyne.KeyReturn)
	d.titled("Stand-in · completed")
	d.DoesNotSee("Needle")

	d.Clicks("Search the timeline")
	d.Types("needle")
	d.Sees("1 of 4", "Needle")
}
