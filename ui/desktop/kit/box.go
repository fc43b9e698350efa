package kit

import (
	"slices"
	"sort"

	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/theme"
)

type direction uint8

const (
	down direction = iota
	across
	flowing
)

// Edge is a side of a box.
type Edge uint8

// The edges that can have a hairline.
const (
	Top Edge = 1 << iota
	Bottom
)

// Box lays views out in a column, a row, or rows that wrap. Its chained methods are for building it.
type Box struct {
	Base
	children  []View
	direction direction
	gap       float32
	// padding is the top, right, bottom and left.
	padding    [4]float32
	fill, line theme.Color
	radius     float32
	edges      Edge
	topAligned bool
	minHeight  float32

	measured struct {
		epoch         uint64
		width, height float32
	}
}

func newBox(d direction, gap float32, children []View) *Box {
	b := &Box{direction: d, gap: gap}
	b.Init(b)
	return b.Add(children...)
}

// Column stacks views, each at the column's full width.
func Column(gap float32, children ...View) *Box { return newBox(down, gap, children) }

// Row lines views up, centred on one another. If they do not fit, the widest shrink.
func Row(gap float32, children ...View) *Box { return newBox(across, gap, children) }

// Flow lines views up, and starts another row when one is full.
func Flow(gap float32, children ...View) *Box { return newBox(flowing, gap, children) }

// Spacer takes the room that is left.
func Spacer() View { return Grow(Column(0)) }

// Pad sets the padding at the sides, and at the top and bottom.
func (b *Box) Pad(x, y float32) *Box { return b.PadEach(y, x, y, x) }

// PadEach sets the padding of each side.
func (b *Box) PadEach(top, right, bottom, left float32) *Box {
	b.padding = [4]float32{top, right, bottom, left}
	return b
}

// On sets the background.
func (b *Box) On(fill theme.Color) *Box {
	b.fill = fill
	return b
}

// Card makes the box a raised panel with a border.
func (b *Box) Card() *Box {
	b.fill = theme.Raised
	b.line = theme.Border
	b.radius = theme.Radius
	return b
}

// Outlined draws a border around the box, for a group of fields that are themselves raised.
func (b *Box) Outlined() *Box {
	b.line = theme.Border
	b.radius = theme.Radius
	return b
}

// Tinted makes the box a rounded wash of a colour.
func (b *Box) Tinted(c theme.Color) *Box {
	b.fill = c.Opacity(0.08)
	b.line = c.Opacity(0.35)
	b.radius = theme.Radius
	return b
}

// Ruled draws hairlines along edges.
func (b *Box) Ruled(edges Edge) *Box {
	b.edges = edges
	return b
}

// AlignTop lines a row's views up by their tops.
func (b *Box) AlignTop() *Box {
	b.topAligned = true
	return b
}

// AtLeast keeps the box from changing height as its content comes and goes.
func (b *Box) AtLeast(height float32) *Box {
	b.minHeight = height
	return b
}

// Add appends views while the box is being built. Nil ones are skipped.
func (b *Box) Add(children ...View) *Box {
	b.children = slices.DeleteFunc(append(b.children, children...), isNil)
	return b
}

func isNil(view View) bool { return view == nil }

// Set replaces the views of a box that may be on screen.
func (b *Box) Set(children ...View) {
	children = slices.DeleteFunc(children, isNil)
	if !slices.Equal(b.children, children) {
		b.children = children
		invalidate()
	}
}

// Last returns the last of the box's views, of which it must have one.
func (b *Box) Last() View { return b.children[len(b.children)-1] }

// Len counts the box's views.
func (b *Box) Len() int { return len(b.children) }

// shown leaves out hidden views, and boxes with nothing in them, so that neither leaves a gap.
func (b *Box) shown() []View {
	absent := func(child View) bool {
		box, isBox := child.(*Box)
		return !child.Visible() || isBox && len(box.children) == 0 && !box.grows && box.fixedWidth == 0 && box.minHeight == 0
	}

	if !slices.ContainsFunc(b.children, absent) {
		return b.children
	}
	return slices.DeleteFunc(slices.Clone(b.children), absent)
}

func widthOf(view View) float32 {
	if fixed := view.base().fixedWidth; fixed > 0 {
		return fixed
	}
	return view.Width()
}

// Width is that of the widest view in a column, and of all of them in a row.
func (b *Box) Width() (width float32) {
	for i, child := range b.shown() {
		if b.direction == down {
			width = max(width, widthOf(child))
		} else {
			width += widthOf(child) + min(float32(i), 1)*b.gap
		}
	}
	return width + b.padding[1] + b.padding[3]
}

// HeightFor is the height that the content needs.
func (b *Box) HeightFor(width float32) float32 {
	if m := &b.measured; m.epoch != frame.epoch+1 || m.width != width {
		bottom := b.padding[0]
		b.place(fyne.NewSize(width, 0), func(_ View, r Rect) { bottom = max(bottom, r.Y+r.H) })
		m.epoch = frame.epoch + 1
		m.width = width
		m.height = max(bottom+b.padding[2], b.minHeight)
	}
	return b.measured.height
}

// Draw implements View.
func (b *Box) Draw(p *Pen, size fyne.Size) {
	p.Frame(Whole(size), b.fill, b.line, b.radius)
	if b.edges&Top != 0 {
		p.Fill(Rect{0, 0, size.Width, 1}, theme.Border, 0)
	}
	if b.edges&Bottom != 0 {
		p.Fill(Rect{0, size.Height - 1, size.Width, 1}, theme.Border, 0)
	}

	switch {
	case p.top <= overscan && size.Height <= p.bottom+overscan, b.direction == across:
		b.place(size, p.child)
	case b.direction == down:
		b.drawLong(p, size)
	default: // A flow may be of any length.
		b.place(size, func(child View, r Rect) {
			if p.InSight(r) || r.Y < overscan {
				p.child(child, r)
			}
		})
	}
}

// drawLong draws the views in sight. Tab only finds what is drawn, so it adds the one with the focus,
// and the nearest on each side that could take it.
func (b *Box) drawLong(p *Pen, size fyne.Size) {
	var views []View
	var areas []Rect
	b.place(size, func(child View, r Rect) {
		views = append(views, child)
		areas = append(areas, r)
	})

	before := sort.Search(len(areas), func(i int) bool { return areas[i].Y+areas[i].H >= p.top-overscan }) - 1
	after := sort.Search(len(areas), func(i int) bool { return areas[i].Y > p.bottom+overscan })
	for before >= 0 && !holdsControl(views[before]) {
		before--
	}

	for after < len(views) && !holdsControl(views[after]) {
		after++
	}

	focused := baseOf(Window().Canvas().Focused())
	for focused != nil && focused.parent != &b.Base {
		focused = focused.parent
	}

	for i, view := range views {
		if p.InSight(areas[i]) || i == before || i == after || view.base() == focused {
			p.child(view, areas[i])
		}
	}
}
