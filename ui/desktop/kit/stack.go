package kit

import (
	"slices"
	"sort"
)

// stackLayout is what a Stack remembers of its views.
type stackLayout struct {
	width float32
	// bottoms holds the bottom of each view that has been measured at that width.
	bottoms []float32
	// tabStops holds the indexes of the measured views at which Tab stops.
	tabStops []int
	// The views from firstDrawn up to afterDrawn were in sight at the last draw.
	firstDrawn int
	afterDrawn int
}

// Stack is a column for very many views, whose cost does not depend on how many are out of sight. It measures a
// view again only while that is in sight, or after ReplaceFrom. It has no padding, and its views are never hidden.
func Stack(spacing float32) *Box {
	b := Column(spacing)
	b.stacked = new(stackLayout)
	return b
}

// ReplaceFrom replaces a Stack's views from an index on. It does not schedule a redraw.
func (b *Box) ReplaceFrom(index int, children ...View) {
	b.children = slices.Replace(b.children, index, len(b.children), children...)
	b.stacked.forgetFrom(index)
	b.measured.valid = false
}

func (s *stackLayout) forgetFrom(index int) {
	s.bottoms = s.bottoms[:min(index, len(s.bottoms))]
	s.tabStops = s.tabStops[:sort.SearchInts(s.tabStops, index)]
}

func (b *Box) stackedTop(index int) float32 {
	if index == 0 {
		return 0
	}
	return b.stacked.bottoms[index-1] + b.spacing
}

// measureStack returns the height of a Stack.
func (b *Box) measureStack(width float32) float32 {
	s := b.stacked
	if s.width != round(width) {
		s.width = round(width)
		s.forgetFrom(0)
	}

	// The user may have unfolded something.
	for i := s.firstDrawn; i < min(s.afterDrawn, len(s.bottoms)); i++ {
		if b.stackedTop(i)+b.children[i].HeightFor(s.width) != s.bottoms[i] {
			s.forgetFrom(i)
		}
	}

	for i := len(s.bottoms); i < len(b.children); i++ {
		s.bottoms = append(s.bottoms, b.stackedTop(i)+b.children[i].HeightFor(s.width))
		if hasTabStop(b.children[i]) {
			s.tabStops = append(s.tabStops, i)
		}
	}

	if len(s.bottoms) == 0 {
		return 0
	}
	return s.bottoms[len(s.bottoms)-1]
}

// drawStack draws the same views as drawLongColumn would.
func (b *Box) drawStack(p *Pen, width float32) {
	b.HeightFor(width)

	s := b.stacked
	s.firstDrawn = sort.Search(len(s.bottoms), func(i int) bool { return s.bottoms[i] >= p.top-overscan })
	s.afterDrawn = sort.Search(len(s.bottoms), func(i int) bool { return b.stackedTop(i) > p.bottom+overscan })

	var drawn []int
	for i := s.firstDrawn; i < s.afterDrawn; i++ {
		drawn = append(drawn, i)
	}

	if above := sort.SearchInts(s.tabStops, s.firstDrawn) - 1; above >= 0 {
		drawn = append(drawn, s.tabStops[above])
	}
	if below := sort.SearchInts(s.tabStops, s.afterDrawn); below < len(s.tabStops) {
		drawn = append(drawn, s.tabStops[below])
	}
	if focused := b.childWithFocus(); focused != nil && b.hasChild(focused) {
		drawn = append(drawn, slices.IndexFunc(b.children, func(child View) bool { return child.base() == focused }))
	}

	slices.Sort(drawn)
	for _, i := range slices.Compact(drawn) {
		top := b.stackedTop(i)
		p.placeChild(b.children[i], Rect{0, top, width, s.bottoms[i] - top})
	}
}

// containsTabStop reports whether Tab stops in any of the box's views. A Stack knows that of those it has measured.
func (b *Box) containsTabStop() bool {
	if s := b.stacked; s != nil {
		return len(s.tabStops) > 0 || slices.ContainsFunc(b.children[len(s.bottoms):], hasTabStop)
	}
	return slices.ContainsFunc(b.children, hasTabStop)
}
