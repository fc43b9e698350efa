package kit

import (
	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
)

// TallRowHeight is the height of a list row of two lines.
const TallRowHeight = 50

// OneLineRow draws a list row of one line: an optional dot, a label, and an optional note at the right.
func (p *Pen) OneLineRow(r Rect, dot theme.Color, label, note string) {
	r = r.Inset(theme.Spacing, 0)

	if !dot.IsZero() {
		p.Dot(r.CutLeft(dotSize), dot)
		r.CutLeft(theme.Spacing)
	}

	if note != "" {
		rightHalf := r
		rightHalf.CutLeft(r.W / 2)
		noteWidth := p.TextRight(rightHalf, note, theme.Caption)
		r.CutRight(noteWidth + theme.Spacing)
	}

	p.Text(r, label, theme.Body)
}

// TwoLineRow draws a list row of two lines: a title with a badge, above details with a time. Any tags come before
// the details, as coloured words.
func (p *Pen) TwoLineRow(r Rect, title string, badge Badge, details, when string, tags ...Badge) {
	top := Rect{X: r.X + theme.Spacing, Y: r.Y + 6, W: r.W - 2*theme.Spacing, H: theme.PillHeight}
	bottom := Rect{X: top.X, Y: top.Y + 21, W: top.W, H: 17}

	p.Pill(top.CutRight(badge.Width()), badge)
	top.CutRight(theme.Spacing)
	p.Text(top, title, theme.Body)

	whenWidth := p.TextRight(bottom, when, theme.Caption)
	bottom.CutRight(whenWidth + theme.Spacing)
	for _, tag := range tags {
		bottom.CutLeft(p.Text(bottom, tag.Label, theme.Caption.WithColor(tag.Color)) + theme.Spacing)
	}
	p.Text(bottom, details, theme.Caption)
}

// IconRow draws a list row of two lines: a badge's icon and a title, above details.
func (p *Pen) IconRow(r Rect, badge Badge, title, details string) {
	line := Rect{r.X + 6, r.Y + 6, r.W - 14, 20}
	p.Icon(line.CutLeft(20), badge.Icon, 14, badge.Color)
	line.CutLeft(4)
	p.Text(line, human.Line(title, 200), theme.Body)

	line.Y += 19
	p.Text(line, human.Line(details, 200), theme.Caption)
}
