// Package chart draws who called whom, and when. Teams and traces share it.
package chart

import (
	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const (
	nodeHeight = 54
	// nodePitch is the distance from the top of one node to the top of the next.
	nodePitch    = 68
	maxNodeWidth = 250
	graphPadding = 14
	// arcMargin is the width kept free on the right for the arcs within the last column.
	arcMargin = 36
	// minColumnPitch keeps nodes readable. Those of deeper columns than fit share the last one.
	minColumnPitch = 128
	// maxArcSpan is how many rows apart the ends of an arc may be. A longer one would be mostly off screen.
	maxArcSpan = 12
	// maxCurves is how many nodes of a column get their own curve. The rest share a vertical line.
	maxCurves = 7
)

// Faint is the colour of something that has not begun.
var Faint = theme.Muted.WithOpacity(0.45)

// Node is one box of a graph.
type Node struct {
	Title    string
	Subtitle string
	Badge    kit.Badge
	// Depth is the node's column, from 0 at the left.
	Depth      int
	IsBusy     bool
	IsSelected bool
	// IsDimmed is for a node that has no part in what is shown.
	IsDimmed bool
	// Tag is a coloured word that takes the subtitle's place if there is no room for both.
	Tag kit.Badge
	// Action is a link on the node, if it has a label.
	Action kit.MenuItem
}

// Edge joins two nodes, by their indexes. It is a curve if it leads to a later column, and otherwise an arc
// with an arrowhead.
type Edge struct {
	From  int
	To    int
	Color theme.Color
}

// Graph draws nodes in columns, with the edges between them. It is as tall as they are.
type Graph struct {
	kit.Base
	nodes    []Node
	edges    []Edge
	onPicked func(index int)
	// buttons holds, by index, a button for each node that has been on screen.
	buttons map[int]*kit.Button
	// links is the same for the nodes' actions.
	links map[int]*kit.Button
}

// NewGraph makes an empty graph.
func NewGraph(onPicked func(index int)) *Graph {
	g := &Graph{onPicked: onPicked, buttons: map[int]*kit.Button{}, links: map[int]*kit.Button{}}
	g.Init(g)

	return g
}

// Set replaces what the graph shows.
func (g *Graph) Set(nodes []Node, edges []Edge) {
	g.nodes = nodes
	g.edges = edges
	g.Refresh()
}

// HeightFor implements kit.View.
func (g *Graph) HeightFor(width float32) float32 {
	return float32(newGrid(g.nodes, g.edges, width).rowCount-1)*nodePitch + nodeHeight + 2*graphPadding
}

// Draw implements kit.View.
func (g *Graph) Draw(p *kit.Pen, size fyne.Size) {
	grid := newGrid(g.nodes, g.edges, size.Width)

	for _, edge := range g.edges {
		from := grid.cells[edge.From]
		to := grid.cells[edge.To]
		if from.column < to.column {
			drawLink(p, grid.rect(from), grid.rect(to), to.row, edge.Color)
		} else {
			drawArc(p, grid.rect(from), grid.rect(to), edge.Color)
		}
	}

	for i, cell := range grid.cells {
		if r := grid.rect(cell); p.InSight(r) {
			g.drawNode(p, r, i)
		}
	}
}

// drawLink joins the right side of a node to the left side of one in a later column.
func drawLink(p *kit.Pen, from, to kit.Rect, toRow int, color theme.Color) {
	start := fyne.NewPos(from.X+from.W, from.Y+from.H/2)
	end := fyne.NewPos(to.X, to.Y+to.H/2)

	isNear := max(end.Y-start.Y, start.Y-end.Y) <= maxCurves*nodePitch/2
	if toRow < maxCurves || isNear {
		bend := (end.X - start.X) / 2
		p.Curve(start, end, bend, -bend, color)
		return
	}

	if p.InSight(to) {
		const branchWidth = 14
		trunk := kit.Rect{X: end.X - branchWidth, Y: end.Y - nodePitch, W: 1, H: nodePitch}
		branch := kit.Rect{X: end.X - branchWidth, Y: end.Y, W: branchWidth, H: 1}
		p.Fill(trunk, Faint, 0)
		p.Fill(branch, color, 0)
	}
}

// drawArc draws an arrow between the right sides of two nodes.
func drawArc(p *kit.Pen, from, to kit.Rect, color theme.Color) {
	start := fyne.NewPos(from.X+from.W, from.Y+from.H/2+6)
	end := fyne.NewPos(to.X+to.W, to.Y+to.H/2-6)

	if span := max(to.Y-from.Y, from.Y-to.Y) / nodePitch; span <= maxArcSpan {
		bend := min(22+6*span, arcMargin+6)
		if to.X < from.X { // It leads back to an earlier column, so it leaves from the near side.
			start.X = from.X
			p.Curve(start, end, -bend, bend, color)
		} else {
			p.Curve(start, end, bend, bend, color)
		}
	}

	if arrowhead := (kit.Rect{X: end.X - 2, Y: end.Y - 6, W: 10, H: 12}); p.InSight(arrowhead) {
		p.Icon(arrowhead, kit.IconLeft, 12, color)
	}
}

// nodeButton returns the button that covers a node, for both the mouse and the keyboard.
func (g *Graph) nodeButton(index int) *kit.Button {
	button := g.buttons[index]
	if button == nil {
		button = kit.NewButton(kit.Overlay, g.nodes[index].Title, func() { g.onPicked(index) })
		g.buttons[index] = button
	}

	button.SetLabel(g.nodes[index].Title)
	return button
}

func (g *Graph) drawNode(p *kit.Pen, r kit.Rect, index int) {
	n := &g.nodes[index]

	fill := theme.Raised
	border := theme.Border
	switch {
	case n.IsSelected:
		fill = theme.Selected
		border = theme.Accent
	case n.IsBusy:
		fill = n.Badge.Color.Tint()
		border = n.Badge.Color
	case n.IsDimmed:
		fill = theme.None
	}

	p.Rectangle(r, fill, border, theme.Radius+1)
	p.Child(g.nodeButton(index), r)

	titleLine := kit.Rect{X: r.X + 9, Y: r.Y + 7, W: r.W - 16, H: theme.PillHeight}
	subtitleLine := kit.Rect{X: titleLine.X, Y: titleLine.Y + 21, W: titleLine.W, H: 18}
	g.drawSubtitle(p, subtitleLine, index)

	title := human.Line(n.Title, 80)
	if n.Badge.Label != "" {
		minTitleWidth := min(kit.TextWidth(title, theme.Strong)+4, 90)
		if titleLine.W-n.Badge.Width() >= minTitleWidth {
			p.Pill(titleLine.CutRight(n.Badge.Width()), n.Badge)
		} else { // The title matters more than the badge's word.
			p.Icon(titleLine.CutRight(14), n.Badge.Icon, 13, n.Badge.Color)
		}
	}

	style := theme.Strong
	if n.IsDimmed {
		style.Color = theme.Muted
	}
	p.Text(titleLine, title, style)
}

func (g *Graph) drawSubtitle(p *kit.Pen, line kit.Rect, index int) {
	const spacing = 6
	n := &g.nodes[index]

	if n.Action.Label != "" {
		if g.links[index] == nil {
			g.links[index] = kit.NewButton(kit.SmallLink, "", func() { g.nodes[index].Action.Action() })
		}

		link := g.links[index]
		link.SetLabel(n.Action.Label)
		p.Child(link, line.CutRight(link.Width()))
		line.CutRight(spacing)
	}

	subtitle := human.Line(n.Subtitle, 120)
	if n.Tag.Label != "" {
		line.CutLeft(p.Text(line, human.Line(n.Tag.Label, 40), theme.Caption.WithColor(n.Tag.Color)) + spacing)
		if kit.TextWidth(subtitle, theme.Caption) > line.W {
			return
		}
	}

	p.Text(line, subtitle, theme.Caption)
}
