package team_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/kv"
	"a2adesk/core/team"
	"a2adesk/core/testkit/teamtest"
)

// watchedBucket is a real bucket that counts the bytes written to it, and can refuse them.
type watchedBucket struct {
	kv.Bucket
	written atomic.Int64
	isFull  atomic.Bool
}

func (b *watchedBucket) Put(key string, value []byte) error {
	if b.isFull.Load() {
		return errors.New("the disk is full")
	}

	b.written.Add(int64(len(value)))
	return b.Bucket.Put(key, value)
}

// watchBucket replaces the fixture's manager with one whose writes are watched.
func (f *fixture) watchBucket() *watchedBucket {
	bucket := &watchedBucket{Bucket: f.store.Bucket("team-runs")}

	f.teams.Close()
	teams, err := team.NewManager(f.runs, bucket)
	f.must(err)
	f.teams = teams

	return bucket
}

func (f *fixture) storedKeys() []string {
	keys, err := f.store.Bucket("team-runs").Keys("")
	f.must(err)
	return keys
}

// planShapes make the steps of a plan for one agent, whose ids count from s0.
var planShapes = map[string]func(index, count int) team.StepIDs{
	"chain": func(index, count int) team.StepIDs { return stepIDs(index+1, min(index+2, count)) },
	"fan": func(index, count int) team.StepIDs {
		switch index {
		case 0:
			return nil
		case count - 1:
			return stepIDs(0, index)
		default:
			return stepIDs(0, 1)
		}
	},
}

func stepIDs(from, to int) team.StepIDs {
	var ids team.StepIDs
	for i := from; i < to; i++ {
		ids = append(ids, fmt.Sprint("s", i))
	}
	return ids
}

func (f *fixture) startShape(shape string, count int) *team.Run {
	plan := team.Plan{Request: "Do the job"}
	for i := range count {
		plan.Steps = append(plan.Steps, team.Step{ID: fmt.Sprint("s", i), Agent: "A", After: planShapes[shape](i, count)})
	}

	r, err := f.teams.Start(team.Order{Plan: plan, Roster: f.roster})
	f.must(err)
	return r
}

func TestAStepCostsTheSameInALongerPlan(t *testing.T) {
	costOfAStep := func(t *testing.T, shape string, count int) (written, allocated int) {
		f := newFixture(t, &agent{Name: "A"})
		bucket := f.watchBucket()

		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		f.finish(f.startShape(shape, count), count)
		runtime.ReadMemStats(&after)

		return int(bucket.written.Load()) / count, int(after.TotalAlloc-before.TotalAlloc) / count
	}

	for shape := range planShapes {
		t.Run(shape, func(t *testing.T) {
			shortWritten, shortAllocated := costOfAStep(t, shape, 25)
			longWritten, longAllocated := costOfAStep(t, shape, 200)

			if longWritten > shortWritten*3/2 {
				t.Errorf("a step writes %d bytes in a short plan, and %d in a long one", shortWritten, longWritten)
			}
			if longAllocated > shortAllocated*2 {
				t.Errorf("a step allocates %d bytes in a short plan, and %d in a long one", shortAllocated, longAllocated)
			}
		})
	}
}

func TestAStepThatCannotBeRecordedIsNotSent(t *testing.T) {
	a := &agent{Name: "A"}
	f := newFixture(t, a)
	bucket := f.watchBucket()

	r := f.start("{ask: Well}, {agent: A, after: person}, {ask: And}", "")
	f.await(r, "input-required: person input-required, a queued, person-2 input-required")

	bucket.isFull.Store(true)
	r.Answer("person", "Yes")
	f.await(r, "input-required: person completed, a failed, person-2 input-required")
	assertReceived(t, a)

	// What could not be written goes with the next write.
	bucket.isFull.Store(false)
	r.Retry("a", f.roster)
	const resumed = "input-required: person completed, a completed, person-2 input-required"
	f.await(r, resumed)
	assertEqual(t, "the answer", "Yes", f.await(f.restart(r), resumed).Steps[0].Answer)
	assertReceived(t, a, asked)
}

