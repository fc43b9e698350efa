package loop

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// fakeUI is a UI thread that runs posted functions only when the test says so, on a fake clock.
type fakeUI struct {
	*Manual
	t     *testing.T
	calls []string
}

func withFakeUI(t *testing.T, test func(t *testing.T, ui *fakeUI)) {
	synctest.Test(t, func(t *testing.T) {
		ui := &fakeUI{Manual: NewManual(), t: t}
		defer Stop()

		test(t, ui)
	})
}

// record returns a function for the UI thread that notes its call.
func (ui *fakeUI) record(name string) func() {
	return func() { ui.calls = append(ui.calls, name) }
}

// job returns a job whose result notes its call.
func (ui *fakeUI) job(name string) Job {
	return func(context.Context) func() { return ui.record(name) }
}

// blockedJob is like job, but the job does not end until release is called or the loop halts.
func (ui *fakeUI) blockedJob(name string) (job Job, release func()) {
	released := make(chan struct{})
	job = func(ctx context.Context) func() {
		select {
		case <-released:
		case <-ctx.Done():
		}
		return ui.record(name)
	}

	return job, func() { close(released) }
}

// advance moves the fake clock on, without running anything on the UI thread.
func (ui *fakeUI) advance(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// expect runs all that is posted, and checks the calls made since the last check.
func (ui *fakeUI) expect(want ...string) {
	ui.t.Helper()

	synctest.Wait()
	for len(ui.posts) > 0 {
		fn := <-ui.posts
		fn()
		synctest.Wait()
	}

	if !slices.Equal(ui.calls, want) {
		ui.t.Errorf("the calls were %q, want %q", ui.calls, want)
	}
	ui.calls = nil
}

func always() bool { return true }

func TestPostsRunInOrderAfterTheOneThatIsRunning(t *testing.T) {
	withFakeUI(t, func(_ *testing.T, ui *fakeUI) {
		Post(func() {
			Post(ui.record("third"))
			ui.record("first")()
		})
		Post(ui.record("second"))

		ui.expect("first", "second", "third")
	})
}

func TestAJobsResultWaitsForTheUIThread(t *testing.T) {
	withFakeUI(t, func(t *testing.T, ui *fakeUI) {
		Go(ui.job("result"))
		Go(func(context.Context) func() { return nil })
		synctest.Wait()

		if len(ui.calls) > 0 {
			t.Error("the result ran on the job's goroutine")
		}
		ui.expect("result")
	})
}

func TestTheWindowIsBusyDuringGoButNotDuringWait(t *testing.T) {
	withFakeUI(t, func(t *testing.T, ui *fakeUI) {
		signIn, finishSignIn := ui.blockedJob("signed in")
		GoInteractive(signIn)
		if !ui.Until(time.Second, always) {
			t.Error("busy while waiting for the user")
		}

		load, finishLoad := ui.blockedJob("loaded")
		Go(load)
		if ui.Until(time.Second, always) {
			t.Error("idle while a job runs")
		}

		finishLoad()
		if !ui.Until(time.Second, always) {
			t.Error("still busy after the job")
		}

		finishSignIn()
		ui.expect("loaded", "signed in")
	})
}

func TestWhenCallsBackOnceTheContextEndsUnlessStopped(t *testing.T) {
	withFakeUI(t, func(t *testing.T, ui *fakeUI) {
		ctx, cancel := context.WithCancel(t.Context())
		AfterContext(ctx, ui.record("kept"))
		stop := AfterContext(ctx, ui.record("stopped"))
		stop()
		ui.expect()

		cancel()
		ui.expect("kept")
	})
}

func TestNothingRunsOnTheUIThreadAfterHalt(t *testing.T) {
	withFakeUI(t, func(t *testing.T, ui *fakeUI) {
		job, _ := ui.blockedJob("job")
		Go(job)

		var timer Timer
		timer.Start(time.Second, ui.record("timer"))

		pulse := NewPulse()
		pulse.Listen(ui.record("pulse"))

		Post(ui.record("posted before"))
		Halt()
		ui.expect()

		Post(ui.record("posted after"))
		pulse.Signal()
		ui.advance(time.Minute)

		// With the window gone, Fyne would run these on the goroutines that posted them.
		if len(ui.posts) > 0 {
			t.Errorf("%d functions were handed to Fyne", len(ui.posts))
		}
		ui.expect()
	})
}

func TestStopCancelsJobsAndWaitsForThem(t *testing.T) {
	for name, start := range map[string]func(Job){"Go": Go, "Wait": GoInteractive} {
		t.Run(name, func(t *testing.T) {
			withFakeUI(t, func(t *testing.T, ui *fakeUI) {
				cleanedUp := false
				start(func(ctx context.Context) func() {
					<-ctx.Done()
					time.Sleep(time.Second)
					cleanedUp = true
					return ui.record("result")
				})

				Stop()
				if !cleanedUp {
					t.Error("Stop returned before the job did")
				}
				ui.expect()
			})
		})
	}
}

func TestStopDoesNotWaitForDetachedWork(t *testing.T) {
	withFakeUI(t, func(*testing.T, *fakeUI) {
		browserClosed := make(chan struct{})
		Detach(func() { <-browserClosed })

		Stop() // If this waited, synctest would report a deadlock.
		close(browserClosed)
	})
}
