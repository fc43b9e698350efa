package shell_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"fyne.io/fyne/v2"
	uris "fyne.io/fyne/v2/storage"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/hosttest"
)

func TestAttachmentsAndMetadataGoWithTheMessageAndSurviveARestart(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(""), agenttest.CompleteAtOnce)
	path := filepath.Join(t.TempDir(), "notes.txt")
	d := open(t, agent.URL)
	d.Types("hello")
	d.drop(fyne.Position{}, []fyne.URI{uris.NewFileURI(path)})
	d.Presses(fyne.KeyReturn)
	d.Sees("Cannot send", "notes.txt")
	if err := os.WriteFile(path, []byte("hi"), 0o600); err != nil {
		t.Fatal(err)
	}

	d.adds("Add data")
	d.Types(`{"n": 1}`)
	d.adds("Extensions…")
	d.Types("urn:x\t\t\t\t\tr1, r2\ttext/plain\t2") // Past the three deliveries and the context id.
	d.adds("Message metadata…")
	d.Types(`{"k":`)
	d.Presses(fyne.KeyReturn)
	d.Sees("The message metadata is not valid JSON")
	d.Types("1}")

	d.restart(agent.URL)
	d.Sees("message k: 1", "1 extension", "accepts text/plain", "history 2", "refers to r1, r2", "notes.txt")
	d.Presses(fyne.KeyReturn)
	d.titled("Stand-in · completed")
	const want = `"parts":[{"text":"hello"},` +
		`{"raw":"aGk=","mediaType":"text/plain","filename":"notes.txt"},{"data":{"n":1}}],` +
		`"metadata":{"k":1,"skillId":"s"},"extensions":["urn:x"],"referenceTaskIds":["r1","r2"]},` +
		`"configuration":{"acceptedOutputModes":["text/plain"],"historyLength":2}}}`
	if sent := agent.Requests(); len(sent) != 1 || !strings.HasSuffix(sent[0].Body, want) {
		t.Errorf("sent %v", sent)
	}
}

func TestATaskIsListedGivenAWebhookAndCancelledOnAnotherBinding(t *testing.T) {
	d := open(t, hosttest.Start(t))
	d.Types("slow")
	d.adds("Delivery and more…")
	d.Clicks("Webhook")
	d.Clicks("JSON-RPC · 1.0")
	d.Clicks("gRPC · 1.0")
	d.Presses(fyne.KeyReturn)
	d.Sees("Pushed · second 1", "push · gRPC")

	d.Presses(fyne.Key5)
	d.Sees("1 task in all")
	d.Clicks("Working")
	d.Clicks("Push configs")
	d.Clicks("Get")
	d.Sees("/a2a-push/", "••••••")
	d.DoesNotSee("a2adesk_token_")
	d.Clicks("Delete…")
	d.Clicks("Delete")
	d.Sees("no push configs")
	d.Clicks("Cancel task")
	d.Sees("Canceled")
	d.Clicks("Any state")
	d.Clicks("Completed")
	d.Sees("No tasks")
}

func TestAnExchangeIsCopiedEditedResentAndExported(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(""), func(request agenttest.Request, reply agenttest.Reply) {
		if request.Value == nil {
			reply.Respond(400, "that is not JSON")
		} else {
			agenttest.Echo(request, reply)
		}
	})

	d := open(t, agent.URL)
	d.Types("it's me")
	d.Presses(fyne.KeyReturn)
	d.titled("Stand-in · completed")
	d.restart("")
	d.usesPalette("Stand-in · it's me")
	d.Clicks("Traffic 1")
	d.Sees("SendStreamingMessage", "A2a-Version")
	d.Clicks("Frames 3")
	d.Sees("artifactUpdate")
	d.Clicks("Timing")
	d.Sees("First byte", "in all")
	d.Clicks("Copy as curl")
	if copied := fyne.CurrentApp().Clipboard().Content(); !strings.Contains(copied, `it'\''s me`) {
		t.Errorf("copied %s", copied)
	}

	d.Clicks("Edit and resend")
	d.Pastes("{oops")
	d.Clicks("Send request")
	d.Sees("400 Bad Request", "that is not JSON")

	d.Presses(fyne.Key6)
	d.Clicks("Filter the")
	d.Types("resent 400")
	d.DoesNotSee("agent-card.json")
	d.Clicks("Export HAR")
	path := filepath.Join(t.TempDir(), "out.har")
	d.Pastes(path)
	d.Types("\n")
	d.Sees("Saved 1 exchange")
	saved, _ := os.ReadFile(path)
	archive, _ := jsondoc.ParseFile(saved)
	if archive.At("/log/entries/0/request/postData/text").Str() != "{oops" {
		t.Errorf("saved %s", saved)
	}
}

func TestTheBookshopsBodyIsEditedAndItsSocketTalkedTo(t *testing.T) {
	d := open(t, "")
	d.Clicks("Start the demo agents")
	d.Clicks("Bookshop")
	d.Presses(fyne.Key2)
	d.Types("Austen")
	d.Clicks("Constraints, metadata and body")
	d.Clicks("Edit the body")
	d.Sees(`"capability": "search_books"`)
	d.Pastes(`{"capability":"search_books","input":{"query":"Shelley"}}`)
	d.Clicks("Send this body")
	d.titled("Bookshop · completed")
	d.Sees("Frankenstein", "matches output schema")

	d.Clicks("Console")
	d.Types(`{"type":"offer","title":"Emma","price":12}`)
	d.Presses(fyne.KeyReturn)
	d.Sees("type: greeting", "type: accepted")
	d.Clicks("Disconnect")
	d.titled("Bookshop · disconnected")
}

// recordingApp is an app that keeps its notifications.
type recordingApp struct {
	fyne.App
	sent chan *fyne.Notification
}

func (a recordingApp) SendNotification(notification *fyne.Notification) { a.sent <- notification }

func TestATaskThatEndsAfterARestartIsAnnouncedWithoutTheAgentsWords(t *testing.T) {
	var finished atomic.Bool
	withoutStreaming := strings.Replace(agenttest.WithSkill(""), `"streaming":true`, "", 1)
	agent := agenttest.Start(t, withoutStreaming, func(_ agenttest.Request, reply agenttest.Reply) {
		state := "WORKING"
		if finished.Load() {
			state = "INPUT_REQUIRED"
		}

		reply.Result(agenttest.TaskWithArtifact(state, "$(words)"))
	})

	d := open(t, agent.URL)
	d.Types("go")
	d.Presses(fyne.KeyReturn)
	d.titled("Stand-in · working")
	d.Presses(fyne.Key1) // Out of sight.
	d.restart("")
	app := recordingApp{App: fyne.CurrentApp(), sent: make(chan *fyne.Notification, 9)}
	fyne.SetCurrentApp(app)
	finished.Store(true)
	d.WaitFor("a notification", func() bool { return len(app.sent) > 0 })

	got := <-app.sent
	sends := strings.Count(agent.Calls(), "SendMessage")
	if got.Title != "A task needs your answer" || strings.Contains(got.Content, "words") || sends != 1 {
		t.Errorf("got %+v after %s", got, agent.Calls())
	}
}
