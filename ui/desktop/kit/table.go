package kit

import (
	"fmt"
	"slices"
	"sort"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
)

// TableColumn is a column's title, and how its cells look.
type TableColumn struct {
	Title string
	Style theme.Style
}

// TableRow is a row's cells. A row folds away the deeper ones that follow it.
type TableRow struct {
	Cells []string
	Depth int
}

// Table is rows of text that wrap. A click folds a row or shows all of a long one; a right click copies.
type Table struct {
	Base
	columns []TableColumn
	rows    []TableRow
	nested  bool
	turn    *Button
	// These hold the rows that are folded, and those that show all their lines.
	folded, expanded map[int]bool

	width float32
	// widths are those of the columns on show, from first on.
	first  int
	widths []float32
	tops   []float32 // Of each row, then the bottom of the last.
}

const (
	cellPadding = 10
	cellLine    = 18
	cellLines   = 4
	maxCellText = 2000
	depthIndent = 14
	// A table of many columns shows them a page at a time, rather than squeeze any below this.
	narrowColumn = 130
	manyColumns  = 5
)

// NewTable makes a table. Every row must have a cell for each column.
func NewTable(columns []TableColumn, rows []TableRow) *Table {
	t := &Table{columns: columns, rows: rows, folded: map[int]bool{}, expanded: map[int]bool{}}
	t.nested = slices.ContainsFunc(rows, func(row TableRow) bool { return row.Depth > 0 })
	t.turn = NewButton(SmallLink, "Other columns", func() {
		t.first = (t.first + len(t.widths)) % len(t.columns)
		t.layOutAgain()
	})

	t.Init(t)
	return t
}

func (t *Table) indent(row, column int) float32 {
	if column > 0 || !t.nested {
		return 0
	}
	return float32(t.rows[row].Depth+1) * depthIndent
}

func (t *Table) folds(row int) bool {
	return row+1 < len(t.rows) && t.rows[row+1].Depth > t.rows[row].Depth
}

// fitColumns gives as many columns as fit their natural width, and shares out what is left.
func (t *Table) fitColumns(width float32) {
	t.widths = nil
	for c, room := t.first, width; c < len(t.columns); c++ {
		natural := Measure(human.Line(t.columns[c].Title, 60), theme.Section)
		for r, row := range t.rows[:min(len(t.rows), 100)] {
			natural = max(natural, NewText(human.Line(row.Cells[c], 120), t.columns[c].Style).Width()+t.indent(r, c))
		}

		room -= min(natural+2*cellPadding, narrowColumn)
		if room < 0 && c > t.first && len(t.columns) >= manyColumns {
			break
		}

		t.widths = append(t.widths, natural+2*cellPadding)
	}

	// The first column names the row, and a name that wraps is hard to read.
	name := min(t.widths[0], 0.42*width)
	t.widths[0] -= name
	spare := (width - name - shrink(t.widths, width-name)) / float32(len(t.widths))
	t.widths[0] += name

	for c := range t.widths {
		t.widths[c] += spare
	}
}

func (t *Table) cellLines(row, shown int) []string {
	column := t.first + shown
	lines := wrapLines(human.Line(t.rows[row].Cells[column], maxCellText), t.columns[column].Style, max(t.widths[shown]-2*cellPadding-t.indent(row, column)+1, 20))
	if len(lines) > cellLines && !t.expanded[row] {
		lines = append(lines[:cellLines-1], lines[cellLines-1]+"…")
	}
	return lines
}

func (t *Table) layOut(width float32) {
	width = round(width)
	if t.tops != nil && t.width == width {
		return
	}

	t.fitColumns(width)
	t.width, t.tops = width, []float32{t.pagerHeight() + theme.RowHeight + 1}
	foldedAt := -1
	for r, row := range t.rows {
		height := float32(0)
		if foldedAt < 0 || row.Depth <= foldedAt {
			lines := 1
			for c := range t.widths {
				lines = max(lines, len(t.cellLines(r, c)))
			}

			height = theme.RowHeight + 1 + float32(lines-1)*cellLine
			foldedAt = -1
			if t.folded[r] {
				foldedAt = row.Depth
			}
		}

		t.tops = append(t.tops, t.tops[r]+height)
	}
}

