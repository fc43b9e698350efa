package shell_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/testkit/agenttest"
)

// says sends a text from the message box, and waits for a sign of its turn and for the turn's end.
func (d *desk) says(text, sign string) {
	d.Helper()
	d.Types(text + "\n")
	d.Sees(sign, "No runs live")
}

// adds picks an item of the message box's menu.
func (d *desk) adds(item string) {
	d.Helper()
	d.Clicks("Add to the message")
	d.Clicks(item)
}

func (d *desk) opensRun(id run.ID) {
	d.shell.ShowRun(id)
	d.Settle()
}

func messagesTo(agent *agenttest.Agent) (messages []*jsondoc.Value) {
	for _, request := range agent.Requests() {
		if message := request.At("/params/message"); message != nil {
			messages = append(messages, message)
		}
	}

	return messages
}

// wantSent compares the messages that an agent got, each written as "input in context on task".
func wantSent(t *testing.T, agent *agenttest.Agent, want ...string) {
	t.Helper()

	var got []string
	for _, message := range messagesTo(agent) {
		line := message.At("/parts/0/text").Str() + message.At("/parts/0/data").String()
		if id := message.Get("contextId").Str(); id != "" {
			line += " in " + id
		}
		if id := message.Get("taskId").Str(); id != "" {
			line += " on " + id
		}
		got = append(got, line)
	}

	if strings.Join(got, "\n--\n") != strings.Join(want, "\n--\n") {
		t.Errorf("the agent got %q, want %q", got, want)
	}
}

func textOf(request agenttest.Request) string {
	return request.At("/params/message/parts/0/text").Str()
}

// answer completes a task with a text.
func answer(reply agenttest.Reply, text string) {
	reply.Stream(
		agenttest.Task("SUBMITTED"),
		agenttest.Artifact("a", agenttest.TextParts(text), false),
		agenttest.Status("COMPLETED", ""),
	)
}

func repeatAfterMe(request agenttest.Request, reply agenttest.Reply) {
	answer(reply, "You said "+textOf(request)+".")
}

func TestTextsFormAThreadThatGoesOnAfterARestart(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(""), repeatAfterMe)
	d := open(t, agent.URL)
	d.says("one", "You said one.")
	d.Pastes("two\nlines")
	d.Presses(fyne.KeyReturn)
	d.Sees("You said one.", "You said two", "2 turns · context c1", "Turn 2")

	d.restart("")
	d.titled("Stand-in · completed")
	d.says("three", "You said three.")
	d.Sees("You said one.", "3 turns", "Turn 3")

	d.Clicks("New")
	d.Sees("No messages yet")
	d.says("four", "You said four.")

	wantSent(t, agent, "one", "two\nlines in c1", "three in c1", "four")
}

func TestATurnShowsItsWorkAndHowItsApprovalWasAnswered(t *testing.T) {
	const arguments = `{"booking":"B-17"}`

	agent := agenttest.Start(t, agenttest.WithSkill(""), func(request agenttest.Request, reply agenttest.Reply) {
		working := func(part string) string { return agenttest.Artifact(part, agenttest.Parts(part), false) }
		asks := func(id string) string {
			confirmation := agenttest.Parts(agenttest.Confirmation("c-2", "delete_booking", arguments))
			return strings.Replace(agenttest.Status("INPUT_REQUIRED", confirmation), `"m"`, `"`+id+`"`, 1)
		}

		switch textOf(request) {
		case "cancel":
			reply.Stream(
				agenttest.Task("SUBMITTED"),
				working(agenttest.Thought("It must be B-17.")),
				working(agenttest.ToolCall("c-1", "list_bookings", "{}")),
				working(agenttest.ToolResult("c-1", "list_bookings", `{"bookings":[1,2]}`)),
				asks("first"),
			)
		case "yes":
			reply.Stream(agenttest.Status("WORKING", ""), asks("second"))
		default:
			reply.Stream(working(agenttest.ToolResult("c-2", "delete_booking", `{"deleted":true}`)))
			reply.Stream(agenttest.Artifact("a", agenttest.TextParts("It is gone."), false), agenttest.Status("COMPLETED", ""))
		}
	})

	d := open(t, agent.URL)
	d.says("cancel", "Stand-in asks to run a tool")
	d.Clicks("Close the timeline")
	d.Sees("list_bookings", "2 results", `booking: "B-17"`, "That does not approve the tool")
	d.DoesNotSee("It must be B-17.")
	d.Clicks("Thought")
	d.Sees("It must be B-17.")

	d.Clicks("Answer in words")
	d.says("yes", "Stand-in asked to run a tool")
	if strings.Contains(lastSent(agent, ""), "confirmed") || lastSent(agent, "/taskId") != `"t1"` {
		t.Fatalf("words were sent as %s", lastSent(agent, ""))
	}

	d.Clicks("Approve")
	d.Sees("Approved", "Returned", "It is gone.", "3 turns")
	if got := lastSent(agent, "/parts/0/data/response/confirmed"); got != "true" {
		t.Errorf("the approval was %s", lastSent(agent, ""))
	}

	d.restart("")
	d.Sees("Approved", "It is gone.")
	d.DoesNotSee("Reject")
}

