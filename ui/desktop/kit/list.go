package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
)

// List shows any number of rows of one height, of which one may be selected.
type List struct {
	control
	// OnPicked is called when the user clicks a row or moves to it with the keys.
	OnPicked func(index int)
	// OnActivated is called for a click or Enter.
	OnActivated func(index int)
	// Menu gives the items for a right click, or the keyboard's menu key.
	Menu func(index int) []MenuItem
	// OnKey sees each key first, and reports whether it dealt with it.
	OnKey func(*fyne.KeyEvent) bool
	// Typed is called with each character typed.
	Typed func(rune)
	// OnShown is told, as the list is drawn, which rows are in sight.
	OnShown func(first, count int)
	// Inset keeps the rows this far from the sides.
	Inset     float32
	RowHeight float32
	// MaxRows makes the list as tall as its rows, up to this many.
	MaxRows int

	drawRow         func(p *Pen, index int, r Rect)
	count           int
	selected, hover int
	// tails makes the list follow new rows for as long as the user stays at the bottom.
	tails, following bool
	byMouse          bool
	bar              *scroller
}

// NewList makes an empty list.
func NewList(drawRow func(p *Pen, index int, r Rect)) *List {
	l := &List{drawRow: drawRow, RowHeight: theme.RowHeight, selected: -1, hover: -1, bar: newScroller()}
	l.bar.moved = func() { l.following = l.tails && l.bar.offset >= l.bar.end()-1 }
	l.Init(l)
	return l
}

// FollowTail goes to the last row, and stays with it until the user scrolls away.
func (l *List) FollowTail() {
	l.tails = true
	update(&l.following, true)
}

// Following reports whether the list is staying with its last row.
func (l *List) Following() bool { return l.following }

// SetCount sets the number of rows, and has them drawn again.
func (l *List) SetCount(count int) {
	l.count = count
	invalidate()
}

// SetMaxRows changes MaxRows for a list that may be on screen.
func (l *List) SetMaxRows(rows int) { update(&l.MaxRows, rows) }

// Select highlights a row, or none for -1.
func (l *List) Select(index int) { update(&l.selected, index) }

// Selected returns the highlighted row, or -1.
func (l *List) Selected() int { return l.selected }

// Reveal scrolls to a row.
func (l *List) Reveal(index int) {
	Redraw()
	top := float64(index) * float64(l.RowHeight)
	l.bar.reveal(top, top+float64(l.RowHeight))
}

// StartAt puts a row at the top, as far as there are rows to fill the rest.
func (l *List) StartAt(index int) {
	l.bar.offset = float64(index) * float64(l.RowHeight)
	l.following = false
}

// Marked draws a row of two lines behind a badge's icon.
func (p *Pen) Marked(r Rect, badge Badge, title, facts string) {
	line := Rect{r.X + 6, r.Y + 6, r.W - 14, 20}
	p.Icon(line.CutLeft(20), badge.Icon, 14, badge.Color)
	line.CutLeft(4)
	p.Text(line, human.Line(title, 200), theme.Body)
	line.Y += 19
	p.Text(line, human.Line(facts, 200), theme.Caption)
}

// HeightFor implements View.
func (l *List) HeightFor(float32) float32 { return float32(min(l.count, l.MaxRows)) * l.RowHeight }

// Draw implements View.
func (l *List) Draw(p *Pen, size fyne.Size) {
	height := float64(l.RowHeight)
	l.bar.fit(float64(l.count)*height, size)
	if l.following {
		l.bar.offset = l.bar.end()
	}

	first := int(l.bar.offset / height)
	if l.OnShown != nil {
		l.OnShown(first, int(l.bar.viewport/height)+2)
	}

	radius := float32(theme.Radius)
	if l.tails { // A log runs from edge to edge.
		radius = 0
	}

	for i := first; i < l.count && float64(i)*height < l.bar.offset+l.bar.viewport; i++ {
		r := Rect{l.Inset, l.topOf(i), size.Width - 2*l.Inset, l.RowHeight}
		switch {
		case i == l.selected && l.focused && !l.byMouse:
			p.Frame(r, theme.Selected, theme.Accent, radius)
		case i == l.selected:
			p.Fill(r, theme.Selected, radius)
		case i == l.hover:
			p.Fill(r, theme.Hover, radius)
		}

		l.drawRow(p, i, r)
	}

	if l.focused && l.selected < 0 && !l.byMouse {
		p.Frame(Whole(size).Inset(l.Inset, 0), theme.Color{}, theme.Accent, radius)
	}

	l.bar.drawBar(p, size)
}

func (l *List) topOf(row int) float32 {
	return round(float32(float64(row)*float64(l.RowHeight) - l.bar.offset))
}

