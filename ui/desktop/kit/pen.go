package kit

import (
	"image/color"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"a2adesk/ui/desktop/fynefix"
	"a2adesk/ui/desktop/theme"
)

// Rect is an area of a view.
type Rect struct{ X, Y, W, H float32 }

// Whole returns the area of a view of this size.
func Whole(size fyne.Size) Rect { return Rect{0, 0, size.Width, size.Height} }

// Inset returns the area less a margin at the sides, and one at the top and bottom.
func (r Rect) Inset(x, y float32) Rect { return Rect{r.X + x, r.Y + y, r.W - 2*x, r.H - 2*y} }

// CutLeft takes a strip off the left of the area and returns it.
func (r *Rect) CutLeft(width float32) Rect {
	r.X = r.X + width
	r.W = r.W - width
	return Rect{r.X - width, r.Y, width, r.H}
}

// CutRight takes a strip off the right of the area and returns it.
func (r *Rect) CutRight(width float32) Rect {
	r.W -= width
	return Rect{r.X + r.W, r.Y, width, r.H}
}

// Centre returns an area of the given size in the middle of this one.
func (r Rect) Centre(width, height float32) Rect { return r.Inset((r.W-width)/2, (r.H-height)/2) }

// Contains reports whether a point is in the area.
func (r Rect) Contains(at fyne.Position) bool {
	return at.X >= r.X && at.X < r.X+r.W && at.Y >= r.Y && at.Y < r.Y+r.H
}

func round(v float32) float32 { return float32(math.Round(float64(v))) }

// Pen draws one view, reusing the canvas objects of the time before.
type Pen struct {
	owner *Base
	// top and bottom are the part of the view that is on screen.
	top, bottom float32

	objects, previous []fyne.CanvasObject
	rects             pool[canvas.Rectangle]
	texts             pool[canvas.Text]
	curves            pool[canvas.BezierCurve]
	icons             map[iconKey]*pool[canvas.Image]
	// cut holds the texts that did not fit, for a tooltip to show whole.
	cut []tip
}

type pool[T any] struct {
	items []*T
	used  int
}

func (p *pool[T]) next() *T {
	p.used++
	if p.used > len(p.items) {
		p.items = append(p.items, new(T))
	}
	return p.items[p.used-1]
}

func (p *Pen) begin() {
	p.objects, p.previous = p.previous[:0], p.objects
	p.rects.used = 0
	p.texts.used = 0
	p.curves.used = 0
	p.cut = p.cut[:0]

	for _, icons := range p.icons {
		icons.used = 0
	}
}

func (p *Pen) end() { frame.changed = frame.changed || !slices.Equal(p.objects, p.previous) }

func set[T comparable](field *T, value T) {
	if *field != value {
		*field = value
		frame.changed = true
	}
}

// Object places any canvas object.
func (p *Pen) Object(object fyne.CanvasObject, r Rect) {
	position := fyne.NewPos(round(r.X), round(r.Y))
	size := fyne.NewSize(max(round(r.W), 0), max(round(r.H), 0))
	if object.Position() != position {
		object.Move(position)
		frame.changed = true
	}

	if object.Size() != size {
		object.Resize(size)
		frame.changed = true
	}

	p.objects = append(p.objects, object)
}

// overscan keeps views just out of sight in the tree, where the Tab key can reach them.
const overscan = 300

// Child places and draws another view, if it is anywhere near the screen.
func (p *Pen) Child(view View, r Rect) {
	if view.Visible() && p.InSight(r) {
		p.child(view, r)
	}
}

func (p *Pen) child(view View, r Rect) {
	child := view.base()
	child.parent = p.owner
	child.pen.top = p.top - r.Y
	child.pen.bottom = p.bottom - r.Y
	p.Object(child.self, r) // Fyne's focus does not see through a struct that only embeds a view.
	child.draw()
}

