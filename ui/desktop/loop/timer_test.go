package loop

import (
	"testing"
	"time"
)

func TestATimerFiresOnceAfterItsLastStart(t *testing.T) {
	withFakeUI(t, func(_ *testing.T, ui *fakeUI) {
		var timer Timer
		timer.Start(time.Second, ui.record("replaced"))
		ui.advance(900 * time.Millisecond)

		timer.Start(time.Second, ui.record("latest"))
		ui.advance(999 * time.Millisecond)
		ui.expect()

		ui.advance(time.Millisecond)
		ui.expect("latest")

		ui.advance(time.Minute)
		timer.Flush()
		ui.expect()
	})
}

func TestATimerCanBeStoppedOrRestartedWhileItsCallWaitsForTheUIThread(t *testing.T) {
	withFakeUI(t, func(_ *testing.T, ui *fakeUI) {
		var timer Timer
		timer.Start(time.Second, ui.record("stopped"))
		ui.advance(time.Second)
		timer.Stop()
		ui.expect()

		timer.Start(time.Second, ui.record("replaced"))
		ui.advance(time.Second)
		timer.Start(time.Second, ui.record("latest"))
		ui.expect()

		ui.advance(time.Second)
		ui.expect("latest")
	})
}

func TestFlushMakesThePendingCallEarlyAndOnlyOnce(t *testing.T) {
	withFakeUI(t, func(_ *testing.T, ui *fakeUI) {
		var timer Timer
		timer.Start(time.Second, ui.record("flushed"))
		timer.Flush()
		ui.expect("flushed")

		ui.advance(time.Minute)
		ui.expect()
	})
}

func TestATimersCallCanStartItAgain(t *testing.T) {
	withFakeUI(t, func(_ *testing.T, ui *fakeUI) {
		var timer Timer
		timer.Start(time.Second, func() { timer.Start(time.Second, ui.record("again")) })
		ui.advance(time.Second)
		ui.expect()

		ui.advance(time.Second)
		ui.expect("again")
	})
}
