package kit

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// tip is a text that explains an area.
type tip struct {
	area Rect
	text string
	// of stands for the area if it is set, since a view may move before its tip shows.
	of *Base
}

// tooltip is drawn by whatever is on top. An overlay of its own would take the pointer and the keys.
var tooltip struct {
	offered tip
	shown   bool
	pause   loop.Timer
}

// offerTip shows a tip for an area of the window once the pointer has rested. The zero tip takes it away.
func offerTip(t tip) {
	if t == tooltip.offered {
		return
	}

	tooltip.offered = t
	update(&tooltip.shown, false)
	tooltip.pause.Stop()
	if t.text != "" {
		tooltip.pause.Start(450*time.Millisecond, func() { update(&tooltip.shown, true) })
	}
}

// offerCut offers the whole of any text under the pointer that had to be cut.
func (b *Base) offerCut(event *desktop.MouseEvent) {
	for _, cut := range b.pen.cut {
		if cut.area.Contains(event.Position) {
			origin := event.AbsolutePosition.Subtract(event.Position)
			cut.area.X, cut.area.Y = round(cut.area.X+origin.X), round(cut.area.Y+origin.Y)
			offerTip(cut)
			return
		}
	}

	offerTip(tip{})
}

func drawTip(p *Pen, window fyne.Size) {
	if !tooltip.shown {
		return
	}

	const margin, widest = 6, 420
	area := tooltip.offered.area
	style := theme.Caption.In(theme.Surface)
	if of := tooltip.offered.of; of != nil && isStray(of) {
		return
	} else if of != nil {
		area = *areaOf(of.self)
	}

	lines := wrapLines(human.Line(tooltip.offered.text, maxLabel), style, min(widest, window.Width-40))
	r := Rect{Y: area.Y + area.H + 4, H: float32(len(lines))*style.LineHeight() + 8}
	for _, line := range lines {
		r.W = max(r.W, Measure(line, style)+16)
	}

	r.X = max(min(area.X, window.Width-margin-r.W), margin)
	if r.Y+r.H > window.Height-margin {
		r.Y = area.Y - r.H - 4
	}

	p.Fill(r, theme.Ink, theme.Radius)
	for i, line := range lines {
		p.put(Rect{r.X + 8, r.Y + 4 + float32(i)*style.LineHeight(), r.W, style.LineHeight()}, line, style)
	}
}
