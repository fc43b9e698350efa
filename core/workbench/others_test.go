package workbench_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"a2adesk/core/base/event"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/team"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/teamtest"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/history"
	"a2adesk/core/workbench/teamfiles"
)

// peer is one of several workbenches over a data folder. They share nothing but that, as processes do.
type peer struct {
	desk
	*testing.T
	quit func()
}

func joinAsCommand(t *testing.T, folder string) *peer {
	p := &peer{desk: openDesk(t, folder), T: t}
	p.quit = sync.OnceFunc(func() {
		p.must(p.Close())
		p.Client.Close()
	})
	t.Cleanup(p.quit)

	return p
}

func joinAsWindow(t *testing.T, folder string) *peer {
	p := joinAsCommand(t, folder)
	p.FollowOthersAsWindow()

	return p
}

func (p *peer) must(err error) {
	p.Helper()

	if err != nil {
		p.Fatal(err)
	}
}

func (p *peer) refuses(err error, want string) {
	p.Helper()

	if err == nil || !strings.Contains(err.Error(), want) {
		p.Errorf("got %v, want %q", err, want)
	}
}

// die has the store see what it would if the process were killed now: no more writes, and no claims.
func (p *peer) die() { p.must(p.Store.Close()) }

func (p *peer) await(what string, condition func() bool) {
	p.Helper()

	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatal("gave up waiting for " + what)
		}
	}
}

func (p *peer) awaitListed(id run.ID, state string) {
	p.Helper()

	p.await("the run to be "+state, func() bool {
		summary, _ := p.Runs.Get(id)
		return string(summary.State) == state
	})
}

func (p *peer) openRun(id run.ID) *run.Run {
	p.Helper()

	r, err := p.Runs.Open(id)
	p.must(err)

	return r
}

func setupFor(agent *agenttest.Agent) run.Setup {
	target := client.Target{Interface: card.Interface{URL: agent.URL, Binding: card.JSONRPC, Version: "1.0"}}
	return run.Setup{Agent: "A", Delivery: run.Stream, Target: target}
}

func saying(text string) run.Outgoing {
	return run.Outgoing{Message: protocol.Message{Parts: []protocol.Part{{Content: text}}}}
}

func (p *peer) record(agent *agenttest.Agent) run.ID {
	r := p.Runs.Start(setupFor(agent), saying("Hello"), nil)
	<-r.Done()
	p.Store.Flush()

	return r.ID
}

// streamingAgent streams whatever it is given, to one caller.
func streamingAgent(t *testing.T) (*agenttest.Agent, chan<- string) {
	results := make(chan string, 10)

	return agenttest.Start(t, "", func(_ agenttest.Request, reply agenttest.Reply) {
		for {
			select {
			case result := <-results:
				reply.Stream(result)
			case <-reply.Disconnected:
				return
			}
		}
	}), results
}

func TestARunThatIsLiveElsewhereGrowsAndIsLeftAlone(t *testing.T) {
	folder := t.TempDir()
	command := joinAsCommand(t, folder)
	window := joinAsWindow(t, folder)
	agent, results := streamingAgent(t)

	id := command.Runs.Start(setupFor(agent), saying("Hello"), nil).ID
	results <- agenttest.Task("WORKING")
	window.awaitListed(id, "working")

	watched := window.openRun(id)
	for i, update := range agenttest.Chunks("one ", "two") {
		results <- update
		window.await("the chunk", func() bool { return watched.Snapshot().Events == i+2 })
	}

	for _, other := range []*peer{window, joinAsCommand(t, folder)} {
		r := other.openRun(id)
		r.Resume()
		r.Cancel()
		other.must(other.ResumeUnfinished())
		other.refuses(other.History.Delete([]run.ID{id}), "being recorded by another")

		pruned, err := other.History.DeleteAllowed([]run.ID{id})
		if s := r.Snapshot(); pruned > 0 || err != nil || !s.Live || !s.IsElsewhere || s.State != "working" {
			t.Errorf("%d were pruned, %v, and the run is %+v", pruned, err, s)
		}
	}

	command.die()
	window.awaitListed(id, "interrupted")

	text := watched.Answer().Results[0].Parts[0].Content
	if watched.Snapshot().Live || text != "one two" || agent.Calls() != "SendStreamingMessage" {
		t.Errorf("it has %q, and the agent got %s", text, agent.Calls())
	}

	window.must(window.History.Delete([]run.ID{id}))
}

