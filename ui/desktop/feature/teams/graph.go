package teams

import (
	"fmt"

	"a2adesk/core/base/human"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/chart"
)

// graph shows the orchestrator and its steps, with an arc from each step to those that depend on it.
type graph struct {
	*chart.Graph
	// stepIDs has an id for each node. That of the first, the orchestrator, is empty.
	stepIDs []string
}

func newGraph(onSelect func(stepID string)) *graph {
	g := new(graph)
	g.Graph = chart.NewGraph(func(index int) { onSelect(g.stepIDs[index]) })

	return g
}

// show takes a step's id as selectedID, or an empty one for the orchestrator.
func (g *graph) show(view team.View, selectedID string, showsSelection bool) {
	g.stepIDs = append(g.stepIDs[:0], "")
	nodes := []chart.Node{orchestratorNode(&view)}

	var edges []chart.Edge
	for i := range view.Steps {
		step := &view.Steps[i]
		g.stepIDs = append(g.stepIDs, step.ID)
		nodes = append(nodes, stepNode(&view, i))

		edges = append(edges, chart.Edge{From: 0, To: i + 1, Color: stepColor(step)})
		for _, earlier := range step.DependsOn {
			edges = append(edges, chart.Edge{From: earlier + 1, To: i + 1, Color: theme.Muted})
		}
	}

	for i, id := range g.stepIDs {
		nodes[i].IsSelected = showsSelection && id == selectedID
	}

	g.Set(nodes, edges)
}

func stepColor(step *team.Progress) theme.Color {
	if !step.Begun {
		return chart.Faint
	}
	return kit.StateBadge(step.State).Color
}

func orchestratorNode(view *team.View) chart.Node {
	total := len(view.Steps)
	subtitle := human.Count(total, "step") + " planned"
	if view.State != "" {
		done := view.Count((*team.Progress).IsOver)
		subtitle = fmt.Sprintf("%d of %d done · %s", done, total, human.Duration(view.Elapsed))
	}

	return chart.Node{
		Title:    "Orchestrator",
		Subtitle: subtitle,
		Badge:    kit.StateBadge(view.State),
		IsBusy:   team.IsUnfinished(view.State),
	}
}

func stepNode(view *team.View, index int) chart.Node {
	step := &view.Steps[index]
	badge := kit.StateBadge(step.State)
	if step.FollowUpRun != nil && step.State.Active() {
		badge.Label = "Late"
		badge.Color = theme.Warning
	}

	return chart.Node{
		Title:    step.Title,
		Subtitle: view.DescribeStep(index),
		Badge:    badge,
		Depth:    1,
		IsBusy:   team.IsUnfinished(step.State),
	}
}
