package team_test

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"a2adesk/core/team"
	"a2adesk/core/testkit/teamtest"
)

func TestARestartHalfwaySendsNothingTwice(t *testing.T) {
	for _, delivery := range []string{"stream", "poll", "push"} {
		t.Run(delivery, func(t *testing.T) {
			t.Parallel()
			gate := make(teamtest.Gate)
			done := &agent{Name: "Done", Turns: turns{teamtest.GivesData(`{"n":1}`)}}
			slow := &agent{Name: "Slow", Turns: turns{teamtest.GivesData(`{"n":2}`).WaitingFor(gate)}}
			asker := &agent{Name: "Asker", Turns: turns{teamtest.Asks("Well?"), teamtest.Says("Good")}}
			last := &agent{Name: "Last", Input: object(city + `,"a":{},"b":{}`)}
			f := newFixture(t, done, slow, asker, last)
			steps := "{agent: Done}, {agent: Slow, delivery: " + delivery + "}, {agent: Asker}, {ask: Well}, " +
				"{agent: Last, skill: work, take: {a: done/n, b: slow/n}}"
			r := f.start(steps, `{"city":"Oslo"}`)
			const halfway = "working: done completed, slow working, asker input-required, person input-required, last queued"
			f.await(r, halfway)
			r = f.restart(r)
			f.await(r, halfway)
			f.close()
			close(gate) // It ends while nothing is watching.
			r = f.restart(r)
			r.Answer("person", "Yes")
			r.View().Steps[2].Run.Reply(reply("Yes"))
			const whole = "completed: done completed, slow completed, asker completed, person completed, last completed"
			view := f.await(r, whole)
			stored := f.await(f.restart(r), whole)
			assertEqual(t, "the stored answer", view.Markdown(), stored.Markdown())
			assertReceived(t, done, asked)
			assertReceived(t, slow, asked)
			assertReceived(t, asker, asked, "Yes")
			assertReceived(t, last, asked+` | {"a":1,"b":2,"city":"Oslo"}`)
		})
	}
}

func TestARestartAtAnyMomentSendsNothingTwice(t *testing.T) {
	a := &agent{Name: "A"}
	f := newFixture(t, a)
	begun := 0
	for changes := range 8 {
		r := f.start(fmt.Sprintf("{agent: A, text: a%d}, {agent: A, text: b%[1]d, after: a}, {agent: A, text: c%[1]d, after: a-2}", changes), "")
		for range changes {
			if view, changed := r.Watch(); view.State.Active() {
				<-changed
			}
		}

		view := awaitIdle(t, f.restart(r))
		begun += view.Count(func(p *team.Progress) bool { return p.Begun })
	}

	sent := a.ReceivedTexts()
	distinct := slices.Compact(slices.Sorted(slices.Values(sent)))
	if len(sent) == 0 || len(sent) > begun || len(distinct) != len(sent) {
		t.Errorf("of %d steps that began, the agent heard %q", begun, sent)
	}
}

func TestAStepWhoseRunIsLostIsNotSentAgainUnasked(t *testing.T) {
	a := &agent{Name: "A", Turns: turns{teamtest.Hangs(), teamtest.Says("Done")}}
	f := newFixture(t, a)
	r := f.start("", "")
	child := f.await(r, "working: a working").Steps[0].Run
	f.teams.Close()
	f.must(f.runs.Delete(child.ID))
	r = f.restart(r)
	assertContains(t, f.await(r, "failed: a interrupted").Steps[0].Note, "It was not sent again")
	assertReceived(t, a, asked)
	r.Retry("a", f.roster)
	f.await(r, "completed: a completed")
}

func TestACancelThatARestartCutShortIsCarriedThrough(t *testing.T) {
	a := &agent{Name: "A", Turns: turns{teamtest.Hangs()}}
	f := newFixture(t, a)
	var detour atomic.Value
	detour.Store("")
	f.runs.ResolveAddress = func(_, address string) string { return address + detour.Load().(string) }
	r := f.start("", "")
	f.await(r, "working: a working")
	detour.Store("/gone")
	r.Cancel()
	f.await(f.restart(r), "canceled: a canceled")
	awaitOneCancel(t, a)
}

