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

// waterfall draws when each step ran and for how long, and names the slowest path.
type waterfall struct {
	kit.Base
	view team.View
}

const waterfallPad = 8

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
	return float32(len(w.view.Steps)+2)*theme.RowHeight + waterfallPad
}

func (w *waterfall) Draw(p *kit.Pen, size fyne.Size) {
	row := kit.Rect{X: theme.Margin, Y: waterfallPad, W: size.Width - 2*theme.Margin, H: theme.RowHeight}
	// While it is young the scale stands still, so that the bars are seen to grow.
	span := max(w.view.Elapsed, time.Microsecond)
	if w.view.State.Active() {
		span = max(span, time.Second)
	}

	draw := func(title string, style theme.Style, start, end time.Duration, ink theme.Color, figure string) {
		track := row
		row.Y += row.H
		if !p.InSight(track) {
			return
		}

		p.Text(track.CutLeft(108), human.Line(title, 40), style)
		p.TextRight(track.CutRight(66), figure, theme.ID)
		if scale := (track.W - 4) / float32(span); ink != (theme.Color{}) {
			p.Fill(kit.Rect{X: track.X + float32(start)*scale, Y: track.Y + 9, W: max(float32(end-start)*scale, 4), H: 10}, ink, 3)
		}
	}

	path, own := w.view.SlowestPath()
	draw("Plan", theme.Body, 0, w.view.Planned, theme.Muted, traffic.Milliseconds(w.view.Planned))
	for i := range w.view.Steps {
		switch step := &w.view.Steps[i]; {
		case !step.Begun:
			draw(step.Title, theme.Quiet, 0, 0, theme.Color{}, "")
		case slices.Contains(path, step) && len(w.view.Steps) > 1 && !w.view.State.Active():
			draw(step.Title, theme.Strong, step.Start, step.End, inkOf(step), human.Duration(step.End-step.Start))
		default:
			draw(step.Title, theme.Body, step.Start, step.End, inkOf(step), human.Duration(step.End-step.Start))
		}
	}

	var names []string
	for _, step := range path {
		names = append(names, step.Title)
	}

	if names != nil {
		p.Text(row, human.Line("Slowest path: "+strings.Join(names, ", then "), 200)+" · orchestration itself "+traffic.Milliseconds(own), theme.Caption)
	}
}
