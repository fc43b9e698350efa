package conversation

import (
	"slices"

	"a2adesk/core/run"
	"a2adesk/core/workbench/history"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/view/transcript"
)

// source gives a thread's runs to its transcript.
type source struct {
	thread *Thread
}

// Newest implements transcript.Source.
func (s source) Newest() *runView { return s.thread.newest }

// Earlier implements transcript.Source.
func (s source) Earlier(first *runView) transcript.Read[*runView] {
	stored := &s.thread.stored
	end := max(indexOf(stored, first.id), 0)

	return s.read(stored.Runs[max(end-transcript.PageSize, 0):end])
}

// Later implements transcript.Source.
func (s source) Later(last *runView) transcript.Read[*runView] {
	stored := &s.thread.stored
	start := indexOf(stored, last.id) + 1
	if start == 0 {
		return nil
	}

	return s.read(stored.Runs[start:min(start+transcript.PageSize, len(stored.Runs))])
}

func (s source) read(summaries []run.Summary) transcript.Read[*runView] {
	if len(summaries) == 0 {
		return nil
	}

	newest := s.thread.newest
	return func() func() []*runView { return readRuns(s.thread, summaries, newest).show }
}

// Views implements transcript.Run.
func (v *runView) Views() []kit.View {
	views := []kit.View{v.unreadable}
	for _, turn := range v.turns {
		views = append(views, turn.Box)
	}

	return views
}

// findShown returns nil unless the transcript holds the run.
func (t *Thread) findShown(id run.ID) *runView {
	return t.transcript.Find(func(v *runView) bool { return v.id == id })
}

func (t *Thread) pick(v *runView, item kit.View) {
	for _, turn := range v.turns {
		if item == kit.View(turn.Box) {
			t.selector.pick(turn, false)
		}
	}
}

// pageAround returns the runs that are read first when a conversation is opened at one of them.
func pageAround(c *history.Conversation, id run.ID) []run.Summary {
	end := min(indexOf(c, id)+transcript.PageSize/2+1, len(c.Runs))

	return c.Runs[max(end-transcript.PageSize, 0):end]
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
