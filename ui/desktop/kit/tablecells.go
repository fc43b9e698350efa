package kit

import (
	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
)

// cell returns what a cell shows. It is made anew each time, so that a row out of sight takes no more than its text.
func (t *Table) cell(row, column int) passage {
	var cell passage
	switch {
	case row == headerRow:
		cell = plainPassage(t.title(column), theme.Section)
	case column < len(t.rows[row].Rich):
		cell = newPassage(t.rows[row].Rich[column])
	default:
		cell = plainPassage(human.Line(t.cellText(row, column), maxCellLength), t.columns[column].Style)
	}

	cell.lineHeight = cellLineHeight
	cell.alignment = t.columns[column].Alignment
	return cell
}

// cellText returns the whole text of a cell.
func (t *Table) cellText(row, column int) string {
	switch {
	case row == headerRow:
		return t.columns[column].Title
	case column < len(t.rows[row].Rich):
		return t.rows[row].Rich[column].String()
	case column < len(t.rows[row].Cells):
		return t.rows[row].Cells[column]
	default:
		return ""
	}
}

// passageIndex numbers the cells in reading order, from the first title.
func (t *Table) passageIndex(row, column int) int { return (row-headerRow)*len(t.columns) + column }

func (t *Table) cellOf(at place) (row, column int) {
	return at.passage/len(t.columns) + headerRow, at.passage % len(t.columns)
}

// eachPassage separates cells as a spreadsheet does. It includes those that are folded or on another page.
func (t *Table) eachPassage(visit func(index int, ps *passage, separator string) bool) {
	for row := headerRow; row < len(t.rows); row++ {
		separator := "\n"
		for column := range t.columns {
			cell := t.cell(row, column)
			if !visit(t.passageIndex(row, column), &cell, separator) {
				return
			}
			separator = "\t"
		}
	}
}

func (t *Table) hitTest(position fyne.Position) (at place, link func()) {
	t.layOut(t.Size().Width)

	row := t.rowAt(position.Y)
	pageColumn := t.pageColumnAt(position.X)
	switch {
	case position.Y < 0:
		return place{}, nil
	case position.Y < t.rowTops[0]:
		row = headerRow
	case row == len(t.rows):
		row--
		last := t.cell(row, len(t.columns)-1)
		return place{passage: t.passageIndex(row, len(t.columns)-1), offset: last.Len()}, nil
	}

	cell, lineCount := t.wrappedCell(row, pageColumn)
	area := t.cellArea(row, pageColumn)
	inCell := position.SubtractXY(area.X, area.Y)
	inCell.Y = clamp(inCell.Y, 0, float32(lineCount*cellLineHeight-1))

	offset, link := cell.hitTest(inCell, area.W)
	return place{passage: t.passageIndex(row, t.firstColumn+pageColumn), offset: offset}, link
}

func (t *Table) expose(at place, width float32) (top float32) {
	row, column := t.cellOf(at)

	t.layOut(width)
	if column < t.firstColumn || column >= t.firstColumn+len(t.columnWidths) {
		t.firstColumn = column
	}
	clear(t.folded)
	t.expanded[row] = true
	t.layOutAgain()

	cell, _ := t.wrappedCell(row, column-t.firstColumn)
	return t.cellArea(row, column-t.firstColumn).Y + float32(cell.lineAt(at.offset))*cellLineHeight
}