func TestAQuestionIsAnsweredByOneProcessOnly(t *testing.T) {
	asks := func(reply agenttest.Reply) {
		reply.Stream(agenttest.Task("WORKING"), agenttest.Status("INPUT_REQUIRED", agenttest.TextParts("Where?")))
	}
	completes := func(reply agenttest.Reply) { reply.Stream(agenttest.TaskWithArtifact("COMPLETED", "Booked")) }
	agent := agenttest.Start(t, "", agenttest.Script(asks, completes))

	folder := t.TempDir()
	window := joinAsWindow(t, folder)
	id := window.record(agent)
	asked := window.openRun(id)

	var copies []*run.Run
	for range 4 {
		copies = append(copies, joinAsCommand(t, folder).openRun(id))
	}
	for _, r := range copies {
		window.must(request.Reply(r, request.Text("Oslo")))
	}

	refused := 0
	for _, r := range copies {
		<-r.Done()
		if r.Snapshot().Refusal != nil {
			refused++
		}
	}

	window.awaitListed(id, "completed")
	if answers := strings.Count(agent.Calls(), "Send") - 1; answers != 1 || refused != 3 || len(asked.Turns()) != 2 {
		t.Errorf("%d were refused, the agent got %s, and the window has %+v", refused, agent.Calls(), asked.Turns())
	}
}

func TestTheWindowFollowsWhatCommandsChange(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(""), agenttest.Echo)
	folder := t.TempDir()
	window := joinAsWindow(t, folder)
	buckets := event.NewInbox[workbench.BucketChanged](window.Client.Events)
	command := joinAsCommand(t, folder)

	command.add(agent.URL, "Added")
	id := command.record(agent)
	conversation, _ := command.History.ConversationOf(id)
	command.must(command.History.Rename(conversation, "Named"))
	command.must(command.History.Pin(id, true))
	command.must(command.History.SetRetention(history.Retention{Runs: 9}))
	command.must(command.Store.Bucket("verdicts").Put("k", []byte("1")))

	window.await("the last change", func() bool {
		return slices.Contains(buckets.Take(), workbench.BucketChanged{Name: "verdicts"})
	})
	window.await("the others", func() bool {
		shown, _ := window.History.ConversationOf(id)
		return shown.Title == "Named" && window.History.Pinned(id) && window.History.Retention().Runs == 9 &&
			slices.Equal(window.summary(), command.summary())
	})

	command.must(command.History.Pin(id, false))
	command.must(command.History.Delete([]run.ID{id}))
	command.must(command.RemoveAgent(command.Agents.List()[0].ID))
	window.await("the deletions", func() bool { return len(window.Runs.IDs(nil))+len(window.Agents.List()) == 0 })
}

