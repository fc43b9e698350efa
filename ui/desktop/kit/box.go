package kit

import (
	"slices"
	"sort"

	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/theme"
)

type boxKind uint8

const (
	columnBox boxKind = iota
	rowBox
	flowBox
)

// Edge is a set of the sides of a box.
type Edge uint8

// The edges that can have a hairline.
const (
	Top Edge = 1 << iota
	Bottom
)

type insets struct {
	top    float32
	right  float32
	bottom float32
	left   float32
}

// Box lays out views in a column, a row, or rows that wrap. Its chained methods are for building
// it, and do not schedule a redraw.
type Box struct {
	Base
	children []View

	kind       boxKind
	spacing    float32
	padding    insets
	topAligned bool
	minHeight  float32

	fill       theme.Color
	border     theme.Color
	radius     float32
	ruledEdges Edge

	measured measurement
	// stacked is nil unless the box is a Stack.
	stacked *stackLayout
}

// measurement caches the result of HeightFor.
type measurement struct {
	valid  bool
	epoch  uint64
	width  float32
	height float32
}

func newBox(kind boxKind, spacing float32, children []View) *Box {
	b := &Box{kind: kind, spacing: spacing}
	b.Init(b)
	return b.Add(children...)
}

// Column stacks views, each at the column's full width.
func Column(spacing float32, children ...View) *Box { return newBox(columnBox, spacing, children) }

// Row puts views side by side, centred vertically. If they do not fit, the widest shrink.
func Row(spacing float32, children ...View) *Box { return newBox(rowBox, spacing, children) }

// Flow puts views side by side, and starts another row when one is full.
func Flow(spacing float32, children ...View) *Box { return newBox(flowBox, spacing, children) }

// Spacer returns an empty view that takes the space that is left.
func Spacer() View { return Grow(Column(0)) }

// Pad sets the padding: x at the sides, and y at the top and bottom.
func (b *Box) Pad(x, y float32) *Box { return b.PadEach(y, x, y, x) }

// PadEach sets the padding of each side.
func (b *Box) PadEach(top, right, bottom, left float32) *Box {
	b.padding = insets{top: top, right: right, bottom: bottom, left: left}
	return b
}

// WithBackground sets the background colour.
func (b *Box) WithBackground(fill theme.Color) *Box {
	b.fill = fill
	return b
}

// Card makes the box a raised panel with a border.
func (b *Box) Card() *Box {
	b.fill = theme.Raised
	return b.Outlined()
}

// Outlined gives the box a border but no background, for a group of fields that are themselves raised.
func (b *Box) Outlined() *Box {
	b.border = theme.Border
	b.radius = theme.Radius
	return b
}

// Tinted gives the box a faint background and a rounded border in a colour.
func (b *Box) Tinted(c theme.Color) *Box {
	b.fill = c.WithOpacity(0.08)
	b.border = c.WithOpacity(0.35)
	b.radius = theme.Radius
	return b
}

// WithBorder changes the colour of a card's border.
func (b *Box) WithBorder(c theme.Color) *Box {
	b.border = c
	return b
}

// Rounded rounds the box's corners.
func (b *Box) Rounded(radius float32) *Box {
	b.radius = radius
	return b
}

// WithHairlines draws hairlines along some edges.
func (b *Box) WithHairlines(edges Edge) *Box {
	b.ruledEdges = edges
	return b
}

// AlignTop aligns the tops of a row's views.
func (b *Box) AlignTop() *Box {
	b.topAligned = true
	return b
}

// WithMinHeight sets a minimum height, which keeps the box steady as its content comes and goes.
func (b *Box) WithMinHeight(height float32) *Box {
	b.minHeight = height
	return b
}

// Add appends views while the box is being built. It skips nil ones.
func (b *Box) Add(children ...View) *Box {
	b.children = append(b.children, children...)
	b.children = slices.DeleteFunc(b.children, isNil)
	return b
}

