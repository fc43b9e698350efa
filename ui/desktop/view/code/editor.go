// Package code is the one widget that edits and shows JSON, YAML and other monospace text. Its model is in textedit,
// its colours come from syntax, and its suggestions from complete.
//
// The constructors touch no shared state, so a background job may build a viewer.
package code

import (
	"context"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/core/spec/schema"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code/syntax"
	"a2adesk/ui/desktop/view/code/textedit"
)

// checkDelay is the time from the last edit to the check. It keeps an error from flashing up while a value is typed.
const checkDelay = 350 * time.Millisecond

// Editor is a box of code. It grows with its text, up to a number of rows, and then scrolls.
type Editor struct {
	kit.Base
	// OnChanged is called for the user's edits, but not for SetText.
	OnChanged func(text string)
	// Check finds the problems in a text, in the background. By default it checks the syntax. An owner that checks
	// the text itself sets it to nil, and calls ShowProblems.
	Check func(text string) []Problem
	// FindElsewhere, if it is set, is called when a search passes the last or the first match, for a text that is one
	// page of several. It must call ResumeFind.
	FindElsewhere func(query string, backwards bool)

	doc         *textedit.Document
	readOnly    bool
	placeholder string
	schema      *schema.Schema
	minRows     int
	// maxRows is zero if the box is as tall as its text.
	maxRows int
	// firstNumber is the number of the first line, or zero if lines have no numbers.
	firstNumber int
	frameless   bool
	invalid     bool

	problems  []Problem
	marked    textedit.Range
	markColor theme.Color

	area        *textArea
	finder      *finder
	suggestions *suggestions
	checkTimer  loop.Timer
	jobs        loop.Queue
}

// NewEditor makes an empty editor of one row, which grows to ten.
func NewEditor(language *syntax.Language, placeholder string) *Editor {
	e := newEditor(language, "", false)
	e.placeholder = placeholder
	e.maxRows = 10
	e.Check = func(text string) []Problem { return SyntaxProblems(language, text) }
	return e
}

// NewViewer shows a text that can be selected, folded and searched, but not changed. It is as tall as the text.
func NewViewer(language *syntax.Language, text string) *Editor {
	e := newEditor(language, text, true)
	e.area.Passive = true
	return e
}

func newEditor(language *syntax.Language, text string, readOnly bool) *Editor {
	e := &Editor{readOnly: readOnly, minRows: 1, firstNumber: 1}
	e.area = newTextArea(e)
	e.suggestions = newSuggestions(e)
	e.load(language, text)
	e.Init(e)
	return e
}

func (e *Editor) load(language *syntax.Language, text string) {
	e.doc = textedit.New(language, text)
	e.doc.OnChange = e.followChange
	e.problems = nil
	e.marked = textedit.Range{}

	if e.readOnly {
		e.doc.FillRows()
	}
}

// Rows sets the heights between which the box grows with its text.
func (e *Editor) Rows(minRows, maxRows int) *Editor {
	e.minRows = minRows
	e.maxRows = maxRows
	return e
}

// Frameless leaves out the border and the background, for an editor that fills a pane.
func (e *Editor) Frameless() *Editor {
	e.frameless = true
	return e
}

// NumberedFrom gives the first line a number. Zero hides the numbers.
func (e *Editor) NumberedFrom(number int) *Editor {
	e.firstNumber = number
	return e
}

// WithSchema makes the editor suggest the keys and values that a schema allows. It may be nil.
func (e *Editor) WithSchema(s *schema.Schema) *Editor {
	e.schema = s
	return e
}

// WithMark tints the lines of a range, and starts with them in sight.
func (e *Editor) WithMark(r textedit.Range, color theme.Color) *Editor {
	e.marked = r
	e.markColor = color
	e.doc.MoveTo(r.Start, false)
	e.area.pendingScroll = scrollNearTop
	return e
}

// Text returns the editor's text.
func (e *Editor) Text() string { return e.doc.Text() }

// SetText replaces the text. Undo cannot bring the old one back, since that may belong to another draft.
func (e *Editor) SetText(text string) {
	if text == e.doc.Text() {
		return
	}

	e.load(e.doc.Language(), text)
	e.suggestions.close()
	e.area.ScrollTo(0)
	e.finder.searchAgain()
	e.checkNow()
	e.Refresh()
}

