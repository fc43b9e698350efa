package code

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/view/code/textedit"
)

const (
	multiClickInterval = 400 * time.Millisecond
	multiClickDistance = 4
	// dragScrollInterval is how often the text scrolls on while the pointer is held beyond its edge.
	dragScrollInterval = 50 * time.Millisecond
)

// selectionUnit is what a click selects, and what a drag then adds at a time.
type selectionUnit uint8

const (
	byCharacter selectionUnit = iota
	byWord
	byLine
)

// clicks remembers the last press of the mouse button.
type clicks struct {
	time     time.Time
	position fyne.Position
	unit     selectionUnit
	// first is what the press selected. A drag keeps it selected.
	first textedit.Range
	// selects is false if the press folded a line instead.
	selects bool
}

// press counts a click, and picks the unit: a second click selects words, and a third lines.
func (c *clicks) press(position fyne.Position) {
	moved := position.Subtract(c.position)
	isNear := max(moved.X, -moved.X, moved.Y, -moved.Y) <= multiClickDistance

	if isNear && time.Since(c.time) < multiClickInterval && c.unit != byLine {
		c.unit++
	} else {
		c.unit = byCharacter
	}

	c.time = time.Now()
	c.position = position
}

// hit returns the row and the offset that are nearest to a position.
func (a *textArea) hit(position fyne.Position) (shapedRow, int) {
	index := a.rowAtY(position.Y)
	last := a.doc().RowCount() - 1
	row := a.shapeRow(min(max(index, 0), last))

	switch {
	case position.Y+float32(a.Offset()) < 0:
		return row, row.Start
	case a.rowAtY(position.Y-paddingY) > last:
		return row, row.End
	default:
		return row, row.offsetAt(position.X)
	}
}

func (a *textArea) unitAt(offset int) textedit.Range {
	switch a.clicks.unit {
	case byWord:
		return a.doc().WordAt(offset)
	case byLine:
		return a.doc().WholeLineAt(offset)
	default:
		return textedit.Range{Start: offset, End: offset}
	}
}

// isOnFoldControl reports whether a position in a row is on its arrow, or on what stands for its folded lines.
func (a *textArea) isOnFoldControl(row shapedRow, x float32) bool {
	doc := a.doc()
	if row.EndsLine && x > row.right && x < row.right+foldPillWidth+4 {
		return doc.IsFolded(row.End)
	}

	isOnArrow := a.hasGutter() && row.StartsLine && x >= a.gutter-foldWidth && x < a.gutter-2
	return isOnArrow && (doc.IsFolded(row.Start) || doc.CanFold(row.Start))
}

// MouseDown implements desktop.Mouseable.
func (a *textArea) MouseDown(event *desktop.MouseEvent) {
	doc := a.doc()
	row, offset := a.hit(event.Position)
	selected := doc.Selection().Range()

	a.TakeFocus()
	a.HideTooltip()
	a.holdsTab = true
	a.editor.suggestions.close()
	a.Refresh()

	a.clicks.selects = false
	switch {
	case event.Button != desktop.MouseButtonPrimary:
		if offset < selected.Start || offset > selected.End {
			doc.MoveInRow(row.Row, offset, false)
		}
	case a.isOnFoldControl(row, event.Position.X):
		doc.ToggleFold(row.Start)
	case event.Modifier&fyne.KeyModifierShift != 0:
		anchor := doc.Selection().Anchor
		a.clicks = clicks{first: textedit.Range{Start: anchor, End: anchor}, selects: true}
		a.selectTo(event.Position)
	default:
		a.clicks.press(event.Position)
		if a.hasGutter() && event.Position.X < a.gutter-foldWidth {
			a.clicks.unit = byLine
		}

		a.clicks.first = a.unitAt(offset)
		a.clicks.selects = true
		a.selectTo(event.Position)
	}
}

// selectTo selects from what the press selected to the unit at a position.
func (a *textArea) selectTo(position fyne.Position) {
	doc := a.doc()
	row, offset := a.hit(position)
	first := a.clicks.first
	unit := a.unitAt(offset)

	if unit.Start < first.Start {
		doc.MoveTo(first.End, false)
		doc.MoveInRow(row.Row, unit.Start, true)
	} else {
		doc.MoveTo(first.Start, false)
		doc.MoveInRow(row.Row, max(unit.End, first.End), true)
	}
}

// MouseUp implements desktop.Mouseable.
func (a *textArea) MouseUp(*desktop.MouseEvent) { a.dragTimer.Stop() }

// Dragged implements fyne.Draggable.
func (a *textArea) Dragged(event *fyne.DragEvent) {
	if a.clicks.selects {
		a.dragTo(event.AbsolutePosition)
	}
}

func (a *textArea) dragTo(pointer fyne.Position) {
	origin := a.InWindow(kit.Rect{})
	position := pointer.SubtractXY(origin.X, origin.Y)
	before := a.doc().Selection()

	a.selectTo(position)
	a.Refresh()
	a.dragTimer.Stop()

	isBeyondEdge := position.Y < a.sightTop || position.Y > a.sightBottom
	if isBeyondEdge && a.doc().Selection() != before {
		a.scroll(scrollToCursor)
		a.dragTimer.Start(dragScrollInterval, func() { a.dragTo(pointer) })
	}
}

// DragEnd implements fyne.Draggable.
func (a *textArea) DragEnd() { a.dragTimer.Stop() }

// TappedSecondary implements fyne.SecondaryTappable.
func (a *textArea) TappedSecondary(event *fyne.PointEvent) {
	kit.ShowMenuAt(event.AbsolutePosition, a.menuItems()...)
}

// MouseIn implements desktop.Hoverable.
func (a *textArea) MouseIn(event *desktop.MouseEvent) { a.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable. It explains the variable under the pointer, or else its row's problems.
func (a *textArea) MouseMoved(event *desktop.MouseEvent) {
	a.overGutter = a.hasGutter() && event.Position.X < a.gutter-2

	index := a.rowAtY(event.Position.Y)
	if index < 0 || index >= a.doc().RowCount() {
		a.MouseOut()
		return
	}

	if a.explainVariableAt(index, event.Position.X) {
		return
	}

	row := a.doc().Row(index)
	problems := a.editor.problemsIn(row.Range)
	if a.overGutter {
		problems = a.editor.problemsOfLine(row.Start)
	}

	area := a.rowArea(index)
	area.CutLeft(a.gutter)
	a.ShowTooltip(area, describe(problems))
}

// MouseOut implements desktop.Hoverable.
func (a *textArea) MouseOut() { a.HideTooltip() }

// Cursor implements desktop.Cursorable.
func (a *textArea) Cursor() desktop.Cursor {
	if a.overGutter {
		return desktop.DefaultCursor
	}
	return desktop.TextCursor
}
