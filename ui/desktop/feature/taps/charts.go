package taps

import (
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/chart"
)

// graph returns a node for each lane, and an edge for each pair of a caller and an agent.
func (d *diagram) graph() ([]chart.Node, []chart.Edge) {
	nodes := make([]chart.Node, len(d.lanes))
	isPlaced := make([]bool, len(d.lanes))

	var edges []chart.Edge
	edgeIndexes := map[[2]int]int{}

	for i, place := range d.places {
		// An agent stands one column to the right of whoever first called it.
		isPlaced[place.callerLane] = true
		if !isPlaced[place.agentLane] {
			isPlaced[place.agentLane] = true
			nodes[place.agentLane].Depth = nodes[place.callerLane].Depth + 1
		}

		ends := [2]int{place.callerLane, place.agentLane}
		if _, isKnown := edgeIndexes[ends]; !isKnown {
			edgeIndexes[ends] = len(edges)
			edges = append(edges, chart.Edge{From: place.callerLane, To: place.agentLane})
		}
		edges[edgeIndexes[ends]].Color = OutcomeBadge(d.Calls[i]).Color
	}

	for i := range nodes {
		d.describeNode(&nodes[i], &d.lanes[i])
	}

	return nodes, edges
}

// describeNode gives a node the state of its agent's last call, or of one that is still open.
func (d *diagram) describeNode(node *chart.Node, l *lane) {
	node.Title = l.name
	if len(l.calls) == 0 {
		node.Subtitle = "Only calls others"
		return
	}

	var injected, mocked, failed int
	for _, index := range l.calls {
		call := d.Calls[index]
		if !node.IsBusy {
			node.Badge = OutcomeBadge(call)
			node.IsBusy = call.IsOpen
		}

		switch {
		case call.Injected != "":
			injected++
		case OutcomeBadge(call).Color == theme.Error:
			failed++
		case call.IsMocked:
			mocked++
		}
	}

	node.Subtitle = joinParts(
		human.Count(len(l.calls), "call"),
		countIfAny(injected, "injected"),
		countIfAny(failed, "failed"),
		countIfAny(mocked, "mocked"),
		"own time "+human.Duration(l.ownTime),
	)
}

func countIfAny(count int, word string) string {
	if count == 0 {
		return ""
	}
	return human.Number(count) + " " + word
}

// nextCallOf returns the first call of a lane's agent after the selected one, or else its first.
func (d *diagram) nextCallOf(lane, selected int) int {
	calls := d.lanes[lane].calls
	if len(calls) == 0 {
		return slices.IndexFunc(d.places, func(p place) bool { return p.callerLane == lane })
	}

	return calls[(slices.Index(calls, selected)+1)%len(calls)]
}

// waterfallBar returns a call's row of the waterfall.
func (d *diagram) waterfallBar(index int) chart.Bar {
	call := d.Calls[index]

	title := shortName(call.Agent)
	switch {
	case call.Injected != "":
		title += ", injected"
	case call.IsMocked:
		title += ", mocked"
	case call.IsRepeat:
		title += ", again"
	}

	style := theme.Body
	if d.isOnSlowestPath[call] && len(d.Calls) > 1 {
		style = theme.Strong
	}

	end := endOf(call)

	return chart.Bar{
		Title:    title,
		Style:    style,
		Depth:    call.Depth,
		Start:    call.Start.Sub(d.Start),
		End:      end.Sub(d.Start),
		Color:    barColor(call),
		Duration: human.Duration(end.Sub(call.Start)),
	}
}

// drawListRow draws a call's row of the list.
func (d *diagram) drawListRow(p *kit.Pen, index int, r kit.Rect) {
	call := d.Calls[index]
	when := "at " + human.Duration(call.Start.Sub(d.Start)) + " · " + Figures(call)
	marks := append(answerMarks(call), linkMarks(call)...)

	r = r.Inset(theme.Spacing, 0)
	p.TwoLineRow(r, Route(call), OutcomeBadge(call), requestLabel(call), when, marks...)
}
