package textedit

// Row is a line as it is shown, or one part of a line that is wrapped.
type Row struct {
	// Range leaves out the line break.
	Range
	// Line counts from 0.
	Line int
	// Indent is how many cells lie before the row's text.
	Indent int
	// StartsLine and EndsLine are both set unless the line is wrapped.
	StartsLine bool
	EndsLine   bool
}

// RowCount returns the number of rows that are not folded away. The methods that take or return a row's index count
// only those.
func (d *Document) RowCount() int {
	count := len(d.rows())
	for hidden := range d.hiddenRows {
		count -= hidden.End - hidden.Start
	}
	return count
}

// Row returns the row at an index.
func (d *Document) Row(index int) Row {
	for hidden := range d.hiddenRows {
		if hidden.Start > index {
			break
		}
		index += hidden.End - hidden.Start
	}

	rows := d.rows()
	r := rows[index]
	shown := Row{
		Range:      Range{Start: int(r.start), End: len(d.text)},
		Line:       int(r.line),
		StartsLine: !r.continues,
		EndsLine:   true,
	}
	if r.continues {
		shown.Indent = int(r.hang)
	}

	if index+1 < len(rows) {
		next := rows[index+1]
		shown.EndsLine = !next.continues
		shown.End = shown.Start + len(firstLine(d.text[r.start:next.start]))
	}
	return shown
}

// RowAt returns the index of the row that holds an offset, or of the row above the fold that hides it.
func (d *Document) RowAt(offset int) int {
	index := d.rowIndex(offset)

	above := 0
	for hidden := range d.hiddenRows {
		if hidden.Start > index {
			break
		}
		above += min(hidden.End, index+1) - hidden.Start
	}
	return index - above
}

// CursorRow returns the index of the row that shows the cursor.
func (d *Document) CursorRow() int {
	if d.atRowEnd {
		return d.RowAt(d.selection.Cursor - 1)
	}
	return d.RowAt(d.selection.Cursor)
}
