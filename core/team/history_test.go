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
			done := &agent{Name: "Done", Turns: turns{teamtest.Gives(`{"n":1}`)}}
			slow := &agent{Name: "Slow", Turns: turns{teamtest.Gives(`{"n":2}`).WaitingFor(gate)}}
			asker := &agent{Name: "Asker", Turns: turns{teamtest.Asks("Well?"), teamtest.Says("Good")}}
			last := &agent{Name: "Last", Input: object(city + `,"a":{},"b":{}`)}
			d := newDesk(t, done, slow, asker, last)
			r := d.start("{agent: Done}, {agent: Slow, delivery: "+delivery+"}, {agent: Asker}, {ask: Well}, {agent: Last, skill: work, take: {a: done/n, b: slow/n}}", `{"city":"Oslo"}`)
			const halfway = "working: done completed, slow working, asker input-required, person input-required, last queued"
			d.await(r, halfway)
			r = d.restart(r)
			d.await(r, halfway)
			d.close()
			close(gate) // It ends while nothing is watching.
			r = d.restart(r)
			r.Answer("person", "Yes")
			r.View().Steps[2].Run.Reply(reply("Yes"))
			const whole = "completed: done completed, slow completed, asker completed, person completed, last completed"
			view := d.await(r, whole)
			stored := d.await(d.restart(r), whole)
			same(t, "the stored answer", view.Markdown(), stored.Markdown())
			heard(t, done, asked)
			heard(t, slow, asked)
			heard(t, asker, asked, "Yes")
			heard(t, last, asked+` | {"a":1,"b":2,"city":"Oslo"}`)
		})
	}
}

func TestARestartAtAnyMomentSendsNothingTwice(t *testing.T) {
	a := &agent{Name: "A"}
	d := newDesk(t, a)
	begun := 0
	for changes := range 8 {
		r := d.start(fmt.Sprintf("{agent: A, text: a%d}, {agent: A, text: b%[1]d, after: a}, {agent: A, text: c%[1]d, after: a-2}", changes), "")
		for range changes {
			if view, moved := r.Watch(); view.State.Active() {
				<-moved
			}
		}

		view := settled(t, d.restart(r))
		begun += view.Count(func(p *team.Progress) bool { return p.Begun })
	}

	if sent := a.Heard(); len(sent) == 0 || len(sent) > begun || len(slices.Compact(slices.Sorted(slices.Values(sent)))) != len(sent) {
		t.Errorf("of %d steps that began, the agent heard %q", begun, sent)
	}
}

func TestAStepWhoseRunIsLostIsNotSentAgainUnasked(t *testing.T) {
	a := &agent{Name: "A", Turns: turns{teamtest.Hangs(), teamtest.Says("Done")}}
	d := newDesk(t, a)
	r := d.start("", "")
	child := d.await(r, "working: a working").Steps[0].Run
	d.teams.Close()
	d.must(d.runs.Delete(child.ID))
	r = d.restart(r)
	says(t, d.await(r, "failed: a interrupted").Steps[0].Note, "It was not sent again")
	heard(t, a, asked)
	r.Retry("a", d.roster)
	d.await(r, "completed: a completed")
}

func TestACancelThatARestartCutShortIsCarriedThrough(t *testing.T) {
	a := &agent{Name: "A", Turns: turns{teamtest.Hangs()}}
	d := newDesk(t, a)
	var detour atomic.Value
	detour.Store("")
	d.runs.Locate = func(_, address string) string { return address + detour.Load().(string) }
	r := d.start("", "")
	d.await(r, "working: a working")
	detour.Store("/gone")
	r.Cancel()
	d.await(d.restart(r), "canceled: a canceled")
	canceledOnce(t, a)
}

func TestAQuestionIsAnsweredWhereItsAgentIsNow(t *testing.T) {
	d := newDesk(t, &agent{Name: "A", Turns: turns{teamtest.Asks("Well?")}})
	r := d.start("", "")
	d.await(r, "input-required: a input-required")
	d.reopen()
	d.runs.Locate = func(_, address string) string { return address + "/moved" }
	r, err := d.teams.Open(r.ID)
	d.must(err)
	says(t, r.View().Steps[0].Run.Target().URL, "/moved")
}

func TestDeleteTakesTheStepsRunsAndStartsNoMore(t *testing.T) {
	last := &agent{Name: "Last"}
	d := newDesk(t, &agent{Name: "A", Turns: turns{teamtest.Hangs()}}, last)
	kept := d.start("{ask: Well}", "")
	r := d.start("{agent: A}, {agent: Last, when: a/$state != completed}", "")
	d.await(r, "working: a working, last queued")
	d.must(d.teams.Delete(r.ID))
	d.must(d.teams.Delete(d.start("{agent: A}", "").ID))

	for range 2 {
		_, children := d.runs.List(0, nil)
		_, err := d.teams.Open(r.ID)
		if left := d.teams.List(9, ""); len(left) != 1 || left[0].ID != kept.ID || children != 0 || err == nil {
			t.Errorf("left are %+v and %d runs; opening gives %v", left, children, err)
		}
		d.reopen()
	}

	heard(t, last)
}

func TestAReplayPassesThroughWhatHappenedAndSendsNothing(t *testing.T) {
	a := &agent{Name: "A"}
	d := newDesk(t, a, &agent{Name: "B", Turns: turns{teamtest.Fails("No")}})
	r := d.start("{agent: A}, {ask: Well, after: a}, {agent: B, after: person}", "")
	settled(t, r)
	r.Answer("person", "Yes")
	const end = "partial: a completed, person completed, b failed"
	live := d.await(r, end)
	replay := d.restart(r).Replay()
	var seen []string

	for at, err := time.Duration(0), error(nil); at >= 0; {
		at, err = replay.PlayTo(at)
		d.must(err)
		seen = append(seen, outline(replay.View()))
	}

	rest := seen
	for _, want := range []string{"working: a sending, person queued, b queued", "input-required: a completed, person input-required, b queued", "working: a completed, person completed, b sending", end} {
		rest = rest[max(slices.Index(rest, want), 0):]
		if rest[0] != want {
			t.Fatalf("%q is not in its place among %q", want, seen)
		}
	}

	played := replay.View()
	same(t, "the answer", live.Markdown(), played.Markdown())
	heard(t, a, asked)
}

func TestTheSlowestPath(t *testing.T) {
	step := func(id string, start, end time.Duration, earlier ...int) team.Progress {
		return team.Progress{Step: team.Step{ID: id}, Begun: end > 0, Start: start, End: end, Earlier: earlier}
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

		same(t, name, c.path, ids)
		same(t, name, c.outside, outside)
	}
}
