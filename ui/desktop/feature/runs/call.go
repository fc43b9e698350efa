package runs

import (
	"slices"

	"a2adesk/core/base/finding"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// Call is what a trace knows of one of a run's turns.
type Call struct {
	// Route says who called whom.
	Route   string
	Outcome kit.Badge
	Figures string
	// Notes say, each in its colour, what the tap did to the call and how it was linked.
	Notes []kit.Badge
	// Entry is the call's first in the run.
	Entry int
	// Findings are those that only the trace shows.
	Findings []finding.Finding
}

// callHeader takes the place of a view's header beside a trace.
type callHeader struct {
	shown   Call
	route   *kit.Label
	outcome *kit.Pill
	figures *kit.Label
	notes   *kit.Box
}

// ShowCall makes it the view of one call of a trace.
func (v *View) ShowCall(call Call) {
	if v.call == nil {
		v.call = v.newCallHeader()
	}

	h := v.call
	earlier := h.shown
	h.shown = call

	h.route.SetText(call.Route)
	h.outcome.SetBadge(call.Outcome)
	h.figures.SetText(call.Figures)

	if !slices.Equal(call.Notes, earlier.Notes) {
		var notes []kit.View
		for _, note := range call.Notes {
			notes = append(notes, kit.NewText(note.Label, theme.Caption.WithColor(note.Color)))
		}
		h.notes.Set(notes...)
	}

	if !slices.Equal(call.Findings, earlier.Findings) {
		v.loadCounts()
	}
	if call.Entry != earlier.Entry {
		v.GoToEntry(call.Entry)
	}
}

func (v *View) newCallHeader() *callHeader {
	h := &callHeader{
		route:   kit.NewLabel("", theme.Strong),
		outcome: kit.NewPill(kit.Badge{}),
		figures: kit.NewLabel("", theme.Caption),
		notes:   kit.Column(2).PadEach(4, 0, 0, 0),
	}

	row := kit.Row(theme.Spacing, h.route, h.outcome, kit.Grow(h.figures), v.header.more)
	v.top.Set(kit.Column(0, row, h.notes).PadEach(10, 12, 0, theme.Margin))

	v.header.clock.Stop()
	v.onward.Set()
	v.onward.Hide()

	return h
}

// ShowTabOf goes to the tab that another view is at.
func (v *View) ShowTabOf(other *View) { v.showTab(other.tabs.Selected()) }
