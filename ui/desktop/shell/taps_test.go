package shell_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/workbench"
)

var (
	tappedMessages atomic.Int64
	tapCaller      = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 32}}
)

func cardNamed(name string) string {
	return strings.Replace(agenttest.WithSkill(staySchema), "Stand-in", name, 1)
}

// completeNewTask answers each call with a task of its own, so that the calls do not join one run.
func completeNewTask(_ agenttest.Request, reply agenttest.Reply) {
	reply.Result(strings.ReplaceAll(agenttest.Task("COMPLETED"), `"t1"`, fmt.Sprintf(`"t-%d"`, tappedMessages.Add(1))))
}

// callersSpan is the end of each traceparent that comes from outside.
const callersSpan = "00000000000000a0-01"

func traceparentNumber(n int) string { return fmt.Sprintf("00-%032x-%s", n, callersSpan) }

// callThrough sends a message as another program would. It returns the reply's status, or zero if there was none.
func callThrough(address, traceparent, parts string) int {
	const format = `{"jsonrpc":"2.0","id":1,"method":"SendMessage",` +
		`"params":{"message":{"messageId":"m%d","role":"ROLE_USER","parts":%s}}}`

	body := fmt.Sprintf(format, tappedMessages.Add(1), parts)
	request, _ := http.NewRequest(http.MethodPost, address+"/rpc", strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("A2A-Version", "1.0")
	if traceparent != "" {
		request.Header.Set("Traceparent", traceparent)
	}

	response, err := tapCaller.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()

	_, _ = io.Copy(io.Discard, response.Body)
	return response.StatusCode
}

// tapped is a window whose one tap has a Concierge that calls Billing through it.
type tapped struct {
	*desk
	billing *agenttest.Agent
	// billingURL is Billing's address in the tap.
	billingURL atomic.Value
}

func (d *desk) theTap() workbench.TapState {
	d.Helper()
	d.WaitFor("a tap", func() bool { return len(d.bench.Taps.List()) == 1 })

	return d.bench.Taps.List()[0]
}

func (d *desk) addsAgent(agent *agenttest.Agent) (id string) {
	added, err := d.bench.Agents.Add(d.t.Context(), client.Ref{URL: agent.URL})
	if err != nil {
		d.Fatal(err)
	}

	return added.ID
}

func openTapped(t *testing.T) *tapped {
	w := &tapped{billing: agenttest.Start(t, cardNamed("Billing"), completeNewTask)}
	concierge := agenttest.Start(t, cardNamed("Concierge"), func(request agenttest.Request, reply agenttest.Reply) {
		address, _ := w.billingURL.Load().(string)
		ownSpan := strings.Replace(request.Header.Get("Traceparent"), callersSpan, "00000000000000c0-01", 1)
		callThrough(address, ownSpan, `[{"data":{"city":"Oslo","key":"hunter2"}}]`)
		completeNewTask(request, reply)
	})

	w.desk = open(t, concierge.URL)
	w.addsAgent(w.billing)
	w.usesPalette("Tap this agent")
	w.Sees("Waiting for the first call", "Recording", "1 tap recording", w.theTap().Agents[0].URL)

	w.Clicks("Add an agent")
	w.Clicks("Billing")
	w.Sees("2 agents")
	w.billingURL.Store(w.theTap().Agents[1].URL)

	return w
}

func (w *tapped) asksConcierge(text, traceparent string) {
	w.Helper()

	if status := callThrough(w.theTap().Agents[0].URL, traceparent, agenttest.TextParts(text)); status != http.StatusOK {
		w.Fatalf("the Concierge answered %d", status)
	}
}

func (d *desk) hitsKey(name fyne.KeyName) {
	canvas := d.Window.Canvas()
	if focused := canvas.Focused(); focused != nil {
		focused.TypedKey(&fyne.KeyEvent{Name: name})
	} else {
		canvas.OnTypedKey()(&fyne.KeyEvent{Name: name})
	}

	d.Settle()
}

func (d *desk) hasCopied(want string) {
	d.Helper()
	d.WaitFor("a copy of "+want, func() bool { return strings.Contains(fyne.CurrentApp().Clipboard().Content(), want) })
}

func TestATapDrawsItsCallsAndComesBackAfterARestart(t *testing.T) {
	w := openTapped(t)
	w.ClicksFirst("Copy")
	w.hasCopied(w.theTap().Agents[0].URL)

	w.asksConcierge("Refund my order", traceparentNumber(1))
	w.Sees("2 agents · 2 calls · linked by trace id", "Refund my order", "Slowest path: Concierge", "Own time")

	w.asksConcierge("Where is my parcel", "")
	w.Sees("Where is my parcel", "links inferred from timing")

	// Once the user has chosen, a newer trace stays out of the way.
	w.usesPalette("Choose a trace")
	w.Sees("2 traces")
	w.Types("refund")
	w.Sees("1 of 2 traces")
	w.Types("\n")
	w.Sees("linked by trace id", "Follow the newest")
	w.asksConcierge("Cancel it all", traceparentNumber(2))
	w.Clicks("List")
	w.Sees("Refund my order", "JSON-RPC")
	w.DoesNotSee("Cancel it all")
	w.Clicks("Follow the newest")
	w.Clicks("Graph")
	w.Sees("Cancel it all", "1 call · own time")

	w.restart("")
	w.SeesTabs("Concierge, [Concierge's calls]")
	w.Sees("Cancel it all", "1 tap recording")
	w.asksConcierge("Are you back", traceparentNumber(3))
	w.Sees("Are you back", "2 calls")

	w.usesPalette("Rename the tap")
	w.Types("Refunds\n")
	w.usesPalette("Stop the tap")
	w.Sees("Refunds", "This tap is stopped")
	w.DoesNotSee("tap recording")
	w.Clicks("Start it")
	w.Sees("1 tap recording")

	w.usesPalette("Delete the tap")
	w.Clicks("Delete")
	w.DoesNotSee("Refunds")
	w.opensRun(1)
	w.Sees("Refund my order", "2 agents · 2 calls")
	w.DoesNotSee("Serve as mocks")
}

func TestAFaultIsAddedCountedAndMarked(t *testing.T) {
	w := openTapped(t)
	w.Clicks("Faults")
	w.Clicks("Add a fault…")
	w.Types("B")
	w.Clicks("503")
	w.Pastes("200")
	w.Clicks("Add")
	w.Sees("from 400 to 599, not 200")
	w.Clicks("200")
	w.Pastes("503")
	w.Types("\t5 sec\t0\n")
	w.Sees("Number of calls: give a value above 0")
	w.Pastes("2\n")
	w.Clicks("Add")
	w.Sees("Billing", "HTTP 503 with Retry-After 5s, for the first 2 calls", "0 hits")

	w.asksConcierge("Refund my order", traceparentNumber(1))
	w.Sees("1 hit")
	w.Clicks("On")
	w.Sees("Off")
	w.hitsKey(fyne.KeyEscape)

	w.Sees("Billing, injected")
	w.ClicksFirst("503")
	w.Sees("The tap injected a fault")
	w.Clicks("Save as a test")
	w.Sees("had a fault or no outcome", "state: completed")
	w.Types("Refunds\n")
	w.Sees("Saved “Refunds”")

	w.asksConcierge("Once more", traceparentNumber(2))
	if got := len(w.billing.Requests()); got != 1 {
		t.Errorf("Billing got %d calls, want only the one after the fault was switched off", got)
	}

	w.usesPalette("Concierge's calls")
	w.Clicks("Faults")
	w.Clicks("Remove the fault")
	w.DoesNotSee("HTTP 503")
}

func TestMocksAnswerFromTheTraceOnScreen(t *testing.T) {
	w := openTapped(t)
	w.asksConcierge("Refund my order", traceparentNumber(1))
	w.Sees("2 calls", "Slowest path")
	w.Clicks("Serve as mocks")
	w.Clicks("Serve")
	w.Sees("Mocks answer for Billing.")

	w.asksConcierge("Refund it again", traceparentNumber(2))
	w.Sees("Refund it again", "Billing, mocked")
	if got := len(w.billing.Requests()); got != 1 {
		t.Errorf("Billing got %d calls, though it is mocked", got)
	}

	w.Clicks("Stop the mocks")
	w.DoesNotSee("Mocks answer")
	w.asksConcierge("And again", traceparentNumber(3))
	w.waitsForRequests(w.billing, 2)
}

func TestATappedCallGoesToTheRealAgentWithoutItsMask(t *testing.T) {
	w := openTapped(t)
	w.asksConcierge("Refund my order", traceparentNumber(1))
	w.Sees("2 calls")

	if err := w.bench.RemoveAgent(w.theTap().Agents[1].ID); err != nil {
		t.Fatal(err)
	}

	w.ClicksFirst("Skill · Refund my order")
	w.hitsKey(fyne.KeyDown)
	w.Clicks("Open in the composer")
	w.Sees("Oslo", "Type its secrets again")
	w.Presses(fyne.KeyReturn)
	w.waitsForRequests(w.billing, 2)

	if sent := w.billing.Requests()[1].Body; !strings.Contains(sent, "Oslo") || strings.Contains(sent, secret.Masked) {
		t.Errorf("sent %s", sent)
	}
	if calls := w.theTap().Counts.Calls; calls != 2 {
		t.Errorf("the tap has seen %d calls, so ours went through it", calls)
	}
}

func TestATappedRunLeadsToItsTraceAndOffersNoActionOnItsTask(t *testing.T) {
	agent := agenttest.Start(t, cardNamed("Billing"), func(_ agenttest.Request, reply agenttest.Reply) {
		reply.Result(agenttest.AsTask(agenttest.Status("INPUT_REQUIRED", agenttest.TextParts("Which order?"))))
	})

	d := open(t, agent.URL)
	d.usesPalette("Tap this agent")
	callThrough(d.theTap().Agents[0].URL, "", agenttest.TextParts("Refund my order"))
	d.Sees("Input required")

	d.Presses(fyne.KeyJ)
	d.Sees("tapped")
	d.Clicks("Refund my order")
	d.Sees("Tapped", "Which order?")
	d.Clicks("Traffic")
	d.Sees("Copy as curl")

	for _, action := range []string{"Billing asks", "Cancel task", "Open the conversation", "Edit and resend"} {
		d.DoesNotSee(action)
	}

	d.Clicks("Show the trace")
	d.Sees("Sequence", "1 agent · 1 call")
}

func TestATraceIsCopiedSavedAndSentToACollector(t *testing.T) {
	var received atomic.Value
	collector := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "k1" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}

		received.Store(r.URL.Path)
		w.Header().Set("Content-Type", r.Header.Get("Content-Type"))
	}))
	defer collector.Close()

	w := openTapped(t)
	w.asksConcierge("Refund my order", traceparentNumber(1))
	w.Sees("2 calls")

	w.usesPalette("Copy the trace as Mermaid")
	w.hasCopied("sequenceDiagram")

	w.Clicks("More for this tap")
	w.Clicks("Export the trace as OTLP…")
	if saved := w.saves(); !strings.Contains(saved, "resourceSpans") || strings.Contains(saved, "hunter2") {
		t.Errorf("saved %s", saved)
	}

	w.usesPalette("to a collector")
	w.Types(collector.URL + "\n")
	w.Sees("401")
	w.Types("\tX-Key: k1\n")
	w.Sees("Sent 2 spans")
	if received.Load() != "/v1/traces" {
		t.Errorf("the collector got %v", received.Load())
	}
}

