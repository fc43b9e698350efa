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
	"a2adesk/core/testkit/agenttest"
)

// specialist is an agent with one skill, which is tagged with one word.
func specialist(t *testing.T, name, tag, more string, answer func(agenttest.Request, agenttest.Reply)) *agenttest.Agent {
	t.Helper()

	specialise := strings.NewReplacer(
		"Stand-in", name,
		`"tags":["t"]`, `"tags":["`+tag+`"]`,
		`"name":"Skill"`, `"name":"`+tag+`"`,
	)

	return agenttest.Start(t, specialise.Replace(agenttest.WithSkill(more)), answer)
}

func says(parts string) func(agenttest.Reply) {
	return func(reply agenttest.Reply) {
		reply.Stream(agenttest.Task("WORKING"), agenttest.Artifact("a", parts, false), agenttest.Status("COMPLETED", ""))
	}
}

func ends(state, text string) func(agenttest.Reply) {
	return func(reply agenttest.Reply) {
		reply.Stream(agenttest.Task("WORKING"), agenttest.Status(state, agenttest.TextParts(text)))
	}
}

// importsTeam drops a team's file on the window.
func (d *desk) importsTeam(request string, members ...*agenttest.Agent) {
	source := "name: Books\nrequest: " + request + "\nmembers:\n"
	for _, member := range members {
		source += "  - " + member.URL + "\n"
	}

	path := filepath.Join(d.t.TempDir(), "books.yaml")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		d.Fatal(err)
	}

	d.drop(fyne.Position{}, []fyne.URI{uris.NewFileURI(path)})
	d.Sees(fmt.Sprint(len(members), " specialist"))
}

// saves answers the dialog that asks where, and returns what was written.
func (d *desk) saves() string {
	path := filepath.Join(d.t.TempDir(), "saved")
	d.Pastes(path)
	d.Clicks("Save file")
	d.Sees("Saved to")
	data, _ := os.ReadFile(path)
	return string(data)
}

func TestOneClickPlansATripThatIsStoredExportedAndReplayed(t *testing.T) {
	d := open(t, "")
	d.Clicks("Plan a trip to Seattle")
	d.titled("Trip planning · completed")
	d.Sees("4 of 4 done", "Seattle, ", "Check in at", "Slowest path: ", "matched: trip", "from 3 results")
	d.DoesNotSee("text/calendar")
	d.scrolls(-1000)
	d.Clicks("Export…")
	if text := d.saves(); strings.Count(text, "\n## ") != 4 || !strings.Contains(text, "Check in at") {
		t.Errorf("the export is\n%s", text)
	}

	d.scrolls(-1000)
	d.Clicks("trip.ics")
	d.Sees("text/calendar")

	d.restart("")
	d.usesPalette("Trip planning · Plan")
	d.usesPalette("Play back this turn")
	d.Sees("0 of 4 done")
	d.Clicks("10×")
	d.Sees("Play again", "4 of 4 done", "Check in at")
	d.Clicks("Leave")

	d.Clicks("Specialists")
	d.Clicks("+ Concierge")
	d.Window.Canvas().Overlays().Remove(d.Window.Canvas().Overlays().Top())
	d.Clicks("Change the request")
	d.Types("Add a car")
	d.Clicks("Review plan")
	d.Sees("6 specialists", "5 steps planned", "joined")
}

func TestAQuestionAFailureAndARetryLeaveTheOtherStepsAlone(t *testing.T) {
	tax := specialist(t, "Taxman", "tax", "", agenttest.Script(
		ends("INPUT_REQUIRED", "Which year?"),
		says(agenttest.TextParts("Tax is settled")),
	))
	payroll := specialist(t, "Paymaster", "payroll", "", agenttest.Script(
		ends("FAILED", "The bank is shut"),
		says(agenttest.TextParts("Wages are paid")),
	))
	audit := specialist(t, "Auditor", "audit", "", agenttest.Script(says(agenttest.TextParts("All in order"))))
	d := open(t, "")
	d.importsTeam("Do the tax, the payroll and the audit", tax, payroll, audit)
	d.Clicks("Send")
	d.titled("Books · input-required")
	d.Sees("Which year?", "All in order", "Missing from this answer", "The bank is shut")

	d.restart("")
	d.usesPalette("Books · Do")
	d.Clicks("Answer Taxman")
	d.Types("2026")
	d.Presses(fyne.KeyReturn)
	d.titled("Books · partial")
	d.Clicks("Retry")
	d.titled("Books · completed")
	d.Sees("Tax is settled", "Wages are paid")
	d.DoesNotSee("Missing from this answer")

	for agent, want := range map[*agenttest.Agent]int{tax: 2, payroll: 2, audit: 1} {
		if sent := strings.Count(agent.Calls(), "Send"); sent != want {
			t.Errorf("got %s, want %d messages", agent.Calls(), want)
		}
	}
}

