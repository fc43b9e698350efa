package teams

import (
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const (
	waterfallPadding = 8
	minBarWidth      = 4
)

// waterfall draws when each step ran and for how long, and names the slowest path.
type waterfall struct {
	kit.Base
	view team.View
}

// waterfallRow is a title, a bar and the bar's duration as text.
type waterfallRow struct {
	title string
	style theme.Style
	start time.Duration
	end   time.Duration
	// color is zero for a row with no bar.
	color    theme.Color
	duration string
}

func newWaterfall() *waterfall {
	w := new(waterfall)
	w.Init(w)

	return w
}

func (w *waterfall) show(view team.View) {
	w.view = view
	w.Refresh()
}

func (w *waterfall) HeightFor(float32) float32 {
	rows := len(w.view.Steps) + 2 // Planning and the slowest path have a row each.
	return float32(rows)*theme.RowHeight + waterfallPadding
}

func (w *waterfall) Draw(p *kit.Pen, size fyne.Size) {
	r := kit.Rect{X: theme.Margin, Y: waterfallPadding, W: size.Width - 2*theme.Margin, H: theme.RowHeight}

	w.drawRow(p, r, waterfallRow{
		title:    "Plan",
		style:    theme.Body,
		end:      w.view.PlanningTime,
		color:    theme.Muted,
		duration: traffic.FormatDuration(w.view.PlanningTime),
	})
	r.Y += r.H

	slowestPath, overhead := w.view.SlowestPath()
	highlightsPath := len(w.view.Steps) > 1 && !w.view.State.Active()
	for i := range w.view.Steps {
		step := &w.view.Steps[i]
		isHighlighted := highlightsPath && slices.Contains(slowestPath, step)
		w.drawRow(p, r, stepRow(step, isHighlighted))
		r.Y += r.H
	}

	if len(slowestPath) > 0 {
		p.Text(r, describeSlowestPath(slowestPath, overhead), theme.Caption)
	}
}

func stepRow(step *team.Progress, isHighlighted bool) waterfallRow {
	if !step.Begun {
		return waterfallRow{title: step.Title, style: theme.MutedBody}
	}

	style := theme.Body
	if isHighlighted {
		style = theme.Strong
	}

	return waterfallRow{
		title:    step.Title,
		style:    style,
		start:    step.Start,
		end:      step.End,
		color:    stepColor(step),
		duration: human.Duration(step.Worked()),
	}
}

func (w *waterfall) drawRow(p *kit.Pen, r kit.Rect, row waterfallRow) {
	if !p.InSight(r) {
		return
	}

	p.Text(r.CutLeft(108), human.Line(row.title, 40), row.style)
	p.TextRight(r.CutRight(66), row.duration, theme.ID)
	if row.color == (theme.Color{}) {
		return
	}

	scale := (r.W - minBarWidth) / float32(w.axisLength())
	x := r.X + float32(row.start)*scale
	width := max(float32(row.end-row.start)*scale, minBarWidth)
	p.Fill(kit.Rect{X: x, Y: r.Y + 9, W: width, H: 10}, row.color, 3)
}

// axisLength returns the time that the full width stands for. It is fixed during an active run's first
// second, so that the bars visibly grow.
func (w *waterfall) axisLength() time.Duration {
	if w.view.State.Active() {
		return max(w.view.Elapsed, time.Second)
	}
	return max(w.view.Elapsed, time.Microsecond)
}

func describeSlowestPath(path []*team.Progress, overhead time.Duration) string {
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
