package kit

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

const tooltipDelay = 450 * time.Millisecond

// tooltip is a text that explains an area.
type tooltip struct {
	text string
	area Rect
	// owner, if it is set, gives the area instead, since a view may move before its tooltip shows.
	owner *Base
}

// tooltipState holds the window's one tooltip. The top layer draws it, because an overlay of its
// own would take the pointer and the keys.
var tooltipState struct {
	requested tooltip
	shown     bool
	delay     loop.Timer
}

// requestTooltip shows a tooltip after a delay, in place of any other. Its area is relative to the window.
func requestTooltip(t tooltip) {
	if t == tooltipState.requested {
		return
	}

	tooltipState.requested = t
	update(&tooltipState.shown, false)

	tooltipState.delay.Stop()
	if t.text != "" {
		tooltipState.delay.Start(tooltipDelay, func() { update(&tooltipState.shown, true) })
	}
}

func hideTooltip() { requestTooltip(tooltip{}) }

// showTruncatedText requests a tooltip with the whole of any truncated text under the pointer.
func (b *Base) showTruncatedText(event *desktop.MouseEvent) {
	for _, t := range b.pen.truncated {
		if !t.area.Contains(event.Position) {
			continue
		}

		origin := event.AbsolutePosition.Subtract(event.Position)
		t.area.X = round(t.area.X + origin.X)
		t.area.Y = round(t.area.Y + origin.Y)
		requestTooltip(t)
		return
	}

	hideTooltip()
}

func drawTooltip(p *Pen, window fyne.Size) {
	const (
		maxWidth      = 420
		margin        = 6
		anchorSpacing = 4
		paddingX      = 8
		paddingY      = 4
	)

	if !tooltipState.shown {
		return
	}

	t := tooltipState.requested
	anchor := t.area
	if t.owner != nil {
		if isStray(t.owner) {
			return
		}
		anchor = areaInWindow(t.owner.self)
	}

	style := theme.Caption.WithColor(theme.Surface)
	lineHeight := style.LineHeight()
	lines := wrapLines(human.Line(t.text, maxLabelLength), style, min(maxWidth, window.Width-40))

	var r Rect
	for _, line := range lines {
		r.W = max(r.W, TextWidth(line, style)+2*paddingX)
	}
	r.H = float32(len(lines))*lineHeight + 2*paddingY

	r.X = max(min(anchor.X, window.Width-margin-r.W), margin)
	r.Y = anchor.Y + anchor.H + anchorSpacing
	if r.Y+r.H > window.Height-margin { // Go above the anchor instead.
		r.Y = anchor.Y - r.H - anchorSpacing
	}

	p.Fill(r, theme.Foreground, theme.Radius)
	for i, line := range lines {
		top := r.Y + paddingY + float32(i)*lineHeight
		p.unclippedText(Rect{r.X + paddingX, top, r.W, lineHeight}, line, style)
	}
}