func TestAPlanIsEditedSavedAndThenFollowed(t *testing.T) {
	const currency = `"currency":{"type":"string"}`
	const taxSchema = `"inputSchema":{"properties":{` + currency + `}}`
	const payrollSchema = `"inputSchema":{"properties":{` + currency + `,"amount":{"type":"number"}}}`

	tax := specialist(t, "Taxman", "tax", taxSchema, agenttest.Script(says(`[{"data":{"due":1200}}]`)))
	payroll := specialist(t, "Paymaster", "payroll", payrollSchema, agenttest.Echo)
	audit := specialist(t, "Auditor", "audit", "", agenttest.CompleteAtOnce)
	d := open(t, "")
	d.importsTeam("Bake a cake", tax, payroll, audit)
	d.Sees("No member of the team has a skill that fits")

	d.Pastes("Do the tax, the payroll and the audit")
	d.Sees("3 steps planned")
	d.Clicks("Form")
	d.Sees("For Taxman, Paymaster")
	d.Types("EUR")
	d.Clicks("Hide the form")
	d.Clicks("matched: audit")
	d.Clicks("Drop this step")
	d.Clicks("matched: payroll")
	d.Clicks("Take a value")
	d.Types("amount\ttaxman/due")
	d.Clicks("Always")
	d.Types("taxman/due > 1000")
	d.Clicks("Save as the team's plan")
	d.Sees("This is the team's saved plan")
	d.Clicks("Send")
	d.titled("Books · completed")
	if sent := lastSent(payroll, "/parts/1/data"); sent != `{"currency":"EUR","amount":1200}` || audit.Calls() != "" {
		t.Errorf("Paymaster got %s, and Auditor %q", sent, audit.Calls())
	}

	d.Clicks("More for this team")
	d.Clicks("Export YAML…")
	if text := d.saves(); !strings.Contains(text, "    take:\n      amount: taxman/due\n    when: taxman/due > 1000\n") {
		t.Errorf("the team was saved as\n%s", text)
	}
}

func TestOverlapsAreShownAndCancelReachesEachStep(t *testing.T) {
	works := func(request agenttest.Request, reply agenttest.Reply) {
		if request.Method() == "CancelTask" {
			reply.Result(`{"id":"t1","contextId":"c1","status":{"state":"TASK_STATE_CANCELED"}}`)
			return
		}
		reply.Stream(agenttest.Task("WORKING"))
		<-reply.Disconnected
	}

	first := specialist(t, "Taxman", "tax", "", works)
	second := specialist(t, "Adviser", "tax", "", works)
	d := open(t, "")
	d.importsTeam("Do my tax", first, second)
	d.Clicks("Send")
	d.titled("Books · working")
	d.WaitFor("both to be asked", func() bool { return first.Calls() != "" && second.Calls() != "" })
	d.Presses(fyne.KeyPeriod)
	d.titled("Books · canceled")
	if !strings.Contains(first.Calls(), "CancelTask") || !strings.Contains(second.Calls(), "CancelTask") {
		t.Errorf("they got %s, and %s", first.Calls(), second.Calls())
	}

	d.Clicks("1 overlap of skills")
	d.Sees("overlap on: tax")
}

func TestAModelsPlanIsShownBeforeItRuns(t *testing.T) {
	tax := specialist(t, "Taxman", "tax", "", agenttest.CompleteAtOnce)
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		plan := jsondoc.NewString(`{"steps":[{"id":"levy","agent":"Taxman","skill":"s","reason":"a levy is a tax"}]}`)
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"choices":[{"message":{"role":"assistant","content":%s}}]}`, plan)
	}))
	defer model.Close()

	d := open(t, "")
	d.importsTeam("Settle the levy", tax)
	d.Clicks("More for this team")
	d.Clicks("Plan with a language model…")
	d.Types(model.URL + "\tsmall\n")
	d.Clicks("Draft plan")
	d.Sees("Drafted by small", "a levy is a tax")
	if tax.Calls() != "" {
		t.Fatalf("it was sent %s", tax.Calls())
	}

	d.Clicks("Send")
	d.titled("Books · completed")
}