// HeightFor implements View.
func (t *Table) HeightFor(width float32) float32 {
	t.layOut(width)
	return t.tops[len(t.rows)] + 1
}

func (t *Table) pagerHeight() float32 {
	if len(t.widths) < len(t.columns) {
		return theme.RowHeight
	}
	return 0
}

func (t *Table) focusTarget() fyne.Focusable {
	if t.pagerHeight() == 0 {
		return nil
	}
	return t.turn
}

func (t *Table) rowAt(y float32) int {
	return sort.Search(len(t.rows), func(r int) bool { return t.tops[r+1] > y })
}

// Draw implements View.
func (t *Table) Draw(p *Pen, size fyne.Size) {
	t.layOut(size.Width)
	p.Frame(Whole(size), theme.Raised, theme.Border, theme.Radius)
	header := Rect{0, 1 + t.pagerHeight(), size.Width, theme.RowHeight}
	for c, width := range t.widths {
		p.Text(header.CutLeft(width).Inset(cellPadding, 0), human.Line(t.columns[t.first+c].Title, 60), theme.Section)
	}

	for r := t.rowAt(p.top); r < len(t.rows) && t.tops[r] < p.bottom; r++ {
		if t.tops[r+1] > t.tops[r] {
			t.drawRow(p, r, Rect{0, t.tops[r], size.Width, 1})
		}
	}

	if pager := (Rect{0, 0, size.Width, t.pagerHeight()}).Inset(cellPadding, 0); pager.H > 0 {
		p.Text(pager, fmt.Sprintf("Columns %d–%d of %d", t.first+1, t.first+len(t.widths), len(t.columns)), theme.Caption)
		p.child(t.turn, pager.CutRight(t.turn.Width()).Inset(0, 4))
	}
}

func (t *Table) drawRow(p *Pen, row int, r Rect) {
	p.Fill(r, theme.Border, 0)
	r.Y = r.Y + 6
	r.H = cellLine
	if t.folds(row) {
		p.Icon(Rect{t.indent(row, 0) - 6, r.Y, depthIndent, r.H}, Disclosure(!t.folded[row]), 10, theme.Muted)
	}

	for c, width := range t.widths {
		cell := r.CutLeft(width).Inset(cellPadding, 0)
		cell.CutLeft(t.indent(row, c))
		for _, line := range t.cellLines(row, c) {
			if line != "" {
				p.put(cell, line, t.columns[t.first+c].Style)
			}
			cell.Y += cellLine
		}
	}
}

// Tapped implements fyne.Tappable.
func (t *Table) Tapped(event *fyne.PointEvent) {
	switch row := t.rowAt(event.Position.Y); {
	case event.Position.Y < t.tops[0] || row == len(t.rows):
	case t.folds(row) && event.Position.X < t.widths[0]:
		t.folded[row] = !t.folded[row]
	default:
		t.expanded[row] = !t.expanded[row]
	}

	t.layOutAgain()
}

func (t *Table) layOutAgain() {
	t.tops = nil
	t.layOut(t.width)
	invalidate()
}

// TappedSecondary offers to copy the cell.
func (t *Table) TappedSecondary(event *fyne.PointEvent) {
	row := t.rowAt(event.Position.Y)
	x := event.Position.X
	column := slices.IndexFunc(t.widths, func(width float32) bool {
		x -= width
		return x < 0
	})

	if row < len(t.rows) && column >= 0 {
		ShowMenuAt(event.AbsolutePosition, MenuItem{Label: "Copy cell", Action: func() { Copy(t.rows[row].Cells[t.first+column]) }})
	}
}
