package taps

import (
	"slices"

	"fyne.io/fyne/v2"

	"a2adesk/core/run"
	"a2adesk/core/run/trace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/chart"
)

// The ways to show a trace.
const (
	sequenceMode = iota
	graphMode
	listMode
)

// tracePane shows one trace as a sequence, a graph or a list, above its waterfall. They share one selection.
type tracePane struct {
	*kit.Box
	// onPicked is called when the user selects a call.
	onPicked func()

	diagram *diagram
	// selected is the call that is shown beside the pane, and the row of the sequence that is marked.
	selected arrow

	modes     *kit.Switch
	body      *kit.Box
	sequence  *sequence
	graph     *chart.Graph
	graphArea *kit.Scroll
	list      *kit.List
	waterfall *chart.Waterfall
	times     *kit.Text
}

// newTracePane takes the views that go before the switch in its top row.
func newTracePane(tools kit.View, onPicked func()) *tracePane {
	t := &tracePane{
		onPicked:  onPicked,
		body:      kit.Column(0),
		waterfall: chart.NewWaterfall(),
		times:     kit.NewText("", theme.Caption),
	}

	pickCall := func(index int) { t.pick(arrow{call: index}) }

	t.sequence = newSequence(t.pick)
	t.graph = chart.NewGraph(func(lane int) { pickCall(t.diagram.nextCallOf(lane, t.selected.call)) })
	t.graphArea = kit.NewScroll(t.graph)
	t.waterfall.OnPicked = pickCall

	t.list = kit.NewList(func(p *kit.Pen, index int, r kit.Rect) { t.diagram.drawListRow(p, index, r) })
	t.list.RowHeight = kit.TallRowHeight
	t.list.OnPicked = pickCall

	t.modes = kit.NewSwitch(kit.Segment, []string{"Sequence", "Graph", "List"}, func(int) {
		t.showMode()
		t.revealSelection()
	})

	toolbar := kit.Row(theme.Spacing, kit.Grow(tools), t.modes).PadEach(theme.Spacing, theme.Spacing, 14, theme.Margin)
	t.Box = kit.Column(0, toolbar, kit.Grow(t.layOut()))

	return t
}

// layOut leaves the waterfall out of a pane that is too short for both.
func (t *tracePane) layOut() kit.View {
	const minHeightForWaterfall = 320

	times := kit.Column(0, t.times).PadEach(4, theme.Margin, theme.Spacing, theme.Margin)
	bars := kit.Column(0, t.waterfall, times).PadEach(theme.Spacing, 0, 0, 0)

	// The times follow the last bar, or else stay at the bottom while the bars scroll.
	below := kit.NewDrawing(0, 0, func(p *kit.Pen, r kit.Rect) {
		room := r.H - theme.Spacing - times.HeightFor(r.W)
		t.waterfall.SetMaxRows(max(int(room/theme.RowHeight), 1))
		p.Child(bars, r)
	})
	both := kit.Stacked("trace", t.body, below, 0, 96).WithShare(0.66)

	return kit.NewAdaptive(func(size fyne.Size) kit.View {
		if size.Height < minHeightForWaterfall {
			return t.body
		}
		return both
	})
}

// show replaces the diagram. If that is of the same trace, it keeps the scroll positions, and the selection if the user
// made it.
func (t *tracePane) show(d *diagram, isChosen bool) {
	kept := -1
	if t.diagram != nil {
		kept = d.indexOf(keyOf(t.selectedCall()))
	}

	t.diagram = d
	t.selected.call = kept
	if kept < 0 || !isChosen {
		t.selected = arrow{}
	}
	if kept < 0 {
		t.startOver()
	}

	t.sequence.set(d)
	t.list.SetCount(len(d.Calls))
	t.times.SetText(d.times, theme.Caption)
	t.waterfall.Set(len(d.Calls), d.waterfallBar, d.End.Sub(d.Start), d.IsOpen)
	t.showMode()
}

// startOver follows the tail of a trace that is still open, and starts at the top of any other.
func (t *tracePane) startOver() {
	for _, list := range []*kit.List{t.sequence.rows, t.list, t.waterfall.List} {
		list.FollowTail()
		if !t.diagram.IsOpen {
			list.StartAt(0)
		}
	}

	t.graphArea.ToTop()
}

func (t *tracePane) selectedCall() *trace.Call { return t.diagram.Calls[t.selected.call] }

// showMode shows the view that the switch is at, and marks the selection in each.
func (t *tracePane) showMode() {
	views := []kit.View{sequenceMode: t.sequence, graphMode: t.graphArea, listMode: t.list}
	t.body.Set(kit.Grow(views[t.modes.Selected()]))

	t.sequence.rows.Select(t.sequence.rowOf(t.selected))
	t.list.Select(t.selected.call)
	t.waterfall.Select(t.selected.call)

	if t.modes.Selected() == graphMode {
		nodes := slices.Clone(t.diagram.nodes)
		nodes[t.diagram.places[t.selected.call].agentLane].IsSelected = true
		t.graph.Set(nodes, t.diagram.edges)
	}
}

func (t *tracePane) pick(picked arrow) {
	t.selected = picked
	t.showMode()
	t.revealSelection()
	t.onPicked()
}

func (t *tracePane) revealSelection() {
	t.waterfall.Reveal(t.selected.call)

	switch t.modes.Selected() {
	case sequenceMode:
		t.sequence.rows.Reveal(t.sequence.rowOf(t.selected))
		t.sequence.revealLanes(t.selected.call)
	case listMode:
		t.list.Reveal(t.selected.call)
	}
}

// selectRun selects a run's first call, if the trace has it.
func (t *tracePane) selectRun(id run.ID) {
	isOfRun := func(call *trace.Call) bool { return call.Run == id || call.SenderRun == id }

	if index := slices.IndexFunc(t.diagram.Calls, isOfRun); index >= 0 {
		t.selected = arrow{call: index}
		t.showMode()
		t.revealSelection()
	}
}
