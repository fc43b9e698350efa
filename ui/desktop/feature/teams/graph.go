package teams

import (
	"fmt"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// graph draws the orchestrator and its steps, with an arc from each step to those that need it.
type graph struct {
	kit.Base
	view team.View
	// selected is a step's id, or empty for the orchestrator. It is marked only if marks is set.
	selected string
	marks    bool
	picked   func(stepID string)
	// targets holds a button for each place that has been on screen.
	targets map[int]*kit.Button
}

const (
	nodeHeight = 54
	nodePitch  = 68
	graphPad   = 14
	// arcRoom is kept free at the right for the arcs.
	arcRoom = 36
	// fanned is how many steps get a curve of their own. The rest hang from a trunk.
	fanned = 7
)

func newGraph(picked func(stepID string)) *graph {
	g := &graph{picked: picked, targets: map[int]*kit.Button{}}
	g.Init(g)
	return g
}

func (g *graph) show(view team.View, selected string, marks bool) {
	g.view = view
	g.selected = selected
	g.marks = marks
	g.Refresh()
}

func (g *graph) HeightFor(float32) float32 {
	return float32(max(len(g.view.Steps), 1))*nodePitch - (nodePitch - nodeHeight) + 2*graphPad
}

// node returns where a step is, or the orchestrator for -1.
func (g *graph) node(place int) kit.Rect {
	room := g.Size().Width - theme.Margin - arcRoom
	if place < 0 {
		return kit.Rect{X: theme.Margin, Y: graphPad + float32(min(max(len(g.view.Steps), 1), fanned)-1)*nodePitch/2, W: min(214, room*0.42), H: nodeHeight}
	}
	width := min(250, room*0.48)
	return kit.Rect{X: theme.Margin + room - width, Y: graphPad + float32(place)*nodePitch, W: width, H: nodeHeight}
}

// target returns the button that lies over a node, for the mouse and the keyboard alike.
func (g *graph) target(place int, title string) *kit.Button {
	if g.targets[place] == nil {
		g.targets[place] = kit.NewButton(kit.Area, title, func() {
			if place < 0 {
				g.picked("")
			} else {
				g.picked(g.view.Steps[place].ID)
			}
		})
	}

	return g.targets[place]
}

func inkOf(step *team.Progress) theme.Color {
	if !step.Begun {
		return theme.Muted.Opacity(0.45)
	}
	return kit.StateBadge(step.State).Color
}

func (g *graph) Draw(p *kit.Pen, _ fyne.Size) {
	hub := g.node(-1)
	from := fyne.NewPos(hub.X+hub.W, hub.Y+hub.H/2)
	about := human.Count(len(g.view.Steps), "step") + " planned"
	if g.view.State != "" {
		about = fmt.Sprintf("%d of %d done · %s", g.view.Count((*team.Progress).Over), len(g.view.Steps), human.Duration(g.view.Elapsed))
	}

	g.drawNode(p, -1, "Orchestrator", about, kit.StateBadge(g.view.State), team.Unfinished(g.view.State), g.selected == "")
	for i := range g.view.Steps {
		step := &g.view.Steps[i]
		r := g.node(i)
		to := fyne.NewPos(r.X, r.Y+r.H/2)
		reach := (r.X - from.X) / 2
		if i < fanned {
			p.Curve(from, to, reach, -reach, inkOf(step))
		} else if p.InSight(r) {
			p.Fill(kit.Rect{X: to.X - 14, Y: to.Y - nodePitch, W: 1, H: nodePitch}, theme.Muted.Opacity(0.45), 0)
			p.Fill(kit.Rect{X: to.X - 14, Y: to.Y, W: 14, H: 1}, inkOf(step), 0)
		}

		for _, earlier := range step.Earlier {
			bow := min(22+6*float32(i-earlier), arcRoom+6)
			end := fyne.NewPos(r.X+r.W, to.Y-6)
			if i-earlier <= 12 { // A longer one would be mostly off screen.
				p.Curve(fyne.NewPos(end.X, g.node(earlier).Y+nodeHeight/2+6), end, bow, bow, theme.Muted)
			}
			p.Icon(kit.Rect{X: end.X - 2, Y: end.Y - 6, W: 10, H: 12}, kit.IconLeft, 12, theme.Muted)
		}

		if p.InSight(r) {
			badge := kit.StateBadge(step.State)
			if step.FollowUpRun != nil && step.State.Active() {
				badge.Word = "Late"
				badge.Color = theme.Warn
			}
			g.drawNode(p, i, step.Title, g.view.Gist(i), badge, team.Unfinished(step.State), step.ID == g.selected)
		}
	}
}

func (g *graph) drawNode(p *kit.Pen, place int, title, about string, badge kit.Badge, busy, selected bool) {
	r := g.node(place)
	fill := theme.Raised
	line := theme.Border
	if busy {
		line = badge.Color
	}

	if selected && g.marks {
		fill = theme.Selected
		line = theme.Accent
	}

	p.Frame(r, fill, line, theme.Radius+1)
	p.Child(g.target(place, title), r)
	top := kit.Rect{X: r.X + 10, Y: r.Y + 7, W: r.W - 20, H: theme.PillHeight}
	p.Text(kit.Rect{X: top.X, Y: top.Y + 21, W: top.W, H: 18}, human.Line(about, 120), theme.Caption)

	switch {
	case badge.Word == "":
	case top.W-badge.Width() >= min(kit.Measure(title, theme.Strong)+4, 90):
		p.Pill(top.CutRight(badge.Width()), badge)
	default: // The name matters more than the word.
		p.Icon(top.CutRight(16), badge.Icon, 13, badge.Color)
	}

	p.Text(top, human.Line(title, 80), theme.Strong)
}
