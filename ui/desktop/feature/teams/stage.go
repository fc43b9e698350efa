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

// stage shows one run of a team: its graph, its waterfall and its questions, beside its answer or one step's timeline.
type stage struct {
	*kit.Split
	page *Page
	run  *team.Run
	// replay and player are set while the run is being played again.
	replay *team.Replay
	player *player.Player

	graph         *graph
	waterfall     *waterfall
	questions     *questions
	answer        *answerPane
	notice, below *kit.Box
	right         *kit.Box
	clock         loop.Timer

	view team.View
	// step is the id of the step whose timeline is on show, and stepRun its run.
	step    string
	stepRun *run.Run
}

func newStage(p *Page, r *team.Run) *stage {
	s := &stage{page: p, run: r, waterfall: newWaterfall(), notice: kit.Column(0).Pad(theme.Margin, theme.Gap), right: kit.Column(0)}
	s.graph, s.answer = newGraph(s.pick), newAnswerPane(s)
	s.questions = &questions{Box: kit.Column(0), stage: s, bars: map[barKey]Reply{}}
	s.below = kit.Column(0, s.questions)
	s.right.Set(kit.Grow(s.answer))
	left := kit.Column(0, s.notice, kit.Grow(kit.NewScroll(kit.Column(0, s.graph, kit.Rule(), s.waterfall))), s.below)
	s.Split = kit.Grow(kit.SideBySide("team", left, s.right, splitAt, 380, 380).Even())
	return s
}

// catchUp shows the run as it is now.
func (s *stage) catchUp() {
	s.clock.Stop()
	if s.replay != nil {
		s.view = s.replay.View()
	} else {
		s.view = s.run.View()
		s.questions.show(s.view, s.step)
	}

	if s.replay == nil && team.Unfinished(s.view.State) { // The bars grow between events too.
		s.clock.Start(min(max(s.view.Elapsed/60, 50*time.Millisecond), time.Second), s.page.host.Changed)
	}
	if why := s.run.SaveFault(); why != nil && s.notice.Len() == 0 {
		s.notice.Set(kit.Problem(why))
	}

	s.graph.show(s.view, s.step, s.step != "")
	s.waterfall.show(s.view)
	if i := s.placeOf(s.step); i < 0 {
		s.answer.show(s.view, s.replay == nil)
	} else if s.view.Steps[i].Run != s.stepRun { // It has been retried.
		s.pick(s.step)
	}
}

func (s *stage) placeOf(stepID string) int {
	return slices.IndexFunc(s.view.Steps, func(p team.Progress) bool { return p.ID == stepID })
}

// pick shows a step's own run or, if it has none, the answer.
func (s *stage) pick(stepID string) {
	if i := s.placeOf(stepID); i < 0 || s.view.Steps[i].Run == nil {
		s.step = ""
		s.stepRun = nil
		s.page.host.StepView(nil)
		s.right.Set(kit.Grow(s.answer))
	} else {
		step := s.view.Steps[i]
		s.step, s.stepRun = stepID, step.Run
		back := kit.NewButton(kit.Link, "Answer", func() { s.pick("") }).WithIcon(kit.IconLeft)
		s.right.Set(kit.Row(12, back, kit.NewLabel(step.Title, theme.Strong), kit.Grow(kit.NewLabel(step.Reason, theme.Caption))).Pad(theme.Margin-4, 9).Ruled(kit.Bottom),
			kit.Grow(s.page.host.StepView(step.Run)))
	}

	s.page.host.Changed()
}

// retry looks the members up again first, in case one was out of reach or has been given another endpoint.
func (s *stage) retry(stepID string) {
	bench := s.page.bench
	saved := s.page.saved
	loop.Go(func(ctx context.Context) func() {
		s.run.Retry(stepID, bench.Roster(ctx, saved.Team))
		return s.page.host.Changed
	})
}

// play shows the run again from its start or, given false, as it stands.
func (s *stage) play(again bool) {
	s.stop()
	s.replay, s.answer = nil, newAnswerPane(s)
	s.below.Set(s.questions)
	if again {
		s.replay = s.run.Replay()
		s.player = player.New(s.replay.PlayTo, s.player, player.Actions{Moved: s.page.host.Changed, Again: func() { s.play(true) }, Leave: func() { s.play(false) }})
		s.below.Set(s.player)
	}

	s.pick("")
}

func (s *stage) stop() {
	s.clock.Stop()
	if s.player != nil {
		s.player.Stop()
	}
}
