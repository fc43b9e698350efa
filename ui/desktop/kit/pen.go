package kit

import (
	"cmp"
	"image/color"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"a2adesk/ui/desktop/fynefix"
	"a2adesk/ui/desktop/theme"
)

const (
	// overscan is how far beyond the screen views are still drawn, so that Tab can reach them.
	overscan = 300
	// maxShapeHeight is the tallest rectangle that is drawn whole. A huge one loses its corners to
	// rounding errors.
	maxShapeHeight = 4000
	dotSize        = 7
)

// Pen draws one view. It reuses the canvas objects of the previous draw.
type Pen struct {
	owner *Base
	// top and bottom bound the part of the view that is on screen.
	top    float32
	bottom float32
	// highlighted is the phrase to mark in any text, if there is one.
	highlighted string

	objects         []fyne.CanvasObject
	previousObjects []fyne.CanvasObject

	rects  pool[canvas.Rectangle]
	lines  pool[canvas.Line]
	texts  pool[canvas.Text]
	curves pool[canvas.BezierCurve]
	dashes pool[canvas.Image]
	icons  map[iconKey]*pool[canvas.Image]

	// truncated holds a tooltip with the whole of each text that did not fit.
	truncated []tooltip
}

// pool hands out the same objects, in the same order, in each draw.
type pool[T any] struct {
	items []*T
	used  int
}

func (p *pool[T]) next() *T {
	if p.used == len(p.items) {
		p.items = append(p.items, new(T))
	}

	item := p.items[p.used]
	p.used++
	return item
}

func (p *Pen) begin() {
	p.objects, p.previousObjects = p.previousObjects, p.objects
	p.objects = p.objects[:0]
	p.truncated = p.truncated[:0]

	p.rects.used = 0
	p.lines.used = 0
	p.texts.used = 0
	p.curves.used = 0
	p.dashes.used = 0
	for _, icons := range p.icons {
		icons.used = 0
	}
}

func (p *Pen) end() {
	if !drawState.changed && !slices.Equal(p.objects, p.previousObjects) {
		drawState.changed = true
	}
}

// setProperty sets a field of a canvas object, and notes whether that changed it.
func setProperty[T comparable](field *T, value T) {
	if *field != value {
		*field = value
		drawState.changed = true
	}
}

func setColor(field *color.Color, c theme.Color) {
	setProperty[color.Color](field, c.Resolve(drawState.variant))
}

// InSight reports whether any part of an area is on or near the screen.
func (p *Pen) InSight(r Rect) bool {
	return r.Y <= p.bottom+overscan && r.Y+r.H >= p.top-overscan
}

// Object places any canvas object.
func (p *Pen) Object(object fyne.CanvasObject, r Rect) {
	position := fyne.NewPos(round(r.X), round(r.Y))
	if object.Position() != position {
		object.Move(position)
		drawState.changed = true
	}

	size := fyne.NewSize(max(round(r.W), 0), max(round(r.H), 0))
	if object.Size() != size {
		object.Resize(size)
		drawState.changed = true
	}

	p.objects = append(p.objects, object)
}

// Child places and draws another view, unless it is hidden or far from the screen.
func (p *Pen) Child(view View, r Rect) {
	if view.Visible() && p.InSight(r) {
		p.placeChild(view, r)
	}
}

// placeChild places and draws another view, wherever it is.
func (p *Pen) placeChild(view View, r Rect) {
	child := view.base()
	child.parent = p.owner
	child.pen.top = p.top - r.Y
	child.pen.bottom = p.bottom - r.Y
	child.pen.highlighted = cmp.Or(child.highlighted, p.highlighted)

	// Fyne gets the widget itself, as its focus does not see through a struct that only embeds one.
	p.Object(child.self, r)
	child.draw()
}

// Rectangle draws a rectangle with a hairline border. Either colour may be theme.None.
func (p *Pen) Rectangle(r Rect, fill, border theme.Color, radius float32) {
	if isLargeAndOpaque(r, fill, border, radius) {
		p.largeRectangle(r, fill, border, radius)
	} else {
		p.wholeRectangle(r, fill, border, radius)
	}
}

func (p *Pen) wholeRectangle(r Rect, fill, border theme.Color, radius float32) {
	hasFill := !fill.IsZero()
	hasBorder := !border.IsZero()
	if !hasFill && !hasBorder {
		return
	}

	isPlainFill := radius == 0 && !hasBorder
	if isPlainFill || r.H > maxShapeHeight {
		r = p.clipToSight(r)
	}
	if !hasFill {
		fill = border.WithOpacity(fynefix.OutlineFillOpacity)
	}

	var strokeWidth float32
	if hasBorder {
		strokeWidth = 1
	}

	rect := p.rects.next()
	setColor(&rect.FillColor, fill)
	setColor(&rect.StrokeColor, border)
	setProperty(&rect.StrokeWidth, strokeWidth)
	setProperty(&rect.CornerRadius, min(radius, r.H/2, r.W/2))
	p.Object(rect, r)
}

// clipToSight returns the part of an area that is on or near the screen.
func (p *Pen) clipToSight(r Rect) Rect {
	top := max(r.Y, p.top-overscan)
	bottom := min(r.Y+r.H, p.bottom+overscan)
	return Rect{r.X, top, r.W, bottom - top}
}

