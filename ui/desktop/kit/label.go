package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
)

// maxLabelLength is more characters than any pane can show on one line.
const maxLabelLength = 400

// Label is one line of text, truncated to fit. A right click offers to copy it.
type Label struct {
	Base
	text string
	// line is the text made safe and short enough to show.
	line  string
	style theme.Style
}

// NewLabel makes a label.
func NewLabel(text string, style theme.Style) *Label {
	l := &Label{text: text, line: human.Line(text, maxLabelLength), style: style}
	l.Init(l)
	return l
}

// Labelled puts a label above a control.
func Labelled(label string, view View) *Box {
	return Column(3, NewLabel(label, theme.Body), view)
}

// SetText changes the text.
func (l *Label) SetText(text string) {
	l.text = text
	update(&l.line, human.Line(text, maxLabelLength))
}

// Width implements View.
func (l *Label) Width() float32 { return TextWidth(l.line, l.style) }

// HeightFor implements View.
func (l *Label) HeightFor(float32) float32 { return l.style.LineHeight() }

// Draw implements View.
func (l *Label) Draw(p *Pen, size fyne.Size) { p.Text(Bounds(size), l.line, l.style) }

// MouseIn implements desktop.Hoverable.
func (l *Label) MouseIn(event *desktop.MouseEvent) { l.showTruncatedText(event) }

// MouseMoved implements desktop.Hoverable.
func (l *Label) MouseMoved(event *desktop.MouseEvent) { l.showTruncatedText(event) }

// MouseOut implements desktop.Hoverable.
func (l *Label) MouseOut() { hideTooltip() }

// TappedSecondary offers to copy the whole text.
func (l *Label) TappedSecondary(event *fyne.PointEvent) {
	ShowMenuAt(event.AbsolutePosition, MenuItem{Label: "Copy", Action: func() { Copy(l.text) }})
}
