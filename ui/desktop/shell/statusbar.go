package shell

import (
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// doneMessageDuration is how long the status bar says what has just been done.
const doneMessageDuration = 8 * time.Second

// statusBar is the line along the bottom of the window.
type statusBar struct {
	*kit.Box
	liveRuns  *kit.Label
	taps      *kit.Label
	done      *kit.Label
	doneTimer loop.Timer
	failure   *kit.Label
	dismiss   *kit.IconButton
	// system shows the size of the history, and whether the demo agents are running.
	system *kit.Label
}

func newStatusBar() *statusBar {
	b := &statusBar{
		liveRuns: kit.NewLabel("", theme.Caption),
		taps:     kit.Hidden(kit.NewLabel("", theme.Caption)),
		done:     kit.NewLabel("", theme.Caption.WithColor(theme.Success)),
		failure:  kit.NewLabel("", theme.Caption.WithColor(theme.Error)),
		system:   kit.NewLabel("", theme.Caption),
	}

	b.dismiss = kit.NewIconButton(kit.IconClose, "Dismiss", func() {
		b.failure.SetText("")
		b.dismiss.Hide()
	})

	row := kit.Row(12,
		b.liveRuns,
		b.taps,
		b.done,
		b.failure,
		kit.Hidden(b.dismiss),
		kit.Spacer(),
		b.system,
	)
	b.Box = row.Pad(theme.Margin, 0).WithMinHeight(24).WithBackground(theme.Sidebar).WithHairlines(kit.Top)

	return b
}

func (b *statusBar) close() { b.doneTimer.Stop() }

// report shows the failure of work that has no pane of its own, until the user dismisses it. It ignores nil.
func (b *statusBar) report(err error) {
	failure := fault.From(err)
	if failure == nil {
		return
	}

	text := failure.Message + "."
	if failure.Hint != "" {
		text += " " + failure.Hint
	}

	b.failure.SetText(text)
	b.dismiss.Show()
}

// reportDone says for a few seconds what has just been done.
func (b *statusBar) reportDone(message string) {
	b.done.SetText(message)
	b.doneTimer.Start(doneMessageDuration, func() { b.done.SetText("") })
}

func (b *statusBar) refresh(bench *workbench.Workbench) {
	_, liveCount := bench.Runs.List(0, func(r *run.Summary) bool { return r.State.Active() })
	if liveCount == 0 {
		b.liveRuns.SetText("No runs live")
	} else {
		b.liveRuns.SetText(human.Count(liveCount, "run") + " live")
	}

	recording := 0
	for _, state := range bench.Taps.List() {
		if state.IsRecording {
			recording++
		}
	}

	b.taps.SetText(human.Count(recording, "tap") + " recording")
	b.taps.SetShown(recording > 0)

	size, _ := bench.Store.Size()
	system := "History " + human.Bytes(size)
	if bench.IsDemoRunning() {
		system = "Demo agents running · " + system
	}

	b.system.SetText(system)
}
