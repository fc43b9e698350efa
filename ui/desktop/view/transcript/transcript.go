// Package transcript has what an agent's conversation and a team's share: the scrolling stretch of turns, the bubbles
// of what the user sent, and the box for the next message.
package transcript

import (
	"context"
	"slices"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

const (
	// PageSize is how many runs are read at a time.
	PageSize = 10
	// maxRuns is how many a transcript holds before it drops those far from the screen. Each is measured at
	// every redraw.
	maxRuns = 30
)

// Run is one of a conversation's runs, as it is shown.
type Run interface {
	comparable
	// Views returns what stands for the run in the transcript. Each can be clicked.
	Views() []kit.View
}

// Read reads some runs in the background. Its result fills them in on the UI thread, and returns them oldest first.
type Read[R Run] func() (show func() []R)

// Source is the whole of a conversation.
type Source[R Run] interface {
	// Newest returns the last run, or the zero value if there is none.
	Newest() R
	// Earlier returns the read of up to PageSize runs before one, or nil if there are none.
	Earlier(first R) Read[R]
	// Later is the same for the runs after one.
	Later(last R) Read[R]
}

// Transcript is the stretch of a conversation's runs that is on or near the screen.
type Transcript[R Run] struct {
	Feed *kit.Feed
	// OnPicked is called for a click on one of a run's views that no control has used.
	OnPicked func(run R, view kit.View)

	source Source[R]
	column *kit.Box
	// runs follow each other in the conversation, oldest first.
	runs []R
	// version changes with the runs, so that a page which was read for other ones is dropped.
	version   int
	isReading bool
}

// New makes an empty transcript.
func New[R Run](source Source[R]) *Transcript[R] {
	t := &Transcript[R]{source: source, column: kit.Column(0).Pad(6, 6)}

	toEnd := kit.NewButton(kit.Secondary, "Latest", t.ToEnd).WithIcon(kit.IconReceived).WithoutTabStop()
	t.Feed = kit.NewFeed(t.column, kit.Row(0, toEnd).Card())
	t.Feed.OnDrawn = t.readMore
	t.Feed.OnPicked = t.pick

	return t
}

// Highlight marks the box of the turn that the user has picked, or takes the mark away.
func Highlight(turn *kit.Box, on bool) {
	background := theme.None
	if on {
		background = theme.Accent.WithOpacity(0.06)
	}

	turn.WithBackground(background).Refresh()
}

// Runs returns those that are held, oldest first. The caller must not change the slice.
func (t *Transcript[R]) Runs() []R { return t.runs }

// Find returns the first run held that passes a test, or the zero value.
func (t *Transcript[R]) Find(test func(R) bool) (found R) {
	if i := slices.IndexFunc(t.runs, test); i >= 0 {
		found = t.runs[i]
	}

	return found
}

func (t *Transcript[R]) pick(view kit.View) {
	for _, run := range t.runs {
		if slices.Contains(run.Views(), view) {
			t.OnPicked(run, view)
		}
	}
}

// Replace holds other runs.
func (t *Transcript[R]) Replace(runs []R) {
	t.runs = runs
	t.version++
	t.ShowViews()
}

// Append adds the run that is about to be the source's newest, unless the transcript is far from the end.
func (t *Transcript[R]) Append(run R) {
	if len(t.runs) == 0 || t.runs[len(t.runs)-1] == t.source.Newest() {
		t.Replace(append(slices.Clip(t.runs), run))
	}
}

// KeepOnly drops the runs that fail a test.
func (t *Transcript[R]) KeepOnly(keep func(R) bool) {
	isDropped := func(run R) bool { return !keep(run) }
	if !slices.ContainsFunc(t.runs, isDropped) {
		return
	}

	t.Replace(slices.DeleteFunc(slices.Clone(t.runs), isDropped))
	if len(t.runs) == 0 {
		t.ToEnd()
	}
}

// ShowViews must be called when a run's Views have changed.
func (t *Transcript[R]) ShowViews() {
	var views []kit.View
	for _, run := range t.runs {
		views = append(views, run.Views()...)
	}

	t.column.Set(views...)
}

// ToEnd scrolls to the last turn. From far away it starts again with the newest run, and reads the others after it.
func (t *Transcript[R]) ToEnd() {
	var none R
	if newest := t.source.Newest(); newest != none && !slices.Contains(t.runs, newest) {
		t.Replace([]R{newest})
	}

	t.Feed.FollowTail()
}

// readMore reads the runs beyond an end that is nearly in sight, and drops those beyond one that is far from it.
func (t *Transcript[R]) readMore(nearTop, nearBottom bool) {
	if t.isReading || len(t.runs) == 0 {
		return
	}

	earlier := t.source.Earlier(t.runs[0])
	later := t.source.Later(t.runs[len(t.runs)-1])

	switch {
	case nearTop && earlier != nil:
		t.read(earlier, t.addEarlier)
	case nearBottom && later != nil:
		t.read(later, t.addLater)
	case len(t.runs) > maxRuns: // They cannot be dropped during a draw.
		nothing := func() func() []R { return func() []R { return nil } }
		t.read(nothing, func([]R) { t.trim() })
	}
}

func (t *Transcript[R]) read(read Read[R], add func([]R)) {
	t.isReading = true
	version := t.version

	loop.Go(func(context.Context) func() {
		show := read()

		return func() {
			t.isReading = false
			if version == t.version {
				add(show())
			} else {
				t.Feed.Refresh() // The next draw asks again, if there is still a need.
			}
		}
	})
}

func (t *Transcript[R]) addEarlier(page []R) { t.Replace(slices.Concat(page, t.runs)) }

func (t *Transcript[R]) addLater(page []R) {
	t.Feed.HoldPlace()
	t.Replace(slices.Concat(t.runs, page))
}

// trim drops the runs that are far from the screen.
func (t *Transcript[R]) trim() {
	isNear := func(run R) bool { return slices.ContainsFunc(run.Views(), t.Feed.IsNearSight) }

	first := slices.IndexFunc(t.runs, isNear)
	last := len(t.runs) - 1
	for last > first && !isNear(t.runs[last]) {
		last--
	}

	kept := t.runs[max(first-1, 0):min(last+2, len(t.runs))]
	if first >= 0 && len(kept) < len(t.runs) {
		t.Replace(slices.Clone(kept))
	}
}
