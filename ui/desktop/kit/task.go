package kit

import (
	"context"

	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// Task is a pane's long work, of which there is one at a time. Its zero value is ready.
type Task struct{ cancel context.CancelFunc }

// Run stops the last work and starts this one. A box says what is being done, with a way to cancel,
// and then why it failed. If it did not, what it returns is run on the UI thread.
func (t *Task) Run(place *Box, doing string, work func(context.Context) (done func(), err error)) {
	t.Cancel()
	wanted, cancel := context.WithCancel(context.Background())
	t.cancel = func() {
		cancel()
		place.Set()
	}

	place.Set(Row(12, NewLabel(doing, theme.Quiet), NewButton(Link, "Cancel", t.Cancel)))
	loop.Go(func(ctx context.Context) func() {
		defer context.AfterFunc(ctx, cancel)()

		done, err := work(wanted)
		return func() {
			if wanted.Err() != nil {
				return
			}

			t.cancel = nil
			cancel()
			place.Set(Problem(err))
			if err == nil {
				done()
			}
		}
	})
}

// Cancel stops the work, if there is any.
func (t *Task) Cancel() {
	if t.cancel != nil {
		t.cancel()
		t.cancel = nil
	}
}