// heldAgent streams the start of an answer to "wait", and ends that task with the frame that it is then given.
func heldAgent(t *testing.T) (*agenttest.Agent, chan<- string) {
	t.Helper()
	ending := make(chan string, 1)

	return agenttest.Start(t, agenttest.WithSkill(""), func(request agenttest.Request, reply agenttest.Reply) {
		if request.At("/params/message") != nil && textOf(request) != "wait" {
			repeatAfterMe(request, reply)
			return
		}

		reply.Stream(agenttest.Task("WORKING"), agenttest.Artifact("a", agenttest.TextParts("So far"), false))
		select {
		case frame := <-ending:
			reply.Stream(agenttest.Artifact("a", agenttest.TextParts(" so good"), true), frame)
		case <-reply.Disconnected:
		}
	}), ending
}

func TestAMessageSentDuringAStreamWaitsForItsEnd(t *testing.T) {
	agent, ending := heldAgent(t)
	d := open(t, agent.URL)
	d.Types("wait\n")
	d.Sees("So far")
	d.Types("second\nthird\nhalf typed")
	d.Sees("Sends next")
	wantSent(t, agent, "wait")

	ending <- agenttest.Status("COMPLETED", "")
	d.Sees("So far so good", "You said second.", "You said third.", "half typed")
	d.DoesNotSee("Sends next")
	wantSent(t, agent, "wait", "second in c1", "third in c1")
}

func TestAWaitingMessageComesBackIfTheTurnEndsOtherwise(t *testing.T) {
	for reason, frame := range map[string]string{
		"the agent has asked a question": agenttest.Status("INPUT_REQUIRED", agenttest.TextParts("Delete it all?")),
		"the last turn did not complete": agenttest.Status("FAILED", agenttest.TextParts("Out of ink")),
	} {
		t.Run(reason, func(t *testing.T) {
			agent, ending := heldAgent(t)
			d := open(t, agent.URL)
			d.Types("wait\n")
			d.Sees("So far")
			d.Types("yes\nplease")

			ending <- frame
			d.Sees("not sent, because " + reason)
			wantSent(t, agent, "wait")

			d.Types("\n")
			d.Sees("You said yes")
			if got := lastSent(agent, "/parts/0/text"); got != `"yes\nplease"` {
				t.Errorf("the box held %s", got)
			}
		})
	}
}

func TestAWaitingMessageOutlivesTheWindow(t *testing.T) {
	agent, _ := heldAgent(t)
	d := open(t, agent.URL)
	d.Types("wait\n")
	d.Sees("So far")
	d.Types("remember me\n")
	d.Sees("Sends next")

	d.restart(agent.URL)
	d.Sees("remember me")
	wantSent(t, agent, "wait")
}

func TestAConversationGoesOnAfterABadGateway(t *testing.T) {
	var isDown atomic.Bool
	agent := agenttest.Start(t, agenttest.WithSkill(""), func(request agenttest.Request, reply agenttest.Reply) {
		if request.Method() != "GetTask" && isDown.Swap(false) {
			reply.Respond(http.StatusBadGateway, "Bad Gateway")
			return
		}
		askOnce(request, reply)
	})

	d := open(t, agent.URL)
	isDown.Store(true)
	d.says("first", "502")
	d.says("second", "2 turns")

	isDown.Store(true)
	d.says("go", "3 turns")
	d.titled("Stand-in · error")
	d.Clicks("Send again")
	d.Sees("Which city?")

	isDown.Store(true)
	d.Clicks("Answer Stand-in")
	d.says("Oslo", "Stand-in asked")
	d.titled("Stand-in · input-required")
	d.Clicks("Send again")
	d.titled("Stand-in · completed")
	d.Sees("5 turns")

	wantSent(t, agent, "first", "second", "go in c1", "go in c1", "Oslo in c1 on t1", "Oslo in c1 on t1")
}

