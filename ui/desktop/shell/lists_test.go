package shell_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/assets"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/testkit/agenttest"
)

// sendsUnseen sends a text to the first agent without the window's help, and waits for the turn to end.
func (d *desk) sendsUnseen(contextID, text string) *run.Run {
	d.Helper()
	saved := d.bench.Agents.List()[0]
	found, _ := saved.Card()
	agent, _ := d.bench.ResolveSaved(saved, found)

	req := request.Text(text)
	req.ContextID = contextID

	started, err := d.bench.Send(d.t.Context(), agent, req, nil)
	if err != nil {
		d.Fatal(err)
	}

	<-started.Done()
	return started
}

// opensMenuOf picks a row of a list, and presses the menu key.
func (d *desk) opensMenuOf(row string) {
	d.Helper()
	d.Clicks(row)
	d.Window.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: desktop.KeyMenu})
	d.Settle()
}

// withTwoConversations has three turns about a trip, and then one about an invoice.
func withTwoConversations(t *testing.T) *desk {
	agent := agenttest.Start(t, agenttest.WithSkill(""), func(request agenttest.Request, reply agenttest.Reply) {
		text := request.At("/params/message/parts/0/text").Str()
		task := agenttest.TaskWithArtifact("COMPLETED", "Noted: "+strings.ToLower(text))
		reply.Stream(strings.ReplaceAll(task, `"c1"`, request.At("/params/message/contextId").String()))
	})

	d := open(t, agent.URL)
	d.Sees("Send")
	for _, text := range []string{"Plan Lisbon", "Add A Ferry", "Book It"} {
		d.sendsUnseen("trip", text)
	}
	d.sendsUnseen("invoice", "Check Invoice")

	d.restart("")
	return d
}

func TestAConversationIsNamedFoundExportedAndDeletedFromTheSidebar(t *testing.T) {
	d := withTwoConversations(t)
	d.Sees("Plan Lisbon", "Check Invoice")
	d.DoesNotSee("Add A Ferry")

	d.opensMenuOf("Plan Lisbon")
	d.Clicks("Rename…")
	d.Pastes("Spring/holiday")
	d.Types("\n")
	d.Sees("Spring/holiday")

	d.restart("")
	d.usesPalette("spring")
	d.Sees("Noted: book it")
	d.usesPalette("check invoice")
	d.Sees("Noted: check invoice")

	path := filepath.Join(t.TempDir(), "trip.md")
	d.opensMenuOf("Spring/holiday")
	d.Clicks("Export as Markdown…")
	d.Pastes(path)
	d.Clicks("Save file")
	d.Sees("Saved to")

	text, _ := os.ReadFile(path)
	if !strings.HasPrefix(string(text), "# Spring/holiday") || !strings.Contains(string(text), "## Turn 3") {
		t.Errorf("exported %s", text)
	}

	d.usesPalette("check invoice") // Otherwise the name is the thread's title too.
	d.Sees("Noted: check invoice")
	d.opensMenuOf("Spring/holiday")
	d.Clicks("Delete…")
	d.Sees("Its 3 runs")
	d.Clicks("Delete")
	d.WaitFor("one run to be left", func() bool { return len(d.bench.Runs.IDs(nil)) == 1 })
}

func TestTheHistoryUnfoldsAConversationAndOpensItAtAMatch(t *testing.T) {
	d := withTwoConversations(t)
	d.Presses(fyne.KeyJ)
	d.Sees("2 conversations · 4 runs", "Stand-in · 3 turns")
	d.DoesNotSee("Add A Ferry")

	d.Clicks("Stand-in · 3 turns")
	d.Sees("Add A Ferry", "Noted: book it")
	d.Clicks("Stand-in · 3 turns")
	d.DoesNotSee("Add A Ferry")

	trip, _ := d.bench.History.ConversationOf(1)
	if err := d.bench.History.Rename(trip, "Spring"); err != nil {
		t.Fatal(err)
	}

	d.Clicks("Search all that was said")
	d.Pastes("spring")
	d.Sees("Found in 1 of 4 runs")

	d.Pastes("noted: add a ferry")
	d.Types("\n")
	d.Sees("1 of 3 runs", "Noted: add a ferry")
	d.Types("\n")
	d.DoesNotSee("Found in")
	d.Sees("Compose", "Noted: add a ferry")
}

func TestTheDemoAgentsFoldAndStayFolded(t *testing.T) {
	d := open(t, agenttest.Start(t, agenttest.WithSkill(""), agenttest.CompleteAtOnce).URL)
	d.Sees("Send")
	if _, err := d.bench.StartDemo(t.Context()); err != nil {
		t.Fatal(err)
	}

	d.Sees("Demo agents", "Weather")
	d.Clicks("Demo agents")
	d.DoesNotSee("Weather")

	d.restart("")
	d.Sees("Demo agents", "Stand-in")
	d.DoesNotSee("Weather")
	d.Clicks("Demo agents")
	d.Sees("Weather")
}

func TestTrafficShowsAnErrorUnder200AndIsFilteredByItsBodies(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(""), agenttest.Script(
		func(reply agenttest.Reply) { reply.Stream(agenttest.TaskWithArtifact("COMPLETED", "Café au lait")) },
		func(reply agenttest.Reply) {
			reply.Respond(200, `{"jsonrpc":"2.0","id":"1","error":{"code":-32603,"message":"Out of beans"}}`)
		}))

	d := open(t, agent.URL)
	d.Sees("Send")
	d.sendsUnseen("", "Espresso")
	failed := d.sendsUnseen("", "Lungo")
	if got := failed.Traffic()[0].Error; got == nil || got.Code != "-32603" {
		t.Errorf("the run's exchange has the error %v", got)
	}

	d.Clicks("Traffic")
	d.Sees("-32603", "Out of beans")

	d.Clicks("Filter the exchanges")
	d.Pastes("espresso CAFÉ post")
	d.DoesNotSee("Out of beans")
	d.Sees("SendStreamingMessage")

	d.Pastes("lungo café")
	d.Sees("Nothing matches")
}

func TestASkillWithoutASchemaOffersAnExample(t *testing.T) {
	d := open(t, agenttest.Start(t, agenttest.WithSkill(""), agenttest.CompleteAtOnce).URL)
	d.Clicks("Card")
	d.Clicks("How to publish one…")
	d.Sees("outputSchema\": {")
	d.Clicks("Copy the example")

	if copied := fyne.CurrentApp().Clipboard().Content(); copied != assets.SkillWithSchemas {
		t.Errorf("copied %q", copied)
	}
}
