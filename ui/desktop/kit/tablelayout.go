package kit

import (
	"sort"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
)

const (
	cellPadding    = 10
	cellTopPadding = 6
	cellLineHeight = 18
	depthIndent    = 14

	// maxCellLines is how many lines a cell shows until its row is expanded.
	maxCellLines  = 4
	maxCellLength = 2000
	// maxMeasuredRows is how many rows are measured to find a column's natural width.
	maxMeasuredRows = 100

	// A table with minPagedColumns or more shows them a page at a time, rather than squeeze any
	// below minColumnWidth.
	minPagedColumns = 5
	minColumnWidth  = 130
)

// layOut computes the column widths and the row tops that it does not yet have for this width.
func (t *Table) layOut(width float32) {
	width = round(width)
	if t.rowTops == nil || t.layoutWidth != width {
		t.layoutWidth = width
		t.fitColumns(width)
		t.rowTops = []float32{t.pagerHeight() + theme.RowHeight + 1}
	}

	t.stackRows()
}

func (t *Table) layOutAgain() {
	t.rowTops = nil
	t.layOut(t.layoutWidth)
	invalidate()
}

// fitColumns chooses the columns of the current page, and makes their widths add up to the table's.
func (t *Table) fitColumns(width float32) {
	t.columnWidths = nil
	mayPage := len(t.columns) >= minPagedColumns
	remaining := width
	for column := t.firstColumn; column < len(t.columns); column++ {
		natural := t.naturalWidth(column)
		remaining -= min(natural, minColumnWidth)
		if mayPage && remaining < 0 && column > t.firstColumn {
			break
		}

		t.columnWidths = append(t.columnWidths, natural)
	}

	// The first column names the row, and a name that wraps is hard to read. So part of its width
	// is reserved before the columns shrink.
	reserved := min(t.columnWidths[0], 0.42*width)
	available := width - reserved
	t.columnWidths[0] -= reserved
	used := shrinkToFit(t.columnWidths, available)
	t.columnWidths[0] += reserved

	extra := (available - used) / float32(len(t.columnWidths))
	for i := range t.columnWidths {
		t.columnWidths[i] += extra
	}
}

// naturalWidth returns the width at which a column's title and first rows do not wrap.
func (t *Table) naturalWidth(column int) float32 {
	const maxNaturalWidth = 800

	width := TextWidth(t.title(column), theme.Section) + 2
	for row := range min(len(t.rows), maxMeasuredRows) {
		cell := t.cell(row, column)
		width = max(width, cell.width(maxNaturalWidth)+t.indent(row, column))
	}

	return width + 2*cellPadding
}

// stackRows computes the tops of the rows that have none. The children of a folded row get no height.
func (t *Table) stackRows() {
	first := len(t.rowTops) - 1
	top := t.rowTops[first]

	foldedDepth := -1 // The depth of the folded row whose children are being skipped, if any.
	for i := first; i < len(t.rows); i++ {
		row := t.rows[i]
		isHidden := foldedDepth >= 0 && row.Depth > foldedDepth
		if !isHidden {
			top += t.rowHeight(i)

			foldedDepth = -1
			if t.folded[i] {
				foldedDepth = row.Depth
			}
		}

		t.rowTops = append(t.rowTops, top)
	}
}

func (t *Table) rowHeight(row int) float32 {
	lines := 1
	for i := range t.columnWidths {
		_, lineCount := t.wrappedCell(row, i)
		lines = max(lines, lineCount)
	}
	return theme.RowHeight + 1 + float32(lines-1)*cellLineHeight
}

// cellArea returns the area of a cell's first line. The column counts from the start of the page.
func (t *Table) cellArea(row, pageColumn int) Rect {
	area := Rect{Y: t.pagerHeight() + cellTopPadding, W: t.cellWidth(row, pageColumn), H: cellLineHeight}
	if row != headerRow {
		area.Y = t.rowTops[row] + cellTopPadding
	}

	area.X = cellPadding + t.indent(row, t.firstColumn+pageColumn)
	for _, width := range t.columnWidths[:pageColumn] {
		area.X += width
	}
	return area
}

func (t *Table) cellWidth(row, pageColumn int) float32 {
	const minTextWidth = 20

	return max(t.columnWidths[pageColumn]-2*cellPadding-t.indent(row, t.firstColumn+pageColumn), minTextWidth)
}

// wrappedCell returns a cell, and how many of its lines are shown. The column counts from the start of the page.
func (t *Table) wrappedCell(row, pageColumn int) (cell passage, lineCount int) {
	cell = t.cell(row, t.firstColumn+pageColumn)
	lineCount = cell.wrapTo(t.cellWidth(row, pageColumn) + 1)

	switch {
	case row == headerRow:
		return cell, 1
	case t.expanded[row]:
		return cell, lineCount
	default:
		return cell, min(lineCount, maxCellLines)
	}
}

func (t *Table) title(column int) string { return human.Line(t.columns[column].Title, 60) }

func (t *Table) indent(row, column int) float32 {
	if column > 0 || row == headerRow || !t.isNested {
		return 0
	}
	return float32(t.rows[row].Depth+1) * depthIndent
}

func (t *Table) isPaged() bool { return len(t.columnWidths) < len(t.columns) }

func (t *Table) pagerHeight() float32 {
	if t.isPaged() {
		return theme.RowHeight
	}
	return 0
}

// rowAt returns the first row that ends below y, or the number of rows if none does.
func (t *Table) rowAt(y float32) int {
	return sort.Search(len(t.rows), func(row int) bool { return t.rowTops[row+1] > y })
}

// pageColumnAt returns the column at x, counted from the start of the page, or the nearest.
func (t *Table) pageColumnAt(x float32) int {
	for i, width := range t.columnWidths {
		if x < width {
			return i
		}
		x -= width
	}
	return len(t.columnWidths) - 1
}
