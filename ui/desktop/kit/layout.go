package kit

import (
	"slices"

	"fyne.io/fyne/v2"
)

// place says where each view goes. A height of 0 asks for the natural one.
func (b *Box) place(size fyne.Size, put func(View, Rect)) {
	area := Rect{b.padding[3], b.padding[0], size.Width - b.padding[1] - b.padding[3], size.Height - b.padding[0] - b.padding[2]}
	switch children := b.shown(); b.direction {
	case down:
		b.placeColumn(children, area, size.Height > 0, put)
	case across:
		b.placeRow(children, area, put)
	case flowing:
		b.placeFlow(children, area, put)
	}
}

// givesWay reports whether the box is a column with a view that takes up any difference in its height.
func (b *Box) givesWay() bool {
	return b.direction == down && slices.ContainsFunc(b.children, func(child View) bool { return child.base().grows && child.Visible() })
}

func (b *Box) placeColumn(children []View, area Rect, sized bool, put func(View, Rect)) {
	widthFor := func(child View) float32 {
		if fixed := child.base().fixedWidth; fixed > 0 {
			return min(fixed, area.W)
		}
		return area.W
	}

	spare := area.H + b.gap
	growers := float32(0)
	if sized && b.givesWay() {
		for _, child := range children {
			spare -= b.gap
			if child.base().grows {
				growers++
			} else {
				spare -= child.HeightFor(widthFor(child))
			}
		}
	}

	for _, child := range children {
		r := Rect{area.X, area.Y, widthFor(child), 0}
		if growers > 0 && child.base().grows {
			r.H = max(spare/growers, 0)
		} else {
			r.H = child.HeightFor(r.W)
		}

		put(child, r)
		area.Y += r.H + b.gap
	}
}

func (b *Box) placeRow(children []View, area Rect, put func(View, Rect)) {
	widths := make([]float32, len(children))
	room := area.W - b.gap*float32(len(children)-1)
	growers := float32(0)
	for i, child := range children {
		switch base := child.base(); {
		case base.grows:
			growers++
		case base.fixedWidth > 0:
			room -= base.fixedWidth
		default:
			widths[i] = child.Width()
		}
	}

	room -= shrink(widths, room)
	height := area.H
	for i, child := range children {
		widths[i] += child.base().fixedWidth
		if child.base().grows {
			widths[i] = max(room/growers, 0)
		}
		height = max(height, child.HeightFor(widths[i]))
	}

	for i, child := range children {
		r := Rect{area.X, area.Y, widths[i], child.HeightFor(widths[i])}
		if r.H == 0 {
			r.H = height
		}
		if !b.topAligned {
			r.Y += (height - r.H) / 2
		}

		put(child, r)
		area.X += r.W + b.gap
	}
}

// shrink caps the widest of the widths until all fit the room, and returns their sum.
func shrink(widths []float32, room float32) (sum float32) {
	for _, width := range widths {
		sum += width
	}

	if sum <= room {
		return sum
	}

	limit := float32(0)
	left := max(room, 0)
	for i, width := range slices.Sorted(slices.Values(widths)) {
		limit = left / float32(len(widths)-i)
		if width > limit {
			break
		}
		left -= width
	}

	for i := range widths {
		widths[i] = min(widths[i], limit)
	}

	return max(room, 0)
}

func (b *Box) placeFlow(children []View, area Rect, put func(View, Rect)) {
	for len(children) > 0 {
		var line []Rect
		x := area.X
		height := float32(0)
		for _, child := range children {
			width := min(widthOf(child), area.W)
			if len(line) > 0 && x+width > area.X+area.W {
				break
			}

			line = append(line, Rect{x, area.Y, width, child.HeightFor(width)})
			x = x + width + b.gap
			height = max(height, line[len(line)-1].H)
		}

		for i, r := range line {
			r.Y += (height - r.H) / 2
			put(children[i], r)
		}

		children = children[len(line):]
		area.Y = area.Y + height + min(b.gap, 6)
	}
}

// locate finds a view inside boxes, drawn or not.
func locate(within View, size fyne.Size, target View) (found Rect, ok bool) {
	if within.base() == target.base() {
		return Whole(size), true
	}

	if box, isBox := within.base().self.(*Box); isBox {
		box.place(size, func(child View, r Rect) {
			if !ok {
				found, ok = locate(child, fyne.NewSize(r.W, r.H), target)
				if ok {
					found.X = found.X + r.X
					found.Y = found.Y + r.Y
				}
			}
		})
	}

	return found, ok
}
