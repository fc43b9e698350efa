package kit

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/ui/desktop/theme"
)

// Split shows two views with a divider between them that the user can drag.
type Split struct {
	Base
	name    string
	first   View
	second  View
	stacked bool
	// keepsSides is set for a split that stays side by side however narrow it is.
	keepsSides bool
	handle     *splitHandle

	// defaultPosition is the size of the first view until the divider is dragged.
	defaultPosition float32
	// maxDefaultShare limits defaultPosition to a fraction of the split, for small windows.
	maxDefaultShare float32
	minFirst        float32
	minSecond       float32
}

// SplitPositions holds the position to which the user has dragged each split's divider, by the split's
// name. Splits with the same name move together.
var SplitPositions = map[string]float32{}

// SideBySide makes a split with a left and a right view. The divider starts at position, but moves
// to keep each view at its minimum width. With far too little room for that, it puts one above the other.
func SideBySide(name string, left, right View, position, minLeft, minRight float32) *Split {
	s := &Split{
		name:            name,
		first:           left,
		second:          right,
		defaultPosition: position,
		maxDefaultShare: 0.42,
		minFirst:        minLeft,
		minSecond:       minRight,
	}
	s.Init(s)

	s.handle = &splitHandle{split: s}
	s.handle.Init(s.handle)

	return s
}

// Stacked makes a split with a top and a bottom view, which have the same minimum height.
func Stacked(name string, top, bottom View, position, minHeight float32) *Split {
	s := SideBySide(name, top, bottom, position, minHeight, minHeight)
	s.stacked = true
	return s
}

// Halves makes a split with a left and a right view, which are equally wide until the divider is dragged.
func Halves(name string, left, right View, minWidth float32) *Split {
	s := SideBySide(name, left, right, math.MaxFloat32, minWidth, minWidth)
	s.maxDefaultShare = 0.5
	return s.WithoutStacking()
}

// WithoutStacking keeps the views side by side at any width.
func (s *Split) WithoutStacking() *Split {
	s.keepsSides = true
	return s
}

// WithEvenShare lets the first view take about half of a small window. By default the second view gets more.
func (s *Split) WithEvenShare() *Split {
	s.maxDefaultShare = 0.52
	return s
}

// isFolded reports whether the views would be side by side, but are stacked for lack of width.
func (s *Split) isFolded() bool {
	const foldingWidth = 600

	return !s.stacked && !s.keepsSides && s.Size().Width < min(s.minFirst+s.minSecond, foldingWidth)
}

func (s *Split) isStacked() bool { return s.stacked || s.isFolded() }

// positionKey returns the split's key in SplitPositions.
func (s *Split) positionKey() string {
	if s.isFolded() {
		return s.name + "-folded"
	}
	return s.name
}

// length returns the size of the split in the direction in which the divider moves.
func (s *Split) length() float32 {
	if s.isStacked() {
		return s.Size().Height
	}
	return s.Size().Width
}

// strip returns a part of the split, measured in the direction in which the divider moves.
func (s *Split) strip(start, length float32) Rect {
	if s.isStacked() {
		return Rect{0, start, s.Size().Width, length}
	}
	return Rect{start, 0, length, s.Size().Height}
}

func (s *Split) dividerPosition() float32 {
	length := s.length()
	position, wasDragged := SplitPositions[s.positionKey()]

	if s.isFolded() {
		const minShare = 0.15

		if !wasDragged {
			position = s.maxDefaultShare * length
		}
		return round(clamp(position, minShare*length, (1-minShare)*length))
	}

	minLength := s.minFirst + s.minSecond
	if length < minLength { // Both views shrink in proportion.
		return round(length * s.minFirst / minLength)
	}

	if !wasDragged {
		position = min(s.defaultPosition, s.maxDefaultShare*length)
	}
	return round(clamp(position, s.minFirst, length-s.minSecond))
}

// Draw implements View.
func (s *Split) Draw(p *Pen, size fyne.Size) {
	if !s.first.Visible() {
		p.Child(s.second, Bounds(size))
		return
	}

	if !s.second.Visible() {
		p.Child(s.first, Bounds(size))
		return
	}

	divider := s.dividerPosition()
	p.Child(s.first, s.strip(0, divider))
	p.Child(s.second, s.strip(divider+1, s.length()-divider-1))

	color := theme.Border
	if s.handle.dragging {
		color = theme.Accent
	}
	p.Fill(s.strip(divider, 1), color, 0)
	p.Child(s.handle, s.strip(divider-1, 6))
}

// splitHandle is the invisible strip over the divider that takes the mouse.
type splitHandle struct {
	Base
	split    *Split
	dragging bool
}

func (h *splitHandle) Draw(*Pen, fyne.Size) {}

func (h *splitHandle) Dragged(event *fyne.DragEvent) {
	s := h.split
	if !h.dragging {
		SplitPositions[s.positionKey()] = s.dividerPosition()
		h.dragging = true
	}

	if s.isStacked() {
		SplitPositions[s.positionKey()] += event.Dragged.DY
	} else {
		SplitPositions[s.positionKey()] += event.Dragged.DX
	}

	invalidate()
}

func (h *splitHandle) DragEnd() { update(&h.dragging, false) }

// DoubleTapped returns the divider to its default position.
func (h *splitHandle) DoubleTapped(*fyne.PointEvent) {
	delete(SplitPositions, h.split.positionKey())
	invalidate()
}

// MouseDown keeps the view underneath from taking the press.
func (h *splitHandle) MouseDown(*desktop.MouseEvent) {}

func (h *splitHandle) MouseUp(*desktop.MouseEvent) {}

func (h *splitHandle) Cursor() desktop.Cursor {
	if h.split.isStacked() {
		return desktop.VResizeCursor
	}
	return desktop.HResizeCursor
}