// Set replaces the views of a box that may be on screen. It skips nil ones.
func (b *Box) Set(children ...View) {
	children = slices.DeleteFunc(children, isNil)
	if !slices.Equal(b.children, children) {
		b.children = children
		invalidate()
	}
}

func isNil(view View) bool { return view == nil }

// Last returns the last of the box's views. The box must not be empty.
func (b *Box) Last() View { return b.children[len(b.children)-1] }

// Len returns the number of views in the box.
func (b *Box) Len() int { return len(b.children) }

// Width implements View. A column is as wide as its widest view, and a row or a flow as all its
// views together.
func (b *Box) Width() float32 {
	var width float32
	for i, child := range b.shownChildren() {
		switch {
		case b.kind == columnBox:
			width = max(width, preferredWidth(child))
		case i == 0:
			width = preferredWidth(child)
		default:
			width += preferredWidth(child) + b.spacing
		}
	}

	return width + b.padding.right + b.padding.left
}

// HeightFor implements View.
func (b *Box) HeightFor(width float32) float32 {
	cached := &b.measured
	if cached.valid && cached.epoch == drawState.epoch && cached.width == width {
		return cached.height
	}

	bottom := b.padding.top
	if b.stacked != nil {
		bottom = b.measureStack(width)
	} else {
		b.layOut(fyne.NewSize(width, 0), func(_ View, r Rect) {
			bottom = max(bottom, r.Y+r.H)
		})
	}

	height := max(bottom+b.padding.bottom, b.minHeight)
	b.measured = measurement{valid: true, epoch: drawState.epoch, width: width, height: height}
	return height
}

// Draw implements View.
func (b *Box) Draw(p *Pen, size fyne.Size) {
	p.Rectangle(Bounds(size), b.fill, b.border, b.radius)
	if b.ruledEdges&Top != 0 {
		p.Fill(Rect{0, 0, size.Width, 1}, theme.Border, 0)
	}
	if b.ruledEdges&Bottom != 0 {
		p.Fill(Rect{0, size.Height - 1, size.Width, 1}, theme.Border, 0)
	}

	allInSight := p.top <= overscan && size.Height <= p.bottom+overscan
	switch {
	case b.stacked != nil:
		b.drawStack(p, size.Width)
	case allInSight || b.kind == rowBox:
		b.layOut(size, p.placeChild)
	case b.kind == columnBox:
		b.drawLongColumn(p, size)
	default:
		b.drawLongFlow(p, size)
	}
}

// drawLongFlow draws the views that are in sight, and those at the start of the flow.
func (b *Box) drawLongFlow(p *Pen, size fyne.Size) {
	b.layOut(size, func(child View, r Rect) {
		if p.InSight(r) || r.Y < overscan {
			p.placeChild(child, r)
		}
	})
}

// drawLongColumn draws the views that are in sight. Tab only finds what is drawn, so it also draws
// the view that has the focus, and the nearest one above and below that could take it.
func (b *Box) drawLongColumn(p *Pen, size fyne.Size) {
	var views []View
	var areas []Rect
	b.layOut(size, func(child View, r Rect) {
		views = append(views, child)
		areas = append(areas, r)
	})

	firstInSight := sort.Search(len(areas), func(i int) bool { return areas[i].Y+areas[i].H >= p.top-overscan })
	above := firstInSight - 1
	for above >= 0 && !hasTabStop(views[above]) {
		above--
	}

	below := sort.Search(len(areas), func(i int) bool { return areas[i].Y > p.bottom+overscan })
	for below < len(views) && !hasTabStop(views[below]) {
		below++
	}

	focused := b.childWithFocus()
	for i, view := range views {
		if p.InSight(areas[i]) || i == above || i == below || view.base() == focused {
			p.placeChild(view, areas[i])
		}
	}
}

// childWithFocus returns the child that has or contains the focused control, or nil.
func (b *Box) childWithFocus() *Base {
	view := baseOf(Window().Canvas().Focused())
	for view != nil && view.parent != &b.Base {
		view = view.parent
	}
	return view
}