func TestALongTraceOfManyAgentsDrawsOnlyWhatIsInSightAndHoldsItsPlace(t *testing.T) {
	const agents = 12

	d := open(t, "")
	var ids []string
	for i := range agents {
		name := fmt.Sprintf("Agent %02d with a name that is far too long for its box", i)
		ids = append(ids, d.addsAgent(agenttest.Start(t, cardNamed(name), completeNewTask)))
	}

	if _, err := d.bench.Taps.Create(t.Context(), ids...); err != nil {
		t.Fatal(err)
	}

	tap := d.theTap()
	calls := func(from, to int) {
		for i := from; i < to; i++ {
			callThrough(tap.Agents[i%agents].URL, traceparentNumber(1), agenttest.TextParts(fmt.Sprintf("n%03d", i)))
		}
		d.Sees(fmt.Sprintf("%d agents · %d calls", agents, to))
	}

	d.usesPalette(tap.Name + " Tap")
	calls(0, 120)
	d.usesPalette(tap.Name + " Tap") // This puts the focus in the diagram.

	d.hitsKey(fyne.KeyHome)
	calls(120, 130)
	d.Sees("Agent 00")
	if text := d.ScreenText(); strings.Count(text, "Completed") > 20 || strings.Contains(text, "n020") {
		t.Errorf("rows that are out of sight are drawn:\n%s", text)
	}

	d.Clicks("List")
	d.Clicks("at ")
	d.hitsKey(fyne.KeyEnd)
	calls(130, 140)
	d.Sees("n139")
	d.hitsKey(fyne.KeyHome)
	calls(140, 150)
	d.Sees("n001")
	d.DoesNotSee("n149")
}

