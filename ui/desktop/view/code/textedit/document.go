// Package textedit is the model behind the code editor: a text with its selection, history, rows, folds and colours.
// It knows nothing of the screen. All offsets count bytes.
package textedit

import (
	"strings"

	"a2adesk/ui/desktop/view/code/syntax"
)

// Range is the part of a text from Start up to End.
type Range struct {
	Start int
	End   int
}

// IsEmpty reports whether the range holds no text.
func (r Range) IsEmpty() bool { return r.Start == r.End }

// Selection is where selecting began, and where the cursor is.
type Selection struct {
	Anchor int
	Cursor int
}

func cursorAt(offset int) Selection { return Selection{Anchor: offset, Cursor: offset} }

// Range returns the selected range.
func (s Selection) Range() Range {
	return Range{Start: min(s.Anchor, s.Cursor), End: max(s.Anchor, s.Cursor)}
}

// Change describes an edit: the text from Start to OldEnd was replaced by what now ends at NewEnd.
type Change struct {
	Start  int
	OldEnd int
	NewEnd int
}

// Replaces reports whether all of a range was replaced.
func (c Change) Replaces(r Range) bool { return c.Start <= r.Start && c.OldEnd >= r.End }

// Move returns where a range of the old text is in the new one. Any of it that was replaced is left out.
func (c Change) Move(r Range) Range {
	start := c.moveOffset(r.Start)
	if r.End <= c.Start {
		return Range{Start: min(start, r.End), End: r.End}
	}
	return Range{Start: start, End: c.moveOffset(r.End)}
}

func (c Change) moveOffset(offset int) int {
	if offset >= c.OldEnd {
		return offset + c.NewEnd - c.OldEnd
	}
	return min(offset, c.Start)
}

// Document is a text that is being edited or read.
//
// The text is one string, which each edit copies. That takes well under a millisecond for a megabyte, and in return
// a background job can be given the text for nothing.
type Document struct {
	// OnChange is called after each edit, undo and redo.
	OnChange func(Change)

	language  *syntax.Language
	text      string
	lineCount int

	selection Selection
	// atRowEnd puts a cursor that is where a line wraps at the end of the upper row.
	atRowEnd bool
	// goalCell is the column that moving up and down aims for, or noGoal.
	goalCell int
	// closers are the brackets and quotes that were added for the user, innermost last. Each is a distance from the
	// end of the text, which typing before it does not change.
	closers []int

	history     history
	layout      layout
	folds       []Range
	checkpoints []syntax.Scanner
}

// New returns a document with the cursor at its start.
func New(language *syntax.Language, text string) *Document {
	return &Document{
		OnChange:    func(Change) {},
		language:    language,
		text:        text,
		lineCount:   1 + strings.Count(text, "\n"),
		goalCell:    noGoal,
		layout:      layout{columns: defaultColumns},
		checkpoints: []syntax.Scanner{language.Scanner()},
	}
}

// Text returns the whole text.
func (d *Document) Text() string { return d.text }

// Language returns the text's language.
func (d *Document) Language() *syntax.Language { return d.language }

// LineCount returns the number of lines, which is at least one.
func (d *Document) LineCount() int { return d.lineCount }

// Selection returns the selection, which is empty if there is only a cursor.
func (d *Document) Selection() Selection { return d.selection }

// Slice returns the text of a range.
func (d *Document) Slice(r Range) string { return d.text[r.Start:r.End] }

// Select moves the selection, and opens any fold that hides the cursor.
func (d *Document) Select(selection Selection) {
	d.setSelection(selection)
	d.closers = nil
	d.history.endStep()
}

// SelectAll selects the whole text, and leaves the folds as they are.
func (d *Document) SelectAll() {
	d.Select(Selection{Anchor: len(d.text), Cursor: 0})
}

func (d *Document) setSelection(selection Selection) {
	d.selection.Anchor = min(max(selection.Anchor, 0), len(d.text))
	d.selection.Cursor = min(max(selection.Cursor, 0), len(d.text))
	d.atRowEnd = false
	d.goalCell = noGoal
	d.unfoldAround(d.selection.Cursor)
}

// Insert replaces the selection, as a paste does.
func (d *Document) Insert(text string) { d.Replace(d.selection.Range(), text) }

// Replace replaces a range in one step of the history, and puts the cursor after the new text.
func (d *Document) Replace(r Range, text string) {
	d.edit(r, text, cursorAt(r.Start+len(text)), separateEdit)
}

// edit replaces a range and records that. The selection is in the new text.
func (d *Document) edit(r Range, text string, selection Selection, kind editKind) {
	if d.Slice(r) == text {
		d.setSelection(selection)
		return
	}

	d.history.record(step{
		kind:     kind,
		start:    r.Start,
		removed:  strings.Clone(d.Slice(r)), // A part of the text would keep all of it in memory.
		inserted: strings.Clone(text),
		before:   d.selection,
		after:    selection,
	})
	d.splice(r, text, selection)
}

// splice replaces a range, and updates all that depends on the text.
func (d *Document) splice(r Range, text string, selection Selection) {
	change := Change{Start: r.Start, OldEnd: r.End, NewEnd: r.Start + len(text)}
	d.forgetClosersBefore(r.End)

	d.lineCount += strings.Count(text, "\n") - strings.Count(d.Slice(r), "\n")
	d.text = d.text[:r.Start] + text + d.text[r.End:]

	d.layout.update(d.text, change)
	d.moveFolds(change)
	d.dropCheckpointsAfter(change.Start)
	d.setSelection(selection)
	d.OnChange(change)
}

// LineAt returns the line that holds an offset, without its line break.
func (d *Document) LineAt(offset int) Range {
	start := strings.LastIndexByte(d.text[:offset], '\n') + 1
	return Range{Start: start, End: start + len(firstLine(d.text[start:]))}
}

// WholeLineAt returns the line that holds an offset, with its line break.
func (d *Document) WholeLineAt(offset int) Range {
	line := d.LineAt(offset)
	if length := strings.IndexByte(d.text[line.End:], '\n'); length >= 0 {
		line.End += length + 1
	}
	return line
}

// firstLine returns the text before the first line break.
func firstLine(text string) string {
	line, _, hasBreak := strings.Cut(text, "\n")
	if hasBreak {
		return strings.TrimSuffix(line, "\r")
	}
	return line
}

// indentation returns the blanks that start a text.
func indentation(text string) string {
	return text[:len(text)-len(strings.TrimLeft(text, " \t"))]
}

// OffsetAt returns the offset of a line and a column, which count from 1, or of the nearest place that exists.
// Columns count characters.
func OffsetAt(text string, line, column int) int {
	start := 0
	for ; line > 1; line-- {
		length := strings.IndexByte(text[start:], '\n')
		if length < 0 {
			return len(text)
		}
		start += length + 1
	}

	content := firstLine(text[start:])
	for offset := range content {
		column--
		if column <= 0 {
			return start + offset
		}
	}
	return start + len(content)
}
