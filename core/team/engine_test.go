package team_test

import (
	"errors"
	"sync/atomic"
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

func awaitOneCancel(t *testing.T, agents ...*agent) {
	t.Helper()
	for _, a := range agents {
		teamtest.Eventually(t, a.Name+" is told to cancel", func() bool { return a.CancelCount() == 1 })
	}
}

func TestStepsRunSideBySideUnlessOneNeedsAnother(t *testing.T) {
	gate := make(teamtest.Gate)
	held := turns{teamtest.Says("Done").WaitingFor(gate)}
	last := &agent{Name: "D"}
	f := newFixture(t, &agent{Name: "A", Turns: held}, &agent{Name: "B", Turns: held}, &agent{Name: "C", Turns: held}, last)
	r := f.start("{agent: D, after: [a, b]}, {agent: A}, {agent: B, delivery: poll}, {agent: C, delivery: push}", "")
	view := f.await(r, "working: a working, b working, c working, d queued")
	assertEqual(t, "the note", "Waiting for A, B", view.Steps[3].Note)
	assertReceived(t, last)
	close(gate)
	f.await(r, "completed: a completed, b completed, c completed, d completed")
	assertReceived(t, last, asked)
	teamtest.Eventually(t, "the end is news", func() bool { return len(f.ended.Take()) == 1 })
	assertEqual(t, "runs of this team and of another", []int{1, 0}, []int{len(f.teams.List(9, "t")), len(f.teams.List(9, "other"))})
}

func TestAQuestionHoldsUpOnlyItsOwnStep(t *testing.T) {
	gate := make(teamtest.Gate)
	inn := &agent{Name: "Inn", Turns: turns{teamtest.Asks("Which area?"), teamtest.Says("Booked")}}
	f := newFixture(t, inn, &agent{Name: "Sky", Turns: turns{teamtest.Says("Rain").WaitingFor(gate)}})
	r := f.start("{agent: Inn}, {agent: Sky}, {id: again, agent: Sky, after: sky}", "")
	f.await(r, "working: inn input-required, sky working, again queued")

	teamtest.Eventually(t, "the question is news", func() bool {
		news := f.ended.Take()
		return len(news) == 1 && news[0].State == "input-required"
	})

	close(gate)
	view := f.await(r, "input-required: inn input-required, sky completed, again completed")
	r.Answer("inn", "This is not how an agent is answered")
	view.Steps[0].Run.Reply(reply("Downtown"))
	f.await(r, "completed: inn completed, sky completed, again completed")
	assertReceived(t, inn, asked, "Downtown")
}

func TestAFailedStepIsRetriedAlone(t *testing.T) {
	inn := &agent{Name: "Inn", Turns: turns{teamtest.Fails("No rooms"), teamtest.Says("Booked")}}
	sky := &agent{Name: "Sky"}
	car := &agent{Name: "Car"}
	f := newFixture(t, inn, sky, car)
	r := f.start(`{agent: Inn}, {agent: Sky}, {agent: Car, after: inn},
		{id: thanks, ask: Glad, when: inn/$state == completed},
		{id: sorry, ask: Sad, when: inn/$state == failed}`, "")
	awaitIdle(t, r)
	r.Answer("sorry", "Yes")
	view := f.await(r, "partial: inn failed, sky completed, car blocked, thanks skipped, sorry completed")
	assertContains(t, view.Markdown(), "- Inn (failed): No rooms\n- Car (blocked): It needs Inn, which did not complete", "> Sky is done")

	for _, id := range []string{"sky", "car", "none", "inn", "inn"} {
		r.Retry(id, nil)
	}

	const retried = "input-required: inn completed, sky completed, car completed, thanks input-required, sorry completed"
	f.await(r, retried)
	f.await(f.restart(r), retried)
	assertReceived(t, inn, asked, asked)
	assertReceived(t, sky, asked)
	assertReceived(t, car, asked)
}

func TestCancelReachesEveryChild(t *testing.T) {
	hangs := turns{teamtest.Hangs()}
	streamed := &agent{Name: "A", Turns: hangs}
	polled := &agent{Name: "B", Turns: hangs}
	asker := &agent{Name: "C", Turns: turns{teamtest.Asks("Well?")}}
	last := &agent{Name: "D"}
	f := newFixture(t, streamed, polled, asker, last)
	r := f.start("{agent: A}, {agent: B, delivery: poll}, {agent: C}, {ask: Well}, {agent: D, after: a}", "")
	f.await(r, "working: a working, b working, c input-required, person input-required, d queued")
	r.Cancel()
	f.await(r, "canceled: a canceled, b canceled, c canceled, person canceled, d canceled")
	awaitOneCancel(t, streamed, polled, asker)
	assertReceived(t, last)
}

func TestACancelAtOnceLeavesNoTaskAtWork(t *testing.T) {
	a := &agent{Name: "A", Turns: turns{teamtest.Hangs()}}
	f := newFixture(t, a)
	for i := range 10 {
		r := f.start("", "")
		if _, changed := r.Watch(); i%2 == 0 { // The message has just gone, and the task has no id yet.
			<-changed
		}
		r.Cancel()
		f.await(r, "canceled: a canceled")
	}

	assertEqual(t, "cancels", len(a.ReceivedTexts()), a.CancelCount())
}

func TestAStepRetriedAfterACancelIsAnOrdinaryOne(t *testing.T) {
	a := &agent{Name: "A", Turns: turns{teamtest.Hangs(), teamtest.Says("Done")}}
	f := newFixture(t, a, &agent{Name: "B", Turns: turns{teamtest.Fails("No")}})
	r := f.start("{agent: A}, {agent: B, after: a}", "")
	f.await(r, "working: a working, b queued")
	r.Cancel()
	f.await(r, "canceled: a canceled, b canceled")
	r.Retry("a", f.roster)
	f.await(r, "partial: a completed, b failed")
}

func TestADeadlineCancelsItsStepOnly(t *testing.T) {
	slow := &agent{Name: "Slow", Turns: turns{teamtest.Hangs()}}
	f := newFixture(t, slow, &agent{Name: "Sky"})
	r := f.start("{agent: Slow, deadline: 200ms}, {agent: Sky, deadline: 1h}, {ask: Well, deadline: 1ms}", "")
	view := f.await(r, "partial: slow failed, sky completed, person failed")
	assertEqual(t, "what is missing", []string{
		"Slow (failed): It passed its deadline of 200ms",
		"You (failed): It passed its deadline of 1ms",
	}, view.DescribeMissing())
	awaitOneCancel(t, slow)
}

func TestALateStepIsAskedAfterOnce(t *testing.T) {
	gate := make(teamtest.Gate)
	slow := &agent{Name: "Slow", Turns: turns{teamtest.Says("Done").WaitingFor(gate), teamtest.Says("Nearly")}}
	prompt := &agent{Name: "Prompt"}
	f := newFixture(t, slow, prompt)
	r := f.start("{agent: Slow, late: 1ms, followUp: Any news}, {agent: Prompt, late: 1h}", "")
	teamtest.Eventually(t, "the follow-up is answered", func() bool {
		later := r.View().Steps[0].FollowUpRun
		return later != nil && later.Snapshot().State == "completed"
	})

	f.await(r, "working: slow working, prompt completed")
	r = f.restart(r)
	close(gate)
	step := f.await(r, "completed: slow completed, prompt completed").Steps[0]
	assertReceived(t, slow, asked, "Any news")
	assertReceived(t, prompt, asked)
	task := step.Run.Snapshot()
	sent := slow.Messages()[1]
	assertEqual(t, "what it refers to", []string{task.ContextID, task.TaskID}, append([]string{sent.ContextID}, sent.References...))
	assertEqual(t, "its answer", "Nearly", step.FollowUpRun.Answer().Results[0].Parts[0].Content)
}

func TestCancelReachesAFollowUpThatOutlivesItsStep(t *testing.T) {
	gate := make(teamtest.Gate)
	slow := &agent{Name: "Slow", Turns: turns{teamtest.Says("Done").WaitingFor(gate), teamtest.Hangs()}}
	f := newFixture(t, slow)
	r := f.start("{agent: Slow, late: 1ms}, {ask: Well}", "")
	teamtest.Eventually(t, "it is asked after", func() bool { return len(slow.ReceivedTexts()) == 2 })
	close(gate)
	f.await(r, "input-required: slow completed, person input-required")
	r.Cancel()
	awaitOneCancel(t, slow)
}

type fullBucket struct{ kv.Bucket }

func (fullBucket) Put(string, []byte) error { return errors.New("no space left") }

// onceFullBucket refuses only its first write.
type onceFullBucket struct {
	kv.Bucket
	wasFull atomic.Bool
}

func (b *onceFullBucket) Put(key string, value []byte) error {
	if !b.wasFull.Swap(true) {
		return errors.New("no space left")
	}
	return b.Bucket.Put(key, value)
}

func TestARecordThatIsSavedInTheEndHasNoFault(t *testing.T) {
	f := newFixture(t, &agent{Name: "A"})
	var err error
	f.teams, err = team.NewManager(f.runs, &onceFullBucket{Bucket: f.store.Bucket("team-runs")})
	f.must(err)

	r := f.start("", "")
	f.await(r, "failed: a failed")
	teamtest.Eventually(t, "the fault to go", func() bool { return r.SaveFault() == nil })
}

func TestNothingIsSentThatCouldNotBeRecorded(t *testing.T) {
	a := &agent{Name: "A"}
	f := newFixture(t, a)
	var err error
	f.teams, err = team.NewManager(f.runs, fullBucket{f.store.Bucket("team-runs")})
	f.must(err)
	r := f.start("", "")
	assertContains(t, f.await(r, "failed: a failed").Steps[0].Note, "Nothing was sent", "no space left")
	assertContains(t, r.SaveFault().Message, "could not be saved")
	assertReceived(t, a)
}
