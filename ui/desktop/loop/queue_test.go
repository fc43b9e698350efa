package loop

import (
	"context"
	"slices"
	"testing"
)

func TestAQueueRunsOneJobAtATimeInOrder(t *testing.T) {
	withFakeUI(t, func(_ *testing.T, ui *fakeUI) {
		var queue Queue
		first, release := ui.blockedJob("first")
		queue.Add(first)
		queue.Add(ui.job("second"))
		queue.Add(ui.job("third"))
		ui.expect()

		release()
		ui.expect("first", "second", "third")

		queue.Add(ui.job("after it emptied"))
		ui.expect("after it emptied")
	})
}

func TestQueuesDoNotWaitForEachOther(t *testing.T) {
	withFakeUI(t, func(_ *testing.T, ui *fakeUI) {
		var slow, fast Queue
		blocked, _ := ui.blockedJob("slow")
		slow.Add(blocked)
		fast.Add(ui.job("fast"))

		ui.expect("fast")
	})
}

func TestReplaceDropsOnlyTheJobsThatHaveNotStarted(t *testing.T) {
	withFakeUI(t, func(t *testing.T, ui *fakeUI) {
		dropped := func(context.Context) func() {
			t.Error("a replaced job ran")
			return nil
		}

		var queue Queue
		started, release := ui.blockedJob("started")
		queue.Add(started)
		ui.expect()

		queue.Add(dropped)
		queue.Replace(dropped)
		queue.Replace(ui.job("latest"))
		ui.expect()

		release()
		ui.expect("started", "latest")
	})
}

func TestStopRunsQueuedJobsButNotTheirResults(t *testing.T) {
	withFakeUI(t, func(t *testing.T, ui *fakeUI) {
		var queue Queue
		blocked, _ := ui.blockedJob("blocked")
		queue.Add(blocked)

		var written []string
		for _, name := range []string{"a", "b"} {
			queue.Add(func(context.Context) func() {
				written = append(written, name)
				return ui.record(name)
			})
		}

		Stop()
		if !slices.Equal(written, []string{"a", "b"}) {
			t.Errorf("wrote %q", written)
		}
		ui.expect()
	})
}
