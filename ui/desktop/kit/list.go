package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/ui/desktop/theme"
)

// List shows any number of rows of equal height. At most one of them is selected.
type List struct {
	control
	// OnPicked is called when the user clicks a row or moves to it with the keys.
	OnPicked func(index int)
	// OnActivated is called for a click, Enter or Space.
	OnActivated func(index int)
	// Menu returns a row's items, for a right click or the keyboard's menu key.
	Menu func(index int) []MenuItem
	// OnKey sees each key first, and reports whether it handled it.
	OnKey func(*fyne.KeyEvent) bool
	// OnTypedRune is called with each character that is typed.
	OnTypedRune func(rune)
	// OnRowsVisible is called with the rows that are in sight, each time the list is drawn.
	OnRowsVisible func(first, count int)
	// DrawBackdrop draws what spans rows, above their highlights and below their content. It is given the rows that
	// are in sight, and the area of the first.
	DrawBackdrop func(p *Pen, first, count int, firstRow Rect)

	// Inset is the space between the rows and each side.
	Inset     float32
	RowHeight float32
	// MaxRows, if it is set, makes the list as tall as its rows, up to this many.
	MaxRows int

	drawRow    func(p *Pen, index int, r Rect)
	bar        *scrollBar
	count      int
	selected   int
	hoveredRow int

	// isLog makes the list follow new rows whenever the user is at the bottom.
	isLog     bool
	following bool
	// hideFocusRing is set while the user works the list with the mouse.
	hideFocusRing bool
}

// NewList makes an empty list.
func NewList(drawRow func(p *Pen, index int, r Rect)) *List {
	l := &List{
		RowHeight:  theme.RowHeight,
		drawRow:    drawRow,
		bar:        newScrollBar(),
		selected:   -1,
		hoveredRow: -1,
	}

	l.bar.onScrolled = func() {
		atBottom := l.bar.offset >= l.bar.maxOffset()-1
		l.following = l.isLog && atBottom
	}

	l.Init(l)
	return l
}

// FollowTail scrolls to the last row, and keeps it in sight until the user scrolls away.
func (l *List) FollowTail() {
	l.isLog = true
	update(&l.following, true)
}

// Following reports whether the list is keeping its last row in sight.
func (l *List) Following() bool { return l.following }

// SetCount sets the number of rows, and schedules a redraw even if that has not changed.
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

func (l *List) hasSelection() bool { return l.selected >= 0 && l.selected < l.count }

// Reveal scrolls a row into sight.
func (l *List) Reveal(index int) {
	Redraw() // The scroll bar gets its sizes from a draw.

	top := l.rowOffset(index)
	l.bar.reveal(top, top+float64(l.RowHeight))
}

// StartAt scrolls a row to the top, or as near to it as the rows below allow.
func (l *List) StartAt(index int) {
	l.bar.offset = l.rowOffset(index)
	l.following = false
}

// HeightFor implements View.
func (l *List) HeightFor(float32) float32 {
	return float32(min(l.count, l.MaxRows)) * l.RowHeight
}

// Draw implements View.
func (l *List) Draw(p *Pen, size fyne.Size) {
	l.bar.setSizes(l.rowOffset(l.count), size)
	if l.following {
		l.bar.offset = l.bar.maxOffset()
	}

	first := int(l.bar.offset / float64(l.RowHeight))
	if l.OnRowsVisible != nil {
		wholeRows := int(l.bar.viewHeight / float64(l.RowHeight))
		l.OnRowsVisible(first, wholeRows+2) // Part of a row may show at each end.
	}

	radius := float32(theme.Radius)
	if l.isLog { // A log's rows run from edge to edge.
		radius = 0
	}

	showFocusRing := l.focused && !l.hideFocusRing
	bottom := l.bar.offset + l.bar.viewHeight
	rowArea := func(i int) Rect { return Rect{l.Inset, l.rowTop(i), size.Width - 2*l.Inset, l.RowHeight} }

	end := first
	for ; end < l.count && l.rowOffset(end) < bottom; end++ {
		switch {
		case end == l.selected && showFocusRing:
			p.Rectangle(rowArea(end), theme.Selected, theme.Accent, radius)
		case end == l.selected:
			p.Fill(rowArea(end), theme.Selected, radius)
		case end == l.hoveredRow:
			p.Fill(rowArea(end), theme.Hover, radius)
		}
	}

	if l.DrawBackdrop != nil {
		l.DrawBackdrop(p, first, end-first, rowArea(first))
	}
	for i := first; i < end; i++ {
		l.drawRow(p, i, rowArea(i))
	}

	if showFocusRing && l.selected < 0 {
		p.Rectangle(Bounds(size).Inset(l.Inset, 0), theme.None, theme.Accent, radius)
	}

	l.bar.drawAtEdge(p, size)
}