func (l *List) rowAt(at fyne.Position) int {
	if row := int((float64(at.Y) + l.bar.offset) / float64(l.RowHeight)); row < l.count {
		return row
	}
	return -1
}

func (l *List) pick(index int) {
	index = min(max(index, 0), l.count-1)
	if index < 0 {
		return
	}

	offerTip(tip{})
	l.Select(index)
	l.Reveal(index)
	top := l.topOf(index)
	l.bringIntoSight(top, top+l.RowHeight)
	if l.OnPicked != nil {
		l.OnPicked(index)
	}
}

func (l *List) activate() {
	if l.OnActivated != nil && l.selected >= 0 && l.selected < l.count {
		l.OnActivated(l.selected)
	}
}

func (l *List) focusTarget() fyne.Focusable { return l }

// FocusLost implements fyne.Focusable.
func (l *List) FocusLost() {
	l.byMouse = false
	l.control.FocusLost()
}

// Tapped implements fyne.Tappable.
func (l *List) Tapped(event *fyne.PointEvent) {
	if row := l.rowAt(event.Position); row >= 0 {
		Window().Canvas().Focus(l)
		l.byMouse = true
		l.pick(row)
		l.activate()
	}
}

// TappedSecondary implements fyne.SecondaryTappable.
func (l *List) TappedSecondary(event *fyne.PointEvent) {
	if row := l.rowAt(event.Position); row >= 0 && l.Menu != nil {
		ShowMenuAt(event.AbsolutePosition, l.Menu(row)...)
	}
}

// TypedKey moves through the rows.
func (l *List) TypedKey(key *fyne.KeyEvent) {
	page := int(l.Size().Height / l.RowHeight)
	steps := map[fyne.KeyName]int{
		fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -page, fyne.KeyPageDown: page, fyne.KeyHome: -l.count, fyne.KeyEnd: l.count,
	}
	if l.OnKey != nil && l.OnKey(key) {
		return
	}

	if asksForMenu(key) && l.Menu != nil && l.selected >= 0 && l.selected < l.count {
		area := areaOf(l)
		ShowMenuAt(fyne.NewPos(area.X+40, area.Y+l.topOf(l.selected+1)-4), l.Menu(l.selected)...)
	} else if step, moves := steps[key.Name]; moves {
		l.byMouse = l.byMouse && l.MaxRows > 0
		l.pick(l.selected + step)
	} else if !l.sharedKey(key) && activates(key) {
		l.activate()
	}
}

// TypedRune implements fyne.Focusable.
func (l *List) TypedRune(r rune) {
	if l.Typed != nil {
		l.Typed(r)
	}
}

// Scrolled implements fyne.Scrollable.
func (l *List) Scrolled(event *fyne.ScrollEvent) {
	l.hover = -1
	offerTip(tip{})
	l.wheel(l.bar, event)
}

// MouseIn implements desktop.Hoverable.
func (l *List) MouseIn(event *desktop.MouseEvent) { l.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (l *List) MouseMoved(event *desktop.MouseEvent) {
	update(&l.hover, l.rowAt(event.Position))
	l.offerCut(event)
}

// MouseOut implements desktop.Hoverable.
func (l *List) MouseOut() {
	update(&l.hover, -1)
	offerTip(tip{})
}

// Line draws the usual row: perhaps a dot, a label, and a note at the right.
func (p *Pen) Line(r Rect, dot theme.Color, label, note string) {
	r = r.Inset(theme.Gap, 0)
	if dot != (theme.Color{}) {
		p.Dot(r.CutLeft(7), dot)
		r.CutLeft(theme.Gap)
	}

	if note != "" {
		room := r
		r.CutRight(p.TextRight(room.CutRight(r.W/2), note, theme.Caption) + theme.Gap)
	}

	p.Text(r, label, theme.Body)
}

// TwoLines draws a row of TallRow's height: a title with a badge, above some facts with a time.
func (p *Pen) TwoLines(r Rect, title string, badge Badge, facts, when string) {
	top := Rect{X: r.X + theme.Gap, Y: r.Y + 6, W: r.W - 2*theme.Gap, H: theme.PillHeight}
	bottom := Rect{X: top.X, Y: top.Y + 21, W: top.W, H: 17}
	p.Pill(top.CutRight(badge.Width()), badge)
	top.CutRight(theme.Gap)
	p.Text(top, title, theme.Body)
	bottom.CutRight(p.TextRight(bottom, when, theme.Caption) + theme.Gap)
	p.Text(bottom, facts, theme.Caption)
}

// TallRow is the height of a row of two lines.
const TallRow = 50
