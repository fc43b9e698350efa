package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/ui/desktop/theme"
)

// scroller is the position in something taller than its view, and the bar that shows it.
// It counts in float64, since a million rows are more than float32 can place exactly.
type scroller struct {
	Base
	offset, extent, viewport float64
	// moved is called when the user scrolls.
	moved func()
	held  bool
}

const (
	barWidth   = 10
	minThumb   = 24
	wheelSpeed = 2
)

func newScroller() *scroller {
	s := &scroller{moved: func() {}}
	s.Init(s)
	return s
}

func (s *scroller) end() float64 { return max(s.extent-s.viewport, 0) }

func (s *scroller) scrollTo(offset float64) {
	update(&s.offset, min(max(offset, 0), s.end()))
	s.moved()
}

func (s *scroller) wheel(event *fyne.ScrollEvent) {
	s.scrollTo(s.offset - float64(event.Scrolled.DY)*wheelSpeed)
}

// typedKey scrolls by a line, by a page or to an end, and reports whether it could.
func (s *scroller) typedKey(key *fyne.KeyEvent) bool {
	page := max(s.viewport-theme.RowHeight, theme.RowHeight)
	step, moves := map[fyne.KeyName]float64{
		fyne.KeyUp: -theme.RowHeight, fyne.KeyDown: theme.RowHeight, fyne.KeyPageUp: -page, fyne.KeyPageDown: page, fyne.KeyHome: -s.extent, fyne.KeyEnd: s.extent,
	}[key.Name]
	moves = moves && s.end() > 0
	if moves {
		s.scrollTo(s.offset + step)
	}
	return moves
}

// reveal scrolls as little as it takes to show a stretch.
func (s *scroller) reveal(top, bottom float64) {
	if top < s.offset || bottom > s.offset+s.viewport {
		s.scrollTo(min(max(s.offset, bottom-s.viewport), top))
	}
}

// fit takes the sizes of this drawing.
func (s *scroller) fit(extent float64, size fyne.Size) {
	s.extent = extent
	s.viewport = float64(size.Height)
	s.offset = min(s.offset, s.end())
}

func (s *scroller) drawBar(p *Pen, size fyne.Size) {
	if s.end() > 0 {
		p.Child(s, Rect{size.Width - barWidth, 0, barWidth, size.Height})
	}
}

func (s *scroller) thumb() float64 { return max(s.viewport*s.viewport/s.extent, minThumb) }

func (s *scroller) Draw(p *Pen, _ fyne.Size) {
	ink := theme.Muted.Opacity(0.35)
	if s.held {
		ink = theme.Muted.Opacity(0.7)
	}
	top := s.offset / s.end() * (s.viewport - s.thumb())
	p.Fill(Rect{3, float32(top) + 2, 5, float32(s.thumb()) - 4}, ink, 3)
}

func (s *scroller) Dragged(event *fyne.DragEvent) {
	update(&s.held, true)
	s.scrollTo(s.offset + float64(event.Dragged.DY)*s.end()/max(s.viewport-s.thumb(), 1))
}

func (s *scroller) DragEnd() { update(&s.held, false) }

// MouseDown jumps to the place that was clicked, unless the thumb is there already.
func (s *scroller) MouseDown(event *desktop.MouseEvent) {
	travel := max(s.viewport-s.thumb(), 1)
	at := float64(event.Position.Y)
	if top := s.offset / s.end() * travel; at < top || at > top+s.thumb() {
		s.scrollTo((at - s.thumb()/2) / travel * s.end())
	}
}

func (s *scroller) MouseUp(*desktop.MouseEvent) {}

// Scroll shows part of a view that may be taller than itself. The page keys scroll it from any
// control inside, and if there is none it takes the keyboard itself.
type Scroll struct {
	control
	selfEnabling
	content View
	bar     *scroller
	// maxHeight makes the scroll as tall as its content, up to this.
	maxHeight float32
}

// NewScroll makes a scroll that takes the room it is given.
func NewScroll(content View) *Scroll {
	s := &Scroll{content: content, bar: newScroller()}
	s.Init(s)
	return s
}

// UpTo makes the scroll as tall as its content, up to a height.
func (s *Scroll) UpTo(height float32) *Scroll {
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
	height := s.content.HeightFor(size.Width)
	s.bar.fit(float64(height), size)
	p.top = 0
	p.bottom = size.Height
	p.Child(s.content, Rect{0, round(float32(-s.bar.offset)), size.Width, max(height, size.Height)})
	s.bar.drawBar(p, size)
	if s.focused {
		p.Frame(Whole(size).Inset(1, 1), theme.Color{}, theme.Accent, theme.Radius)
	}
}

// Disabled is what Fyne asks to decide whether Tab stops here.
func (s *Scroll) Disabled() bool { return s.bar.end() == 0 || holdsControl(s.content) }

// TypedKey implements fyne.Focusable.
func (s *Scroll) TypedKey(key *fyne.KeyEvent) {
	if !s.bar.typedKey(key) {
		s.sharedKey(key)
	}
}

// Scrolled implements fyne.Scrollable, which is also what makes Fyne clip the content.
func (s *Scroll) Scrolled(event *fyne.ScrollEvent) { s.wheel(s.bar, event) }

// wheel scrolls a bar, or the scroll around this view if there is nothing to scroll here.
func (b *Base) wheel(bar *scroller, event *fyne.ScrollEvent) {
	if bar != nil && bar.end() > 0 {
		bar.wheel(event)
	} else if outer, _ := b.enclosingScroll(); outer != nil {
		outer.Scrolled(event)
	}
}

// ToTop scrolls to the start.
func (s *Scroll) ToTop() { s.bar.scrollTo(0) }

func (s *Scroll) reveal(top, bottom float32) { s.bar.reveal(float64(top), float64(bottom)) }

// Reveal scrolls to a view inside the content's boxes.
func (s *Scroll) Reveal(view View) {
	Redraw()
	if r, found := locate(s.content, s.content.Size(), view); found {
		s.reveal(r.Y-theme.Gap, r.Y+r.H+theme.Gap)
	}
}