// rowOffset returns the distance of a row from the first row.
func (l *List) rowOffset(row int) float64 { return float64(row) * float64(l.RowHeight) }

// rowTop returns the distance of a row from the top of the view.
func (l *List) rowTop(row int) float32 {
	return round(float32(l.rowOffset(row) - l.bar.offset))
}

// rowAt returns the row at a position in the view, or -1.
func (l *List) rowAt(position fyne.Position) int {
	row := int((float64(position.Y) + l.bar.offset) / float64(l.RowHeight))
	if row >= l.count {
		return -1
	}
	return row
}

// pick selects the row nearest to index on the user's behalf.
func (l *List) pick(index int) {
	if l.count <= 0 {
		return
	}

	index = clamp(index, 0, l.count-1)
	hideTooltip()
	l.Select(index)
	l.Reveal(index)

	top := l.rowTop(index)
	l.scrollIntoSight(top, top+l.RowHeight)

	if l.OnPicked != nil {
		l.OnPicked(index)
	}
}

func (l *List) activate() {
	if l.OnActivated != nil && l.hasSelection() {
		l.OnActivated(l.selected)
	}
}

func (l *List) focusTarget() fyne.Focusable { return l }

// FocusLost implements fyne.Focusable.
func (l *List) FocusLost() {
	l.hideFocusRing = false
	l.control.FocusLost()
}

// Tapped implements fyne.Tappable.
func (l *List) Tapped(event *fyne.PointEvent) {
	row := l.rowAt(event.Position)
	if row < 0 {
		return
	}

	Window().Canvas().Focus(l)
	l.hideFocusRing = true
	l.pick(row)
	l.activate()
}

// TappedSecondary implements fyne.SecondaryTappable.
func (l *List) TappedSecondary(event *fyne.PointEvent) {
	row := l.rowAt(event.Position)
	if row >= 0 && l.Menu != nil {
		ShowMenuAt(event.AbsolutePosition, l.Menu(row)...)
	}
}

// TypedKey implements fyne.Focusable.
func (l *List) TypedKey(key *fyne.KeyEvent) {
	if l.OnKey != nil && l.OnKey(key) {
		return
	}

	if isMenuKey(key) && l.Menu != nil && l.hasSelection() {
		area := areaInWindow(l)
		belowRow := fyne.NewPos(area.X+40, area.Y+l.rowTop(l.selected+1)-4)
		ShowMenuAt(belowRow, l.Menu(l.selected)...)
		return
	}

	if step, ok := l.stepFor(key); ok {
		if l.MaxRows <= 0 { // A list as tall as its rows, such as a menu, keeps its ring hidden.
			l.hideFocusRing = false
		}
		l.pick(l.selected + step)
		return
	}

	if !l.handleCommonKey(key) && isActivationKey(key) {
		l.activate()
	}
}

// stepFor returns the number of rows by which a key moves the selection, if it is such a key.
func (l *List) stepFor(key *fyne.KeyEvent) (rows int, ok bool) {
	page := int(l.Size().Height / l.RowHeight)

	switch key.Name {
	case fyne.KeyUp:
		return -1, true
	case fyne.KeyDown:
		return 1, true
	case fyne.KeyPageUp:
		return -page, true
	case fyne.KeyPageDown:
		return page, true
	case fyne.KeyHome:
		return -l.count, true
	case fyne.KeyEnd:
		return l.count, true
	default:
		return 0, false
	}
}

// TypedRune implements fyne.Focusable.
func (l *List) TypedRune(r rune) {
	if l.OnTypedRune != nil {
		l.OnTypedRune(r)
	}
}

// Scrolled implements fyne.Scrollable.
func (l *List) Scrolled(event *fyne.ScrollEvent) {
	l.hoveredRow = -1
	hideTooltip()
	l.handleWheel(l.bar, event)
}

// MouseIn implements desktop.Hoverable.
func (l *List) MouseIn(event *desktop.MouseEvent) { l.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (l *List) MouseMoved(event *desktop.MouseEvent) {
	update(&l.hoveredRow, l.rowAt(event.Position))
	l.showTruncatedText(event)
}

// MouseOut implements desktop.Hoverable.
func (l *List) MouseOut() {
	update(&l.hoveredRow, -1)
	hideTooltip()
}
