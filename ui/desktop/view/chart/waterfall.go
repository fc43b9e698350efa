package chart

import (
	"time"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const (
	minBarWidth = 4
	// depthIndent is how far each level moves a title to the right, up to maxIndents levels.
	depthIndent = 14
	maxIndents  = 5
)

// Bar is one row of a waterfall.
type Bar struct {
	Title string
	Style theme.Style
	// Depth indents the title.
	Depth int
	// Start and End count from the start of the axis.
	Start time.Duration
	End   time.Duration
	// Color is zero for a row with no bar.
	Color    theme.Color
	Duration string
}

// Waterfall is a list of bars on one axis of time. It asks only for the bars that are in sight.
type Waterfall struct {
	*kit.List
	axis  time.Duration
	barAt func(index int) Bar
}

// NewWaterfall makes an empty waterfall.
func NewWaterfall() *Waterfall {
	w := new(Waterfall)
	w.List = kit.NewList(w.drawRow)

	return w
}

// Set replaces the bars. The axis of something that is still going on is fixed during its first second, so that
// the bars visibly grow.
func (w *Waterfall) Set(count int, barAt func(index int) Bar, elapsed time.Duration, isGrowing bool) {
	w.axis = max(elapsed, time.Microsecond)
	if isGrowing {
		w.axis = max(elapsed, time.Second)
	}

	w.barAt = barAt
	w.SetCount(count)
}

func (w *Waterfall) drawRow(p *kit.Pen, index int, r kit.Rect) {
	if !p.InSight(r) {
		return
	}

	bar := w.barAt(index)
	r = r.Inset(theme.Margin, 0)

	title := r.CutLeft(min(max(r.W/4, 108), 200))
	title.CutLeft(float32(min(bar.Depth, maxIndents)) * depthIndent)
	title.CutRight(theme.Spacing)
	p.Text(title, human.Line(bar.Title, 80), bar.Style)
	p.TextRight(r.CutRight(66), bar.Duration, theme.ID)
	if bar.Color.IsZero() {
		return
	}

	scale := (r.W - minBarWidth) / float32(w.axis)
	x := r.X + float32(bar.Start)*scale
	width := max(float32(bar.End-bar.Start)*scale, minBarWidth)
	p.Fill(kit.Rect{X: x, Y: r.Y + 9, W: width, H: 10}, bar.Color, 3)
}
