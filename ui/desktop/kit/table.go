package kit

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/ui/desktop/theme"
)

// TableColumn is a column's title and the style of its cells.
type TableColumn struct {
	Title     string
	Style     theme.Style
	Alignment Alignment
}

// TableRow is a row's cells. The deeper rows that follow a row are its children.
type TableRow struct {
	Cells []string
	// Rich takes the place of Cells in a row whose cells have styles of their own.
	Rich  []RichText
	Depth int
}

// headerRow is the index of the row of titles.
const headerRow = -1

// Table shows rows of wrapped text, which can be selected. A click folds a row's children or shows all the lines
// of a long row, and a right click offers to copy a cell. Columns that do not fit are shown a page at a time.
type Table struct {
	Base
	columns  []TableColumn
	rows     []TableRow
	isNested bool
	nextPage *Button

	// folded holds the rows whose children are hidden.
	folded map[int]bool
	// expanded holds the rows that show all their lines.
	expanded map[int]bool
	// firstColumn is the first column of the current page.
	firstColumn int

	// layoutWidth is the width for which columnWidths and rowTops were computed.
	layoutWidth float32
	// columnWidths holds the width of each column of the current page.
	columnWidths []float32
	// rowTops holds the top of each row that has been laid out, and then the bottom of the last.
	rowTops []float32
}

// NewTable makes a table. A row with too few cells is empty at its end.
func NewTable(columns []TableColumn, rows []TableRow) *Table {
	t := &Table{
		columns:  columns,
		rows:     rows,
		isNested: slices.ContainsFunc(rows, func(row TableRow) bool { return row.Depth > 0 }),
		folded:   map[int]bool{},
		expanded: map[int]bool{},
	}
	t.nextPage = NewButton(SmallLink, "Other columns", t.showNextPage)

	t.Init(t)
	return t
}

// ReplaceFrom replaces the rows from an index on, in a table with no nested rows. It does not schedule a redraw.
func (t *Table) ReplaceFrom(index int, rows ...TableRow) {
	t.rows = append(t.rows[:index], rows...)

	if index < maxMeasuredRows {
		t.rowTops = nil
	} else {
		t.rowTops = t.rowTops[:min(index+1, len(t.rowTops))]
	}
}

func (t *Table) showNextPage() {
	t.firstColumn = (t.firstColumn + len(t.columnWidths)) % len(t.columns)
	t.layOutAgain()
}

func (t *Table) hasChildren(row int) bool {
	return row+1 < len(t.rows) && t.rows[row+1].Depth > t.rows[row].Depth
}

func (t *Table) focusTarget() fyne.Focusable {
	if !t.isPaged() {
		return nil
	}
	return t.nextPage
}

// HeightFor implements View.
func (t *Table) HeightFor(width float32) float32 {
	t.layOut(width)
	return t.rowTops[len(t.rows)] + 1
}

// Draw implements View.
func (t *Table) Draw(p *Pen, size fyne.Size) {
	t.layOut(size.Width)
	p.Rectangle(Bounds(size), theme.Raised, theme.Border, theme.Radius)

	t.drawCells(p, headerRow)

	for row := t.rowAt(p.top); row < len(t.rows) && t.rowTops[row] < p.bottom; row++ {
		isShown := t.rowTops[row+1] > t.rowTops[row]
		if isShown {
			t.drawRow(p, row, size.Width)
		}
	}

	if t.isPaged() {
		t.drawPager(p, size.Width)
	}
}

func (t *Table) drawRow(p *Pen, row int, width float32) {
	top := t.rowTops[row]
	p.Fill(Rect{0, top, width, 1}, theme.Border, 0)

	if t.hasChildren(row) {
		arrow := Rect{t.indent(row, 0) - 6, top + cellTopPadding, depthIndent, cellLineHeight}
		p.Icon(arrow, DisclosureIcon(!t.folded[row]), 10, theme.Muted)
	}

	t.drawCells(p, row)
}

func (t *Table) drawCells(p *Pen, row int) {
	for i := range t.columnWidths {
		cell, lineCount := t.wrappedCell(row, i)
		cell.draw(p, t.cellArea(row, i), lineCount, selectedRange(t, t.passageIndex(row, t.firstColumn+i)))
	}
}

func (t *Table) drawPager(p *Pen, width float32) {
	pager := Rect{0, 0, width, t.pagerHeight()}.Inset(cellPadding, 0)

	lastColumn := t.firstColumn + len(t.columnWidths)
	caption := fmt.Sprintf("Columns %d–%d of %d", t.firstColumn+1, lastColumn, len(t.columns))
	p.Text(pager, caption, theme.Caption)

	button := pager.CutRight(t.nextPage.Width()).Inset(0, 4)
	p.placeChild(t.nextPage, button)
}

// MouseDown starts a selection.
func (t *Table) MouseDown(event *desktop.MouseEvent) { pressText(t, event) }

// MouseUp implements desktop.Mouseable.
func (t *Table) MouseUp(*desktop.MouseEvent) { endSelecting() }

// Tapped implements fyne.Tappable.
func (t *Table) Tapped(event *fyne.PointEvent) {
	if _, link := t.hitTest(event.Position); link != nil {
		link()
		return
	}

	row := t.rowAt(event.Position.Y)
	isOnRow := event.Position.Y >= t.rowTops[0] && row < len(t.rows)

	if isOnRow {
		if t.hasChildren(row) && event.Position.X < t.columnWidths[0] {
			t.folded[row] = !t.folded[row]
		} else {
			t.expanded[row] = !t.expanded[row]
		}
	}

	t.layOutAgain()
}

// TappedSecondary offers to copy the selection or the cell.
func (t *Table) TappedSecondary(event *fyne.PointEvent) {
	at, _ := t.hitTest(event.Position)
	text := t.cellText(t.cellOf(at))
	showSelectionMenu(t, event.AbsolutePosition, MenuItem{Label: "Copy cell", Action: func() { Copy(text) }})
}
