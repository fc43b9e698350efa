package kit

import (
	"slices"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/core/base/variable"
	"a2adesk/ui/desktop/fynefix"
	"a2adesk/ui/desktop/loop"
)

const (
	// maxMarkedBytes and maxMarks bound the cost of a draw, since Fyne reads the whole text to place each mark.
	maxMarkedBytes = 16 << 10
	maxMarks       = 50
)

// variableMark is where a {{name}} is in an input, or the part of it that is in one row.
type variableMark struct {
	name string
	area Rect
}

// drawMarks must come after the entry has been placed.
func (in *Input) drawMarks(p *Pen) {
	in.marks = nil

	text := in.entry.Text
	if in.entry.Password || in.entry.scroll == nil || len(text) > maxMarkedBytes || !strings.Contains(text, "{{") {
		return
	}

	variables := VariablesIn(in)
	if variables == nil {
		return
	}

	uses := variable.Find(text)
	rowStarts := fynefix.EntryRowStarts(&in.entry.Entry)

	for _, use := range uses[:min(len(uses), maxMarks)] {
		for _, area := range in.areasOf(use, rowStarts) {
			p.VariableMark(area, variables, use.Name)
			in.marks = append(in.marks, variableMark{name: use.Name, area: area})
		}
	}
}

// redrawMarks is called when the text may have changed or scrolled.
func (in *Input) redrawMarks() {
	if in.marks != nil || strings.Contains(in.entry.Text, "{{") {
		invalidate()
	}
}

// areasOf returns the areas that some of the text takes in each row, as far as they are in sight.
func (in *Input) areasOf(use variable.Use, rowStarts []int) []Rect {
	e := in.entry
	start := utf8.RuneCountInString(e.Text[:use.Start])
	end := start + utf8.RuneCountInString(e.Text[use.Start:use.End])

	sight := e.Position().Add(e.scroll.Position())
	size := e.scroll.Size()
	origin := sight.Subtract(e.scroll.Offset)

	row, isRowStart := slices.BinarySearch(rowStarts, start)
	if !isRowStart {
		row--
	}

	var areas []Rect
	for ; row < len(rowStarts) && rowStarts[row] < end; row++ {
		rowEnd := end
		if row+1 < len(rowStarts) {
			rowEnd = min(end, rowStarts[row+1])
		}

		from := origin.Add(fynefix.EntryPosition(&e.Entry, row, max(start-rowStarts[row], 0)))
		to := origin.Add(fynefix.EntryPosition(&e.Entry, row, rowEnd-rowStarts[row]))

		area := Rect{X: max(from.X, sight.X), Y: max(from.Y, sight.Y)}
		area.W = min(to.X+1, sight.X+size.Width) - area.X
		area.H = min(from.Y+inputLineHeight, sight.Y+size.Height) - area.Y
		if area.W > 0 && area.H > 0 {
			areas = append(areas, area)
		}
	}

	return areas
}

// MouseIn implements desktop.Hoverable.
func (e *entry) MouseIn(event *desktop.MouseEvent) { e.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable. It explains the variable under the pointer.
func (e *entry) MouseMoved(event *desktop.MouseEvent) {
	in := e.input

	for _, mark := range in.marks {
		if mark.area.Contains(event.Position.Add(e.Position())) {
			requestTooltip(tooltip{text: DescribeVariable(VariablesIn(in), mark.name), area: in.inWindow(mark.area)})
			return
		}
	}

	hideTooltip()
}

// MouseOut implements desktop.Hoverable.
func (e *entry) MouseOut() { hideTooltip() }

func (in *Input) isSuggesting() bool { return in.suggestions != nil && in.suggestions.IsOpen() }

func (in *Input) closeSuggestions() {
	if in.suggestions != nil {
		in.suggestions.Close()
	}
}

// cursorOffset is in bytes.
func (in *Input) cursorOffset() int {
	runes := []rune(in.entry.Text)
	return len(string(runes[:min(in.entry.CursorTextOffset(), len(runes))]))
}

// suggestVariables lists the variables that fit, if the cursor is inside a {{name}}.
func (in *Input) suggestVariables() {
	in.closeSuggestions()

	variables := VariablesIn(in)
	if variables == nil || !strings.Contains(in.entry.Text, "{{") {
		return
	}

	use, isTyping := variable.BeingTyped(in.entry.Text, in.cursorOffset())
	rows := SuggestVariables(variables, use.Name)
	if !isTyping || rows == nil {
		return
	}

	if in.suggestions == nil {
		in.suggestions = NewSuggestionList(in)
		in.suggestions.OnDismissed = in.closeSuggestions
		in.suggestions.OnClicked = func() { loop.Post(func() { Focus(in) }) }
	}

	in.suggestions.OnAccepted = func(index int) { in.complete(use, rows[index].Label) }
	in.suggestions.Open(rows, func() Rect {
		areas := in.areasOf(use, fynefix.EntryRowStarts(&in.entry.Entry))
		if areas == nil {
			return Bounds(in.Size())
		}

		return areas[len(areas)-1].Inset(0, -2)
	})
}

// complete types a name in place of the one at the cursor, so that it can be undone like any typing.
func (in *Input) complete(use variable.Use, name string) {
	in.closeSuggestions()
	e := &in.entry.Entry

	for range e.Text[in.cursorOffset():use.End] {
		e.TypedKey(&fyne.KeyEvent{Name: fyne.KeyDelete})
	}
	for range use.Name {
		e.TypedKey(&fyne.KeyEvent{Name: fyne.KeyBackspace})
	}
	for _, r := range name + "}}" {
		e.TypedRune(r)
	}
}
