package kit

import (
	"context"

	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// BackgroundWork runs a pane's slow work in the background, one piece at a time. Its zero value is ready to use.
type BackgroundWork struct {
	cancel context.CancelFunc
}

// Run cancels any earlier work and starts this one. While it runs, the status box shows the label and
// a Cancel link. If it fails, the box shows the error. If it succeeds, done runs on the UI thread.
func (t *BackgroundWork) Run(status *Box, label string, work func(context.Context) (done func(), err error)) {
	t.Cancel()

	ctx, cancel := context.WithCancel(context.Background())
	t.cancel = func() {
		cancel()
		status.Set()
	}
	status.Set(Row(12, NewLabel(label, theme.MutedBody), NewButton(Link, "Cancel", t.Cancel)))

	loop.Go(func(loopCtx context.Context) func() {
		stop := context.AfterFunc(loopCtx, cancel)
		defer stop()

		done, err := work(ctx)
		return func() {
			if ctx.Err() != nil {
				return
			}

			t.cancel = nil
			cancel()

			status.Set(ErrorNotice(err))
			if err == nil {
				done()
			}
		}
	})
}

// Cancel stops the work, if there is any.
func (t *BackgroundWork) Cancel() {
	if t.cancel != nil {
		t.cancel()
		t.cancel = nil
	}
}
