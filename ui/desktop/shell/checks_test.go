package shell_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"fyne.io/fyne/v2"

	"a2adesk/core/testkit/agenttest"
)

func TestAFindingLeadsToTheCardTheExchangeOrTheForm(t *testing.T) {
	d := open(t, "")
	d.Clicks("Start the demo agents")
	d.Clicks("Faulty parcels")
	d.Presses(fyne.Key4)
	d.Sees("passed, ", "/provider/url · line 5, column 3", `"organization"`)
	d.Clicks("Getting an unknown task")
	d.Sees("GetTask", "Copy as curl")

	d.Clicks("Live checks…")
	d.Sees("a real agent may act on them", "invalid inputs", "within a budget of 500 calls")
	d.Clicks("Protocol rules")
	d.Clicks("Send and check")
	d.Sees("Check again")
	d.Clicks("Export…")
	d.Clicks("Web page")
	page := d.saves()
	if !strings.Contains(page, "contract-invalid-accepted") || strings.Contains(page, "live-task-not-found") {
		t.Errorf("the page is\n%s", page)
	}

	d.Clicks("Filter by rule")
	d.Types("breaks the pattern")
	d.Clicks("Open in the form")
	d.Sees("!X-123456", "Opened the case's input")
}

func TestTheLiveChecksKeepToTheBudgetThatIsTyped(t *testing.T) {
	const skill = `"inputSchema":{"required":["n"],"properties":{"n":{"type":"integer","minimum":1,"maximum":3}}}`
	agent := agenttest.Start(t, agenttest.WithSkill(skill), agenttest.Echo)

	d := open(t, agent.URL)
	d.Presses(fyne.Key4)
	d.Sees("Check again")
	d.Clicks("Live checks…")
	d.Sees("10 calls to 1 skill")
	d.Clicks("Protocol rules")

	d.Clicks("500")
	d.Types("5x")
	d.Clicks("Send and check")
	d.Sees("Budget in calls: type a whole number")

	d.Clicks("5x")
	d.Pastes("4")
	d.Sees("The budget is 4")
	d.Clicks("Send and check")
	d.Sees("Check again", " · 4 calls · ")

	if sent := strings.Count(agent.Calls(), "Send"); sent != 4 {
		t.Errorf("the agent got %s", agent.Calls())
	}
}

func TestAChangedCardIsNoticedAndCompared(t *testing.T) {
	var served atomic.Value
	served.Store(agenttest.WithSkill(staySchema))
	home := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(strings.Replace(served.Load().(string), "URL", "/rpc", 1)))
	}))
	defer home.Close()

	d := open(t, "")
	d.Types(home.URL + "\n")
	d.Sees("city *")
	served.Store(strings.ReplaceAll(served.Load().(string), ",", ", "))
	d.Presses(fyne.KeyR)
	d.DoesNotSee("The card changed")
	served.Store(agenttest.WithSkill(strings.Replace(staySchema, `["city"]`, `["city","price"]`, 1)))
	d.restart("")
	d.Clicks("See what changed")
	d.Sees("1 change, 1 breaking", `now requires "price"`, "Card 2 ·")
	d.Presses(fyne.Key1)
	d.DoesNotSee("The card changed")
}

func TestACardFromAFileIsCheckedAgainOnceItIsCorrected(t *testing.T) {
	agent := agenttest.Start(t, "", agenttest.CompleteAtOnce)
	path := filepath.Join(t.TempDir(), "card.json")
	sound := strings.Replace(agenttest.WithSkill(""), "URL", agent.URL+"/rpc", 1)
	write := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	write(strings.Replace(sound, `"version":"1",`, "", 1))
	d := open(t, path)
	d.Presses(fyne.Key4)
	d.Sees("1 error", "version is missing")
	write(sound)
	d.Clicks("Check again")
	d.Sees("No problems found")
	if agent.Calls() != "" {
		t.Errorf("the agent got %s", agent.Calls())
	}
}