func TestNoChangeIsLostToAProcessThatIsBehind(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(""), agenttest.Echo)
	folder := t.TempDir()
	first := joinAsCommand(t, folder)
	id := first.record(agent)

	peers := []*peer{first, joinAsCommand(t, folder), joinAsCommand(t, folder)}

	var edits sync.WaitGroup
	for _, p := range peers {
		edits.Go(func() {
			added, err := p.Agents.Add(t.Context(), client.Ref{URL: agent.URL})
			for i := 0; i < 5 && err == nil; i++ {
				err = p.Agents.Edit(added.ID, func(r *agents.Record) { r.Nickname += "x" })
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	edits.Wait()

	if saved := joinAsCommand(t, folder).Agents.List(); len(saved) != 1 || len(saved[0].Nickname) != 15 {
		t.Errorf("saved %+v", saved)
	}

	first.must(first.History.Pin(id, true))
	peers[1].refuses(peers[1].History.Delete([]run.ID{id}), "is pinned")
	if count, err := peers[2].History.DeleteAllowed([]run.ID{id}); count > 0 || err != nil {
		t.Errorf("%d were pruned, %v", count, err)
	}
}

func TestAnImportIsDroppedOnlyOnceItsProcessHasDied(t *testing.T) {
	folder := t.TempDir()
	window := joinAsWindow(t, folder)
	importer := joinAsCommand(t, folder)

	calls := 0
	next := func() ([]timeline.Entry, error) {
		calls++
		if calls == 1 {
			return []timeline.Entry{{Kind: timeline.Sent, Operation: protocol.Stream, Raw: "{}"}}, nil
		}

		window.await("the import", func() bool { return len(window.Runs.IDs(nil)) == 1 })
		if later := joinAsCommand(t, folder); len(later.Runs.IDs(nil)) != 1 {
			t.Error("a command has dropped the import as it started")
		}

		importer.die()
		return nil, nil
	}

	_, waitForDisk, err := importer.Runs.Import(run.Setup{Agent: "A"}, "Title", time.Now(), next)
	importer.must(err)
	importer.refuses(waitForDisk(), "could not be saved")

	window.await("the import to go", func() bool { return len(window.Runs.IDs(nil)) == 0 })
}

func (p *peer) startTeam(steps string, members ...*teamtest.Agent) *team.Run {
	var listed []team.Member
	for _, member := range members {
		listed = append(listed, team.Member{Agent: member.URL})
	}
	roster := team.FetchRoster(p.Context(), listed, teamtest.NewFinder(p.Client, nil))

	parsed, err := team.Parse([]byte("name: Testers\nsteps: [" + steps + "]"))
	p.must(err)

	started, err := p.TeamRuns.Start(team.Order{Plan: team.DraftPlan(parsed, roster, "Go", nil), Roster: roster})
	p.must(err)

	return started
}

func (p *peer) awaitTeamListed(state string) {
	p.Helper()

	p.await("the team's run to be "+state, func() bool {
		listed := p.TeamRuns.List(1, "")
		return len(listed) == 1 && string(listed[0].State) == state
	})
}

func (p *peer) awaitSteps(r *team.Run, want string) {
	p.Helper()

	p.await("the steps "+want, func() bool {
		var states []timeline.State
		for _, step := range r.View().Steps {
			states = append(states, step.State)
		}
		return fmt.Sprint(states) == want
	})
}

func TestATeamsRunIsCarriedOutByOneProcessAtATime(t *testing.T) {
	gate := make(teamtest.Gate)
	slow := &teamtest.Agent{Name: "Slow", Turns: []teamtest.Turn{teamtest.Says("Done").WaitingFor(gate)}}
	next := &teamtest.Agent{Name: "Next"}
	last := &teamtest.Agent{Name: "Last"}
	teamtest.Start(t, slow, next, last)

	folder := t.TempDir()
	window := joinAsWindow(t, folder)
	command := joinAsCommand(t, folder)

	const steps = "{agent: Slow}, {agent: Next, after: slow}, {ask: Well, after: next}, {agent: Last, after: person}"
	id := command.startTeam(steps, slow, next, last).ID
	window.awaitTeamListed("working")
	window.must(window.ResumeUnfinished())

	watched, err := window.TeamRuns.Open(id)
	window.must(err)
	window.awaitSteps(watched, "[working queued queued queued]")
	window.refuses(window.TeamRuns.Delete(id), "carried out by another")

	watched.Cancel()
	window.await("the refusal", func() bool { return watched.SaveFault() != nil })

	close(gate)
	window.awaitSteps(watched, "[completed completed input-required queued]")
	command.quit()

	watched.Answer("person", "Yes")
	window.awaitSteps(watched, "[completed completed completed completed]")
	window.awaitTeamListed("completed")

	for _, member := range []*teamtest.Agent{slow, next, last} {
		if len(member.Messages()) != 1 || member.CancelCount() > 0 {
			t.Errorf("%s got %q", member.Name, member.ReceivedTexts())
		}
	}
}

func TestATeamsConversationGoesOnInAnotherProcessButDoesNotFork(t *testing.T) {
	first, second := &teamtest.Agent{Name: "First"}, &teamtest.Agent{Name: "Second"}
	teamtest.Start(t, first, second)

	folder := t.TempDir()
	window := joinAsWindow(t, folder)
	command := joinAsCommand(t, folder)

	began := command.startTeam("{agent: First}, {agent: Second}", first, second)
	command.awaitSteps(began, "[completed completed]")
	window.awaitTeamListed("completed")

	opened, err := window.TeamRuns.Open(began.ID)
	window.must(err)
	window.await("the end", func() bool { return opened.View().State == "completed" })

	pair := teamfiles.Saved{Team: team.Team{Members: []team.Member{{Agent: first.URL}, {Agent: second.URL}}}}
	next, err := window.ContinueTeam(t.Context(), pair, workbench.TeamTurn{
		Previous: opened, Text: "Again", Chosen: []string{"Second"},
	})
	window.must(err)
	window.awaitSteps(next, "[completed completed]")

	_, err = command.ContinueTeam(t.Context(), pair, workbench.TeamTurn{Previous: began, Text: "Meanwhile"})
	command.refuses(err, "has gone on since")

	sent := second.Messages()
	if len(first.Messages()) != 1 || len(sent) != 2 || sent[0].ContextID != sent[1].ContextID {
		t.Errorf("they got %q and %q", first.ReceivedTexts(), second.ReceivedTexts())
	}
}

func TestATeamsRunIsInterruptedWhenItsProcessDies(t *testing.T) {
	gate := make(teamtest.Gate)
	slow := &teamtest.Agent{Name: "Slow", Turns: []teamtest.Turn{teamtest.Says("Done").WaitingFor(gate)}}
	next := &teamtest.Agent{Name: "Next"}
	teamtest.Start(t, slow, next)

	folder := t.TempDir()
	window := joinAsWindow(t, folder)
	command := joinAsCommand(t, folder)

	started := command.startTeam("{agent: Slow}, {agent: Next, after: slow}", slow, next)
	command.awaitSteps(started, "[working queued]")
	window.awaitListed(started.View().Steps[0].Run.ID, "working")
	window.awaitTeamListed("working")

	command.TeamRuns.Close()
	command.die()
	window.awaitTeamListed("interrupted")

	close(gate)
	resumed, err := window.TeamRuns.Open(started.ID)
	window.must(err)
	window.awaitSteps(resumed, "[completed completed]")

	if len(slow.Messages()) != 1 || len(next.Messages()) != 1 {
		t.Errorf("they got %q and %q", slow.ReceivedTexts(), next.ReceivedTexts())
	}
}

func TestASecondWindowServesAgentsOnlyOnceTheFirstHasClosed(t *testing.T) {
	folder := t.TempDir()
	first := joinAsWindow(t, folder)

	demo, err := first.StartDemo(t.Context())
	first.must(err)
	mock, err := first.StartLocal(t.Context(), "", mockAt(0))
	first.must(err)

	second := joinAsWindow(t, folder)
	second.must(second.ResumeDemo())
	second.ResumeLocals(t.Context())

	again, err := second.StartDemo(t.Context())
	second.must(err)
	if state, _ := second.Local(mock.ID); second.IsDemoRunning() || again.Ref != demo.Ref || !state.IsElsewhere {
		t.Fatalf("the demo is at %v, and the mock is %+v", again.Ref, state)
	}

	first.quit()
	second.await("the agents", func() bool {
		state, _ := second.Local(mock.ID)
		return state.Agent != nil && second.IsDemoRunning()
	})

	second.must(joinAsCommand(t, folder).RemoveAgent(mock.ID))
	second.await("the mock to go", func() bool {
		_, isLocal := second.Local(mock.ID)
		return !isLocal
	})
}
