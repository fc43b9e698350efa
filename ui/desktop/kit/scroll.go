package kit

import (
	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/theme"
)

// Scroll shows part of a view that may be taller than itself. The page keys scroll it from any
// control inside. If there is no such control, the scroll takes the focus itself.
type Scroll struct {
	control
	autoTabStop
	content View
	bar     *scrollBar
	// maxHeight, if it is set, makes the scroll as tall as its content, up to this height.
	maxHeight float32
	// onTapped, if it is set, is told how far down the content a click was.
	onTapped func(y float32)
}

// NewScroll makes a scroll that takes the space it is given.
func NewScroll(content View) *Scroll {
	s := &Scroll{content: content, bar: newScrollBar()}
	s.Init(s)
	return s
}

// WithMaxHeight makes the scroll as tall as its content, up to a height.
func (s *Scroll) WithMaxHeight(height float32) *Scroll {
	s.maxHeight = height
	return s
}

// HeightFor implements View.
func (s *Scroll) HeightFor(width float32) float32 {
	if s.maxHeight == 0 {
		return 0
	}
	return min(s.content.HeightFor(width), s.maxHeight)
}

// Draw implements View.
func (s *Scroll) Draw(p *Pen, size fyne.Size) {
	contentHeight := s.content.HeightFor(size.Width)
	s.bar.setSizes(float64(contentHeight), size)

	// The content is clipped, so only what lies within the scroll can be in sight.
	p.top = 0
	p.bottom = size.Height

	contentTop := round(float32(-s.bar.offset))
	p.Child(s.content, Rect{0, contentTop, size.Width, max(contentHeight, size.Height)})
	s.bar.drawAtEdge(p, size)

	if s.focused {
		p.Rectangle(Bounds(size).Inset(1, 1), theme.None, theme.Accent, theme.Radius)
	}
}

// Disabled tells Fyne whether Tab skips the scroll itself.
func (s *Scroll) Disabled() bool { return !s.bar.canScroll() || hasTabStop(s.content) }

// TypedKey implements fyne.Focusable.
func (s *Scroll) TypedKey(key *fyne.KeyEvent) {
	if !s.bar.handleKey(key) {
		s.handleCommonKey(key)
	}
}

// Scrolled implements fyne.Scrollable, which is also what makes Fyne clip the content.
func (s *Scroll) Scrolled(event *fyne.ScrollEvent) { s.handleWheel(s.bar, event) }

// Tapped implements fyne.Tappable, for a click between the content's controls.
func (s *Scroll) Tapped(event *fyne.PointEvent) {
	if s.onTapped != nil {
		s.onTapped(event.Position.Y + float32(s.bar.offset))
	}
}

// forwardTap passes a click that the view has no use for to the enclosing Scroll.
func (b *Base) forwardTap(event *fyne.PointEvent) {
	if scroll, offset := b.enclosingScroll(); scroll != nil && scroll.onTapped != nil {
		scroll.onTapped(offset + event.Position.Y)
	}
}

// ToTop scrolls to the start.
func (s *Scroll) ToTop() { s.bar.scrollTo(0) }

// Reveal scrolls a view into sight. The view must be inside the content's boxes.
func (s *Scroll) Reveal(view View) {
	Redraw()

	if r, found := locate(s.content, s.content.Size(), view); found {
		s.revealRange(r.Y-theme.Spacing, r.Y+r.H+theme.Spacing)
	}
}

// RevealAndFocus returns a function that scrolls to a view inside another, which has been drawn, and focuses it.
func RevealAndFocus(outer View) func(inner View) {
	return func(inner View) {
		if scroll, _ := outer.base().enclosingScroll(); scroll != nil {
			scroll.Reveal(inner)
		}

		Focus(inner)
	}
}

func (s *Scroll) revealRange(top, bottom float32) { s.bar.reveal(float64(top), float64(bottom)) }

// enclosingScroll returns the nearest Scroll around the view, or nil, and the distance of the view
// from the top of that scroll's content.
func (b *Base) enclosingScroll() (scroll *Scroll, offset float32) {
	for view := b; view.parent != nil; view = view.parent {
		if scroll, ok := view.parent.self.(*Scroll); ok {
			return scroll, offset
		}
		offset += view.Position().Y
	}
	return nil, 0
}

// scrollIntoSight scrolls every Scroll around the view to show a vertical range of it.
func (b *Base) scrollIntoSight(top, bottom float32) {
	scroll, offset := b.enclosingScroll()
	if scroll == nil {
		return
	}

	scroll.revealRange(offset+top, offset+bottom)

	shift := offset - float32(scroll.bar.offset)
	scroll.scrollIntoSight(top+shift, bottom+shift)
}

// handleWheel scrolls the view's own bar, or the enclosing Scroll if the bar can go no further.
func (b *Base) handleWheel(bar *scrollBar, event *fyne.ScrollEvent) {
	before := bar.offset
	if bar.canScroll() {
		bar.scrollTo(before - float64(event.Scrolled.DY)*wheelSpeed)
	}

	if bar.offset == before {
		b.forwardWheel(event)
	}
}

// forwardWheel passes a wheel event to the enclosing Scroll, if there is one.
func (b *Base) forwardWheel(event *fyne.ScrollEvent) {
	if scroll, _ := b.enclosingScroll(); scroll != nil {
		scroll.Scrolled(event)
	}
}
