package team_test

import (
	"errors"
	"testing"

	"a2adesk/core/base/kv"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/team"
	"a2adesk/core/testkit/teamtest"
)

const asked = "Do the job"

func reply(text string) run.Outgoing {
	return run.Outgoing{Message: protocol.Message{Parts: []protocol.Part{{Content: text}}}}
}

func canceledOnce(t *testing.T, agents ...*agent) {
	t.Helper()
	for _, a := range agents {
		teamtest.Eventually(t, a.Name+" is told to cancel", func() bool { return a.Cancels() == 1 })
	}
}

func TestStepsRunSideBySideUnlessOneNeedsAnother(t *testing.T) {
	gate := make(teamtest.Gate)
	held := turns{teamtest.Says("Done").WaitingFor(gate)}
	last := &agent{Name: "D"}
	d := newDesk(t, &agent{Name: "A", Turns: held}, &agent{Name: "B", Turns: held}, &agent{Name: "C", Turns: held}, last)
	r := d.start("{agent: D, after: [a, b]}, {agent: A}, {agent: B, delivery: poll}, {agent: C, delivery: push}", "")
	view := d.await(r, "working: a working, b working, c working, d queued")
	same(t, "the note", "Waiting for A, B", view.Steps[3].Note)
	heard(t, last)
	close(gate)
	d.await(r, "completed: a completed, b completed, c completed, d completed")
	heard(t, last, asked)
	teamtest.Eventually(t, "the end is news", func() bool { return len(d.ended.Take()) == 1 })
	same(t, "runs of this team and of another", []int{1, 0}, []int{len(d.teams.List(9, "t")), len(d.teams.List(9, "other"))})
}

func TestAQuestionHoldsUpOnlyItsOwnStep(t *testing.T) {
	gate := make(teamtest.Gate)
	inn := &agent{Name: "Inn", Turns: turns{teamtest.Asks("Which area?"), teamtest.Says("Booked")}}
	d := newDesk(t, inn, &agent{Name: "Sky", Turns: turns{teamtest.Says("Rain").WaitingFor(gate)}})
	r := d.start("{agent: Inn}, {agent: Sky}, {id: again, agent: Sky, after: sky}", "")
	d.await(r, "working: inn input-required, sky working, again queued")

	teamtest.Eventually(t, "the question is news", func() bool {
		news := d.ended.Take()
		return len(news) == 1 && news[0].State == "input-required"
	})

	close(gate)
	view := d.await(r, "input-required: inn input-required, sky completed, again completed")
	r.Answer("inn", "This is not how an agent is answered")
	view.Steps[0].Run.Reply(reply("Downtown"))
	d.await(r, "completed: inn completed, sky completed, again completed")
	heard(t, inn, asked, "Downtown")
}

func TestAFailedStepIsRetriedAlone(t *testing.T) {
	inn := &agent{Name: "Inn", Turns: turns{teamtest.Fails("No rooms"), teamtest.Says("Booked")}}
	sky := &agent{Name: "Sky"}
	car := &agent{Name: "Car"}
	d := newDesk(t, inn, sky, car)
	r := d.start(`{agent: Inn}, {agent: Sky}, {agent: Car, after: inn}, {id: thanks, ask: Glad, when: inn/$state == completed}, {id: sorry, ask: Sad, when: inn/$state == failed}`, "")
	settled(t, r)
	r.Answer("sorry", "Yes")
	view := d.await(r, "partial: inn failed, sky completed, car blocked, thanks skipped, sorry completed")
	says(t, view.Markdown(), "- Inn (failed): No rooms\n- Car (blocked): It needs Inn, which did not complete", "> Sky is done")

	for _, id := range []string{"sky", "car", "none", "inn", "inn"} {
		r.Retry(id, nil)
	}

	const retried = "input-required: inn completed, sky completed, car completed, thanks input-required, sorry completed"
	d.await(r, retried)
	d.await(d.restart(r), retried)
	heard(t, inn, asked, asked)
	heard(t, sky, asked)
	heard(t, car, asked)
}

func TestCancelReachesEveryChild(t *testing.T) {
	hangs := turns{teamtest.Hangs()}
	streamed := &agent{Name: "A", Turns: hangs}
	polled := &agent{Name: "B", Turns: hangs}
	asker := &agent{Name: "C", Turns: turns{teamtest.Asks("Well?")}}
	last := &agent{Name: "D"}
	d := newDesk(t, streamed, polled, asker, last)
	r := d.start("{agent: A}, {agent: B, delivery: poll}, {agent: C}, {ask: Well}, {agent: D, after: a}", "")
	d.await(r, "working: a working, b working, c input-required, person input-required, d queued")
	r.Cancel()
	d.await(r, "canceled: a canceled, b canceled, c canceled, person canceled, d canceled")
	canceledOnce(t, streamed, polled, asker)
	heard(t, last)
}

