package conversation

import (
	"context"
	"maps"
	"time"

	"a2adesk/core/connect/catalog"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/view/reply"
	"a2adesk/ui/desktop/view/work"
)

const (
	// itemsPageSize is how many results a turn shows at first, and how many thoughts and tool calls.
	itemsPageSize = 50
	// staleVersion is the version of no snapshot.
	staleVersion = -1
)

// runView is the turns of one run.
type runView struct {
	thread *Thread
	id     run.ID
	// run is nil until it has been read.
	run   *run.Run
	turns []*turnView
	// unreadable says why the run could not be read.
	unreadable *kit.Box

	// These are under the last turn.
	card      *reply.Bar
	faults    *kit.Box
	referrals *kit.Box

	// shown is the snapshot that the turns were built at, and requested is the version last asked for.
	shown     run.Snapshot
	requested int
	choices   choices
	// clock advances the time of a turn whose agent is silent.
	clock loop.Timer

	jobs    loop.Queue
	builder builder
}

// choices is how the user has chosen to see a run.
type choices struct {
	limit  int
	opened map[work.StepID]bool
}

func (c choices) clone() choices { return choices{limit: c.limit, opened: maps.Clone(c.opened)} }

// newRunView may run in the background. The run may be nil, and is then read with the first build.
func newRunView(thread *Thread, id run.ID, r *run.Run) *runView {
	v := &runView{
		thread:     thread,
		id:         id,
		run:        r,
		unreadable: kit.Column(0).Pad(10, 8),
		faults:     kit.Column(8),
		referrals:  kit.Column(8),
		requested:  staleVersion,
		choices:    choices{limit: itemsPageSize, opened: map[work.StepID]bool{}},
	}
	v.builder = builder{view: v, run: r}

	return v
}

func (v *runView) isLive() bool { return v.run != nil && v.run.Snapshot().Live }

func (v *runView) catchUp() {
	version := 0
	if v.run != nil {
		version = v.run.Snapshot().Version
	}

	if version != v.requested {
		v.requested = version
		v.rebuild()
	}

	v.refreshQuestion()
}

func (v *runView) rebuild() {
	choices := v.choices.clone()
	v.jobs.Replace(func(context.Context) func() { return v.build(choices) })
}

// change applies one of the user's choices, without moving what they are looking at.
func (v *runView) change(choose func(*choices)) {
	choose(&v.choices)
	choices := v.choices.clone()

	v.jobs.Replace(func(context.Context) func() {
		show := v.build(choices)

		return func() {
			v.thread.transcript.Feed.HoldPlace()
			show()
		}
	})
}

// build runs in the background, and returns what shows the result.
func (v *runView) build(choices choices) (show func()) {
	built, err := v.builder.build(choices)
	if err != nil {
		return func() {
			v.requested = 0
			v.unreadable.Set(kit.ErrorNotice(err))
		}
	}

	return func() { v.show(built) }
}

func (v *runView) show(built builtRun) {
	previous := v.shown
	turnCount := len(v.turns)

	v.run = built.run
	v.shown = built.snapshot
	v.requested = max(v.requested, built.snapshot.Version)
	if v.card == nil {
		v.card = reply.NewCard(v.run, v.thread.host)
	}

	built.growTexts()
	v.turns = v.turns[:min(turnCount, len(built.turns))]
	for i, turn := range built.turns {
		if i == len(v.turns) {
			v.turns = append(v.turns, newTurnView(v, i))
		}
		v.turns[i].show(turn, i == len(built.turns)-1)
	}

	if previous.State != v.shown.State || work.FaultsDiffer(previous, v.shown) {
		v.faults.Set(work.Faults(v.run, v.shown, v.thread.host.Remedies)...)
		v.findReferrals(built.turns[len(built.turns)-1].Turn)
	}

	v.refreshQuestion()
	v.tick()

	if len(v.turns) != turnCount {
		v.thread.transcript.ShowViews()
		v.thread.selector.announce()
	}
}

// refreshQuestion shows the card of the question that waits, unless a later run has answered it.
func (v *runView) refreshQuestion() {
	if len(v.turns) == 0 {
		return
	}

	isWaiting := v.shown.State.Task().IsWaiting()
	isOpen := isWaiting && !v.isAnsweredLater()
	v.turns[len(v.turns)-1].pastQuestion.SetShown(!isOpen)

	if !isOpen {
		v.card.Hide()
		return
	}

	v.card.SetHasMessageBox(v.thread.hasMessageBox && v == v.thread.newest)
	v.card.CatchUp()
}

// isAnsweredLater reports whether the next run is on the same task, as a recorded `send --task-id` is.
func (v *runView) isAnsweredLater() bool {
	stored := &v.thread.stored
	next := indexOf(stored, v.id) + 1

	return next > 0 && next < len(stored.Runs) && stored.Runs[next].TaskID == v.shown.TaskID
}

func (v *runView) tick() {
	v.clock.Stop()
	if !v.isLive() || !v.shown.State.Active() {
		return
	}

	v.clock.Start(time.Second, func() {
		if v.thread.findShown(v.id) == v {
			v.turns[len(v.turns)-1].footer.refresh()
			v.tick()
		}
	})
}

// findReferrals looks for other agents that the newest answer refers to. It does nothing until the turn is over, so
// that half of a streamed address is never offered.
func (v *runView) findReferrals(turn timeline.Turn) {
	if turn.State.Active() || v != v.thread.newest {
		return
	}

	said := turn.Answer
	said.Results = said.Results[:min(len(said.Results), itemsPageSize)]

	loop.Go(func(context.Context) func() {
		referrals := catalog.Referrals(said.Parts())

		return func() { v.thread.host.OfferReferrals(referrals, v.referrals) }
	})
}
