package teams

import (
	"context"
	"slices"
	"time"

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

// runPane shows one run of a team. Its graph, waterfall and questions are on the left, and its answer or
// one step's timeline is on the right.
type runPane struct {
	*kit.Split
	page        *Page
	run         *team.Run
	redrawTimer loop.Timer

	// replay is nil unless the run is being replayed.
	replay *team.Replay
	// player controls the latest replay, and is nil before the first.
	player *player.Player

	notice    *kit.Box
	graph     *graph
	waterfall *waterfall
	questions *questionsPane
	// footer holds the questions or, during a replay, the player.
	footer *kit.Box
	answer *answerPane
	right  *kit.Box

	view team.View
	// openStepID is the step whose timeline is shown, or empty while the answer is.
	openStepID  string
	openStepRun *run.Run
}

func newRunPane(page *Page, teamRun *team.Run) *runPane {
	p := &runPane{
		page:   page,
		run:    teamRun,
		notice: kit.Column(0).Pad(theme.Margin, theme.Spacing),
		right:  kit.Column(0),
	}
	p.graph = newGraph(p.selectStep)
	p.waterfall = newWaterfall(p.selectStep)
	p.answer = newAnswerPane(p)
	p.questions = newQuestionsPane(p)
	p.footer = kit.Column(0, p.questions)
	p.right.Set(kit.Grow(p.answer))

	charts := kit.NewScroll(kit.Column(0, p.graph, kit.Separator(), p.waterfall))
	left := kit.Column(0, p.notice, kit.Grow(charts), p.footer)
	p.Split = newSplit(left, p.right)

	return p
}

// catchUp shows the current state of the run, or of its replay.
func (p *runPane) catchUp() {
	p.redrawTimer.Stop()

	isLive := p.replay == nil
	if isLive {
		p.view = p.run.View()
		p.questions.show(p.view, p.openStepID)
	} else {
		p.view = p.replay.View()
	}

	if isLive && team.IsUnfinished(p.view.State) { // The waterfall's bars also grow between events.
		delay := min(max(p.view.Elapsed/60, minRedrawDelay), maxRedrawDelay)
		p.redrawTimer.Start(delay, p.page.host.Changed)
	}

	if err := p.run.SaveFault(); err == nil {
		p.notice.Set()
	} else if p.notice.Len() == 0 {
		p.notice.Set(kit.ErrorNotice(err))
	}

	p.graph.show(p.view, p.openStepID, p.openStepID != "")
	p.waterfall.show(p.view, p.openStepID)

	openStep := p.findStep(p.openStepID)
	switch {
	case openStep == nil:
		p.answer.show(p.view, isLive)
	case openStep.Run != p.openStepRun: // The step has been retried.
		p.selectStep(p.openStepID)
	}
}

// findStep returns nil if the run has no such step.
func (p *runPane) findStep(stepID string) *team.Progress {
	i := slices.IndexFunc(p.view.Steps, func(step team.Progress) bool { return step.ID == stepID })
	if i < 0 {
		return nil
	}

	return &p.view.Steps[i]
}

// selectStep shows a step's own run or, if it has none, the answer.
func (p *runPane) selectStep(stepID string) {
	step := p.findStep(stepID)
	if step != nil && step.Run != nil {
		p.showTimeline(step)
	} else {
		p.showAnswer()
	}

	p.page.host.Changed()
}

func (p *runPane) showAnswer() {
	p.openStepID = ""
	p.openStepRun = nil
	p.page.host.StepView(nil)
	p.right.Set(kit.Grow(p.answer))
}

func (p *runPane) showTimeline(step *team.Progress) {
	p.openStepID = step.ID
	p.openStepRun = step.Run

	back := kit.NewButton(kit.Link, "Answer", func() { p.selectStep("") }).WithIcon(kit.IconLeft)
	title := kit.NewLabel(step.Title, theme.Strong)
	reason := kit.NewLabel(step.Reason, theme.Caption)
	header := kit.Row(12, back, title, kit.Grow(reason)).Pad(theme.Margin-4, 9).WithHairlines(kit.Bottom)

	timeline := p.page.host.StepView(step.Run)
	p.right.Set(header, kit.Grow(timeline))
}

// retry looks the members up again first, in case one was unreachable or has a new endpoint.
func (p *runPane) retry(stepID string) {
	bench := p.page.bench
	savedTeam := p.page.saved.Team

	loop.Go(func(ctx context.Context) func() {
		roster := bench.LoadRoster(ctx, savedTeam)
		p.run.Retry(stepID, roster)

		return p.page.host.Changed
	})
}

// startReplay plays the run from its start.
func (p *runPane) startReplay() {
	p.resetReplay()

	p.replay = p.run.Replay()
	p.player = player.New(p.replay.PlayTo, p.player, player.Actions{
		OnAdvanced:  p.page.host.Changed,
		OnPlayAgain: p.startReplay,
		OnLeave:     p.leaveReplay,
	})
	p.footer.Set(p.player)

	p.selectStep("")
}

// leaveReplay goes back to the run's current state.
func (p *runPane) leaveReplay() {
	p.resetReplay()
	p.selectStep("")
}

// resetReplay ends any replay. It replaces the answer pane, whose cached sections differ in a replay.
func (p *runPane) resetReplay() {
	p.stopTimers()
	p.replay = nil
	p.answer = newAnswerPane(p)
	p.footer.Set(p.questions)
}

func (p *runPane) stopTimers() {
	p.redrawTimer.Stop()
	if p.player != nil {
		p.player.Stop()
	}
}
