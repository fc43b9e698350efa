package workbench_test

import (
	"errors"
	"net"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/trace"
	"a2adesk/core/serve/tap/faults"
	"a2adesk/core/spec/card"
	"a2adesk/core/team"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/official"
	"a2adesk/core/workbench"
)

func standIn(t *testing.T) *agenttest.Agent {
	return agenttest.Start(t, agenttest.WithSkill(`"examples":[]`), agenttest.CompleteAtOnce)
}

func (p *peer) save(agent *agenttest.Agent) string {
	return must(p.Agents.Add(p.Context(), client.Ref{URL: agent.URL})).ID
}

func (p *peer) tap(id string) workbench.TapState {
	state, _ := p.Taps.Get(id)
	return state
}

// callThrough sends a message to a tap's address, and returns the status.
func callThrough(t *testing.T, agent workbench.TappedAgent) int {
	t.Helper()

	const body = `{"jsonrpc":"2.0","id":1,"method":"SendMessage","params":{"message":{"parts":[{"text":"Hi"}]}}}`
	_, text := official.Fetch(t, "GET", agent.URL+card.WellKnownPaths[0], "")
	status, _ := official.Fetch(t, "POST", must(card.Read(card.Source{Data: []byte(text)})).Interfaces[0].URL, body)

	return status
}

// awaitTraces waits until a tap has a number of traces, all of them over, and returns the newest.
func (p *peer) awaitTraces(tapID string, count int) (newest *trace.Trace) {
	p.Helper()

	p.await("the traces", func() bool {
		traces, total := trace.List(p.Runs, trace.Filter{Tap: tapID})
		if total != count {
			return false
		}

		newest = traces[0]
		return !newest.IsOpen
	})

	return newest
}

func TestATapResumesOnItsPortWithItsFaultsOffAndItsAgentDown(t *testing.T) {
	folder := t.TempDir()
	agent := standIn(t)

	first := joinAsCommand(t, folder)
	id := must(first.Taps.Create(t.Context(), first.save(agent)))
	stopped := must(first.Taps.Create(t.Context(), first.save(agent)))
	first.must(first.Taps.Stop(stopped))

	ofUnknownSkill := faults.Rule{Agent: "Stand-in", Skill: "x", Kind: faults.Hang}
	first.refuses(first.Taps.SetFaults(id, []faults.Rule{ofUnknownSkill}), "no skill")
	first.must(first.Taps.SetFaults(id, []faults.Rule{{Agent: "Stand-in", Kind: faults.HTTPError, Status: 418}}))

	before := first.tap(id)
	if status := callThrough(t, before.Agents[0]); status != 418 || first.tap(id).Hits[0] != 1 {
		t.Errorf("got %d from %+v", status, first.tap(id))
	}
	if names := before.Name + ", " + first.tap(stopped).Name; names != "Stand-in's calls, Stand-in's calls 2" {
		t.Errorf("the names are %s", names)
	}

	first.must(first.RemoveAgent(before.Agents[0].ID))
	first.quit()
	agent.Stop()

	second := joinAsCommand(t, folder)
	second.Taps.Resume(t.Context())

	after := second.tap(id)
	if after.Agents[0].URL != before.Agents[0].URL || !after.Agents[0].IsCardOld || !after.Faults[0].IsOff {
		t.Errorf("after a restart it is %+v", after)
	}
	if status := callThrough(t, after.Agents[0]); status != 502 || second.tap(stopped).IsRecording {
		t.Errorf("got %d, and the stopped tap is %+v", status, second.tap(stopped))
	}
}

func TestATakenPortIsReportedAndHoldsUpNoOtherAgent(t *testing.T) {
	p := joinAsCommand(t, t.TempDir())

	id := must(p.Taps.Create(t.Context(), p.save(standIn(t))))
	p.must(p.Taps.AddAgent(t.Context(), id, p.save(standIn(t))))
	p.must(p.Taps.Stop(id))

	address := p.tap(id).Agents[0].URL
	squatter := must(net.Listen("tcp", strings.TrimPrefix(address, "http://")))
	p.refuses(p.Taps.Start(t.Context(), id), "is taken")

	agents := p.tap(id).Agents
	if agents[0].Fault == nil || agents[1].Name != "Stand-in 2" || callThrough(t, agents[1]) != 200 {
		t.Errorf("got %+v", agents)
	}

	p.must(errors.Join(squatter.Close(), p.Taps.Start(t.Context(), id)))
	if agent := p.tap(id).Agents[0]; agent.Fault != nil || agent.URL != address || callThrough(t, agent) != 200 {
		t.Errorf("once the port is free, got %+v", agent)
	}

	p.must(errors.Join(p.Taps.RemoveAgent(id, "Stand-in"), p.Taps.Delete(id)))

	cards := must(p.Store.Bucket("tap-cards").Keys(""))
	if len(cards) > 0 || p.Taps.List() != nil || len(p.Runs.IDs(nil)) != 2 {
		t.Errorf("a deleted tap leaves the cards %q and the runs %v", cards, p.Runs.IDs(nil))
	}
}

