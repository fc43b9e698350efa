package teams

import (
	"slices"

	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/view/transcript"
)

// thread is one of a team's conversations. Each of its turns is a run of the team.
type thread struct {
	*transcript.Transcript[*turnView]
	page *Page
	id   string

	// turns is the conversation as the history lists it.
	turns []team.Summary
	// newest is kept even while the transcript is far from the end.
	newest *turnView
	// picked is nil while the graph follows the newest turn.
	picked *turnView
	// answerTurn is the number of the turn that has the last answer. Those before it are folded.
	answerTurn int
	// keptStart is what the feed was last told to keep the start of.
	keptStart kit.View
}

// newThread shows a conversation at one of its turns. It reads nothing, since each turn loads itself.
func newThread(page *Page, at team.Summary, known *team.Run) *thread {
	t := &thread{page: page, id: at.Conversation, turns: page.bench.TeamRuns.Turns(at.Conversation)}
	t.Transcript = transcript.New(t)
	t.OnPicked = func(turn *turnView, _ kit.View) { t.pick(turn) }

	if t.indexOf(at.ID) < 0 { // It has only just started.
		t.turns = append(t.turns, at)
	}

	t.newest = newTurnView(t, t.turns[len(t.turns)-1])
	t.goTo(at.ID)
	t.find(at.ID).run = known

	return t
}

// indexOf returns a turn's position in the conversation, or -1.
func (t *thread) indexOf(id string) int {
	return slices.IndexFunc(t.turns, func(turn team.Summary) bool { return turn.ID == id })
}

// find returns nil unless the transcript holds the turn.
func (t *thread) find(id string) *turnView {
	return t.Find(func(turn *turnView) bool { return turn.summary.ID == id })
}

// goTo scrolls to a turn, and selects it.
func (t *thread) goTo(id string) {
	if t.find(id) == nil {
		end := min(t.indexOf(id)+transcript.PageSize/2+1, len(t.turns))
		t.Replace(t.viewsOf(t.turns[max(end-transcript.PageSize, 0):end]))
	}

	turn := t.find(id)
	if turn == t.newest {
		t.followNewest()
		return
	}

	turn.isOpened = true
	t.setPicked(turn)
	t.Feed.StartAt(turn.Box)
}

func (t *thread) viewsOf(summaries []team.Summary) []*turnView {
	views := make([]*turnView, len(summaries))
	for i, summary := range summaries {
		switch {
		case summary.ID == t.newest.summary.ID:
			views[i] = t.newest
		case t.picked != nil && summary.ID == t.picked.summary.ID:
			views[i] = t.picked
		default:
			views[i] = newTurnView(t, summary)
		}
	}

	return views
}

// Newest implements transcript.Source.
func (t *thread) Newest() *turnView { return t.newest }

// Earlier implements transcript.Source.
func (t *thread) Earlier(first *turnView) transcript.Read[*turnView] {
	end := max(t.indexOf(first.summary.ID), 0)

	return t.read(t.turns[max(end-transcript.PageSize, 0):end])
}

// Later implements transcript.Source.
func (t *thread) Later(last *turnView) transcript.Read[*turnView] {
	start := t.indexOf(last.summary.ID) + 1
	if start == 0 {
		return nil
	}

	return t.read(t.turns[start:min(start+transcript.PageSize, len(t.turns))])
}

// read has nothing to do in the background: a folded turn is as tall before it is loaded as after.
func (t *thread) read(summaries []team.Summary) transcript.Read[*turnView] {
	if len(summaries) == 0 {
		return nil
	}

	show := func() []*turnView {
		views := t.viewsOf(summaries)
		for _, turn := range views {
			turn.catchUp()
		}
		return views
	}

	return func() func() []*turnView { return show }
}

// selected returns the turn whose graph is shown.
func (t *thread) selected() *turnView {
	if t.picked != nil {
		return t.picked
	}

	return t.newest
}

// pick selects a turn on the user's behalf.
func (t *thread) pick(turn *turnView) {
	t.setPicked(turn)
	t.page.isReviewing = false
	t.page.host.Changed()
}

func (t *thread) setPicked(turn *turnView) {
	if t.picked != nil {
		transcript.Highlight(t.picked.Box, false)
	}

	t.picked = nil
	if turn != t.newest {
		t.picked = turn
		transcript.Highlight(turn.Box, true)
	}
}

// followNewest goes to the last turn, selects it, and stays with the turns that follow.
func (t *thread) followNewest() {
	t.setPicked(t.newest)
	t.ToEnd()
	t.keptStart = nil
}

// showSent shows the turn that has just started, or whose question has just been answered.
func (t *thread) showSent(r *team.Run) {
	t.followHistory()
	if t.newest.summary.ID == r.ID {
		t.newest.run = r
	}

	t.followNewest()
}

// catchUp shows the conversation as it is now. It reports whether any of it is left.
func (t *thread) catchUp() bool {
	if !t.followHistory() {
		return false
	}

	for _, turn := range t.Runs() {
		turn.catchUp()
	}
	for _, turn := range []*turnView{t.newest, t.picked} {
		if turn != nil && !slices.Contains(t.Runs(), turn) {
			turn.catchUp()
		}
	}

	t.keepStartOfAnswer()
	return true
}

// keepStartOfAnswer shows a new answer from its start. A question is at a turn's end, and must be in sight.
func (t *thread) keepStartOfAnswer() {
	var start kit.View
	if t.newest.view.Count((*team.Progress).NeedsInput) == 0 {
		start = t.newest.Box
	}

	if start != t.keptStart {
		t.keptStart = start
		t.Feed.KeepStartOf(start)
	}
}

// followHistory takes in the turns that were added or deleted, here or elsewhere. It reports whether any are left.
func (t *thread) followHistory() bool {
	turns := t.page.bench.TeamRuns.Turns(t.id)
	if len(turns) == 0 {
		return t.newest.isStarting()
	}
	t.turns = turns

	if t.indexOf(t.newest.summary.ID) < 0 {
		t.newest = newTurnView(t, turns[len(turns)-1])
		t.setPicked(t.newest)
		t.Replace([]*turnView{t.newest})
	}
	if t.picked != nil && t.indexOf(t.picked.summary.ID) < 0 {
		t.setPicked(t.newest)
	}
	t.KeepOnly(func(turn *turnView) bool { return t.indexOf(turn.summary.ID) >= 0 })

	for _, later := range turns[t.indexOf(t.newest.summary.ID)+1:] {
		turn := newTurnView(t, later)
		t.Append(turn)
		t.newest = turn
	}

	t.answerTurn = 0
	for _, turn := range slices.Backward(turns) {
		if hasOwnAnswer(turn) {
			t.answerTurn = turn.Turn
			break
		}
	}

	return true
}
