package kit

import (
	"cmp"
	"math"

	"fyne.io/fyne/v2"
)

// Rect is an area of a view.
type Rect struct {
	X float32
	Y float32
	W float32
	H float32
}

// Bounds returns the whole area of a view of this size.
func Bounds(size fyne.Size) Rect { return Rect{0, 0, size.Width, size.Height} }

// Inset returns the area without a margin of x at the sides and y at the top and bottom.
func (r Rect) Inset(x, y float32) Rect { return Rect{r.X + x, r.Y + y, r.W - 2*x, r.H - 2*y} }

// CutLeft removes a strip from the left of the area and returns it.
func (r *Rect) CutLeft(width float32) Rect {
	r.X += width
	r.W -= width
	return Rect{r.X - width, r.Y, width, r.H}
}

// CutRight removes a strip from the right of the area and returns it.
func (r *Rect) CutRight(width float32) Rect {
	r.W -= width
	return Rect{r.X + r.W, r.Y, width, r.H}
}

// CutTop removes a strip from the top of the area and returns it.
func (r *Rect) CutTop(height float32) Rect {
	r.Y += height
	r.H -= height
	return Rect{r.X, r.Y - height, r.W, height}
}

// CutBottom removes a strip from the bottom of the area and returns it.
func (r *Rect) CutBottom(height float32) Rect {
	r.H -= height
	return Rect{r.X, r.Y + r.H, r.W, height}
}

// Centre returns an area of the given size in the middle of this one.
func (r Rect) Centre(width, height float32) Rect { return r.Inset((r.W-width)/2, (r.H-height)/2) }

// Contains reports whether a point is in the area.
func (r Rect) Contains(point fyne.Position) bool {
	return point.X >= r.X && point.X < r.X+r.W && point.Y >= r.Y && point.Y < r.Y+r.H
}

func round(v float32) float32 { return float32(math.Round(float64(v))) }

// clamp limits a value to a range. If the range is empty, it returns high.
func clamp[T cmp.Ordered](value, low, high T) T { return min(max(value, low), high) }