func TestAWindowWatchesACommandsTapAndRunsAnotherWindows(t *testing.T) {
	folder := t.TempDir()
	agent := standIn(t)
	window := joinAsWindow(t, folder)

	var address string
	for range 2 {
		command := joinAsCommand(t, folder)
		id := must(command.Taps.Serve(t.Context(), workbench.TapCommand{Mentions: []string{agent.URL, agent.URL}}))

		tapped := command.tap(id).Agents
		callThrough(t, tapped[0])

		if len(tapped) != 1 || (address != "" && tapped[0].URL != address) {
			t.Errorf("the agents are %+v, and the last address was %s", tapped, address)
		}
		address = tapped[0].URL

		window.await("the call to be counted", func() bool {
			return window.tap(id).IsElsewhere && window.tap(id).Counts.Calls == 1
		})
		window.refuses(window.Taps.Stop(id), "Another A2A Desk window or command")

		command.quit()
		window.await("the tap to end", func() bool { return !window.tap(id).IsRecording })
	}
	if taps := window.Taps.List(); len(taps) != 1 || taps[0].IsRecording {
		t.Errorf("the taps are %+v", taps)
	}

	other := joinAsWindow(t, folder)
	id := must(other.Taps.Create(t.Context(), other.save(agent)))
	window.await("the other window's tap", func() bool { return window.tap(id).IsElsewhere })

	other.quit()
	window.await("it to be taken over", func() bool {
		return window.tap(id).IsRecording && !window.tap(id).IsElsewhere
	})

	if status := callThrough(t, window.tap(id).Agents[0]); status != 200 {
		t.Errorf("got %d", status)
	}
}

func TestAMockWhoseTraceIsGoneDoesNotCallItsAgent(t *testing.T) {
	p := joinAsCommand(t, t.TempDir())
	agent := standIn(t)

	id := must(p.Taps.Create(t.Context(), p.save(agent)))
	callThrough(t, p.tap(id).Agents[0])

	recorded := p.awaitTraces(id, 1)
	p.refuses(p.Taps.Mock(id, recorded.ID, []string{"Other"}), "no call to")
	p.must(p.Taps.Mock(id, recorded.ID, []string{"Stand-in"}))

	if status := callThrough(t, p.tap(id).Agents[0]); status != 200 || len(agent.Requests()) != 1 {
		t.Errorf("got %d after %s", status, agent.Calls())
	}

	p.must(p.Taps.Stop(id))
	p.must(p.Runs.Delete(p.Runs.IDs(nil)...))
	p.refuses(p.Taps.Start(t.Context(), id), "cannot be mocked")

	p.must(errors.Join(p.Taps.Mock(id, "", nil), p.Taps.Start(t.Context(), id)))
	callThrough(t, p.tap(id).Agents[0])

	if len(agent.Requests()) != 2 {
		t.Errorf("the agent got %s", agent.Calls())
	}
}

func TestTheDemoIsOneTraceAndSurvivesARestart(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())

	folder := t.TempDir()
	trip := must(team.Load("demo:trip"))

	first := joinAsCommand(t, folder)
	id := must(first.Taps.StartDemo(t.Context()))
	recorded := first.awaitTraces(id, 1)

	head := recorded.Calls[0]
	if head.Agent != trip.Name || head.Outcome != "Completed" || len(recorded.Calls) < 4 {
		t.Fatalf("%d calls begin with %+v", len(recorded.Calls), head)
	}

	var specialists []string
	for _, call := range recorded.Calls[1:] {
		specialists = append(specialists, call.Agent)
		if call.Parent != head || call.LinkedBy != trace.ByTraceparent {
			t.Errorf("got %+v", call)
		}
	}

	for _, id := range first.Runs.IDs(nil) {
		for _, found := range first.openRun(id).Snapshot().Findings {
			t.Errorf("run %s has %+v", id, found)
		}
	}
	if own := first.Runs.IDs(func(s *run.Summary) bool { return s.Tap == "" }); len(own) > 0 {
		t.Errorf("the runs %v did not come through the tap", own)
	}

	first.must(first.Taps.Mock(id, recorded.ID, specialists))
	first.quit()

	second := joinAsCommand(t, folder)
	defer second.quit()
	second.Taps.Resume(t.Context())

	if again := must(second.Taps.StartDemo(t.Context())); again != id {
		t.Errorf("the demo has a second tap")
	}

	replayed := second.awaitTraces(id, 2)
	isAmiss := func(call *trace.Call) bool { return !call.IsMocked || call.Outcome != "Completed" }
	if len(replayed.Calls) != len(recorded.Calls) || slices.ContainsFunc(replayed.Calls[1:], isAmiss) {
		t.Errorf("the replay has %d calls, of which the second is %+v", len(replayed.Calls), replayed.Calls[1])
	}
}
