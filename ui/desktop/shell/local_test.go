package shell_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	uris "fyne.io/fyne/v2/storage"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/cardedit"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/hosttest"
)

func (d *desk) fileOf(content string) string {
	path := filepath.Join(d.t.TempDir(), "file.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		d.Fatal(err)
	}
	return path
}

// usesPalette types words into the palette, and picks the first match.
func (d *desk) usesPalette(words string) {
	d.Presses(fyne.KeyK)
	d.Types(words + "\n")
}

func (d *desk) editsCard(text string) {
	d.usesPalette("Write a card")
	d.drop(fyne.Position{}, []fyne.URI{uris.NewFileURI(d.fileOf(text))})
	d.Sees("Started from")
}

func (d *desk) savesCard() string {
	d.Clicks("Save…")
	return d.saves()
}

func (d *desk) scrollsTo(text string) {
	for i := 0; i < 200 && !strings.Contains(d.ScreenText(), text); i++ {
		d.Types("\t")
	}
}

func TestACardIsWrittenServedTwiceAndKept(t *testing.T) {
	d := open(t, "")
	d.Clicks("Write a card")
	d.Clicks("My agent")
	d.Pastes(" ")
	d.Sees("1 finding", "Go to line 2")
	d.Types("Parcels")
	d.Sees("No findings")
	d.Clicks("Serve as a mock")
	d.Sees("Serving", "Parcels", "agent-card.json")
	d.DoesNotSee("405")

	d.usesPalette("Write a card")
	d.Clicks("Answers questions")
	d.Pastes("Typed just before quitting")
	d.restart("")
	d.usesPalette("Write a card")
	d.Sees("Typed just before quitting")
	d.Clicks("Serve as a mock")
	d.Clicks("Card")
	d.Sees("Typed just before quitting")
	if len(d.bench.Agents.List()) != 1 {
		t.Error("serving it again added another agent")
	}
}

func TestABrokenFileIsMendedAtItsLineOrUndone(t *testing.T) {
	d := open(t, "")
	d.editsCard("{\n\"name\" \"Mended\", \"skills\": []}")
	d.Sees("Undo")
	d.Clicks("Form")
	d.Sees("The form needs a JSON object")
	d.Clicks("Go to line 2")
	d.Types(":")
	d.Sees("description is missing")
	d.Clicks("Start from…")
	d.Clicks("With schemas")
	d.Sees("Shipping quotes")
	d.Clicks("Undo")
	d.Sees(`"name" :"Mended"`)
}

func TestOlderCardsAreConverted(t *testing.T) {
	d := open(t, "")
	for _, old := range []string{
		`{"x-own":1.50,"name":"A","protocolVersion":"0.3.0","url":"https://a.test/a2a","skills":[{"id":"search"}]}`,
		`{"x-own":1.50,"name":"A","url":"https://a.test/a2a","capabilities":[{"name":"search","description":"Finds it"}]}`,
	} {
		d.editsCard(old)
		d.Clicks("Convert to 1.0")
		d.Sees("Converted to 1.0")
		d.DoesNotSee("Convert to 1.0")
		saved := jsondoc.MustParse(d.savesCard())
		ownValue := saved.Members()[0].Value.String()
		version := saved.At("/supportedInterfaces/0/protocolVersion").Str()
		if ownValue != "1.50" || version != "1.0" || saved.At("/skills/0/id").Str() != "search" {
			t.Errorf("%s became %s", old, saved)
		}
	}
}

func TestASkillsSchemaIsWrittenInTheFormAndSurvivesATypo(t *testing.T) {
	d := open(t, "")
	d.Clicks("Write a card")
	d.Clicks("My agent")
	d.scrollsTo("The JSON Schema of the data that it takes")
	d.Clicks("JSON") // The last one is a blank box.
	d.Pastes(`{"type":"object"}`)
	d.Pastes(`{"type":"obj`)
	d.Sees("Not JSON")
	saved := jsondoc.MustParse(d.savesCard())
	if !strings.Contains(saved.At("/skills/0").String(), `putSchema":{"type":"object"}`) {
		t.Error(saved)
	}
}

func TestALargeCardIsEditedWholeAsJSONAndAPageAtATimeInTheForm(t *testing.T) {
	doc := cardedit.Templates()[1].Doc
	skills := make([]*jsondoc.Value, 45)
	for i := range skills {
		skills[i] = doc.At("/skills/0").With("id", jsondoc.NewString(fmt.Sprint("s", i)))
	}

	whole := doc.With("skills", jsondoc.NewArray(skills...)).Indented()
	d := open(t, "")
	d.editsCard(strings.Replace(whole, `"id": "s44"`, `"id": "s44" "x": 1`, 1))
	d.Clicks("Go to line")
	d.Sees(`"id": "s44" "x": 1`)
	d.Types(",")
	d.DoesNotSee("not valid JSON")
	d.Clicks("Form")
	d.Clicks("Skills 1 to 10")
	d.Clicks("Skills 21 to 30")
	d.Clicks("Shipping quotes")
	d.Pastes("Renamed")
	want := strings.NewReplacer("Shipping quotes", "Renamed", `"s44"`, `"s44", "x": 1`).Replace(whole)
	if got := d.savesCard(); got != jsondoc.Indent(want)+"\n" {
		t.Errorf("saved %d bytes, not the %d wanted", len(got), len(want))
	}
}

