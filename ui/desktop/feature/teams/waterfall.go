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

// waterfall shows when each step of a turn ran and for how long, and names the slowest path.
type waterfall struct {
	*kit.Box
	bars *chart.Waterfall
	note *kit.Text
	// noted is the note's text.
	noted string
	// stepIDs has an id for each bar.
	stepIDs []string
}

func newWaterfall(onSelect func(stepID string)) *waterfall {
	w := &waterfall{bars: chart.NewWaterfall(), note: kit.NewText("", theme.Caption)}
	w.bars.OnPicked = func(index int) { onSelect(w.stepIDs[index]) }

	note := kit.Column(0, w.note).Pad(theme.Margin, 0)
	w.Box = kit.Column(6, w.bars, note).Pad(0, theme.Spacing)

	return w
}

// show leaves out the steps that were kept or have left, since they took no time.
func (w *waterfall) show(view *team.View, selectedID string, isPresenting bool) {
	w.stepIDs = w.stepIDs[:0]
	var bars []chart.Bar

	slowestPath, overhead := view.SlowestPath()
	highlightsPath := len(view.Steps) > 1 && !view.State.Active()
	for i := range view.Steps {
		step := &view.Steps[i]
		if wasCalled(step) || (!step.IsKept() && step.Role != team.Left) {
			w.stepIDs = append(w.stepIDs, step.ID)
			bars = append(bars, barOf(step, highlightsPath && slices.Contains(slowestPath, step)))
		}
	}

	w.bars.SetMaxRows(len(bars))
	w.bars.Set(len(bars), func(index int) chart.Bar { return bars[index] }, view.Elapsed, view.State.Active())
	w.bars.Select(slices.Index(w.stepIDs, selectedID))

	lines := []string{view.Counts().String()}
	if len(slowestPath) > 0 {
		lines = append(lines, describeSlowestPath(slowestPath, overhead, isPresenting))
	}

	switch {
	case len(view.Steps) == 0:
		lines = []string{"Nothing was sent."}
	case !isPresenting:
		lines = append(lines, "Click a specialist for its timeline, or to stop or swap it.")
	}

	if note := strings.Join(lines, "\n"); note != w.noted {
		w.noted = note
		w.note.SetText(note, theme.Caption)
	}
}

func barOf(step *team.Progress, isHighlighted bool) chart.Bar {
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

func describeSlowestPath(path []*team.Progress, overhead time.Duration, isPresenting bool) string {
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

	if isPresenting {
		return steps
	}

	return steps + " · orchestration itself " + traffic.FormatDuration(overhead)
}
