package runs

import (
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/work"
)

// header is the top row of a run's view: its state, its figures, and the cancel and menu buttons.
type header struct {
	*kit.Box
	run         *run.Run
	state       *kit.Pill
	environment *kit.Pill
	// title is nil unless the view is beside a conversation, which shows the state and the time.
	title  *kit.Label
	stats  *kit.Label
	cancel *kit.Button
	more   *kit.IconButton
	// clock advances the elapsed time while the agent is silent.
	clock loop.Timer
}

func newHeader(r *run.Run, showMenu func()) *header {
	h := &header{
		run:         r,
		state:       kit.NewPill(kit.Badge{}),
		environment: kit.NewEnvironmentPill(),
		stats:       kit.NewLabel("", theme.MutedBody),
		cancel:      kit.NewButton(kit.Link, "", r.Cancel),
		more:        kit.NewIconButton(kit.IconMore, "More for this run", showMenu),
	}
	h.Box = kit.Row(theme.Spacing, h.state, h.environment, kit.Grow(h.stats), h.cancel, h.more)
	h.PadEach(12, 12, 2, theme.Margin)

	return h
}

func (h *header) refresh(snapshot run.Snapshot) {
	if h.title != nil {
		h.showTask(snapshot)
		return
	}

	h.state.SetBadge(kit.StateBadge(snapshot.State))
	h.showStats(snapshot)

	label := work.CancelLabel(h.run, snapshot)
	h.cancel.SetShown(label != "")
	h.cancel.SetLabel(label)
}

// nameTurn makes it the header of a view beside a conversation.
func (h *header) nameTurn(onClose func()) {
	h.title = kit.NewLabel("", theme.Strong)
	h.stats = kit.NewLabel("", theme.Caption)

	closeButton := kit.NewIconButton(kit.IconClose, "Close the timeline", onClose)
	h.Box = kit.Row(theme.Spacing, h.title, h.environment, kit.Grow(h.stats), h.more, closeButton)
	h.PadEach(8, 12, 0, theme.Margin)
}

func (h *header) showTask(snapshot run.Snapshot) {
	var stats []string
	if snapshot.TaskID != "" {
		stats = append(stats, "task "+human.ShortID(snapshot.TaskID))
	}

	stats = append(stats, human.Count(snapshot.Events, "event"), string(h.run.Setup.Delivery))
	stats = append(stats, h.run.Target().Binding.Title())
	h.stats.SetText(strings.Join(stats, " · "))
}

func (h *header) showStats(snapshot run.Snapshot) {
	h.clock.Stop()

	elapsed := snapshot.Elapsed
	if snapshot.Live && !h.run.IsReplay() {
		elapsed = max(elapsed, time.Since(h.run.Started))
		h.clock.Start(time.Second, func() { h.showStats(snapshot) })
	}

	var stats []string
	if h.run.Setup.IsImported() {
		stats = append(stats, "Imported")
	}

	if h.run.Setup.Tap != "" {
		stats = append(stats, "Tapped")
	}
	for _, badge := range kit.TapBadges(snapshot.Injected, snapshot.IsMocked) {
		stats = append(stats, badge.Label)
	}

	if snapshot.IsElsewhere {
		stats = append(stats, work.Elsewhere)
	}

	if snapshot.Masked {
		stats = append(stats, "Secrets masked")
	}

	stats = append(stats, human.Duration(elapsed))
	if snapshot.Events > 0 {
		stats = append(stats,
			"first event "+human.Duration(snapshot.FirstEvent),
			human.Count(snapshot.Events, "event"),
			human.Bytes(snapshot.Bytes),
		)
	}

	if tokens := snapshot.Said.Usage.Total; tokens > 0 {
		stats = append(stats, human.Count(tokens, "token"))
	}

	stats = append(stats, string(h.run.Setup.Delivery), h.run.Target().Binding.Title())
	h.stats.SetText(strings.Join(stats, " · "))
}