func TestOnlyAnUnfinishedRunHasSeveralRecordsAndDeleteTakesThemAll(t *testing.T) {
	f := newFixture(t, &agent{Name: "A"})
	finished := f.start("{agent: A}, {agent: A, after: a}", "")
	f.finish(finished, 2)
	unfinished := f.start("{agent: A}, {ask: Well, after: a}", "")
	f.await(unfinished, "input-required: a completed, person input-required")

	f.reopen()
	id := unfinished.ID
	assertEqual(t, "the keys", []string{finished.ID, id, id + "/1", id + "/standing"}, f.storedKeys())
	assertEqual(t, "the listed state", "input-required", f.teams.List(1, "")[0].State)

	f.must(f.teams.Delete(id))
	f.must(f.teams.Delete(finished.ID))
	assertEqual(t, "the keys", nil, f.storedKeys())
}

// releasedRecord is a run that waits for an answer, as the first release stores it. It takes the agent's URL.
const releasedRecord = `{
	"id":"old","team":"Old","request":"Do the job","started":"2026-01-02T18:47:55.980887913Z",
	"state":"input-required","planned":50214,"jobs":[
	{"id":"first","ask":"Well","setup":{"agent":"","target":{"url":"","binding":"","version":""},"delivery":""},
		"attempt":0,"begun":true,"start":78667,"outcome":"completed","end":90000,"question":"Well","answer":"One"},
	{"id":"second","ask":"And","after":["first"],
		"setup":{"agent":"","target":{"url":"","binding":"","version":""},"delivery":""},
		"attempt":0,"begun":true,"start":91000,"question":"And"},
	{"id":"a","agent":"A","after":["second"],
		"setup":{"agent":"A","target":{"url":%q,"binding":"JSONRPC","version":"1.0"},"delivery":"stream"},"attempt":0},
	{"id":"last","ask":"So","after":["a"],
		"setup":{"agent":"","target":{"url":"","binding":"","version":""},"delivery":""},"attempt":0}]}`

func TestARunThatTheFirstReleaseStoredResumes(t *testing.T) {
	a := &agent{Name: "A"}
	f := newFixture(t, a)
	f.must(f.store.Bucket("team-runs").Put("old", fmt.Appendf(nil, releasedRecord, a.URL)))

	r := f.restart(&team.Run{ID: "old"})
	f.await(r, "input-required: first completed, second input-required, a queued, last queued")
	r.Answer("second", "Two")
	const halfway = "input-required: first completed, second completed, a completed, last input-required"
	f.await(r, halfway)

	r = f.restart(r)
	f.await(r, halfway)
	r.Answer("last", "Three")
	const whole = "completed: first completed, second completed, a completed, last completed"
	f.await(r, whole)

	assertEqual(t, "the first answer", "One", f.await(f.restart(r), whole).Steps[0].Answer)
	assertEqual(t, "the keys", []string{"old"}, f.storedKeys())
	assertReceived(t, a, asked)
}

// The engine follows changes one step at a time, while a view works every state out afresh.
func TestAnyPlanEndsAsItsViewSays(t *testing.T) {
	good := &agent{Name: "Good"}
	f := newFixture(t, good, &agent{Name: "Bad", Turns: turns{teamtest.Fails("No")}})

	rapid.Check(t, func(t *rapid.T) {
		var steps []string
		for i := range rapid.IntRange(1, 6).Draw(t, "count") {
			step := fmt.Sprintf("id: s%d, agent: %s", i, rapid.SampledFrom([]string{"Good", "Bad"}).Draw(t, "agent"))
			if i > 0 {
				earlier := rapid.SampledFrom(stepIDs(0, i))
				step += ", after: [" + strings.Join(rapid.SliceOfN(earlier, 0, 3).Draw(t, "after"), ", ") + "]"
				if rapid.Bool().Draw(t, "has a condition") {
					step += ", when: " + earlier.Draw(t, "tested") + "/$state == failed"
				}
			}
			steps = append(steps, "{"+step+"}")
		}

		r := f.start(strings.Join(rapid.Permutation(steps).Draw(t, "order"), ", "), "")
		status := awaitStatus(r)
		view := r.View()

		var ended, shown []string
		for i, step := range status.Ended {
			ended = append(ended, step.ID+" "+string(step.State))
			shown = append(shown, view.Steps[i].ID+" "+string(view.Steps[i].State))
		}

		slices.Sort(ended)
		slices.Sort(shown)
		if status.State != view.State || len(ended) != len(steps) || !slices.Equal(ended, shown) {
			t.Fatalf("the run is %s with %q, and its view is %s", status.State, ended, outline(view))
		}
	})
}
