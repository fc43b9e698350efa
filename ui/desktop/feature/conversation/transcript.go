package conversation

import (
	"context"
	"slices"

	"a2adesk/core/run"
	"a2adesk/core/workbench/history"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

const (
	// pageSize is how many runs are read at a time.
	pageSize = 10
	// maxRuns is how many the transcript holds before it drops those far from the screen. Each is measured at
	// every redraw.
	maxRuns = 30
)

// transcript is the stretch of a conversation's runs that is on or near the screen.
type transcript struct {
	thread *Thread
	feed   *kit.Feed
	column *kit.Box
	// runs follow each other in the conversation, oldest first.
	runs []*runView
	// version changes with the runs, so that a page which was read for other ones is dropped.
	version   int
	isReading bool
}

func newTranscript(thread *Thread) *transcript {
	t := &transcript{thread: thread, column: kit.Column(0).Pad(6, 6)}

	toEnd := kit.NewButton(kit.Secondary, "Latest", t.toEnd).WithIcon(kit.IconReceived).WithoutTabStop()
	t.feed = kit.NewFeed(t.column, kit.Row(0, toEnd).Card())
	t.feed.OnDrawn = t.readMore
	t.feed.OnPicked = t.pick

	return t
}

func (t *transcript) find(id run.ID) *runView {
	for _, v := range t.runs {
		if v.id == id {
			return v
		}
	}

	return nil
}

func (t *transcript) pick(item kit.View) {
	for _, v := range t.runs {
		for _, turn := range v.turns {
			if item == kit.View(turn.Box) {
				t.thread.selector.pick(turn, false)
			}
		}
	}
}

// reachesEnd reports whether no run comes after those that are held.
func (t *transcript) reachesEnd() bool {
	return len(t.runs) == 0 || t.runs[len(t.runs)-1] == t.thread.newest
}

func (t *transcript) replace(runs []*runView) {
	t.runs = runs
	t.version++
	t.showTurns()
}

func (t *transcript) append(v *runView) { t.replace(append(slices.Clip(t.runs), v)) }

func (t *transcript) keepOnly(keep func(*runView) bool) {
	isDropped := func(v *runView) bool { return !keep(v) }
	if !slices.ContainsFunc(t.runs, isDropped) {
		return
	}

	t.replace(slices.DeleteFunc(slices.Clone(t.runs), isDropped))
	if len(t.runs) == 0 {
		t.toEnd()
	}
}

// showTurns must be called when a run gains a turn.
func (t *transcript) showTurns() {
	var items []kit.View
	for _, v := range t.runs {
		items = append(items, v.unreadable)
		for _, turn := range v.turns {
			items = append(items, turn.Box)
		}
	}

	t.column.Set(items...)
}

// toEnd scrolls to the last turn. From far away it starts again with the newest run, and reads the others after it.
func (t *transcript) toEnd() {
	if newest := t.thread.newest; newest != nil && t.find(newest.id) == nil {
		t.replace([]*runView{newest})
	}

	t.feed.FollowTail()
}

// readMore reads the runs beyond an end that is nearly in sight, and drops those beyond one that is far from it.
func (t *transcript) readMore(nearTop, nearBottom bool) {
	if t.isReading || len(t.runs) == 0 {
		return
	}

	stored := &t.thread.stored
	first := indexOf(stored, t.runs[0].id)
	last := indexOf(stored, t.runs[len(t.runs)-1].id)

	switch {
	case nearTop && first > 0:
		t.read(stored.Runs[max(first-pageSize, 0):first], t.addEarlier)
	case nearBottom && last >= 0 && last+1 < len(stored.Runs):
		t.read(stored.Runs[last+1:min(last+1+pageSize, len(stored.Runs))], t.addLater)
	case len(t.runs) > maxRuns:
		t.read(nil, func([]*runView) { t.trim() })
	}
}

func (t *transcript) read(summaries []run.Summary, add func([]*runView)) {
	t.isReading = true
	version := t.version
	newest := t.thread.newest

	loop.Go(func(context.Context) func() {
		page := readRuns(t.thread, summaries, newest)

		return func() {
			t.isReading = false
			if version == t.version {
				add(page.show())
			} else {
				t.feed.Refresh() // The next draw asks again, if there is still a need.
			}
		}
	})
}

func (t *transcript) addEarlier(page []*runView) { t.replace(slices.Concat(page, t.runs)) }

func (t *transcript) addLater(page []*runView) {
	t.feed.HoldPlace()
	t.replace(slices.Concat(t.runs, page))
}

// trim drops the runs that are far from the screen.
func (t *transcript) trim() {
	isNear := func(v *runView) bool {
		return slices.ContainsFunc(v.turns, func(turn *turnView) bool { return t.feed.IsNearSight(turn.Box) })
	}

	first := slices.IndexFunc(t.runs, isNear)
	last := len(t.runs) - 1
	for last > first && !isNear(t.runs[last]) {
		last--
	}

	kept := t.runs[max(first-1, 0):min(last+2, len(t.runs))]
	if first >= 0 && len(kept) < len(t.runs) {
		t.replace(slices.Clone(kept))
	}
}

// pageAround returns the runs that are read first when a conversation is opened at one of them.
func pageAround(c *history.Conversation, id run.ID) []run.Summary {
	end := min(indexOf(c, id)+pageSize/2+1, len(c.Runs))

	return c.Runs[max(end-pageSize, 0):end]
}

// page is some runs whose views are built, but not yet filled in.
type page struct {
	views   []*runView
	updates []func()
}

// readRuns runs in the background. It uses the known views, any of which may be nil, rather than make second ones.
func readRuns(thread *Thread, summaries []run.Summary, known ...*runView) page {
	var p page
	for _, summary := range summaries {
		isSame := func(v *runView) bool { return v != nil && v.id == summary.ID }
		if index := slices.IndexFunc(known, isSame); index >= 0 {
			p.views = append(p.views, known[index])
			continue
		}

		v := newRunView(thread, summary.ID, nil)
		p.views = append(p.views, v)
		p.updates = append(p.updates, v.build(v.choices.clone()))
	}

	return p
}

// show fills in the views, on the UI thread.
func (p page) show() []*runView {
	for _, update := range p.updates {
		update()
	}

	return p.views
}
