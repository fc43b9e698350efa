package kit

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
)

// selection is the window's only selection. A click does not focus a text, so the window's shortcuts act on this.
var selection struct {
	// area is the view that the selection cannot leave: the Scroll around the last click, if there is one.
	area View
	// anchor and cursor are where the selection began and ends.
	anchor point
	cursor point

	// The rest follows from those, as of an epoch: the ends in reading order, and the views from one to the other.
	epoch    uint64
	first    point
	last     point
	views    []selectable
	contains map[selectable]bool
}

// HandleSelection makes Copy and Select All work on the texts around the last click.
func HandleSelection(canvas fyne.Canvas) {
	BindShortcut(canvas, &fyne.ShortcutCopy{}, func() {
		if text := selectedText(); text != "" {
			Copy(text)
		}
	})

	BindShortcut(canvas, &fyne.ShortcutSelectAll{}, func() {
		if focused := baseOf(canvas.Focused()); focused != nil {
			selectAllIn(selectionAreaOf(focused.self))
		} else if selection.area != nil {
			selectAllIn(selection.area)
		}
	})
}

// selectionAreaOf returns the view within which a selection that starts in a view can run.
func selectionAreaOf(view View) View {
	if scroll, isScroll := view.(*Scroll); isScroll {
		return scroll
	}
	if scroll, _ := view.base().enclosingScroll(); scroll != nil {
		return scroll
	}
	return view
}

func setSelection(area View, anchor, cursor point) {
	if selection.area != area || selection.anchor != anchor || selection.cursor != cursor {
		selection.area = area
		selection.anchor = anchor
		selection.cursor = cursor
		invalidate()
	}
}

func selectAllIn(area View) {
	views := selectablesIn(area)
	if len(views) > 0 {
		setSelection(area, point{view: views[0]}, point{view: views[len(views)-1], place: endOfView})
	}
}

func dropSelectionEndingIn(view selectable) {
	if selection.anchor.view == view || selection.cursor.view == view {
		setSelection(selection.area, point{}, point{})
	}
}

// resolveSelection finds the views between the ends of the selection. They change as a text grows.
func resolveSelection() {
	s := &selection
	if s.epoch == drawState.epoch {
		return
	}
	s.epoch = drawState.epoch

	views := []selectable{s.anchor.view}
	if s.anchor.view != s.cursor.view {
		views = selectablesIn(s.area)
		s.anchor = nearestRemaining(s.anchor, views)
		s.cursor = nearestRemaining(s.cursor, views)
	}

	s.views = nil
	s.contains = nil
	if s.anchor.view == nil || s.cursor.view == nil {
		return
	}

	from := slices.Index(views, s.anchor.view)
	to := slices.Index(views, s.cursor.view)
	s.first = s.anchor
	s.last = s.cursor
	if to < from || (to == from && s.cursor.isBefore(s.anchor.place)) {
		s.first = s.cursor
		s.last = s.anchor
	}

	s.views = views[min(from, to) : max(from, to)+1]
	s.contains = make(map[selectable]bool, len(s.views))
	for _, view := range s.views {
		s.contains[view] = true
	}
}

// nearestRemaining moves an end of the selection inwards if its view is gone, as when a paragraph has turned out
// to be the head of a table. It returns no point if nothing of the selection is left.
func nearestRemaining(end point, views []selectable) point {
	if slices.Contains(views, end.view) {
		return end
	}

	nearest := point{}
	for _, view := range views {
		if !selection.contains[view] {
			continue
		}
		if end == selection.first {
			return point{view: view}
		}
		nearest = point{view: view, place: endOfView}
	}
	return nearest
}

// selectedRange returns the selected part of one of a view's passages. It may reach past the end of the text.
func selectedRange(view selectable, index int) textRange {
	resolveSelection()

	first := selection.first
	last := selection.last
	isBefore := view == first.view && index < first.passage
	isAfter := view == last.view && index > last.passage
	if !selection.contains[view] || isBefore || isAfter {
		return textRange{start: -1, end: -1}
	}

	selected := textRange{end: math.MaxInt32}
	if view == first.view && index == first.passage {
		selected.start = first.offset
	}
	if view == last.view && index == last.passage {
		selected.end = last.offset
	}
	return selected
}

// selectedText returns what is selected, in reading order.
func selectedText() string {
	if selection.anchor == selection.cursor {
		return ""
	}

	var text strings.Builder
	eachSelectable(selection.area, func(view selectable, beforeView string) {
		resolveSelection()
		if !selection.contains[view] {
			return
		}
		if text.Len() > 0 {
			text.WriteString(beforeView)
		}

		isFirst := true
		view.eachPassage(func(index int, ps *passage, separator string) bool {
			if selected := selectedRange(view, index); selected.start >= 0 {
				if !isFirst {
					text.WriteString(separator)
				}
				text.Write(ps.text[ps.runeStart(selected.start):ps.runeStart(selected.end)])
				isFirst = false
			}
			return true
		})
	})

	return text.String()
}

// runeStart returns the nearest offset, at or before one, at which the text can be cut. The text may have changed
// since the offset was taken.
func (ps *passage) runeStart(offset int) int {
	if offset >= len(ps.text) {
		return len(ps.text)
	}

	for offset > 0 && !utf8.RuneStart(ps.text[offset]) {
		offset--
	}
	return offset
}