func TestAQuestionIsAnsweredWhereItsAgentIsNow(t *testing.T) {
	f := newFixture(t, &agent{Name: "A", Turns: turns{teamtest.Asks("Well?")}})
	r := f.start("", "")
	f.await(r, "input-required: a input-required")
	f.reopen()
	f.runs.ResolveAddress = func(_, address string) string { return address + "/moved" }
	r, err := f.teams.Open(r.ID)
	f.must(err)
	assertContains(t, r.View().Steps[0].Run.Target().URL, "/moved")
}

func TestDeleteTakesTheStepsRunsAndStartsNoMore(t *testing.T) {
	last := &agent{Name: "Last"}
	f := newFixture(t, &agent{Name: "A", Turns: turns{teamtest.Hangs()}}, last)
	kept := f.start("{ask: Well}", "")
	r := f.start("{agent: A}, {agent: Last, when: a/$state != completed}", "")
	f.await(r, "working: a working, last queued")
	f.must(f.teams.Delete(r.ID))
	f.must(f.teams.Delete(f.start("{agent: A}", "").ID))

	for range 2 {
		_, children := f.runs.List(0, nil)
		_, err := f.teams.Open(r.ID)
		if left := f.teams.List(9, ""); len(left) != 1 || left[0].ID != kept.ID || children != 0 || err == nil {
			t.Errorf("left are %+v and %d runs; opening gives %v", left, children, err)
		}
		f.reopen()
	}

	assertReceived(t, last)
}

func TestAReplayPassesThroughWhatHappenedAndSendsNothing(t *testing.T) {
	a := &agent{Name: "A"}
	f := newFixture(t, a, &agent{Name: "B", Turns: turns{teamtest.Fails("No")}})
	r := f.start("{agent: A}, {ask: Well, after: a}, {agent: B, after: person}", "")
	awaitIdle(t, r)
	r.Answer("person", "Yes")
	const end = "partial: a completed, person completed, b failed"
	live := f.await(r, end)
	replay := f.restart(r).Replay()
	var seen []string

	for at := time.Duration(0); at >= 0; {
		next, err := replay.PlayTo(at)
		f.must(err)
		at = next
		seen = append(seen, outline(replay.View()))
	}

	stages := []string{
		"working: a sending, person queued, b queued",
		"input-required: a completed, person input-required, b queued",
		"working: a completed, person completed, b sending",
		end,
	}

	rest := seen
	for _, want := range stages {
		i := slices.Index(rest, want)
		if i < 0 {
			t.Fatalf("%q is missing or out of order in %q", want, seen)
		}
		rest = rest[i:]
	}

	played := replay.View()
	assertEqual(t, "the answer", live.Markdown(), played.Markdown())
	assertReceived(t, a, asked)
}

func TestTheSlowestPath(t *testing.T) {
	step := func(id string, start, end time.Duration, earlier ...int) team.Progress {
		return team.Progress{Step: team.Step{ID: id}, Begun: end > 0, Start: start, End: end, DependsOn: earlier}
	}
	for name, c := range map[string]struct {
		steps   []team.Progress
		path    []string
		outside time.Duration
	}{
		"nothing begun": {[]team.Progress{step("a", 0, 0)}, nil, 100},
		"side by side":  {[]team.Progress{step("a", 1, 100), step("b", 1, 60)}, []string{"a"}, 1},
		"a join":        {[]team.Progress{step("a", 1, 30), step("b", 1, 60), step("c", 1, 90), step("d", 62, 100, 0, 1)}, []string{"b", "d"}, 3},
		"past a skip":   {[]team.Progress{step("a", 1, 60), step("b", 0, 0, 0), step("c", 62, 100, 1)}, []string{"a", "c"}, 3},
	} {
		path, outside := (&team.View{Elapsed: 100, Steps: c.steps}).SlowestPath()
		var ids []string
		for _, p := range path {
			ids = append(ids, p.ID)
		}

		assertEqual(t, name, c.path, ids)
		assertEqual(t, name, c.outside, outside)
	}
}
