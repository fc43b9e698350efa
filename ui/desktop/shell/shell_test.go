package shell_test

import (
	"bytes"
	"cmp"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"fyne.io/fyne/v2"
	uris "fyne.io/fyne/v2/storage"

	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/workbench"
	"a2adesk/storage"
	"a2adesk/ui/desktop/shell"
	"a2adesk/ui/desktop/uitest"
)

// desk is the whole window over a real store.
type desk struct {
	*uitest.User
	t    testing.TB
	home string
	// folder is the workspace that the window is started with, if any.
	folder string
	bench  *workbench.Workbench
	shell  *shell.Shell
	quit   func()
	drop   func(fyne.Position, []fyne.URI)
}

// dropTarget keeps the handler for dropped files, which the test driver's window does not.
type dropTarget struct {
	fyne.Window
	desk *desk
}

func (w dropTarget) SetOnDropped(handler func(fyne.Position, []fyne.URI)) { w.desk.drop = handler }

func open(t testing.TB, agent string) *desk {
	t.Helper()
	d := &desk{t: t, home: t.TempDir(), quit: func() {}}
	d.restart(agent)
	t.Cleanup(func() { d.quit() })
	return d
}

func (d *desk) restart(agent string) {
	d.quit()
	d.User = uitest.New(d.t)

	window := dropTarget{Window: d.Window, desk: d}
	s, err := shell.New(window, d.openWorkbench, shell.StartOptions{Agent: agent, Workspace: d.folder})
	if err != nil {
		d.Fatal(err)
	}

	d.shell = s
	d.quit = func() {
		d.quit = func() {}
		if s.Close() != nil {
			d.Error("the window did not close cleanly")
		}
	}

	d.Settle()
}

func (d *desk) openWorkbench() (*workbench.Workbench, error) {
	store, err := storage.Open(d.home)
	if err != nil {
		return nil, err
	}

	c := client.New("test")
	c.Accounts.Profiles = storage.SignInFolder(d.home)
	d.bench, err = workbench.Open(store, c)

	return d.bench, err
}

func (d *desk) titled(title string) {
	d.Helper()
	d.WaitFor("the title "+title, func() bool { return d.Window.Title() == title+" — A2A Desk" })
}

func lastSent(agent *agenttest.Agent, pointer string) string {
	for _, request := range slices.Backward(agent.Requests()) {
		if message := request.At("/params/message"); message != nil {
			return message.At(pointer).String()
		}
	}

	return ""
}

const staySchema = `"inputSchema":{"required":["city"],"properties":{"city":{"type":"string"},` +
	`"price":{"type":"number","minimum":0},"key":{"format":"password"}}}`

func TestABadAddressIsExplainedAndKept(t *testing.T) {
	page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte("<html>"))
	}))

	d := open(t, "")
	d.Types(page.URL + "\n")
	d.Sees("No agent card was found", "an HTML page", "Check the address", page.URL)
	page.Close()
	d.Types("\n")
	d.Sees("refused the connection", "Check that the agent is running")
	d.Pastes("{\n\"name\" \"A\"}")
	d.Clicks("Add agent")
	d.Sees("line 2, column 8", `"name" "A"`)
	d.Pastes(`{"name":"Pasted one","skills":["dance"]}`)
	d.Clicks("Add agent")
	d.Sees("Pasted one", "dance", "description is missing")
}

func TestAnAgentIsRenamedReadOfflineAndRemoved(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(staySchema), agenttest.CompleteAtOnce)
	d := open(t, "")
	d.Types(agent.URL + "\n")
	d.Clicks("Addresses")
	d.Sees("Reachable", "city *", "≥", "agent-card.json")
	d.Clicks("JSON Schema")
	d.Sees(`"minimum"`)
	d.Clicks("More for this agent")
	d.Clicks("Rename…")
	d.Types("Staging\n")
	agent.Stop()

	d.restart("")
	d.Sees("Staging", "Offline", "This is its last card", "city *")
	d.Clicks("Raw card")
	d.Sees(`"supportedInterfaces"`)
	d.Clicks("More for this agent")
	d.Clicks("Remove…")
	d.Clicks("Remove")
	d.restart("")
	d.Sees("Start the demo agents")
	d.DoesNotSee("Staging")
}

