package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/ui/desktop/theme"
)

// Split is two views with a hairline between them that can be dragged.
type Split struct {
	Base
	first, second View
	vertical      bool
	name          string
	// at is the size of the first view, which gives way to keep each view at its least size.
	at, leastFirst, leastSecond float32
	// share is the most of a small window that the first view takes, until the line is dragged.
	share  float32
	handle *splitHandle
}

// Dragged holds where the user has put each splitter, by its name. Those of one name move together.
var Dragged = map[string]float32{}

// SideBySide splits left from right.
func SideBySide(name string, left, right View, at, leastLeft, leastRight float32) *Split {
	s := &Split{name: name, first: left, second: right, at: at, leastFirst: leastLeft, leastSecond: leastRight, share: 0.42}
	s.handle = &splitHandle{split: s}
	s.handle.Init(s.handle)
	s.Init(s)
	return s
}

// Stacked splits top from bottom.
func Stacked(name string, top, bottom View, at, least float32) *Split {
	s := SideBySide(name, top, bottom, at, least, least)
	s.vertical = true
	return s
}

// Even lets the first view keep half of a small window, where the second would have the larger share.
func (s *Split) Even() *Split {
	s.share = 0.52
	return s
}

// along returns the strip of the view that starts at a distance and has a length.
func (s *Split) along(from, length float32) Rect {
	if s.vertical {
		return Rect{0, from, s.Size().Width, length}
	}
	return Rect{from, 0, length, s.Size().Height}
}

func (s *Split) extent() float32 {
	if s.vertical {
		return s.Size().Height
	}
	return s.Size().Width
}

func (s *Split) position() float32 {
	if least := s.leastFirst + s.leastSecond; s.extent() < least {
		return round(s.extent() * s.leastFirst / least)
	}

	at, dragged := Dragged[s.name]
	if !dragged {
		at = min(s.at, s.share*s.extent())
	}
	return round(min(max(at, s.leastFirst), s.extent()-s.leastSecond))
}

// Draw implements View.
func (s *Split) Draw(p *Pen, size fyne.Size) {
	if !s.first.Visible() {
		p.Child(s.second, Whole(size))
		return
	}

	at := s.position()
	ink := theme.Border
	if s.handle.held {
		ink = theme.Accent
	}

	p.Child(s.first, s.along(0, at))
	p.Child(s.second, s.along(at+1, s.extent()-at-1))
	p.Fill(s.along(at, 1), ink, 0)
	p.Child(s.handle, s.along(at-1, 6))
}

type splitHandle struct {
	Base
	split *Split
	held  bool
}

func (h *splitHandle) Draw(*Pen, fyne.Size) {}

func (h *splitHandle) Dragged(event *fyne.DragEvent) {
	s := h.split
	if !h.held {
		Dragged[s.name] = s.position()
	}

	h.held = true
	if s.vertical {
		Dragged[s.name] += event.Dragged.DY
	} else {
		Dragged[s.name] += event.Dragged.DX
	}

	invalidate()
}

func (h *splitHandle) DragEnd() { update(&h.held, false) }

// DoubleTapped puts the line back where it began.
func (h *splitHandle) DoubleTapped(*fyne.PointEvent) {
	delete(Dragged, h.split.name)
	invalidate()
}

// MouseDown keeps the view underneath from taking the press.
func (h *splitHandle) MouseDown(*desktop.MouseEvent) {}
func (h *splitHandle) MouseUp(*desktop.MouseEvent)   {}

func (h *splitHandle) Cursor() desktop.Cursor {
	if h.split.vertical {
		return desktop.VResizeCursor
	}
	return desktop.HResizeCursor
}