// Revise replaces the text with another version of it, as an edit that can be undone. The view stays where it is.
func (e *Editor) Revise(text string) {
	if text != e.doc.Text() {
		e.doc.Reformat(text)
		e.Refresh()
	}
}

// CursorLine returns the line that the cursor is on, from 1.
func (e *Editor) CursorLine() int {
	return strings.Count(e.Text()[:e.doc.Selection().Cursor], "\n") + 1
}

// SetPlaceholder changes the text that an empty editor shows.
func (e *Editor) SetPlaceholder(text string) {
	e.placeholder = text
	e.Refresh()
}

// SetInvalid makes the border red, as an error in the text does by itself.
func (e *Editor) SetInvalid(invalid bool) {
	e.invalid = invalid
	e.Refresh()
}

// FocusAt focuses the editor, with the cursor at a line and a column. Both count from 1.
func (e *Editor) FocusAt(line, column int) {
	kit.Focus(e)
	e.MoveTo(line, column)
}

// MoveTo is FocusAt that leaves the focus where it is.
func (e *Editor) MoveTo(line, column int) {
	e.doc.MoveTo(textedit.OffsetAt(e.Text(), line, column), false)
	e.area.scroll(scrollNearTop)
}

// followChange keeps what is marked on the same text, until it has been worked out again.
func (e *Editor) followChange(change textedit.Change) {
	e.problems = slices.DeleteFunc(e.problems, func(p Problem) bool { return change.Replaces(p.Range) })
	for i := range e.problems {
		e.problems[i].Range = change.Move(e.problems[i].Range)
	}
	e.finder.followChange(change)
	e.suggestions.followChange(change)

	if e.Check != nil {
		e.checkTimer.Start(checkDelay, e.checkNow)
	}
	if e.OnChanged != nil {
		e.OnChanged(e.Text())
	}
}

func (e *Editor) checkNow() {
	e.checkTimer.Stop()
	check := e.Check
	if check == nil {
		return
	}

	text := e.Text()
	e.jobs.Add(func(context.Context) func() {
		problems := check(text)
		return func() { e.ShowProblems(text, problems) }
	})
}

// format lays the text out in the background. If it does not parse, the cursor goes to the error.
func (e *Editor) format() {
	language := e.doc.Language()
	text := e.Text()

	e.jobs.Add(func(context.Context) func() {
		formatted, err := textedit.Format(language, text)
		problems := ErrorProblems(text, err)

		return func() {
			switch {
			case text != e.Text():
			case err == nil:
				e.doc.Reformat(formatted)
				e.area.scroll(scrollToCursor)
			case len(problems) > 0:
				e.ShowProblems(text, problems)
				e.goToProblem(false)
			default:
				e.area.ShowTooltip(e.area.cursorArea(), "Not formatted: "+err.Error())
			}
		}
	})
}

// Width implements kit.View.
func (e *Editor) Width() float32 { return 240 }

// HeightFor implements kit.View.
func (e *Editor) HeightFor(width float32) float32 {
	rows := e.maxRows
	if rows == 0 || e.doc.LineCount() < rows || e.doc.HasFolds() {
		e.area.fitTo(width)
		rows = e.doc.RowCount()
	}
	if e.maxRows > 0 {
		rows = min(rows, e.maxRows)
	}

	return e.finder.height() + float32(contentHeight(max(rows, e.minRows)))
}

// Draw implements kit.View.
func (e *Editor) Draw(p *kit.Pen, size fyne.Size) {
	bounds := kit.Bounds(size)
	if !e.frameless {
		p.FieldBox(bounds, e.area.IsFocused(), e.invalid || (!e.readOnly && e.hasError()))
	}

	barHeight := e.finder.height()
	p.Child(e.area, kit.Rect{Y: barHeight, W: size.Width, H: size.Height - barHeight})

	if barHeight > 0 { // The bar stays in sight while a tall viewer scrolls past.
		top, _ := p.Sight()
		bounds.Y = min(max(top, 1), size.Height-barHeight)
		bounds.H = barHeight
		p.Child(e.finder, bounds.Inset(4, 0))
	}
}
