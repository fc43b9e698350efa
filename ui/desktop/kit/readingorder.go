package kit

import (
	"cmp"
	"math"

	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/theme"
)

// selectable is a view with text that the window's selection runs through.
type selectable interface {
	View
	// eachPassage visits the passages in reading order, for as long as visit returns true. The separator is what
	// goes before a passage when it is copied.
	eachPassage(visit func(index int, ps *passage, separator string) bool)
	// hitTest returns the place nearest to a position, and the action of the link there, if any.
	hitTest(position fyne.Position) (at place, link func())
	// expose unfolds whatever hides a place, and returns the top of its line when the view has a width.
	expose(at place, width float32) (top float32)
}

// place is a position in the text of a view.
type place struct {
	passage int
	offset  int
}

// endOfView is after every place.
var endOfView = place{passage: math.MaxInt}

func (a place) isBefore(b place) bool {
	return cmp.Or(cmp.Compare(a.passage, b.passage), cmp.Compare(a.offset, b.offset)) < 0
}

// point is a place in a particular view.
type point struct {
	view selectable
	place
}

// textRange is a part of one passage.
type textRange struct {
	start int
	end   int
}

// eachSelectable visits the selectable views inside a view in reading order, whether or not they are in sight.
// The separator is what goes before a view when it is copied.
func eachSelectable(root View, visit func(view selectable, separator string)) {
	separator := ""
	visited := 0

	var walk func(View)
	walk = func(view View) {
		if !view.Visible() {
			return
		}
		if text, ok := view.base().self.(selectable); ok {
			visit(text, separator)
			visited++
			return
		}

		children, between := childrenOf(view)
		before := visited
		for _, child := range children {
			if visited > before {
				separator = between
			}
			walk(child)
		}
	}

	walk(root)
}

// childrenOf returns the views inside one, and what goes between their texts.
func childrenOf(view View) (children []View, separator string) {
	switch self := view.base().self.(type) {
	case *Scroll:
		return []View{self.content}, ""
	case *Box:
		if self.kind != columnBox {
			return self.children, " "
		}
		if self.spacing >= theme.Spacing {
			return self.children, "\n\n"
		}
		return self.children, "\n"
	default:
		return drawnChildrenOf(view), "\n"
	}
}

func drawnChildrenOf(view View) []View {
	var children []View
	for _, object := range view.base().pen.objects {
		if child, isView := object.(View); isView {
			children = append(children, child)
		}
	}
	return children
}

func selectablesIn(area View) []selectable {
	var views []selectable
	eachSelectable(area, func(view selectable, _ string) { views = append(views, view) })
	return views
}
