package textedit

import (
	"encoding/binary"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

const (
	defaultColumns = 80
	minColumns     = 12
	maxColumns     = 1000
	// rowsAffectedAbove is how far above an edit a row's end may depend on it.
	rowsAffectedAbove = 3
	// blobRows is after how many rows without a space a line counts as a blob, such as base64.
	blobRows = 6
	// anchorSpacing is the average distance between the anchors of a blob.
	anchorSpacing = 256
)

// row is a line, or a part of one that is wrapped. It is small because a document may have millions.
type row struct {
	start int32
	line  int32
	// hang is how many cells the line's later rows are indented by.
	hang      int16
	continues bool
	// solidRows counts the rows without a space that come just before this one in its line, up to blobRows.
	solidRows int8
}

// layout is a text wrapped to a width.
type layout struct {
	columns int
	// ignoresAnchors is set for a text that never changes.
	ignoresAnchors bool
	// rows is nil until it is needed.
	rows []row
}

// SetColumns sets the width, in cells, at which lines wrap.
func (d *Document) SetColumns(columns int) {
	columns = min(max(columns, minColumns), maxColumns)
	if columns != d.layout.columns {
		d.layout.columns = columns
		d.layout.rows = nil
	}
}

// FillRows makes the rows of a blob as full as any others, which suits a text that is only read.
func (d *Document) FillRows() {
	d.layout.ignoresAnchors = true
	d.layout.rows = nil
}

func (d *Document) rows() []row {
	l := &d.layout
	if l.rows != nil {
		return l.rows
	}

	l.rows = make([]row, 0, d.lineCount)
	r := l.lineRow(d.text, 0, 0)
	for exists := true; exists; r, exists = l.rowAfter(d.text, r) {
		l.rows = append(l.rows, r)
	}
	return l.rows
}

// rowIndex returns the row that holds an offset, counting those that are folded away.
func (d *Document) rowIndex(offset int) int { return searchRows(d.rows(), offset) }

func searchRows(rows []row, offset int) int {
	return sort.Search(len(rows), func(i int) bool { return int(rows[i].start) > offset }) - 1
}

// update wraps the text again around an edit, until the rows fall in with the old ones.
func (l *layout) update(text string, change Change) {
	if l.rows == nil {
		return
	}

	first := max(searchRows(l.rows, change.Start)-rowsAffectedAbove, 0)
	r := l.rows[first]
	if !r.continues {
		r = l.lineRow(text, int(r.start), r.line)
	}

	shift := int32(change.NewEnd - change.OldEnd)
	kept := searchRows(l.rows, change.OldEnd) + 1
	var fresh []row

	for exists := true; exists; r, exists = l.rowAfter(text, r) {
		for kept < len(l.rows) && l.rows[kept].start+shift < r.start {
			kept++
		}

		if kept < len(l.rows) && l.rows[kept].movedTo(r, shift) {
			shiftRows(l.rows[kept:], shift, r.line-l.rows[kept].line)
			l.rows = slices.Replace(l.rows, first, kept, fresh...)
			return
		}
		fresh = append(fresh, r)
	}

	l.rows = append(l.rows[:first], fresh...)
}

// movedTo reports whether an old row, moved by some bytes, is a new one.
func (r row) movedTo(other row, shift int32) bool {
	r.start += shift
	r.line = other.line
	return r == other
}

func shiftRows(rows []row, bytes, lines int32) {
	for i := range rows {
		rows[i].start += bytes
		rows[i].line += lines
	}
}

// lineRow returns the first row of the line that starts at an offset.
func (l *layout) lineRow(text string, start int, line int32) row {
	maxHang := l.columns / 2

	hang := 0
	for at := start; at < len(text) && hang < maxHang && (text[at] == ' ' || text[at] == '\t'); at++ {
		if text[at] == '\t' {
			hang += TabCells
		} else {
			hang++
		}
	}

	return row{start: int32(start), line: line, hang: int16(min(hang, maxHang))}
}

// rowAfter returns the next row, unless the text ends in this one. A row breaks after a space or a comma if that
// leaves it at least half full.
func (l *layout) rowAfter(text string, r row) (next row, exists bool) {
	columns := l.columns
	if r.continues {
		columns -= int(r.hang)
	}

	used := 0
	lastBreak := 0
	isBlob := r.solidRows == blobRows && !l.ignoresAnchors
	for at := int(r.start); at < len(text); {
		c := text[at]
		size := 1
		cells := 1
		if c < ' ' || c >= utf8.RuneSelf || (at+1 < len(text) && text[at+1] >= utf8.RuneSelf) {
			size, cells = FirstCluster(text[at:])
			if text[at+size-1] == '\n' {
				return l.lineRow(text, at+size, r.line+1), true
			}
		}

		used += cells
		if used > columns {
			if lastBreak > 0 {
				at = lastBreak
			}
			return r.continuedAt(text, at), true
		}
		if isBlob && used > columns/4 && isAnchor(text[r.start:at]) {
			return r.continuedAt(text, at), true
		}

		at += size
		if (c == ' ' || c == ',') && used > columns/2 {
			lastBreak = at
		}
	}

	return row{}, false
}

// continuedAt returns the row that goes on with this one's line at an offset.
func (r row) continuedAt(text string, start int) row {
	next := row{start: int32(start), line: r.line, hang: r.hang, continues: true}
	if !strings.Contains(text[r.start:start], " ") {
		next.solidRows = min(r.solidRows+1, blobRows)
	}
	return next
}

// isAnchor picks, by their last bytes alone, a few places at which a blob always breaks. Without them a key would
// move the text of every later row, and each row on screen would need a new texture.
func isAnchor(before string) bool {
	const (
		hashedBytes = 8
		multiplier  = 0x9e3779b97f4a7c15 // 2^64 over the golden ratio, which mixes bits well.
	)

	if len(before) < hashedBytes {
		return false
	}

	last := binary.LittleEndian.Uint64([]byte(before[len(before)-hashedBytes:]))
	return last*multiplier < math.MaxUint64/anchorSpacing
}
