package conversation

import (
	"context"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/run"
	"a2adesk/core/workbench/history"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

// Open shows a stored run in its conversation, and selects its turn. It reads only the runs around it.
func (t *Thread) Open(id run.ID) {
	if shown := t.findShown(id); shown != nil {
		t.opening = 0
		t.selectRun(shown)
		return
	}

	isSame := indexOf(&t.stored, id) >= 0
	if !isSame {
		t.Clear()
		t.body.Set(kit.EmptyState("Opening the conversation…", ""))
	}

	t.opening = id
	known := t.newest

	loop.Go(func(context.Context) func() {
		stored, found := t.bench.History.ConversationOf(id)
		if !found {
			return func() { t.failToOpen(id) }
		}

		page := readRuns(t, pageAround(&stored, id), known)
		last := readRuns(t, stored.Runs[len(stored.Runs)-1:], page.views[len(page.views)-1], known)

		return func() {
			if t.opening != id {
				return // The user has moved on.
			}

			t.opening = 0
			t.stored = stored
			t.newest = last.show()[0]
			t.transcript.Replace(page.show())
			t.body.Set(kit.Grow(t.transcript.Feed))
			t.selectRun(t.findShown(id))
			t.CatchUp()

			if !isSame && t.newest.run != nil {
				t.host.Opened(t.newest.run)
			}
		}
	})
}

func (t *Thread) failToOpen(id run.ID) {
	if t.opening == id {
		t.reset()
		t.host.Report(fault.New(fault.Usage, "There is no run %s", id))
	}
}

func (t *Thread) selectRun(v *runView) {
	if v == t.newest || len(v.turns) == 0 {
		t.FollowNewest()
		return
	}

	t.transcript.Feed.StartAt(v.turns[0].Box)
	t.selector.pick(v.turns[0], false)
}

// followHistory takes in the runs that were added or deleted elsewhere. It reports whether the thread can go on
// with those that it has.
func (t *Thread) followHistory() bool {
	stored, isListed := t.bench.History.ConversationOf(t.newest.id)

	switch {
	case isListed:
		t.stored = stored
		t.transcript.KeepOnly(func(v *runView) bool { return indexOf(&stored, v.id) >= 0 || v.isLive() })
		t.selector.forgetDeleted()

		for _, later := range stored.Runs[indexOf(&stored, t.newest.id)+1:] {
			t.append(newRunView(t, later.ID, nil))
		}

		return true
	case t.newest.isLive():
		return true // It is listed with its first entry.
	default:
		t.reopenWhatIsLeft()
		return false
	}
}

// reopenWhatIsLeft is for when the newest run has been deleted.
func (t *Thread) reopenWhatIsLeft() {
	earlier := t.stored.Runs
	t.Clear()

	for _, summary := range slices.Backward(earlier) {
		if _, exists := t.bench.Runs.Get(summary.ID); exists {
			t.Open(summary.ID)
			return
		}
	}
}

// indexOf returns a run's position in a conversation, or -1. It looks from the end, where the thread mostly is.
func indexOf(c *history.Conversation, id run.ID) int {
	for i := len(c.Runs) - 1; i >= 0; i-- {
		if c.Runs[i].ID == id {
			return i
		}
	}

	return -1
}
