package shell_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/core/spec/card"
	"a2adesk/core/team"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/workbench"
)

// saysInTurn answers each message with the next text.
func saysInTurn(texts ...string) func(agenttest.Request, agenttest.Reply) {
	var replies []func(agenttest.Reply)
	for _, text := range texts {
		replies = append(replies, says(agenttest.TextParts(text)))
	}

	return agenttest.Script(replies...)
}

func messageCount(agent *agenttest.Agent) int { return strings.Count(agent.Calls(), "Send") }

// turnEnds waits for a turn of the newest conversation to be in a state, on screen too.
func (d *desk) turnEnds(number int, state string) {
	d.Helper()
	d.WaitFor(fmt.Sprintf("turn %d to be %s", number, state), func() bool {
		last := d.bench.TeamRuns.List(1, "")
		return len(last) > 0 && last[0].Turn == number && string(last[0].State) == state &&
			strings.Contains(d.Window.Title(), " · "+state+" — ")
	})
}

func (d *desk) seesOnce(text string) {
	d.Helper()
	d.WaitFor("one “"+text+"”", func() bool { return strings.Count(d.ScreenText(), text) == 1 })
}

func TestATeamsConversationFoldsKeepsAndResumes(t *testing.T) {
	tax := specialist(t, "Taxman", "tax", "", saysInTurn("Tax is 100", "Tax is 90", "Tax is 80"))
	payroll := specialist(t, "Paymaster", "payroll", "", saysInTurn("Wages are paid"))
	d := open(t, "")
	d.importsTeam("Do the tax and the payroll", tax, payroll)
	d.Types("\n")
	d.turnEnds(1, "completed")

	d.Types("Lower the tax\n")
	d.turnEnds(2, "completed")
	d.Sees("Tax is 90", "Wages are paid", "asked: tax", "kept from turn 1", "Taxman, Paymaster answered")
	d.DoesNotSee("Tax is 100")

	d.Clicks("Taxman, Paymaster answered")
	d.Sees("Tax is 100", "Turn 1 of 2", "matched: payroll")
	d.Clicks("matched: tax")
	d.Sees("Back to all the steps", "Traffic")

	d.restart("")
	d.Sees("Tax is 90")
	d.Types("The tax once more\n")
	d.turnEnds(3, "completed")
	d.Sees("Tax is 80")
	if context := lastSent(tax, "/contextId"); context != `"c1"` || messageCount(payroll) != 1 {
		t.Errorf("Taxman got the context %s, and Paymaster %s", context, payroll.Calls())
	}

	d.Presses(fyne.KeyD)
	d.Sees("Ask the team")
	d.usesPalette("Show the history")
	d.Sees("1 conversation · 4 runs")
	d.Clicks("Books · 3 turns")
	d.Types("\n")
	d.Sees("Tax is 80")

	d.usesPalette("Delete the conversation")
	d.Clicks("Delete")
	d.Sees("Ask the team")
	if left := d.bench.TeamRuns.List(9, ""); left != nil {
		t.Errorf("%v are left", left)
	}
}

func TestARequestThatFitsNobodyLeavesTheAnswerAndOffersTheMembers(t *testing.T) {
	tax := specialist(t, "Taxman", "tax", "", agenttest.Script(
		says(agenttest.TextParts("Tax is 100")),
		ends("REJECTED", "I do not bake"),
	))
	baker := specialist(t, "Cook", "soup", "", saysInTurn("Here is a cake"))
	d := open(t, "")
	d.importsTeam("Do the tax", tax, baker)
	d.Types("\n")
	d.turnEnds(1, "completed")

	d.Types("Bake a cake\n")
	d.Sees("This fits nobody in the team, so the last answer stands", "Taxman: I do not bake")
	d.seesOnce("Tax is 100")

	d.Clicks("Ask Cook")
	d.turnEnds(3, "completed")
	d.Sees("Here is a cake", "joined", "Tax is 100", "Nobody took this request")
}

func TestASavedAgentJoinsForThePartThatNobodyTook(t *testing.T) {
	tax := specialist(t, "Taxman", "tax", "", saysInTurn("Tax is 100"))
	audit := specialist(t, "Auditor", "audit", "", saysInTurn("All in order"))
	d := open(t, "")
	d.Types(audit.URL + "\n")
	d.Sees("Auditor")

	d.importsTeam("Do the tax, and an audit", tax)
	d.Types("\n")
	d.Clicks("Add Auditor and ask it")
	d.turnEnds(2, "completed")
	d.Sees("2 specialists", "All in order", "kept from turn 1")
}