func (d *desk) sendsText(text string) {
	d.Clicks("Compose")
	d.Pastes(text)
	d.Presses(fyne.KeyReturn)
}

func TestAMockIsToldToMisbehaveStoppedAndRemoved(t *testing.T) {
	d := open(t, "")
	d.Clicks("Mock a card…")
	d.Types("\n")
	d.Sees("A mock needs a card")
	cardFile := d.fileOf(cardedit.Templates()[2].Doc.String())
	d.Types(cardFile + "\n") // It declares sign-in, which a mock does not ask for.

	for _, behaviour := range []string{"Ask a question", "Cut the stream", "Fail"} {
		d.Clicks(behaviour)
	}

	d.sendsText("hello")
	d.Sees("Shall it go on?")
	d.Types("yes\n")
	d.titled("Orders · failed")
	d.Sees("Gap")

	d.Clicks("Server")
	d.Sees("SendStreamingMessage")
	d.Clicks("Settings…")
	d.Types("/no/such/card.json\n")
	d.Sees("/no/such/card.json")
	d.Clicks("Close")
	d.Clicks("Stop")
	d.Sees("Stopped", "Offline")
	d.restart("")
	d.Clicks("Server")
	d.Clicks("Start")
	d.Sees("Serving", "Reachable")
	d.Clicks("More for this agent")
	d.Clicks("Remove…")
	d.Clicks("Remove")
	d.restart("")
	d.Sees("Start the demo agents")
}

func TestAnAgentIsMockedAndItsRunReplayed(t *testing.T) {
	d := open(t, hosttest.Start(t))
	d.sendsText("ask")
	d.Sees("Which city?")
	d.Clicks("More for this run")
	d.Clicks("Serve as a mock")
	d.Sees("A mock that replays run 1")
	d.sendsText("anything")
	d.titled("Go interop agent (replay) · input-required")
	d.Sees("Which city?")

	d.Clicks("Go interop agent")
	d.usesPalette("Mock this agent")
	d.Sees("A mock of the card", "(mock)")
}

func TestAServerThatCannotStartAddsNothing(t *testing.T) {
	d := open(t, "")
	d.Clicks("Bridge MCP…")
	d.Types("no-such-program --flag\n")
	d.Sees("The command no-such-program was not found")
	d.Clicks("Close")
	d.Clicks("Run WASM…")
	d.Types("\n")
	d.Sees("choose a .wasm file")
	d.Types(d.fileOf("{}") + "\n")
	d.Sees("is not")
	if len(d.bench.Agents.List()) > 0 {
		t.Error("an agent was added")
	}
}

func TestACatalogIsBrowsedAddedFromSearchedAndExported(t *testing.T) {
	const agent = `"type":"application/a2a-agent-card+json"`
	const nested = `"type":"application/ai-catalog+json"`

	pages := map[string]string{
		"/top.json": `{"entries":[{"displayName":"More",` + nested + `,"url":"inner.json"},` +
			`{"displayName":"Gone",` + agent + `,"url":"gone.json"}]}`,
		"/inner.json": `{"entries":[{` + agent + `,"data":` + cardedit.Templates()[1].Doc.String() + `},` +
			`{"displayName":"Back",` + nested + `,"url":"top.json"}]}`,
	}

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if pages[r.URL.Path] == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write([]byte(pages[r.URL.Path]))
	}))
	defer server.Close()

	d := open(t, "")
	d.Clicks("Browse a catalog")
	d.Types(server.URL + "/top.json\n")
	d.Sees("Shipping quotes", "Skipped")
	d.Clicks("Add 2 agents")
	d.Sees("1 of 2 agents could not be added", "In your list", "Not added")
	d.Clicks("Export my agents…")
	if exported := d.saves(); jsondoc.MustParse(exported).At("/entries/0/data/name").Str() != "Shipping quotes" {
		t.Error(exported)
	}

	d.usesPalette("prices") // One of its tags.
	d.Clicks("More for this agent")
	d.Clicks("Remove…")
	d.Clicks("Remove")
	d.usesPalette("Browse or import")
	d.Sees("Add 2 agents")
	d.DoesNotSee("In your list")
}

func TestAnAgentThatAReplyRefersToIsOffered(t *testing.T) {
	other := hosttest.Start(t) + "/.well-known/agent-card.json"
	agent := agenttest.Start(t, agenttest.WithSkill(`"examples":["hello"]`), agenttest.Echo)
	d := open(t, agent.URL)
	d.sendsText("Ask " + other)
	d.Sees("The reply refers to")
	d.Clicks("Add it")
	d.Sees("Go interop agent", "Plays the scenario")
}