func TestACancelAtOnceLeavesNoTaskAtWork(t *testing.T) {
	a := &agent{Name: "A", Turns: turns{teamtest.Hangs()}}
	d := newDesk(t, a)
	for i := range 10 {
		r := d.start("", "")
		if _, moved := r.Watch(); i%2 == 0 { // The message has just gone, and the task has no id yet.
			<-moved
		}
		r.Cancel()
		d.await(r, "canceled: a canceled")
	}

	same(t, "cancels", len(a.Heard()), a.Cancels())
}

func TestAStepRetriedAfterACancelIsAnOrdinaryOne(t *testing.T) {
	a := &agent{Name: "A", Turns: turns{teamtest.Hangs(), teamtest.Says("Done")}}
	d := newDesk(t, a, &agent{Name: "B", Turns: turns{teamtest.Fails("No")}})
	r := d.start("{agent: A}, {agent: B, after: a}", "")
	d.await(r, "working: a working, b queued")
	r.Cancel()
	d.await(r, "canceled: a canceled, b canceled")
	r.Retry("a", d.roster)
	d.await(r, "partial: a completed, b failed")
}

func TestADeadlineCancelsItsStepOnly(t *testing.T) {
	slow := &agent{Name: "Slow", Turns: turns{teamtest.Hangs()}}
	d := newDesk(t, slow, &agent{Name: "Sky"})
	view := d.await(d.start("{agent: Slow, deadline: 200ms}, {agent: Sky, deadline: 1h}, {ask: Well, deadline: 1ms}", ""), "partial: slow failed, sky completed, person failed")
	same(t, "what is missing", []string{"Slow (failed): It passed its deadline of 200ms", "You (failed): It passed its deadline of 1ms"}, view.Shortfall())
	canceledOnce(t, slow)
}

func TestALateStepIsAskedAfterOnce(t *testing.T) {
	gate := make(teamtest.Gate)
	slow := &agent{Name: "Slow", Turns: turns{teamtest.Says("Done").WaitingFor(gate), teamtest.Says("Nearly")}}
	prompt := &agent{Name: "Prompt"}
	d := newDesk(t, slow, prompt)
	r := d.start("{agent: Slow, late: 1ms, followUp: Any news}, {agent: Prompt, late: 1h}", "")
	teamtest.Eventually(t, "the follow-up is answered", func() bool {
		later := r.View().Steps[0].FollowUpRun
		return later != nil && later.Snapshot().State == "completed"
	})

	d.await(r, "working: slow working, prompt completed")
	r = d.restart(r)
	close(gate)
	step := d.await(r, "completed: slow completed, prompt completed").Steps[0]
	heard(t, slow, asked, "Any news")
	heard(t, prompt, asked)
	task := step.Run.Snapshot()
	sent := slow.Messages()[1]
	same(t, "what it refers to", []string{task.ContextID, task.TaskID}, append([]string{sent.ContextID}, sent.References...))
	same(t, "its answer", "Nearly", step.FollowUpRun.Results(1)[0].Parts[0].Content)
}

func TestCancelReachesAFollowUpThatOutlivesItsStep(t *testing.T) {
	gate := make(teamtest.Gate)
	slow := &agent{Name: "Slow", Turns: turns{teamtest.Says("Done").WaitingFor(gate), teamtest.Hangs()}}
	d := newDesk(t, slow)
	r := d.start("{agent: Slow, late: 1ms}, {ask: Well}", "")
	teamtest.Eventually(t, "it is asked after", func() bool { return len(slow.Heard()) == 2 })
	close(gate)
	d.await(r, "input-required: slow completed, person input-required")
	r.Cancel()
	canceledOnce(t, slow)
}

type fullShelf struct{ kv.Bucket }

func (fullShelf) Put(string, []byte) error { return errors.New("no space left") }

func TestNothingIsSentThatCouldNotBeRecorded(t *testing.T) {
	a := &agent{Name: "A"}
	d := newDesk(t, a)
	var err error
	d.teams, err = team.NewManager(d.runs, fullShelf{d.store.Bucket("team-runs")})
	d.must(err)
	r := d.start("", "")
	says(t, d.await(r, "failed: a failed").Steps[0].Note, "Nothing was sent", "no space left")
	says(t, r.SaveFault().Message, "could not be saved")
	heard(t, a)
}
