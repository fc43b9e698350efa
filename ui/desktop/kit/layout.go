package kit

import (
	"slices"

	"fyne.io/fyne/v2"
)

// maxFlowRowSpacing limits the spacing between the rows of a flow.
const maxFlowRowSpacing = 6

// layOut calls place with the area of each shown child. A height of 0 asks for the natural height.
func (b *Box) layOut(size fyne.Size, place func(View, Rect)) {
	children := b.shownChildren()
	area := Rect{
		X: b.padding.left,
		Y: b.padding.top,
		W: size.Width - b.padding.right - b.padding.left,
		H: size.Height - b.padding.top - b.padding.bottom,
	}

	switch b.kind {
	case columnBox:
		b.layOutColumn(children, area, size.Height > 0, place)
	case rowBox:
		b.layOutRow(children, area, place)
	case flowBox:
		b.layOutFlow(children, area, place)
	}
}

// shownChildren leaves out hidden views and empty boxes, so that no spacing is added for them.
func (b *Box) shownChildren() []View {
	if !slices.ContainsFunc(b.children, takesNoSpace) {
		return b.children
	}
	return slices.DeleteFunc(slices.Clone(b.children), takesNoSpace)
}

func takesNoSpace(view View) bool {
	if !view.Visible() {
		return true
	}

	box, isBox := view.(*Box)
	if !isBox || len(box.children) > 0 {
		return false
	}
	return !box.grows && box.fixedWidth == 0 && box.minHeight == 0
}

func preferredWidth(view View) float32 {
	if fixed := view.base().fixedWidth; fixed > 0 {
		return fixed
	}
	return view.Width()
}

// hasFlexibleHeight reports whether the box is a column with a child that grows or shrinks to fill it.
func (b *Box) hasFlexibleHeight() bool {
	if b.kind != columnBox {
		return false
	}

	return slices.ContainsFunc(b.children, func(child View) bool {
		return child.base().grows && child.Visible()
	})
}

func (b *Box) layOutColumn(children []View, area Rect, hasHeight bool, place func(View, Rect)) {
	widthOf := func(child View) float32 {
		if fixed := child.base().fixedWidth; fixed > 0 {
			return min(fixed, area.W)
		}
		return area.W
	}

	spare := area.H + b.spacing // There is no spacing after the last child.
	growing := 0
	if hasHeight && b.hasFlexibleHeight() {
		for _, child := range children {
			spare -= b.spacing
			if child.base().grows {
				growing++
			} else {
				spare -= child.HeightFor(widthOf(child))
			}
		}
	}

	y := area.Y
	for _, child := range children {
		r := Rect{X: area.X, Y: y, W: widthOf(child)}
		if growing > 0 && child.base().grows {
			r.H = max(spare/float32(growing), 0)
		} else {
			r.H = child.HeightFor(r.W)
		}

		place(child, r)
		y += r.H + b.spacing
	}
}

func (b *Box) layOutRow(children []View, area Rect, place func(View, Rect)) {
	widths := make([]float32, len(children))
	spare := area.W - b.spacing*float32(len(children)-1)
	growing := 0
	for i, child := range children {
		base := child.base()
		switch {
		case base.grows:
			growing++
		case base.fixedWidth > 0:
			spare -= base.fixedWidth
		default:
			widths[i] = child.Width()
		}
	}

	// The widths of fixed and growing children are still zero, so only the others shrink.
	spare -= shrinkToFit(widths, spare)

	height := area.H
	for i, child := range children {
		base := child.base()
		if base.grows {
			widths[i] = max(spare/float32(growing), 0)
		} else if base.fixedWidth > 0 {
			widths[i] = base.fixedWidth
		}
		height = max(height, child.HeightFor(widths[i]))
	}

	x := area.X
	for i, child := range children {
		r := Rect{x, area.Y, widths[i], child.HeightFor(widths[i])}
		if r.H == 0 {
			r.H = height
		}
		if !b.topAligned {
			r.Y += (height - r.H) / 2
		}

		place(child, r)
		x += r.W + b.spacing
	}
}

// shrinkToFit caps the largest widths until their sum fits in the available width, and returns the sum.
func shrinkToFit(widths []float32, available float32) float32 {
	var sum float32
	for _, width := range widths {
		sum += width
	}
	if sum <= available {
		return sum
	}

	// From the narrowest up, each keeps its width if that is no more than an equal share of the rest.
	available = max(available, 0)
	remaining := available
	var limit float32
	for i, width := range slices.Sorted(slices.Values(widths)) {
		limit = remaining / float32(len(widths)-i)
		if width > limit {
			break
		}
		remaining -= width
	}

	for i := range widths {
		widths[i] = min(widths[i], limit)
	}

	return available
}

func (b *Box) layOutFlow(children []View, area Rect, place func(View, Rect)) {
	y := area.Y
	for len(children) > 0 {
		var row []Rect
		var rowHeight float32
		x := area.X
		for _, child := range children {
			width := min(preferredWidth(child), area.W)
			if len(row) > 0 && x+width > area.X+area.W {
				break
			}

			height := child.HeightFor(width)
			row = append(row, Rect{x, y, width, height})
			rowHeight = max(rowHeight, height)
			x += width + b.spacing
		}

		for i, r := range row {
			r.Y += (rowHeight - r.H) / 2
			place(children[i], r)
		}

		children = children[len(row):]
		y += rowHeight + min(b.spacing, maxFlowRowSpacing)
	}
}

// locate returns the area of target inside parent and its nested boxes, whether or not it is drawn.
func locate(parent View, size fyne.Size, target View) (area Rect, found bool) {
	if parent.base() == target.base() {
		return Bounds(size), true
	}

	box, isBox := parent.base().self.(*Box)
	if !isBox {
		return Rect{}, false
	}

	box.layOut(size, func(child View, r Rect) {
		if found {
			return
		}

		area, found = locate(child, fyne.NewSize(r.W, r.H), target)
		if found {
			area.X += r.X
			area.Y += r.Y
		}
	})

	return area, found
}
