package teams

import (
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/chart"
)

// waterfall shows when each step ran and for how long, and names the slowest path.
type waterfall struct {
	*kit.Box
	bars        *chart.Waterfall
	slowestPath *kit.Label
	// stepIDs has an id for each bar. That of the first, the planning, is empty.
	stepIDs []string
}

func newWaterfall(onSelect func(stepID string)) *waterfall {
	w := &waterfall{bars: chart.NewWaterfall(), slowestPath: kit.NewLabel("", theme.Caption)}
	w.bars.OnPicked = func(index int) { onSelect(w.stepIDs[index]) }

	note := kit.Column(0, w.slowestPath).Pad(theme.Margin, 0)
	w.Box = kit.Column(6, w.bars, note).Pad(0, theme.Spacing)

	return w
}

func (w *waterfall) show(view team.View, selectedID string) {
	w.stepIDs = append(w.stepIDs[:0], "")
	bars := []chart.Bar{{
		Title:    "Plan",
		Style:    theme.Body,
		End:      view.PlanningTime,
		Color:    theme.Muted,
		Duration: traffic.FormatDuration(view.PlanningTime),
	}}

	slowestPath, overhead := view.SlowestPath()
	highlightsPath := len(view.Steps) > 1 && !view.State.Active()
	for i := range view.Steps {
		step := &view.Steps[i]
		w.stepIDs = append(w.stepIDs, step.ID)
		bars = append(bars, stepBar(step, highlightsPath && slices.Contains(slowestPath, step)))
	}

	w.bars.SetMaxRows(len(bars))
	w.bars.Set(len(bars), func(index int) chart.Bar { return bars[index] }, view.Elapsed, view.State.Active())

	// The keys may have moved to a row that has no run to open.
	if selectedID != "" {
		w.bars.Select(slices.Index(w.stepIDs, selectedID))
	} else if !kit.HasFocus(w.bars) {
		w.bars.Select(-1)
	}

	w.slowestPath.SetText(describeSlowestPath(slowestPath, overhead))
}

func stepBar(step *team.Progress, isHighlighted bool) chart.Bar {
	if !step.Begun {
		return chart.Bar{Title: step.Title, Style: theme.MutedBody}
	}

	style := theme.Body
	if isHighlighted {
		style = theme.Strong
	}

	return chart.Bar{
		Title:    step.Title,
		Style:    style,
		Start:    step.Start,
		End:      step.End,
		Color:    stepColor(step),
		Duration: human.Duration(step.Worked()),
	}
}

func describeSlowestPath(path []*team.Progress, overhead time.Duration) string {
	if len(path) == 0 {
		return ""
	}

	var titles []string
	var waited time.Duration
	for _, step := range path {
		waited += step.Waited
		titles = append(titles, step.Title)
	}

	steps := human.Line("Slowest path: "+strings.Join(titles, ", then "), 200)
	if waited > 0 {
		steps += " · waiting for you " + human.Duration(waited)
	}

	return steps + " · orchestration itself " + traffic.FormatDuration(overhead)
}
