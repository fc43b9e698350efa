package code

import (
	"math"
	"strconv"

	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/view/code/textedit"
)

const (
	rowHeight = 18
	// paddingY makes a box of one row as tall as an input.
	paddingY     = 6
	paddingLeft  = 9
	paddingRight = 14
	foldWidth    = 18
	minDigits    = 2
	// contextRows is how many rows are shown around a place that the cursor jumps to.
	contextRows = 4
)

// scrollRequest says how the next draw brings the cursor into sight. Only a draw knows the sizes.
type scrollRequest uint8

const (
	noScroll scrollRequest = iota
	scrollToCursor
	scrollWithContext
	scrollNearTop
)

// textArea is the part of an editor that shows the text, and takes the keys and the mouse.
type textArea struct {
	kit.Viewport
	editor *Editor

	// gutter is the width to the left of the text.
	gutter float32
	// sightTop and sightBottom bound the part of the area that was on screen at the last draw.
	sightTop      float32
	sightBottom   float32
	pendingScroll scrollRequest

	// holdsTab is set while Tab indents. Until the user has done something here, Tab passes through.
	holdsTab  bool
	shiftDown bool

	clicks     clicks
	overGutter bool
	dragTimer  loop.Timer
	brackets   bracketCache
}

func newTextArea(e *Editor) *textArea {
	a := &textArea{editor: e}
	a.Init(a)
	return a
}

func (a *textArea) doc() *textedit.Document { return a.editor.doc }

func contentHeight(rows int) float64 { return float64(rows)*rowHeight + 2*paddingY }

// fitTo sizes the gutter, and wraps the text to what is left of a width.
func (a *textArea) fitTo(width float32) {
	e := a.editor
	a.gutter = paddingLeft

	if !e.readOnly || e.doc.LineCount() > 1 || e.firstNumber > 1 {
		a.gutter += foldWidth
		if e.firstNumber > 0 {
			digits := len(strconv.Itoa(e.firstNumber + e.doc.LineCount() - 1))
			a.gutter += float32(math.Ceil(float64(cellWidth()) * float64(max(digits, minDigits))))
		}
	}

	width = float32(math.Round(float64(width))) // A view is measured at one width, and drawn at that rounded.
	e.doc.SetColumns(int((width - a.gutter - paddingRight) / cellWidth()))
}

func (a *textArea) hasGutter() bool { return a.gutter > paddingLeft }

// rowArea returns where a row is, with its gutter.
func (a *textArea) rowArea(index int) kit.Rect {
	top := float64(index)*rowHeight + paddingY - a.Offset()
	return kit.Rect{Y: float32(top), W: a.Size().Width, H: rowHeight}
}

// rowAtY returns the index that a row at a height would have. There may be no such row.
func (a *textArea) rowAtY(y float32) int {
	return int(math.Floor((float64(y) + a.Offset() - paddingY) / rowHeight))
}

func (a *textArea) shapeRow(index int) shapedRow {
	row := a.doc().Row(index)
	return shapeRow(a.doc(), row, a.gutter+float32(row.Indent)*cellWidth())
}

// areaAt returns the place of a cursor at an offset in a row.
func (a *textArea) areaAt(index, offset int) kit.Rect {
	r := a.rowArea(index)
	r.X = a.shapeRow(index).xOf(offset)
	r.W = 1
	return r
}

func (a *textArea) cursorArea() kit.Rect {
	return a.areaAt(a.doc().CursorRow(), a.doc().Selection().Cursor)
}

func (a *textArea) pageRows() int { return max(int((a.sightBottom-a.sightTop)/rowHeight)-1, 1) }

func (a *textArea) scroll(request scrollRequest) {
	a.pendingScroll = request
	a.Refresh()
}

func (a *textArea) applyScroll(size fyne.Size) {
	request := a.pendingScroll
	if request == noScroll {
		return
	}
	a.pendingScroll = noScroll

	top := float64(a.doc().CursorRow()) * rowHeight
	bottom := top + contentHeight(1)

	context := float64(min(contextRows, int(size.Height/rowHeight-1)/2)) * rowHeight
	switch request {
	case scrollNearTop:
		a.ScrollTo(top - context)
	case scrollWithContext:
		top -= context
		bottom += context
	}

	a.Reveal(top, bottom)
}
