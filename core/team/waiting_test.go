package team_test

import (
	"testing"
	"time"

	"a2adesk/core/testkit/clocktest"
	"a2adesk/core/testkit/teamtest"
)

func TestTheUsersTimeIsNeitherAMembersNorTheOrchestrators(t *testing.T) {
	inn := &agent{Name: "Inn", Turns: turns{teamtest.Fails("No rooms"), teamtest.Asks("Where?"), teamtest.Says("Booked")}}
	f := newFixture(t, inn)

	clock := clocktest.New()
	f.clock = clock
	f.reopen()

	r := f.start("{agent: Inn}, {id: check, ask: Happy, after: inn}", "")
	f.await(r, "failed: inn failed, check blocked")
	clock.Advance(time.Hour)
	r.Retry("inn", nil)

	asking := f.await(r, "input-required: inn input-required, check queued").Steps[0].Run
	<-asking.Done()
	clock.Advance(time.Minute)
	asking.Reply(reply("Downtown"))

	f.await(r, "input-required: inn completed, check input-required")
	awaitIdle(t, r)
	clock.Advance(time.Second)
	r.Answer("check", "Yes")

	const completed = "completed: inn completed, check completed"
	f.await(r, completed)
	view := f.await(f.restart(r), completed)

	path, orchestration := view.SlowestPath()
	got := []time.Duration{path[0].Waited, path[0].Worked(), path[1].Waited, path[1].Worked(), orchestration}
	for i := range got {
		got[i] = got[i].Round(time.Millisecond) // A run keeps its times in microseconds.
	}

	assertEqual(t, "the times", []time.Duration{time.Hour + time.Minute, 0, time.Second, 0, 0}, got)
}
