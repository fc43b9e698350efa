//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"a2adesk/core/base/jsondoc"
)

// plan is what an agent of callers.mjs does.
type plan struct {
	Calls      []plannedCall `json:"calls,omitempty"`
	IsParallel bool          `json:"parallel,omitempty"`
	Streams    bool          `json:"stream,omitempty"`
	Trace      string        `json:"trace,omitempty"`
	Before     int           `json:"before,omitempty"`
}

type plannedCall struct {
	URL  string `json:"url"`
	Text string `json:"text,omitempty"`
	Plan plan   `json:"plan,omitzero"`
}

// tracedAgents are behind one tap.
type tracedAgents struct {
	home home
	urls map[string]string
}

func tapForTraces(t *testing.T, addresses ...string) tracedAgents {
	agents := tracedAgents{home: home(t.TempDir()), urls: map[string]string{}}

	command := append([]string{"A2ADESK_HOME=" + string(agents.home), headless, "serve", "tap"}, addresses...)
	for _, line := range serve(t, isReady, "env", command...) {
		name, url, _ := strings.Cut(line, "\t")
		agents.urls[name] = url
	}

	return agents
}

// follow has the concierge follow a plan, and returns the trace once it has all three calls.
func (a tracedAgents) follow(t *testing.T, wanted plan, flags ...string) (trace *jsondoc.Value) {
	t.Helper()

	earlier := a.home.lines(t, "", "history", "traces")[0].Len()
	data, _ := json.Marshal(wanted)
	a.home.lines(t, string(data), append([]string{"send", "-a", a.urls["Concierge"], "--data", "-"}, flags...)...)

	var listed *jsondoc.Value
	waitFor(t, "the trace", 50*time.Millisecond, func() bool {
		listed = a.home.lines(t, "", "history", "traces")[0]
		return listed.Len() > earlier && listed.At("/0/state").Str() == "completed"
	})

	trace = a.home.lines(t, "", "history", "trace", listed.At("/0/id").Str())[0]
	if listed.Len() != earlier+1 || trace.Get("calls").Len() != 3 {
		t.Fatalf("the traces are %s, and the last is %s", listed, trace)
	}

	return trace
}

func expectLinks(t *testing.T, trace *jsondoc.Value, want ...string) {
	t.Helper()

	agentsByRun := map[string]string{}

	var got []string
	for _, call := range trace.Get("calls").Items() {
		agent := call.Get("agent").Str()
		agentsByRun[call.Get("run").Str()] = agent

		if parent := call.Get("parent").Str(); parent != "" {
			got = append(got, fmt.Sprintf("%s > %s by %s", agentsByRun[parent], agent, call.Get("linkedBy").Str()))
		}
		if call.Get("state").Str() != "completed" {
			t.Errorf("a call is %s", call)
		}
	}

	slices.Sort(got)
	if !slices.Equal(got, want) {
		t.Errorf("the links are %q in %s", got, trace)
	}
}

var linksByPassing = map[string]string{"unchanged": "traceparent", "own": "traceparent", "none": "inferred"}

func TestAnOrchestratorOnTheOfficialClientIsLinked(t *testing.T) {
	const other = "JS interop agent 0.3"
	concierge := startFramework(t, "node", "callers.mjs") + "/concierge"
	agents := tapForTraces(t, concierge, startADK(t).url, interopAgent(t, "v03"))
	calls := []plannedCall{{URL: agents.urls["weather_agent"], Text: "weather"}, {URL: agents.urls[other], Text: "chunks"}}

	for passing, link := range linksByPassing {
		for _, wanted := range []plan{{}, {IsParallel: true}, {IsParallel: true, Streams: true}} {
			wanted.Calls = calls
			wanted.Trace = passing

			trace := agents.follow(t, wanted, "--record")
			expectLinks(t, trace, "Concierge > "+other+" by "+link, "Concierge > weather_agent by "+link)
		}
	}

	// A header that is not valid leaves the whole trace without an id.
	trace := agents.follow(t, plan{Calls: calls, IsParallel: true}, "-H", "traceparent: none")
	expectLinks(t, trace, "Concierge > "+other+" by inferred", "Concierge > weather_agent by inferred")
}

// The times are long enough to hold on a busy machine. The unit tests have the close cases.
func TestAgentsInOneProcessAreLinked(t *testing.T) {
	origin := startFramework(t, "node", "callers.mjs")
	agents := tapForTraces(t, origin+"/concierge", origin+"/bookings", origin+"/billing")

	call := func(agent string, theirs plan) plannedCall { return plannedCall{URL: agents.urls[agent], Plan: theirs} }

	for passing, link := range linksByPassing {
		toBilling := plan{Trace: passing, Before: 400, Calls: []plannedCall{call("Billing", plan{Before: 100})}}
		chain := plan{Trace: passing, Calls: []plannedCall{call("Bookings", toBilling)}}
		expectLinks(t, agents.follow(t, chain), "Bookings > Billing by "+link, "Concierge > Bookings by "+link)

		both := []plannedCall{call("Bookings", plan{Before: 1500}), call("Billing", plan{Before: 50})}
		fanOut := plan{Trace: passing, IsParallel: true, Calls: both}
		expectLinks(t, agents.follow(t, fanOut), "Concierge > Billing by "+link, "Concierge > Bookings by "+link)
	}
}
