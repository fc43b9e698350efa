package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
)

// maxLabel is more characters than any pane can show on one line.
const maxLabel = 400

// Label is one line of text, cut to fit. A right click copies it.
type Label struct {
	Base
	text, line string
	style      theme.Style
}

// NewLabel makes a label.
func NewLabel(text string, style theme.Style) *Label {
	l := &Label{text: text, line: human.Line(text, maxLabel), style: style}
	l.Init(l)
	return l
}

// SetText changes the text.
func (l *Label) SetText(text string) {
	l.text = text
	update(&l.line, human.Line(text, maxLabel))
}

// Width implements View.
func (l *Label) Width() float32 { return Measure(l.line, l.style) }

// HeightFor implements View.
func (l *Label) HeightFor(float32) float32 { return l.style.LineHeight() }

// Draw implements View.
func (l *Label) Draw(p *Pen, size fyne.Size) { p.Text(Whole(size), l.line, l.style) }

// MouseIn implements desktop.Hoverable.
func (l *Label) MouseIn(event *desktop.MouseEvent) { l.offerCut(event) }

// MouseMoved implements desktop.Hoverable.
func (l *Label) MouseMoved(event *desktop.MouseEvent) { l.offerCut(event) }

// MouseOut implements desktop.Hoverable.
func (l *Label) MouseOut() { offerTip(tip{}) }

// TappedSecondary offers to copy the whole text.
func (l *Label) TappedSecondary(event *fyne.PointEvent) {
	ShowMenuAt(event.AbsolutePosition, MenuItem{Label: "Copy", Action: func() { Copy(l.text) }})
}

// Drawing is a view made of one function.
type Drawing struct {
	Base
	size fyne.Size
	draw func(*Pen, Rect)
}

// NewDrawing makes a drawing that would like to have a size.
func NewDrawing(width, height float32, draw func(p *Pen, r Rect)) *Drawing {
	d := &Drawing{size: fyne.NewSize(width, height), draw: draw}
	d.Init(d)
	return d
}

// Rule is a hairline across a column.
func Rule() View { return NewDrawing(0, 1, func(p *Pen, r Rect) { p.Fill(r, theme.Border, 0) }) }

// Width implements View.
func (d *Drawing) Width() float32 { return d.size.Width }

// HeightFor implements View.
func (d *Drawing) HeightFor(float32) float32 { return d.size.Height }

// Draw implements View.
func (d *Drawing) Draw(p *Pen, size fyne.Size) { d.draw(p, Whole(size)) }

// Labelled puts a label above a control.
func Labelled(label string, view View) *Box { return Column(3, NewLabel(label, theme.Body), view) }