func TestAFormIsCheckedSentAndRemembered(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(staySchema+`,"outputSchema":{"required":["total"]}`), agenttest.Echo)
	d := open(t, agent.URL)
	d.Types("a < b\t-20\thunter2")
	d.Presses(fyne.KeyReturn)
	d.Sees("Must be at least 0", "1 problem")
	if len(agent.Requests()) > 0 {
		t.Fatal("a form with a problem was sent")
	}

	d.Clicks("Send anyway")
	d.titled("Stand-in · completed")
	d.Sees("Differs from the output schema", "/total")
	if lastSent(agent, "/parts/0/data") != `{"city":"a < b","price":-20,"key":"hunter2"}` {
		t.Errorf("sent %s", lastSent(agent, ""))
	}

	d.Clicks("Raw frame")
	d.Sees(`"artifactUpdate"`)
	d.Clicks("Save request")
	d.Sees("Its secrets are not saved")
	d.Types("Negative\n")
	d.Clicks("Fill sample")
	d.Sees("Sample city")

	d.restart(agent.URL)
	d.Sees("Sample city")
	d.usesPalette("Negative")
	d.Sees("Run as a test", "a < b")
	d.DoesNotSee("Sample city")
	d.usesPalette("Stand-in · a < b")
	d.Clicks("More for this run")
	d.Clicks("Open in the composer")
	d.DoesNotSee("Sample city")
	d.quit()
	if stored, _ := os.ReadFile(filepath.Join(d.home, storage.FileName)); bytes.Contains(stored, []byte("hunter2")) {
		t.Error("the password is in the store")
	}

	file, _ := os.ReadFile(filepath.Join(d.home, "workspace", "requests", "stand-in.yaml"))
	if !bytes.Contains(file, []byte("a < b")) || bytes.Contains(file, []byte("hunter2")) {
		t.Errorf("the file has:\n%s", file)
	}
}

func TestWhatWasTypedSurvivesSamplesBrokenJSONAndATakenName(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(staySchema), agenttest.CompleteAtOnce)
	d := open(t, agent.URL)
	d.Types("Paris")
	d.Clicks("Fill sample")
	d.Clicks("Fill sample")
	d.Clicks("Undo")

	for range 2 {
		d.Clicks("Save request")
		d.Types("Trip\n")
	}

	d.Sees("has a case named “Trip” already")
	d.Clicks("Replace its message")
	d.Sees("Saved “Trip”")
	d.restart(agent.URL)
	d.Clicks("JSON")
	d.Pastes(`{"city":"Rome",}`)
	d.Clicks("Save request")
	d.Sees("Not saved")
	d.restart(agent.URL)
	d.Sees("Paris")
}

func TestAnAgentThatIsDownDoesNotBecomeAnother(t *testing.T) {
	var down atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		own := strings.HasPrefix(r.URL.Path, "/a")
		if own && down.Load() {
			http.NotFound(w, r)
			return
		}

		_, _ = fmt.Fprintf(w, `{"name":"Own %t","skills":[]}`, own)
	}))
	defer server.Close()

	d := open(t, server.URL+"/a")
	down.Store(true)
	d.Presses(fyne.KeyR)
	d.Sees("No card", "Own true")
}