func TestATapThatACommandRunsCanOnlyBeWatched(t *testing.T) {
	agent := agenttest.Start(t, cardNamed("Billing"), completeNewTask)
	d := open(t, "")

	process := d.startProcess("serve", "tap", agent.URL)
	defer func() {
		_ = process.Process.Signal(os.Kill)
		_ = process.Wait()
	}()

	d.WaitFor("the tap's address", func() bool {
		taps := d.bench.Taps.List()
		return len(taps) == 1 && taps[0].IsElsewhere && taps[0].Agents[0].URL != ""
	})

	d.Clicks(d.theTap().Name)
	d.Sees("Recording elsewhere", "You can watch it here")
	d.DoesNotSee("Remove from the tap")

	callThrough(d.theTap().Agents[0].URL, "", agenttest.TextParts("Refund my order"))
	d.Sees("Refund my order", "1 agent · 1 call")
}

func TestTheFirstScreensDemoLandsOnATraceOfTheTeam(t *testing.T) {
	d := open(t, "")
	d.Clicks("Watch them call each other")
	d.Sees("4 agents · 4 calls · linked by trace id", "Slowest path: Trip planning")

	d.Clicks("Send a request…")
	d.Types("Plan a trip to Lisbon next week\n")
	d.Sees("· Plan a trip to Lisbon next week", "4 agents · 4 calls")
}

func TestANarrowPageShowsTheCallInPlaceOfItsTrace(t *testing.T) {
	w := openTapped(t)
	w.asksConcierge("Refund my order", traceparentNumber(1))
	w.Window.Resize(fyne.NewSize(640, 560))

	w.Sees("2 calls", "Sequence")
	w.DoesNotSee("Timeline")
	w.Clicks("Show the call to Concierge")
	w.Sees("Timeline", "Open in the composer")
	w.Clicks("Back to the trace")
	w.Sees("Sequence")
}
