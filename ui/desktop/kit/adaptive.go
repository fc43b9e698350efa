package kit

import (
	"math"

	"fyne.io/fyne/v2"
)

// Adaptive shows one of several arrangements, according to its room. They may share views.
type Adaptive struct {
	Base
	// choose is given a height of zero while the view is being measured.
	choose func(size fyne.Size) View
	// shown is the arrangement that was last drawn. A control in any other loses the focus.
	shown View
}

// NewAdaptive makes a view that shows whatever a function returns for its size.
func NewAdaptive(choose func(size fyne.Size) View) *Adaptive {
	a := &Adaptive{choose: choose}
	a.Init(a)

	return a
}

// WideOrNarrow shows one view from a width up, and another below it.
func WideOrNarrow(minWide float32, wide, narrow View) *Adaptive {
	return NewAdaptive(func(size fyne.Size) View {
		if size.Width >= minWide {
			return wide
		}

		return narrow
	})
}

// HeightFor implements View.
func (a *Adaptive) HeightFor(width float32) float32 {
	return a.choose(fyne.NewSize(width, 0)).HeightFor(width)
}

// Draw implements View.
func (a *Adaptive) Draw(p *Pen, size fyne.Size) {
	a.shown = a.choose(size)
	p.Child(a.shown, Bounds(size))
}

// WithShare starts a split's divider at a fraction of its length, however long that is.
func (s *Split) WithShare(share float32) *Split {
	s.defaultPosition = math.MaxFloat32
	s.maxDefaultShare = share

	return s
}
