package teams

import (
	"cmp"
	"fmt"

	"a2adesk/core/base/human"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/team"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/chart"
)

// graph shows the orchestrator and its steps, each to the right of those that it depends on.
type graph struct {
	*chart.Graph
	page *Page
	// stepIDs has an id for each node. That of the first, the orchestrator, is empty.
	stepIDs []string
}

func newGraph(page *Page, onSelect func(stepID string)) *graph {
	g := &graph{page: page}
	g.Graph = chart.NewGraph(func(index int) { onSelect(g.stepIDs[index]) })

	return g
}

// showPlan shows steps that have not begun.
func (g *graph) showPlan(view *team.View, selectedID string) {
	planned := view.Count(func(step *team.Progress) bool { return step.Role != team.Left })
	orchestrator := chart.Node{Title: "Orchestrator", Subtitle: human.Count(planned, "step") + " planned"}

	g.show(view, orchestrator, selectedID, func(step *team.Progress, node *chart.Node) {
		markMember(node, g.page.memberOf(step))

		if step.Role == team.StoodBy && len(step.DependsOn) == 0 {
			node.Subtitle = "stands by"
			node.IsDimmed = true
		}
	})
}

// showTurn shows how the steps of a turn stand.
func (g *graph) showTurn(turn *turnView, selectedID string) {
	g.show(&turn.view, orchestratorNode(&turn.view), selectedID, func(step *team.Progress, node *chart.Node) {
		if !turn.mayAct() { // What has become of a member says nothing about an earlier turn.
			return
		}

		markMember(node, g.page.memberOf(step))

		if id := step.ID; step.CanRetry() {
			node.Action = kit.MenuItem{Label: "Retry", Action: func() { turn.retry(id) }}
		}
	})
}

func (g *graph) show(
	view *team.View, orchestrator chart.Node, selectedID string, adapt func(*team.Progress, *chart.Node),
) {
	g.stepIDs = append(g.stepIDs[:0], "")
	nodes := []chart.Node{orchestrator}

	var edges []chart.Edge
	for i := range view.Steps {
		step := &view.Steps[i]
		node := stepNode(view, i)
		node.IsSelected = step.ID == selectedID
		adapt(step, &node)

		if len(step.DependsOn) == 0 {
			edges = append(edges, chart.Edge{From: 0, To: i + 1, Color: stepColor(step)})
		}
		for _, earlier := range step.DependsOn {
			node.Depth = max(node.Depth, nodes[earlier+1].Depth+1)
			edges = append(edges, chart.Edge{From: earlier + 1, To: i + 1, Color: resultColor(&view.Steps[earlier], step)})
		}

		g.stepIDs = append(g.stepIDs, step.ID)
		nodes = append(nodes, node)
	}

	g.Set(nodes, edges)
}

// wasCalled reports whether the step has been sent in its own turn.
func wasCalled(step *team.Progress) bool { return step.Begun && (!step.IsKept() || step.Declined) }

func stepColor(step *team.Progress) theme.Color {
	if !wasCalled(step) || step.Declined {
		return chart.Faint
	}
	return kit.StateBadge(step.State).Color
}

// resultColor lights the edge that a new result has been passed along.
func resultColor(from, to *team.Progress) theme.Color {
	if from.State.Task() != protocol.Completed || from.IsKept() {
		return chart.Faint
	}
	return stepColor(to)
}

func orchestratorNode(view *team.View) chart.Node {
	// The time leaves out the user's own, as each step's does.
	path, took := view.SlowestPath()
	for _, step := range path {
		took += step.Worked()
	}

	subtitle := fmt.Sprintf("turn %d · %s", view.Turn, human.Duration(took))
	badge := kit.StateBadge(view.State)

	switch counts := view.Counts(); {
	case view.FitsNobody:
		subtitle = fmt.Sprintf("turn %d · nobody", view.Turn)
		badge = kit.Badge{}
	case counts.Open+counts.Missing > 0:
		subtitle = fmt.Sprintf("%d of %d done", counts.Done, counts.Total)
	}

	return chart.Node{Title: "Orchestrator", Subtitle: subtitle, Badge: badge, IsBusy: team.IsUnfinished(view.State)}
}

func stepNode(view *team.View, index int) chart.Node {
	step := &view.Steps[index]
	node := chart.Node{
		Title:    step.Title,
		Subtitle: cmp.Or(step.DescribeRole(), view.DescribeStep(index)),
		Badge:    kit.StateBadge(step.State),
		Depth:    1,
		IsBusy:   step.Begun && team.IsUnfinished(step.State),
	}

	if count := len(step.DependsOn); count > 1 && step.When == "" && !step.Begun && !step.IsKept() {
		node.Subtitle = "after " + human.Count(count, "step") // Their names would not fit.
	}

	switch {
	case step.IsKept() || step.Role == team.Left:
		node.Badge = kit.Badge{}
		node.IsDimmed = true
	case step.State == "": // It is only planned.
	case step.IsMissing():
		node.Subtitle = string(step.State)
	case step.State == timeline.Queued && step.Role == team.StoodBy && !step.IsFinal:
		node.Subtitle = "stands by"
	case step.FollowUpRun != nil && step.State.Active():
		node.Badge.Label = "Late"
		node.Badge.Color = theme.Warning
	}

	return node
}

// markMember says on a node that its demo agent is stopped, slowed or another than its name says.
func markMember(node *chart.Node, m member) {
	switch {
	case m.condition == workbench.DemoStopped:
		node.Tag = kit.Badge{Label: string(m.condition), Color: theme.Error}
	case m.condition == workbench.DemoSlowed:
		node.Tag = kit.Badge{Label: string(m.condition), Color: theme.Warning}
	case m.demo != "" && m.standIn() != "":
		node.Tag = kit.Badge{Label: m.standIn(), Color: theme.Accent}
	}
}
