package suites

import (
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// Note is the line under the tree. It says that there are no requests, what cannot be listed, or how a run is going.
type Note struct {
	*kit.Box
	feature *Feature

	empty   *kit.Label
	failure *kit.Box
	running *kit.Box
	outcome *kit.Box
	// listErr is the error that failure shows.
	listErr error
}

func newNote(f *Feature) *Note {
	stop := kit.NewButton(kit.SmallLink, "Stop", f.Stop)

	n := &Note{
		feature: f,
		empty:   kit.NewLabel("None yet", theme.MutedBody),
		failure: kit.Column(0),
		running: kit.Row(theme.Spacing, kit.NewLabel("Running…", theme.Caption), stop),
		outcome: kit.Column(0),
	}
	n.Box = kit.Hidden(kit.Column(0, n.empty, n.failure, n.running, n.outcome).Pad(theme.Margin, 4))

	return n
}

func (n *Note) catchUp() {
	f := n.feature
	x := f.index

	if x.listErr != n.listErr { //nolint:errorlint // Any other listing has another error.
		n.listErr = x.listErr
		n.failure.Set()

		if x.listErr != nil {
			n.failure.Set(kit.NewText(human.Line(x.listErr.Error(), 200), theme.Caption.WithColor(theme.Error)))
		}
	}

	n.empty.SetShown(x.isListed && x.listErr == nil && len(x.entries) == 0)
	n.running.SetShown(f.IsRunning())
	n.SetShown(n.empty.Visible() || f.IsRunning() || n.failure.Len()+n.outcome.Len() > 0)
}

func (n *Note) showOutcome(outcome workbench.RequestsOutcome, wasStopped bool) {
	counts := []string{human.Number(outcome.Passed) + " passed"}
	if outcome.Failed > 0 {
		counts = append(counts, human.Number(outcome.Failed)+" failed")
	}
	if len(outcome.NotRun) > 0 {
		counts = append(counts, human.Count(len(outcome.NotRun), "file")+" not run")
	}

	if wasStopped {
		counts = append(counts, "stopped")
	} else if outcome.Skipped > 0 {
		counts = append(counts, human.Number(outcome.Skipped)+" skipped")
	}

	color := theme.Success
	if outcome.Failed > 0 {
		color = theme.Error
	} else if len(counts) > 1 || outcome.Passed == 0 {
		color = theme.Warning
	}

	n.outcome.Set(kit.NewText(strings.Join(counts, ", "), theme.Caption.WithColor(color)))
	n.catchUp()
}
