package teams

import (
	"fmt"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/core/run"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/player"
)

// The bounds on the time between redraws of an unfinished run. An older run's bars move more slowly.
const (
	minRedrawDelay = 50 * time.Millisecond
	maxRedrawDelay = time.Second
)

// runPane shows the selected turn's graph. Under it is the waterfall, or the timeline of the selected step.
type runPane struct {
	*kit.Box
	page        *Page
	redrawTimer loop.Timer

	// turn is nil while there is no conversation.
	turn *turnView
	// player controls the latest replay, and is nil before the first.
	player *player.Player

	earlierRow  *kit.Box
	earlierNote *kit.Label
	graph       *graph
	stepBar     *stepBar
	waterfall   *waterfall
	body        *kit.Box
	footer      *kit.Box

	// The body shows one of these.
	overview     kit.View
	withTimeline kit.View
	loading      kit.View
	timeline     *kit.Box

	// stepID is the selected step, or empty.
	stepID string
	// stepRun is the run whose timeline is shown, or nil.
	stepRun *run.Run
}

func newRunPane(page *Page) *runPane {
	p := &runPane{
		page:        page,
		earlierNote: kit.NewLabel("", theme.Caption),
		body:        kit.Column(0),
		footer:      kit.Column(0),
		timeline:    kit.Column(0),
		loading:     kit.EmptyState("Opening the turn…", ""),
	}
	p.graph = newGraph(page, p.toggleStep)
	p.waterfall = newWaterfall(p.selectStep)
	p.stepBar = newStepBar(page, func() { p.selectStep("") })

	showLatest := kit.NewButton(kit.SmallLink, "Show the latest", func() {
		page.thread.followNewest()
		page.host.Changed()
	})
	p.earlierRow = kit.Row(12, kit.Grow(p.earlierNote), showLatest).Pad(theme.Margin, 4).WithHairlines(kit.Bottom)

	p.overview = kit.Grow(kit.NewScroll(kit.Column(0, p.graph, kit.Separator(), p.stepBar, p.waterfall)))
	p.withTimeline = p.newTimelineLayout()
	p.Box = kit.Column(0, p.earlierRow, kit.Grow(p.body), p.footer)

	return p
}

// newTimelineLayout keeps the graph in sight above a timeline, unless that would leave the timeline too little.
func (p *runPane) newTimelineLayout() kit.View {
	const (
		minTimelineHeight = 380
		minGraphHeight    = 150
	)

	graph := kit.NewScroll(p.graph)
	alone := kit.Column(0, p.stepBar, kit.Grow(p.timeline))
	both := kit.Column(0, graph, kit.Separator(), p.stepBar, kit.Grow(p.timeline))

	return kit.Grow(kit.NewAdaptive(func(size fyne.Size) kit.View {
		if size.Height < minTimelineHeight+minGraphHeight {
			return alone
		}

		graph.WithMaxHeight(size.Height - minTimelineHeight)
		return both
	}))
}

// follow goes over to another turn, or to none. A step of the same id stays selected.
func (p *runPane) follow(turn *turnView) {
	if turn == p.turn {
		return
	}

	p.stopReplay()
	p.turn = turn
	if turn == nil {
		p.stepID = ""
		p.showTimeline(nil)
	}
}

// catchUp shows the current state of the selected turn, or of its replay.
func (p *runPane) catchUp(thread *thread) {
	p.follow(thread.selected())
	turn := p.turn
	view := &turn.view

	p.redrawTimer.Stop()
	if turn.replay == nil && team.IsUnfinished(view.State) { // The waterfall's bars also grow between events.
		delay := min(max(view.Elapsed/60, minRedrawDelay), maxRedrawDelay)
		p.redrawTimer.Start(delay, p.page.host.Changed)
	}

	p.earlierRow.SetShown(!turn.isNewest())
	p.earlierNote.SetText(fmt.Sprintf("Turn %d of %d", turn.summary.Turn, thread.newest.summary.Turn))

	step := turn.findStep(p.stepID)
	if step == nil && turn.run != nil {
		p.stepID = ""
	}

	p.graph.showTurn(turn, p.stepID)
	p.stepBar.show(turn, step)
	p.waterfall.show(view, p.stepID, p.page.isPresenting)

	if step == nil || p.page.isPresenting { // A timeline is full of ids.
		p.showTimeline(nil)
	} else {
		p.showTimeline(step.Run)
	}

	switch {
	case turn.run == nil:
		p.body.Set(p.loading)
	case p.stepRun != nil:
		p.body.Set(p.withTimeline)
	default:
		p.body.Set(p.overview)
	}
}

// showTimeline closes the timeline if the run is nil.
func (p *runPane) showTimeline(r *run.Run) {
	if r != p.stepRun {
		p.stepRun = r
		p.timeline.Set(kit.Grow(p.page.host.StepView(r)))
	}
}

// selectStep selects none if the id is empty.
func (p *runPane) selectStep(stepID string) {
	p.stepID = stepID
	p.page.host.Changed()
}

func (p *runPane) toggleStep(stepID string) {
	if stepID == p.stepID {
		stepID = ""
	}

	p.selectStep(stepID)
}

// showStepOf selects a turn, and one of its steps.
func (p *runPane) showStepOf(turn *turnView, stepID string) {
	p.stepID = stepID
	turn.thread.pick(turn)
}

// startReplay selects a turn, and plays it from its start.
func (p *runPane) startReplay(turn *turnView) {
	p.stopReplay()
	p.turn = turn

	turn.replay = turn.run.Replay()
	p.player = player.New(turn.replay.PlayTo, p.player, player.Actions{
		OnAdvanced:  p.page.host.Changed,
		OnPlayAgain: func() { p.startReplay(turn) },
		OnLeave:     p.leaveReplay,
	})
	p.footer.Set(p.player)

	p.showStepOf(turn, "")
}

// leaveReplay goes back to the turn's current state.
func (p *runPane) leaveReplay() {
	p.stopReplay()
	p.selectStep("")
	p.page.Focus()
}

func (p *runPane) stopReplay() {
	if p.player != nil {
		p.player.Stop()
	}
	if p.turn != nil {
		p.turn.replay = nil
	}

	p.footer.Set()
}