// Frame draws a rectangle with a hairline around it. Either colour may be none.
func (p *Pen) Frame(r Rect, fill, line theme.Color, radius float32) {
	if fill == (theme.Color{}) && line == (theme.Color{}) {
		return
	}

	if radius == 0 && line == (theme.Color{}) || r.H > 4000 { // Only what shows: a huge shape loses its corners to rounding.
		top := max(r.Y, p.top-overscan)
		r.Y, r.H = top, min(r.Y+r.H, p.bottom+overscan)-top
	}

	if fill == (theme.Color{}) {
		fill = line.Opacity(fynefix.OutlineFillOpacity)
	}

	rect := p.rects.next()
	set[color.Color](&rect.FillColor, fill.In(frame.variant))
	set[color.Color](&rect.StrokeColor, line.In(frame.variant))
	if line == (theme.Color{}) {
		set(&rect.StrokeWidth, 0)
	} else {
		set(&rect.StrokeWidth, 1)
	}

	set(&rect.CornerRadius, min(radius, r.H/2, r.W/2))
	p.Object(rect, r)
}

// Fill draws a rectangle.
func (p *Pen) Fill(r Rect, fill theme.Color, radius float32) { p.Frame(r, fill, theme.Color{}, radius) }

// Text draws one line at the left of an area, cut to fit, and returns the width that it took.
func (p *Pen) Text(r Rect, text string, style theme.Style) float32 {
	fitted := fit(text, style, r.W)
	if fitted == "" {
		return 0
	}
	if fitted != text {
		p.cut = append(p.cut, tip{area: r, text: text})
	}
	return p.put(r, fitted, style)
}

// TextRight draws one line at the right of an area, and returns the width that it took.
func (p *Pen) TextRight(r Rect, text string, style theme.Style) float32 {
	return p.Text(r.CutRight(min(Measure(text, style), r.W)), text, style)
}

func (p *Pen) put(r Rect, text string, style theme.Style) float32 {
	object := p.texts.next()
	set(&object.Text, text)
	set(&object.TextSize, style.Size)
	set(&object.TextStyle, style.Font)
	set[color.Color](&object.Color, style.Color.In(frame.variant))
	size := fyne.MeasureText(text, style.Size, style.Font)
	p.Object(object, Rect{r.X, r.Y + (r.H-size.Height)/2 - 0.3, size.Width, size.Height})
	return size.Width
}

// Icon draws an icon in the middle of an area.
func (p *Pen) Icon(r Rect, icon Icon, size float32, c theme.Color) {
	key := iconKey{icon, c.In(frame.variant), Window().Canvas().Scale()}
	if p.icons == nil {
		p.icons = map[iconKey]*pool[canvas.Image]{}
	}
	if p.icons[key] == nil {
		p.icons[key] = new(pool[canvas.Image])
	}

	image := p.icons[key].next()
	if image.Resource == nil {
		image.Resource = key.resource()
		image.FillMode = canvas.ImageFillContain
	}

	p.Object(image, r.Centre(size, size))
}

// InSight reports whether any of an area is near the screen.
func (p *Pen) InSight(r Rect) bool { return r.Y <= p.bottom+overscan && r.Y+r.H >= p.top-overscan }

// Curve draws a line between two points, which leaves and meets them level: each is pulled sideways by its reach.
func (p *Pen) Curve(from, to fyne.Position, fromReach, toReach float32, c theme.Color) {
	const width, margin = 1.5, 3
	left := min(from.X, to.X, from.X+fromReach, to.X+toReach) - margin
	area := Rect{X: round(left), Y: round(min(from.Y, to.Y) - margin)}
	area.W = max(from.X, to.X, from.X+fromReach, to.X+toReach) + margin - area.X
	area.H = max(from.Y, to.Y) + margin - area.Y
	if !p.InSight(area) {
		return
	}

	curve := p.curves.next()
	if curve.ControlPoints == nil {
		curve.ControlPoints = make([]fyne.Position, 2)
		curve.StrokeWidth = width
	}

	set(&curve.StartPoint, from.SubtractXY(area.X, area.Y))
	set(&curve.EndPoint, to.SubtractXY(area.X, area.Y))
	set(&curve.ControlPoints[0], curve.StartPoint.AddXY(fromReach, 0))
	set(&curve.ControlPoints[1], curve.EndPoint.AddXY(toReach, 0))
	set[color.Color](&curve.StrokeColor, c.In(frame.variant))
	p.Object(curve, area)
}

// Dot draws the small disc that shows a state in a list.
func (p *Pen) Dot(r Rect, c theme.Color) { p.Fill(r.Centre(7, 7), c, 4) }