func TestACardThatChangesDoesNotDisturbTyping(t *testing.T) {
	var fetches atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"name":"A","version":"v%d","skills":[{"id":"s",%s}]}`, fetches.Add(1), staySchema)
	}))
	defer server.Close()

	d := open(t, server.URL)
	d.Types("Os")
	d.Presses(fyne.KeyR)
	d.Sees("v2")
	d.Types("lo")
	d.Sees("Oslo")
}

func TestFormAndJSONEditOneValue(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(staySchema), agenttest.CompleteAtOnce)
	d := open(t, agent.URL)
	d.Clicks("JSON")
	d.Pastes(`{"other":9007199254740993,"city":"Osl"`)
	d.Clicks("Form")
	d.Sees("cannot be shown as a form")
	d.Pastes(`{"other":9007199254740993,"city":"Osl"}`)
	d.Clicks("Form")
	d.Types("o")
	d.Presses(fyne.KeyReturn)
	d.titled("Stand-in · completed")
	if lastSent(agent, "/parts/0/data") != `{"other":9007199254740993,"city":"Oslo"}` {
		t.Errorf("sent %s", lastSent(agent, ""))
	}
}

func TestASkillWithNoSchemaTakesAnExampleOrASchemaOfOnesOwn(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(`"examples":["say hello"]`), agenttest.Echo)
	d := open(t, agent.URL)
	d.Clicks("say hello")
	d.Presses(fyne.KeyReturn)
	d.titled("Stand-in · completed")
	if lastSent(agent, "/parts") != `[{"text":"say hello"}]` {
		t.Errorf("sent %s", lastSent(agent, ""))
	}

	d.says("and again", "2 turns")
	if lastSent(agent, "/contextId") != `"c1"` || lastSent(agent, "/taskId") != "" {
		t.Errorf("the follow-up was %s", lastSent(agent, ""))
	}

	d.Presses(fyne.Key1)
	d.Clicks("Attach your own…")
	d.Pastes(`{"properties":{"greeting":{"type":"string"}}}`)
	d.Clicks("Attach")
	d.restart("")
	d.Sees("Attached by you", "greeting")
}

func TestAStructuredQuestionIsAskedAgainWithTheAgentsReasons(t *testing.T) {
	const schemaPart = `{"data":{"properties":{"seats":{"type":"integer"}}},` +
		`"metadata":{"` + card.StructuredInput + `":{"type":"input_schema","id":"r"}}}`
	const errorsPart = `{"data":{"errors":[{"instanceLocation":"/seats","error":"too few"}]},` +
		`"metadata":{"` + card.StructuredInput + `":{"type":"validation_error"}}}`

	repliesBySeats := map[string]string{
		"":   agenttest.Status("INPUT_REQUIRED", "["+schemaPart+"]"),
		"1":  agenttest.Status("INPUT_REQUIRED", "["+schemaPart+","+errorsPart+"]"),
		"12": agenttest.Status("COMPLETED", ""),
	}
	agent := agenttest.Start(t, agenttest.WithSkill(staySchema), func(request agenttest.Request, reply agenttest.Reply) {
		seats := request.At("/params/message/parts/0/data/seats").Text()
		reply.Stream(repliesBySeats[seats])
	})

	d := open(t, agent.URL)
	d.Types("book")
	d.Presses(fyne.KeyReturn)
	d.Sees("Stand-in asks", "Seats")
	d.Types("1\n")
	d.Sees("Refused: /seats: too few")
	d.Types("2")
	d.Presses(fyne.KeyReturn)
	d.titled("Stand-in · completed")

	metadata := lastSent(agent, "/parts/0/metadata")
	if !strings.Contains(metadata, `"id":"r","answered_by":"person"`) || lastSent(agent, "/taskId") != `"t1"` {
		t.Errorf("sent %s", lastSent(agent, ""))
	}
}

func TestSeveralRunsGoOnWhileTheUserIsElsewhere(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(""), func(request agenttest.Request, reply agenttest.Reply) {
		if request.Method() == "CancelTask" {
			reply.Result(strings.Replace(agenttest.Task("CANCELED"), `"c1"`, `"one"`, 1))
			return
		}

		context := cmp.Or(request.At("/params/message/parts/0/text").Str(), "two")
		reply.Stream(strings.Replace(agenttest.Status("WORKING", ""), "c1", context, 1))
		<-reply.Disconnected
	})

	d := open(t, agent.URL)
	for _, text := range []string{"one", "two"} {
		d.Presses(fyne.KeyD)
		d.Pastes(text)
		d.Presses(fyne.KeyReturn)
		d.titled("Stand-in · working")
	}

	d.Presses(fyne.Key1)
	d.Sees("2 runs live")
	d.usesPalette("Stand-in · one")
	d.Sees("No message")
	d.Clicks("Cancel task")
	d.titled("Stand-in · canceled")
	d.Sees("1 run live")

	d.restart("")
	d.Presses(fyne.KeyJ)
	d.Clicks("two")
	d.titled("Stand-in · working") // It has been picked up again.
	d.Clicks("More for this run")
	d.Clicks("Stop following")
	d.titled("Stand-in · interrupted")
	d.restart("")
	d.Presses(fyne.KeyJ)
	d.Clicks("two")
	d.Sees("Check on the task", "No runs live")
	d.Clicks("More for this run")
	d.Clicks("Delete…")
	d.Clicks("Delete")
	d.DoesNotSee("two")
}

func TestACardsOwnOriginIsOfferedWhenItsAddressRefuses(t *testing.T) {
	misdirected := strings.Replace(agenttest.WithSkill(""), "URL", "http://127.0.0.1:1/rpc", 1)
	agent := agenttest.Start(t, misdirected, agenttest.CompleteAtOnce)
	d := open(t, agent.URL)
	d.Types("hello")
	d.Presses(fyne.KeyReturn)
	d.titled("Stand-in · error")
	d.Clicks("Use the card's own origin")
	d.titled("Stand-in · completed")
	d.Sees("Custom")
}

func TestACardFromAFileContactsNoOne(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("the card's host was called")
	}))
	defer server.Close()

	path := filepath.Join(t.TempDir(), "card.json")
	cardText := strings.Replace(agenttest.WithSkill(`"examples":["{\"topic\":\"a\"}"]`), "URL", server.URL, 1)
	if err := os.WriteFile(path, []byte(cardText), 0o600); err != nil {
		t.Fatal(err)
	}

	d := open(t, "")
	d.drop(fyne.Position{}, []fyne.URI{uris.NewFileURI(path)})
	d.Clicks("Compose")
	d.Sees("From a file", "Inferred", "Topic")
	d.restart("")
	d.Presses(fyne.Key1)
	d.Presses(fyne.KeyR)
	d.Sees("Inferred from examples")
}

func TestADemoQuestionIsAnsweredAfterARestartOnAnotherPort(t *testing.T) {
	d := open(t, "")
	d.Clicks("Start the demo agents")
	d.Clicks("Will it rain in Lisbon")
	d.Pastes("Will it rain?")
	d.Presses(fyne.KeyReturn)
	d.titled("Weather · input-required")
	address, _ := client.ParseURL(d.bench.Agents.List()[0].Ref.URL)
	d.quit()
	portHolder, err := net.Listen("tcp", address.Host)
	if err != nil {
		t.Fatal(err)
	}
	defer portHolder.Close()

	d.restart("")
	d.usesPalette("Weather · Will it rain")
	d.Clicks("Answer Weather")
	d.Types("Oslo\n")
	d.titled("Weather · completed")
	d.Sees("matches ou", "temperatures.png", "Demo agents running") // The timeline cuts the badge short.
}
