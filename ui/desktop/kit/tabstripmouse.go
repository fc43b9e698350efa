package kit

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// tabAt returns the tab at a position, or -1, and whether the position is on its close button.
func (s *TabStrip) tabAt(position fyne.Position) (index int, onClose bool) {
	for i, area := range s.areas {
		if area.Contains(position) && s.first+i < len(s.tabs) {
			return s.first + i, area.CutRight(tabCloseWidth).Contains(position)
		}
	}

	return -1, false
}

// Tapped implements fyne.Tappable. It finds double clicks itself, as Fyne would delay every click to wait for one.
func (s *TabStrip) Tapped(event *fyne.PointEvent) {
	const doubleClickTime = 400 * time.Millisecond

	index, onClose := s.tabAt(event.Position)
	if index < 0 {
		return
	}

	hideTooltip()
	if onClose {
		s.OnClosed(index)
		return
	}

	isDoubleClick := index == s.lastTapped && time.Since(s.lastTapTime) < doubleClickTime
	s.lastTapped = index
	s.lastTapTime = time.Now()

	if isDoubleClick {
		s.OnKept(index)
	}
	s.pick(index)
}

// TappedSecondary implements fyne.SecondaryTappable.
func (s *TabStrip) TappedSecondary(event *fyne.PointEvent) {
	if index, _ := s.tabAt(event.Position); index >= 0 {
		ShowMenuAt(event.AbsolutePosition, s.Menu(index)...)
	}
}

// MouseDown implements desktop.Mouseable.
func (s *TabStrip) MouseDown(event *desktop.MouseEvent) {
	index, _ := s.tabAt(event.Position)
	s.pressed = -1

	switch {
	case event.Button == desktop.MouseButtonPrimary:
		s.pressed = index
	case event.Button == desktop.MouseButtonTertiary && index >= 0:
		hideTooltip()
		s.OnClosed(index)
	}
}

// MouseUp implements desktop.Mouseable.
func (s *TabStrip) MouseUp(*desktop.MouseEvent) {}

// Dragged marks where the pressed tab would land.
func (s *TabStrip) Dragged(event *fyne.DragEvent) {
	if s.pressed < 0 {
		return
	}

	hideTooltip()
	s.clearDropMarks()

	x := event.AbsolutePosition.X
	target := s
	if s.Neighbour != nil && s.Neighbour.distanceTo(x) < s.distanceTo(x) {
		target = s.Neighbour
	}

	x -= areaInWindow(target).X
	index := target.first
	for _, area := range target.areas {
		if x > area.X+area.W/2 {
			index++
		}
	}

	update(&target.dropIndex, index)
}

// distanceTo returns how far the strip is from a horizontal position in the window.
func (s *TabStrip) distanceTo(x float32) float32 {
	area := areaInWindow(s)

	return max(area.X-x, x-area.X-area.W, 0)
}

func (s *TabStrip) clearDropMarks() {
	update(&s.dropIndex, -1)
	if s.Neighbour != nil {
		update(&s.Neighbour.dropIndex, -1)
	}
}

// DragEnd moves the pressed tab. A drag that leaves it where it was is an unsteady click.
func (s *TabStrip) DragEnd() {
	from := s.pressed
	target := s
	if s.Neighbour != nil && s.Neighbour.dropIndex >= 0 {
		target = s.Neighbour
	}

	to := target.dropIndex
	s.pressed = -1
	s.clearDropMarks()
	if from < 0 || from >= len(s.tabs) || to < 0 {
		return
	}

	if target == s && to > from {
		to-- // The tab leaves a gap behind it.
	}
	if target == s && to == from {
		s.pick(from)
		return
	}

	s.OnMoved(from, target, to)
}

// Scrolled moves through the tabs that do not fit.
func (s *TabStrip) Scrolled(event *fyne.ScrollEvent) {
	switch distance := event.Scrolled.DX + event.Scrolled.DY; {
	case distance < 0:
		update(&s.first, s.first+1)
	case distance > 0:
		update(&s.first, max(s.first-1, 0))
	}
}

// MouseIn implements desktop.Hoverable.
func (s *TabStrip) MouseIn(event *desktop.MouseEvent) { s.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (s *TabStrip) MouseMoved(event *desktop.MouseEvent) {
	index, onClose := s.tabAt(event.Position)
	update(&s.hovered, index)
	update(&s.closeHovered, onClose)
	s.showTruncatedText(event)
}

// MouseOut implements desktop.Hoverable.
func (s *TabStrip) MouseOut() {
	update(&s.hovered, -1)
	hideTooltip()
}