// Fill draws a rectangle with no border.
func (p *Pen) Fill(r Rect, fill theme.Color, radius float32) {
	p.Rectangle(r, fill, theme.None, radius)
}

// Dot draws the small disc that shows a state in a list.
func (p *Pen) Dot(r Rect, c theme.Color) { p.Fill(r.Centre(dotSize, dotSize), c, 4) }

// Text draws one line at the left of an area, truncated to fit, and returns its width.
func (p *Pen) Text(r Rect, text string, style theme.Style) float32 {
	shown := truncate(text, style, r.W)
	if shown == "" {
		return 0
	}

	if shown != text {
		p.truncated = append(p.truncated, tooltip{area: r, text: text})
	}
	return p.unclippedText(r, shown, style)
}

// TextRight draws one line at the right of an area, truncated to fit, and returns its width.
func (p *Pen) TextRight(r Rect, text string, style theme.Style) float32 {
	width := min(TextWidth(text, style), r.W)
	return p.Text(r.CutRight(width), text, style)
}

// unclippedText draws the whole of a line at the left of an area, and returns its width.
func (p *Pen) unclippedText(r Rect, text string, style theme.Style) float32 {
	if !hasRightToLeft(text) {
		return p.leftToRightText(r, text, style)
	}

	isRTL := !style.Font.Monospace && startsRightToLeft([]byte(text))
	pieces := inVisualOrder([]piece{{span: span{style: style}, text: text}}, isRTL)
	width := placeSideBySide(pieces)
	for _, pc := range pieces {
		pc.draw(p, r)
	}
	return width
}

// leftToRightText is unclippedText for a text that needs no reordering.
func (p *Pen) leftToRightText(r Rect, text string, style theme.Style) float32 {
	start := r.X
	for {
		piece, rest, found := cutAfterSymbol(text)
		r.X += p.textObject(r, piece, style)
		if !found {
			return r.X - start
		}

		text = strings.TrimLeft(rest, " ")
		r.X += fyne.MeasureText(" ", style.Size, style.Font).Width * float32(len(rest)-len(text))
	}
}

// cutAfterSymbol cuts a text between a symbol, such as an arrow, and a space. Fyne would draw that space in the
// symbol's font, where it is far too wide or is missing.
func cutAfterSymbol(text string) (before, after string, found bool) {
	for i, r := range text {
		end := i + utf8.RuneLen(r)
		if r >= '←' && r < utf8.RuneError && unicode.IsSymbol(r) && strings.HasPrefix(text[end:], " ") {
			return text[:end], text[end:], true
		}
	}

	return text, "", false
}

func (p *Pen) textObject(r Rect, text string, style theme.Style) float32 {
	object := p.texts.next()
	if object.Text != text {
		// Fyne's caches keep the text, and would keep any longer one that it is a part of.
		setProperty(&object.Text, strings.Clone(text))
	}
	setProperty(&object.TextSize, style.Size)
	setProperty(&object.TextStyle, style.Font)
	setColor(&object.Color, style.Color)

	size := fyne.MeasureText(object.Text, style.Size, style.Font)
	top := r.Y + (r.H-size.Height)/2 - 0.3
	p.Object(object, Rect{r.X, top, size.Width, size.Height})

	return size.Width
}

// Icon draws an icon in the middle of an area.
func (p *Pen) Icon(r Rect, icon Icon, size float32, c theme.Color) {
	key := iconKey{icon: icon, color: c.Resolve(drawState.variant), scale: Window().Canvas().Scale()}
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

// Curve draws a Bézier curve between two points, horizontal at both ends. Each reach is the
// horizontal distance from an end to its control point.
func (p *Pen) Curve(from, to fyne.Position, fromReach, toReach float32, c theme.Color) {
	const (
		strokeWidth = 1.5
		margin      = 3
	)

	if from.Y == to.Y && fromReach*toReach < 0 { // Fyne's shader draws nothing for a curve that is straight.
		p.Fill(Rect{min(from.X, to.X), from.Y - 1, max(to.X-from.X, from.X-to.X), 2}, c, 0)
		return
	}

	left := round(min(from.X, to.X, from.X+fromReach, to.X+toReach) - margin)
	right := max(from.X, to.X, from.X+fromReach, to.X+toReach) + margin
	top := round(min(from.Y, to.Y) - margin)
	bottom := max(from.Y, to.Y) + margin

	area := Rect{left, top, right - left, bottom - top}
	if !p.InSight(area) {
		return
	}

	if from.Y == to.Y { // Fyne draws nothing for a curve that is straight.
		p.Fill(Rect{min(from.X, to.X), from.Y - 1, max(from.X-to.X, to.X-from.X), strokeWidth}, c, 0)
		return
	}

	curve := p.curves.next()
	if curve.ControlPoints == nil {
		curve.ControlPoints = make([]fyne.Position, 2)
		curve.StrokeWidth = strokeWidth
	}

	setProperty(&curve.StartPoint, from.SubtractXY(left, top))
	setProperty(&curve.EndPoint, to.SubtractXY(left, top))
	setProperty(&curve.ControlPoints[0], curve.StartPoint.AddXY(fromReach, 0))
	setProperty(&curve.ControlPoints[1], curve.EndPoint.AddXY(toReach, 0))
	setColor(&curve.StrokeColor, c)
	p.Object(curve, area)
}