func TestWhatIsTypedDuringATurnWaitsForIt(t *testing.T) {
	mayEnd := make(chan struct{})
	tax := specialist(t, "Taxman", "tax", "", agenttest.Script(
		func(reply agenttest.Reply) {
			reply.Stream(agenttest.Task("WORKING"))
			select {
			case <-mayEnd:
			case <-reply.Disconnected:
			}
			reply.Stream(agenttest.Artifact("a", agenttest.TextParts("First"), false), agenttest.Status("COMPLETED", ""))
		},
		ends("INPUT_REQUIRED", "Which year?"),
	))
	d := open(t, "")
	d.importsTeam("Do the tax", tax)
	d.Types("\n")
	d.titled("Books · working")

	d.Types("More tax\nNot an answer\nA mistake\n")
	d.Clicks("Take back")
	close(mayEnd)
	d.turnEnds(2, "input-required")

	// The text that waited behind the question was not written as its answer.
	d.Sees("Which year?", "Not an answer", "A mistake")
	d.DoesNotSee("Sends next")
	if sent := lastSent(tax, "/parts/0/text"); sent != `"More tax"` || messageCount(tax) != 2 {
		t.Errorf("it was last sent %s, in %s", sent, tax.Calls())
	}
}

func TestEqualQuestionsAreOneAndTheAnswerGoesToAll(t *testing.T) {
	const form = `[{"text":"Which year?"},{"mediaType":"application/schema+json",` +
		`"data":{"type":"object","properties":{"year":{"type":"integer"}}},` +
		`"metadata":{"` + card.StructuredInput + `":{"type":"input_schema","id":"r"}}}]`
	asksTwice := func() func(agenttest.Request, agenttest.Reply) {
		return agenttest.Script(
			ends("INPUT_REQUIRED", "Which country?"),
			func(reply agenttest.Reply) {
				reply.Stream(agenttest.Task("WORKING"), agenttest.Status("INPUT_REQUIRED", form))
			},
			says(agenttest.TextParts("Done")),
		)
	}

	tax := specialist(t, "Taxman", "tax", "", asksTwice())
	payroll := specialist(t, "Paymaster", "payroll", "", asksTwice())
	d := open(t, "")
	d.importsTeam("Do the tax and the payroll", tax, payroll)
	d.Types("\n")
	d.Sees("Also asked by Paymaster")
	d.seesOnce("Which country?")

	d.Types("Norway\n")
	d.Sees("Which year?", "Also asked by Paymaster")
	d.Clicks("Reply")
	d.turnEnds(1, "completed")
	d.Sees("Taxman, Paymaster asked")
	d.seesOnce("Norway")

	for _, agent := range []*agenttest.Agent{tax, payroll} {
		if messageCount(agent) != 3 || lastSent(agent, "/parts/0/data") != "{}" {
			t.Errorf("it got %s, ending with %s", agent.Calls(), lastSent(agent, "/parts"))
		}
	}
}

func TestAFollowUpIsReviewedAndTakesOnlyTheFormsNewValues(t *testing.T) {
	const schema = `"inputSchema":{"properties":{"currency":{"type":"string"}}}`
	tax := specialist(t, "Taxman", "tax", schema, saysInTurn("In euros", "In crowns"))
	payroll := specialist(t, "Paymaster", "payroll", "", saysInTurn("Wages are paid"))
	d := open(t, "")
	d.importsTeam("Do the tax and the payroll", tax, payroll)
	d.Clicks("Form")
	d.Types("EUR")
	d.Clicks("Send")
	d.turnEnds(1, "completed")

	d.Types("the payroll")
	d.Clicks("Review plan")
	d.Sees("asked: payroll", "stands by")
	d.Clicks("the payroll")
	d.Pastes(" ")

	d.Clicks("EUR")
	d.Pastes("NOK")
	d.Clicks("Send")
	d.turnEnds(2, "completed")
	d.Sees("New values from the form", "changed: currency")
	if sent := lastSent(tax, "/parts/1/data"); sent != `{"currency":"NOK"}` || messageCount(payroll) != 1 {
		t.Errorf("Taxman got %s, and Paymaster %s", sent, payroll.Calls())
	}
}

// holdsLongConversation stores a team's conversation without showing it.
func (d *desk) holdsLongConversation(turns int) {
	saved := d.bench.Teams.List()[0]

	var previous *team.Run
	for i := 1; i <= turns; i++ {
		turn := workbench.TeamTurn{Previous: previous, Text: fmt.Sprintf("Tax number %d.", i)}

		started, err := d.bench.ContinueTeam(d.t.Context(), saved, turn)
		if err != nil {
			d.Fatal(err)
		}

		previous = started
		for status, changed := previous.WatchStatus(); team.IsUnfinished(status.State); {
			<-changed
			status, changed = previous.WatchStatus()
		}
	}
}

func TestALongTeamConversationIsReadOnlyNearTheScreen(t *testing.T) {
	d := open(t, "")
	d.importsTeam("Do the tax", specialist(t, "Taxman", "tax", "", agenttest.Echo))
	d.holdsLongConversation(200)

	d.restart("")
	d.Presses(fyne.KeyK)
	d.Types("Books · Tax number 1.")
	began := time.Now()
	d.Types("\n")
	d.Sees("turn 200 · ", "Tax number 199.")
	t.Logf("it opened in %v", time.Since(began))
	d.DoesNotSee("Tax number 170.")

	d.Clicks("Taxman changed")
	d.Sees("Turn 199 of 200")
	for range 100 {
		if !strings.Contains(d.ScreenText(), "Tax number 150.") {
			d.scrolls(300)
		}
	}
	d.Sees("Tax number 150.")
	d.DoesNotSee("Tax number 199.")
	d.Clicks("Latest")
	d.Sees("Tax number 200.")
}
