package loop

import (
	"testing"
	"time"
)

func TestAPulseRemembersASignalUntilSomethingListens(t *testing.T) {
	withFakeUI(t, func(_ *testing.T, ui *fakeUI) {
		pulse := NewPulse()
		pulse.Signal()
		pulse.Listen(ui.record("call"))

		ui.expect("call")
	})
}

func TestAPulseCoalescesSignalsIntoOneCallAnInterval(t *testing.T) {
	withFakeUI(t, func(_ *testing.T, ui *fakeUI) {
		pulse := NewPulse()
		pulse.Listen(ui.record("call"))
		ui.expect()

		pulse.Signal()
		ui.expect("call")

		for range 1000 {
			pulse.Signal()
		}
		ui.advance(49 * time.Millisecond)
		ui.expect()

		ui.advance(time.Millisecond)
		ui.expect("call")

		ui.advance(time.Minute)
		ui.expect()
	})
}

func TestALongStreamOfSignalsGetsFewerCallsUntilItPauses(t *testing.T) {
	withFakeUI(t, func(_ *testing.T, ui *fakeUI) {
		pulse := NewPulse()
		pulse.Listen(ui.record("call"))
		expectCallAfter := func(interval time.Duration) {
			pulse.Signal()
			ui.advance(interval - time.Millisecond)
			ui.expect()
			ui.advance(time.Millisecond)
			ui.expect("call")
		}

		for range 2 {
			pulse.Signal()
			ui.expect("call")

			for range quickCalls {
				expectCallAfter(50 * time.Millisecond)
			}
			expectCallAfter(125 * time.Millisecond)
			ui.advance(time.Second)
		}
	})
}

func TestHurryShortensOneInterval(t *testing.T) {
	withFakeUI(t, func(_ *testing.T, ui *fakeUI) {
		pulse := NewPulse()
		pulse.Listen(ui.record("call"))
		pulse.Signal()
		ui.expect("call")

		pulse.Signal()
		pulse.Hurry()
		ui.advance(4 * time.Millisecond)
		ui.expect()

		ui.advance(time.Millisecond)
		ui.expect("call")

		pulse.Signal()
		ui.advance(49 * time.Millisecond)
		ui.expect()
	})
}

func TestCallsDoNotPileUpBehindABusyUIThread(t *testing.T) {
	withFakeUI(t, func(t *testing.T, ui *fakeUI) {
		pulse := NewPulse()
		pulse.Listen(ui.record("call"))
		for range 10 {
			pulse.Signal()
			ui.advance(time.Second)
		}

		if len(ui.posts) != 1 {
			t.Errorf("%d calls are waiting, want 1", len(ui.posts))
		}

		// The second call is for the signals that came while the first waited.
		ui.expect("call", "call")
	})
}

func TestStopEndsAListenerWhoseCallNeverRan(t *testing.T) {
	withFakeUI(t, func(_ *testing.T, ui *fakeUI) {
		pulse := NewPulse()
		pulse.Listen(ui.record("call"))
		pulse.Signal()
		ui.advance(time.Second)

		Stop() // If the listener still waited, synctest would report a deadlock.
		ui.expect()
	})
}
