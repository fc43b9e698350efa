package teams

import (
	"cmp"
	"context"
	"slices"
	"time"

	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/transcript"
)

// turnView is one request with the team's answer, which folds to one line once there is a later answer.
type turnView struct {
	*kit.Box
	thread  *thread
	summary team.Summary
	jobs    loop.Queue

	// run is nil until it has been read.
	run       *team.Run
	isLoading bool
	// replay is nil unless the turn is being played back.
	replay *team.Replay
	view   team.View
	// due has the steps that a swapped member is to do again, until they have ended.
	due []string

	line *kit.Button
	// described is how the turn stood when its line was last worded.
	described standing
	// isOpened is set while the user has an earlier answer unfolded.
	isOpened bool
	body     *kit.Box
	// answer is nil while the turn is folded.
	answer *answerView
}

// standing changes whenever a finished turn's summary may.
type standing struct {
	state   timeline.State
	elapsed time.Duration
}

func newTurnView(thread *thread, summary team.Summary) *turnView {
	t := &turnView{thread: thread, summary: summary, body: kit.Column(0)}
	t.line = kit.NewButton(kit.Disclosure, "Opening…", t.toggle).WithIcon(kit.IconRight)

	request := transcript.Text(summary.Request)
	if summary.Request == "" {
		request = kit.NewLabel("New values from the form", theme.MutedBody)
	}

	t.Box = kit.Column(4, transcript.Bubble(request), kit.Row(0, t.line), t.body).Pad(12, 4).Rounded(theme.Radius)

	return t
}

// Views implements transcript.Run.
func (t *turnView) Views() []kit.View { return []kit.View{t.Box} }

// hasOwnAnswer reports whether a turn has taken the place of the answer before it.
func hasOwnAnswer(turn team.Summary) bool {
	task := turn.State.Task()

	return !team.IsUnfinished(turn.State) && task != protocol.Rejected && task != protocol.Canceled
}

func (t *turnView) isNewest() bool { return t == t.thread.newest }

// mayAct reports whether the turn's steps can be retried or answered.
func (t *turnView) mayAct() bool { return t.isNewest() && t.replay == nil && t.run != nil }

func (t *turnView) isStarting() bool { return t.run != nil && team.IsUnfinished(t.run.View().State) }

// isCurrent reports whether the turn is shown in full without the user asking.
func (t *turnView) isCurrent() bool { return t.isNewest() || t.summary.Turn == t.thread.answerTurn }

func (t *turnView) toggle() {
	t.isOpened = !t.isOpened
	t.thread.Feed.HoldPlace()

	if t.isOpened {
		t.thread.pick(t)
	} else {
		t.thread.pick(t.thread.newest)
	}
}

func (t *turnView) catchUp() {
	isCurrent := t.isCurrent()
	isUnfolded := isCurrent || t.isOpened || t.replay != nil
	t.line.SetShown(!isCurrent || t.run == nil)
	t.line.SetIcon(kit.DisclosureIcon(isUnfolded))

	if t.run == nil {
		t.load()
		return
	}

	if t.replay != nil {
		t.view = t.replay.View()
	} else {
		t.view = t.run.View()
	}

	t.retryIfDue()
	if !isCurrent {
		t.describe()
	}

	if !isUnfolded {
		t.answer = nil
		t.body.Set()
		return
	}

	if t.answer == nil {
		t.answer = newAnswerView(t)
		t.body.Set(t.answer)
	}
	t.answer.show()
}

// load reads the turn's run, once.
func (t *turnView) load() {
	if t.isLoading {
		return
	}
	t.isLoading = true

	page := t.thread.page
	page.loads.Add(func(context.Context) func() {
		r, err := page.bench.TeamRuns.Open(t.summary.ID)

		return func() {
			if err != nil {
				t.line.SetLabel("This turn cannot be read")
				t.body.Set(kit.ErrorNotice(err))
				return
			}

			t.run = cmp.Or(t.run, r)
			t.catchUp()
			if t == t.thread.selected() {
				page.host.Changed()
			}
		}
	})
}

// describe words the folded line in the background, since that reads the answer.
func (t *turnView) describe() {
	now := standing{state: t.view.State, elapsed: t.view.Elapsed}
	if now == t.described || t.replay != nil {
		return
	}
	t.described = now

	view := t.view
	t.jobs.Replace(func(context.Context) func() {
		line := view.Describe()
		return func() { t.line.SetLabel(line) }
	})
}

// findStep returns nil if the turn has no such step.
func (t *turnView) findStep(stepID string) *team.Progress {
	for i := range t.view.Steps {
		if t.view.Steps[i].ID == stepID {
			return &t.view.Steps[i]
		}
	}

	return nil
}

// retryWhenOver retries some steps once they have ended. Any that is still at work is cancelled.
func (t *turnView) retryWhenOver(stepIDs []string) {
	t.due = stepIDs
	for _, id := range stepIDs {
		if step := t.findStep(id); !step.IsOver() && step.Run != nil {
			step.Run.CancelWhenTaskKnown()
		}
	}

	t.retryIfDue()
}

func (t *turnView) retryIfDue() {
	isOpen := func(id string) bool { return !t.findStep(id).IsOver() }
	if due := t.due; due != nil && t.mayAct() && !slices.ContainsFunc(due, isOpen) {
		t.due = nil
		t.retry(due...)
	}
}

// retry looks the members up again first, in case one was unreachable, has a new endpoint or has been swapped.
func (t *turnView) retry(stepIDs ...string) {
	page := t.thread.page
	savedTeam := page.saved.Team
	r := t.run

	t.thread.followNewest()
	page.Focus() // The button that was used is about to go.

	page.jobs.Add(func(ctx context.Context) func() {
		roster := page.bench.LoadRoster(ctx, savedTeam)
		for _, id := range stepIDs {
			r.Retry(id, roster)
		}

		return page.host.Changed
	})
}
