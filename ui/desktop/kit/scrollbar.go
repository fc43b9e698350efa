package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/ui/desktop/theme"
)

const (
	scrollBarWidth = 10
	minThumbHeight = 24
	wheelSpeed     = 2
)

// scrollBar holds and shows the scroll position of content that may be taller than its view. It
// counts in float64, since float32 cannot place a million rows exactly.
type scrollBar struct {
	Base
	offset        float64
	contentHeight float64
	viewHeight    float64
	// onScrolled is called after each scrollTo.
	onScrolled func()
	dragging   bool
}

func newScrollBar() *scrollBar {
	s := &scrollBar{onScrolled: func() {}}
	s.Init(s)
	return s
}

// setSizes records the sizes of the current draw, and keeps the offset within them.
func (s *scrollBar) setSizes(contentHeight float64, view fyne.Size) {
	s.contentHeight = contentHeight
	s.viewHeight = float64(view.Height)
	s.offset = min(s.offset, s.maxOffset())
}

func (s *scrollBar) maxOffset() float64 { return max(s.contentHeight-s.viewHeight, 0) }

func (s *scrollBar) canScroll() bool { return s.maxOffset() > 0 }

func (s *scrollBar) scrollTo(offset float64) {
	update(&s.offset, clamp(offset, 0, s.maxOffset()))
	s.onScrolled()
}

// reveal scrolls as little as possible to show a range of the content, or its top if it is too tall.
func (s *scrollBar) reveal(top, bottom float64) {
	if top < s.offset || bottom > s.offset+s.viewHeight {
		s.scrollTo(clamp(s.offset, bottom-s.viewHeight, top))
	}
}

// handleKey scrolls by a row, by a page or to an end, and reports whether it did.
func (s *scrollBar) handleKey(key *fyne.KeyEvent) bool {
	if !s.canScroll() {
		return false
	}

	page := max(s.viewHeight-theme.RowHeight, theme.RowHeight)
	switch key.Name {
	case fyne.KeyUp:
		s.scrollTo(s.offset - theme.RowHeight)
	case fyne.KeyDown:
		s.scrollTo(s.offset + theme.RowHeight)
	case fyne.KeyPageUp:
		s.scrollTo(s.offset - page)
	case fyne.KeyPageDown:
		s.scrollTo(s.offset + page)
	case fyne.KeyHome:
		s.scrollTo(0)
	case fyne.KeyEnd:
		s.scrollTo(s.maxOffset())
	default:
		return false
	}

	return true
}

// drawAtEdge draws the bar along the right edge of a view, if there is anything to scroll.
func (s *scrollBar) drawAtEdge(p *Pen, view fyne.Size) {
	if s.canScroll() {
		p.Child(s, Rect{view.Width - scrollBarWidth, 0, scrollBarWidth, view.Height})
	}
}

func (s *scrollBar) thumbHeight() float64 {
	return max(s.viewHeight*s.viewHeight/s.contentHeight, minThumbHeight)
}

// thumbTravel returns how far the thumb can move. It is never zero, as it is used as a divisor.
func (s *scrollBar) thumbTravel() float64 { return max(s.viewHeight-s.thumbHeight(), 1) }

func (s *scrollBar) Draw(p *Pen, _ fyne.Size) {
	color := theme.Muted.WithOpacity(0.35)
	if s.dragging {
		color = theme.Muted.WithOpacity(0.7)
	}

	height := s.thumbHeight()
	top := s.offset / s.maxOffset() * (s.viewHeight - height)
	p.Fill(Rect{3, float32(top) + 2, 5, float32(height) - 4}, color, 3)
}

func (s *scrollBar) Dragged(event *fyne.DragEvent) {
	update(&s.dragging, true)

	distance := float64(event.Dragged.DY) * s.maxOffset() / s.thumbTravel()
	s.scrollTo(s.offset + distance)
}

func (s *scrollBar) DragEnd() { update(&s.dragging, false) }

// MouseDown centres the thumb on the pointer, unless the pointer is on the thumb already.
func (s *scrollBar) MouseDown(event *desktop.MouseEvent) {
	y := float64(event.Position.Y)
	height := s.thumbHeight()
	top := s.offset / s.maxOffset() * s.thumbTravel()

	if y < top || y > top+height {
		newTop := y - height/2
		s.scrollTo(newTop / s.thumbTravel() * s.maxOffset())
	}
}

func (s *scrollBar) MouseUp(*desktop.MouseEvent) {}
