package textedit

import (
	"unicode"
	"unicode/utf8"
)

const noGoal = -1

// Motion is a way to move the cursor.
type Motion uint8

// The motions. RowStart and RowEnd go on to the ends of a wrapped line if they are repeated.
const (
	Left Motion = iota
	Right
	WordLeft
	WordRight
	RowStart
	RowEnd
	TextStart
	TextEnd
)

// Move moves the cursor. With extend it selects the text that it passes.
func (d *Document) Move(motion Motion, extend bool) {
	selected := d.selection.Range()
	collapses := !extend && !selected.IsEmpty()

	switch {
	case collapses && motion == Left:
		d.MoveTo(selected.Start, false)
	case collapses && motion == Right:
		d.MoveTo(selected.End, false)
	case motion == RowEnd:
		d.MoveInRow(d.Row(d.CursorRow()), d.destination(motion), extend)
	default:
		d.MoveTo(d.destination(motion), extend)
	}
}

// MoveTo moves the cursor to an offset.
func (d *Document) MoveTo(offset int, extend bool) {
	selection := cursorAt(offset)
	if extend {
		selection.Anchor = d.selection.Anchor
	}
	d.Select(selection)
}

// MoveInRow is like MoveTo, but at the end of a wrapped row it keeps the cursor on that row.
func (d *Document) MoveInRow(row Row, offset int, extend bool) {
	d.MoveTo(offset, extend)
	d.atRowEnd = offset == row.End && !row.EndsLine
}

// MoveRows moves the cursor down by some rows, or up if that is negative. It aims for the column it started from.
func (d *Document) MoveRows(count int, extend bool) {
	index := d.CursorRow()

	goal := d.goalCell
	if goal == noGoal {
		row := d.Row(index)
		goal = row.Indent + cellsOf(d.text[row.Start:d.selection.Cursor])
	}

	index += count
	switch {
	case index < 0:
		d.MoveTo(0, extend)
	case index >= d.RowCount():
		d.MoveTo(d.Row(d.RowCount()-1).End, extend)
	default:
		row := d.Row(index)
		d.MoveInRow(row, d.offsetAtCell(row, goal), extend)
	}

	d.goalCell = goal
}

func (d *Document) offsetAtCell(row Row, cell int) int {
	offset := row.Start
	for used := row.Indent; offset < row.End; {
		size, cells := FirstCluster(d.text[offset:row.End])
		used += cells
		if used > cell {
			break
		}
		offset += size
	}
	return offset
}

func (d *Document) destination(motion Motion) int {
	cursor := d.selection.Cursor

	switch motion {
	case Left:
		return d.clusterStart(max(cursor-1, 0))
	case Right:
		return d.clusterEnd(cursor)
	case WordLeft:
		start := d.runStart(cursor, blankClass)
		return d.clusterStart(d.runStart(start, d.classBefore(start)))
	case WordRight:
		end := d.runEnd(cursor, blankClass)
		return d.runEnd(end, d.classAt(end))
	case RowStart:
		return d.rowStart()
	case RowEnd:
		if row := d.Row(d.CursorRow()); cursor < row.End {
			return row.End
		}
		return d.LineAt(cursor).End
	case TextStart:
		return 0
	default:
		return len(d.text)
	}
}

// rowStart goes to the start of the row, then to the line's first word, and from there to its very start.
func (d *Document) rowStart() int {
	cursor := d.selection.Cursor
	if row := d.Row(d.CursorRow()); !row.StartsLine && cursor > row.Start {
		return row.Start
	}

	line := d.LineAt(cursor)
	if first := line.Start + len(indentation(d.Slice(line))); cursor != first {
		return first
	}
	return line.Start
}

func (d *Document) clusterEnd(offset int) int {
	if offset == len(d.text) {
		return offset
	}

	size, _ := FirstCluster(d.text[offset:])
	return offset + size
}

// WordAt returns the word that an offset touches, or else the run of blanks or of punctuation there.
func (d *Document) WordAt(offset int) Range {
	class := d.classAt(offset)
	if before := d.classBefore(offset); before == wordClass || class == breakClass {
		class = before
	}
	if class == breakClass {
		return Range{Start: offset, End: offset}
	}

	return Range{Start: d.clusterStart(d.runStart(offset, class)), End: d.runEnd(offset, class)}
}

// charClass groups the characters that word motions pass together.
type charClass uint8

const (
	breakClass charClass = iota
	blankClass
	wordClass
	punctuationClass
)

func classOf(r rune, size int) charClass {
	switch {
	case size == 0 || r == '\n' || r == '\r':
		return breakClass
	case unicode.IsSpace(r):
		return blankClass
	case r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark):
		return wordClass
	default:
		return punctuationClass
	}
}

func (d *Document) classAt(offset int) charClass {
	return classOf(utf8.DecodeRuneInString(d.text[offset:]))
}

func (d *Document) classBefore(offset int) charClass {
	return classOf(utf8.DecodeLastRuneInString(d.text[:offset]))
}

// runStart goes back from an offset over the characters of a class.
func (d *Document) runStart(offset int, class charClass) int {
	for offset > 0 && d.classBefore(offset) == class {
		_, size := utf8.DecodeLastRuneInString(d.text[:offset])
		offset -= size
	}
	return offset
}

// runEnd goes on from an offset over the characters of a class.
func (d *Document) runEnd(offset int, class charClass) int {
	for offset < len(d.text) && d.classAt(offset) == class {
		offset = d.clusterEnd(offset)
	}
	return offset
}