func TestAFormStartsAnewUnlessItIsToContinue(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(staySchema), agenttest.CompleteAtOnce)
	d := open(t, agent.URL)
	sends := func(count int) {
		d.Presses(fyne.KeyReturn)
		d.WaitFor("the message", func() bool { return len(messagesTo(agent)) == count })
		d.Sees("No runs live")
	}

	d.Types("Oslo")
	sends(1)
	sends(2)

	d.Clicks("Text")
	d.Types("cheaper")
	sends(3)

	d.Clicks("Form")
	sends(4)
	sends(5)

	d.Clicks("Continue this conversation")
	sends(6)
	d.Clicks("JSON")
	sends(7)

	const oslo = `{"city":"Oslo"}`
	wantSent(t, agent, oslo, oslo, "cheaper in c1", oslo+" in c1", oslo, oslo+" in c1", oslo+" in c1")
}

func TestATurnIsInspectedEditedAndSentAgain(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(""), repeatAfterMe)
	d := open(t, agent.URL)
	d.says("one", "You said one.")
	d.says("two", "You said two.")
	d.Sees("Turn 2", "No runs live")

	d.Clicks("You said one.")
	d.Sees("Turn 1", "Skill · one")
	d.Clicks("Close the timeline")
	d.DoesNotSee("Timeline")
	d.Clicks("Inspect")
	d.Sees("Turn 2", "Skill · two")

	d.Clicks("Copy")
	d.Clicks("Close the timeline")
	d.Clicks("Copy")
	if got := fyne.CurrentApp().Clipboard().Content(); got != "You said two." {
		t.Errorf("the clipboard has %q", got)
	}

	d.Clicks("Edit")
	d.says(" more", "You said two more.")
	d.Sees("No runs live")
	d.Clicks("Send again")
	d.Sees("4 turns", "No runs live")
	d.DoesNotSee("Timeline")

	wantSent(t, agent, "one", "two in c1", "two more in c1", "two more in c1")
}

func TestAConversationIsRenamedExportedAndDeleted(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(""), repeatAfterMe)
	d := open(t, agent.URL)
	d.says("one", "You said one.")
	d.says("two", "You said two.")

	picks := func(item string) {
		d.Clicks("More for this conversation")
		d.Clicks(item)
	}

	picks("Rename…")
	d.Types("Counting\n")
	d.restart("")
	d.Sees("Counting\n2 turns")

	path := filepath.Join(t.TempDir(), "counting.md")
	picks("Export as Markdown…")
	d.Pastes(path)
	d.Clicks("Save file")
	d.Sees("Saved to")

	exported, _ := os.ReadFile(path)
	for _, want := range []string{"Counting", "You said one.", "You said two."} {
		if !strings.Contains(string(exported), want) {
			t.Errorf("the export lacks %q:\n%s", want, exported)
		}
	}

	picks("Delete…")
	d.Clicks("Delete")
	d.Sees("No messages yet")
	if _, left := d.bench.Runs.List(0, nil); left != 0 {
		t.Errorf("%d runs are left", left)
	}
}

func TestDeletingTheNewestRunLeavesTheRestOfItsConversation(t *testing.T) {
	d := open(t, agenttest.Start(t, agenttest.WithSkill(""), repeatAfterMe).URL)
	d.says("one", "You said one.")
	d.says("two", "You said two.")

	d.Clicks("More for this run")
	d.Clicks("Delete…")
	d.Clicks("Delete")
	d.DoesNotSee("You said two.")
	d.Sees("1 turn", "You said one.", "Turn 1")
}

func TestAPageTellsOfItsOwnMessagesAndTakesAnothers(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(""), askOnce)
	d := open(t, agent.URL)
	d.Sees("No messages yet")

	var told []string
	d.shell.WatchSends(func(req request.Request) { told = append(told, req.Parts[0].Content+"/"+req.TaskID) })

	d.says("go", "Which city?")
	d.says("Oslo", "2 turns")

	other := request.Text("mirrored")
	other.ContextID = "theirs"
	d.shell.SendTurn(other)
	d.Sees("3 turns", "No runs live")

	wantSent(t, agent, "go", "Oslo in c1 on t1", "mirrored in c1")
	if got := strings.Join(told, " "); got != "go/ Oslo/t1" {
		t.Errorf("the hook was told of %s", got)
	}
}
