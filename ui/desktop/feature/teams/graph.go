package teams

import (
	"fmt"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const (
	nodeHeight = 54
	// nodePitch is the distance from the top of one node to the top of the next.
	nodePitch    = 68
	graphPadding = 14
	// arcMargin is the width kept free on the right for the arcs between steps.
	arcMargin = 36
	// maxArcSpan is how many steps apart the ends of an arc may be. A longer one would be mostly off screen.
	maxArcSpan = 12
	// maxCurves is how many steps get their own curve from the orchestrator. The rest share a vertical line.
	maxCurves = 7
)

// orchestratorIndex stands for the orchestrator where a step's index is expected.
const orchestratorIndex = -1

// graph draws the orchestrator and its steps, with an arc from each step to those that depend on it.
type graph struct {
	kit.Base
	view team.View
	// selectedID is a step's id, or empty for the orchestrator.
	selectedID     string
	showsSelection bool
	onSelect       func(stepID string)
	// buttons holds, by index, a button for each node that has been on screen.
	buttons map[int]*kit.Button
}

// node is what one box of the graph shows.
type node struct {
	index      int
	title      string
	subtitle   string
	badge      kit.Badge
	isBusy     bool
	isSelected bool
}

func newGraph(onSelect func(stepID string)) *graph {
	g := &graph{onSelect: onSelect, buttons: map[int]*kit.Button{}}
	g.Init(g)

	return g
}

func (g *graph) show(view team.View, selectedID string, showsSelection bool) {
	g.view = view
	g.selectedID = selectedID
	g.showsSelection = showsSelection
	g.Refresh()
}

// rowCount is at least one, for the orchestrator.
func (g *graph) rowCount() int { return max(len(g.view.Steps), 1) }

func (g *graph) HeightFor(float32) float32 {
	return float32(g.rowCount()-1)*nodePitch + nodeHeight + 2*graphPadding
}

func (g *graph) nodeRect(index int) kit.Rect {
	available := g.Size().Width - theme.Margin - arcMargin

	if index == orchestratorIndex {
		// It is centred on the steps that have a curve.
		curves := min(g.rowCount(), maxCurves)
		y := graphPadding + float32(curves-1)*nodePitch/2
		return kit.Rect{X: theme.Margin, Y: y, W: min(214, available*0.42), H: nodeHeight}
	}

	width := min(250, available*0.48)
	y := graphPadding + float32(index)*nodePitch
	return kit.Rect{X: theme.Margin + available - width, Y: y, W: width, H: nodeHeight}
}

// nodeButton returns the button that covers a node, for both the mouse and the keyboard.
func (g *graph) nodeButton(index int, title string) *kit.Button {
	if button := g.buttons[index]; button != nil {
		return button
	}

	button := kit.NewButton(kit.Overlay, title, func() {
		if index == orchestratorIndex {
			g.onSelect("")
		} else {
			g.onSelect(g.view.Steps[index].ID)
		}
	})
	g.buttons[index] = button

	return button
}

func faintColor() theme.Color { return theme.Muted.WithOpacity(0.45) }

func stepColor(step *team.Progress) theme.Color {
	if !step.Begun {
		return faintColor()
	}
	return kit.StateBadge(step.State).Color
}

func (g *graph) Draw(p *kit.Pen, _ fyne.Size) {
	orchestrator := g.nodeRect(orchestratorIndex)
	origin := fyne.NewPos(orchestrator.X+orchestrator.W, orchestrator.Y+orchestrator.H/2)
	g.drawNode(p, orchestrator, g.orchestratorNode())

	for i := range g.view.Steps {
		r := g.nodeRect(i)
		g.drawLink(p, origin, i, r)
		g.drawDependencies(p, i, r)
		if p.InSight(r) {
			g.drawNode(p, r, g.stepNode(i))
		}
	}
}

func (g *graph) orchestratorNode() node {
	total := len(g.view.Steps)
	subtitle := human.Count(total, "step") + " planned"
	if g.view.State != "" {
		done := g.view.Count((*team.Progress).IsOver)
		subtitle = fmt.Sprintf("%d of %d done · %s", done, total, human.Duration(g.view.Elapsed))
	}

	return node{
		index:      orchestratorIndex,
		title:      "Orchestrator",
		subtitle:   subtitle,
		badge:      kit.StateBadge(g.view.State),
		isBusy:     team.IsUnfinished(g.view.State),
		isSelected: g.selectedID == "",
	}
}

func (g *graph) stepNode(index int) node {
	step := &g.view.Steps[index]
	badge := kit.StateBadge(step.State)
	if step.FollowUpRun != nil && step.State.Active() {
		badge.Label = "Late"
		badge.Color = theme.Warning
	}

	return node{
		index:      index,
		title:      step.Title,
		subtitle:   g.view.DescribeStep(index),
		badge:      badge,
		isBusy:     team.IsUnfinished(step.State),
		isSelected: step.ID == g.selectedID,
	}
}

// drawLink joins the orchestrator, at origin, to the left side of the step at r.
func (g *graph) drawLink(p *kit.Pen, origin fyne.Position, index int, r kit.Rect) {
	step := &g.view.Steps[index]
	end := fyne.NewPos(r.X, r.Y+r.H/2)

	if index < maxCurves {
		bend := (end.X - origin.X) / 2
		p.Curve(origin, end, bend, -bend, stepColor(step))
		return
	}

	if p.InSight(r) {
		const branchWidth = 14
		trunk := kit.Rect{X: end.X - branchWidth, Y: end.Y - nodePitch, W: 1, H: nodePitch}
		branch := kit.Rect{X: end.X - branchWidth, Y: end.Y, W: branchWidth, H: 1}
		p.Fill(trunk, faintColor(), 0)
		p.Fill(branch, stepColor(step), 0)
	}
}

// drawDependencies draws an arc to the right side of the step at r from each step that it waits for.
func (g *graph) drawDependencies(p *kit.Pen, index int, r kit.Rect) {
	end := fyne.NewPos(r.X+r.W, r.Y+r.H/2-6)
	arrowhead := kit.Rect{X: end.X - 2, Y: end.Y - 6, W: 10, H: 12}

	for _, earlier := range g.view.Steps[index].DependsOn {
		if span := index - earlier; span <= maxArcSpan {
			start := fyne.NewPos(end.X, g.nodeRect(earlier).Y+nodeHeight/2+6)
			bend := min(22+6*float32(span), arcMargin+6)
			p.Curve(start, end, bend, bend, theme.Muted)
		}
		p.Icon(arrowhead, kit.IconLeft, 12, theme.Muted)
	}
}

func (g *graph) drawNode(p *kit.Pen, r kit.Rect, n node) {
	fill := theme.Raised
	border := theme.Border
	switch {
	case n.isSelected && g.showsSelection:
		fill = theme.Selected
		border = theme.Accent
	case n.isBusy:
		border = n.badge.Color
	}

	p.Rectangle(r, fill, border, theme.Radius+1)
	p.Child(g.nodeButton(n.index, n.title), r)

	titleLine := kit.Rect{X: r.X + 10, Y: r.Y + 7, W: r.W - 20, H: theme.PillHeight}
	subtitleLine := kit.Rect{X: titleLine.X, Y: titleLine.Y + 21, W: titleLine.W, H: 18}
	p.Text(subtitleLine, human.Line(n.subtitle, 120), theme.Caption)

	if n.badge.Label != "" {
		minTitleWidth := min(kit.TextWidth(n.title, theme.Strong)+4, 90)
		if titleLine.W-n.badge.Width() >= minTitleWidth {
			p.Pill(titleLine.CutRight(n.badge.Width()), n.badge)
		} else { // The title matters more than the badge's word.
			p.Icon(titleLine.CutRight(16), n.badge.Icon, 13, n.badge.Color)
		}
	}

	p.Text(titleLine, human.Line(n.title, 80), theme.Strong)
}
