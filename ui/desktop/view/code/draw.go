package code

import (
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code/textedit"
)

const (
	foldPillWidth = 22
	// minMessageWidth is the least room in which a problem's message is shown after its line.
	minMessageWidth  = 60
	maxMessageLength = 200
)

var (
	cursorLineColor = theme.Muted.WithOpacity(0.05)
	selectionColor  = theme.Accent.WithOpacity(0.3)
	idleSelection   = theme.Muted.WithOpacity(0.2)
	matchColor      = theme.Warning.WithOpacity(0.25)
)

// bracketCache holds the pair of brackets at a cursor, as finding it may scan many lines.
type bracketCache struct {
	text   string
	cursor int
	pair   []int
}

func (c *bracketCache) pairIn(doc *textedit.Document) []int {
	cursor := doc.Selection().Cursor
	if c.cursor == cursor && c.text == doc.Text() {
		return c.pair
	}

	*c = bracketCache{text: doc.Text(), cursor: cursor}
	if opener, closer, found := doc.Brackets(); found {
		c.pair = []int{opener, closer}
	}
	return c.pair
}

// Draw implements kit.View. It draws only the rows that are on screen.
func (a *textArea) Draw(p *kit.Pen, size fyne.Size) {
	doc := a.doc()
	a.fitTo(size.Width)
	a.SetContentHeight(contentHeight(doc.RowCount()), size)

	top, bottom := p.Sight()
	a.sightTop = max(top, 0)
	a.sightBottom = min(bottom, size.Height)
	a.applyScroll(size)

	last := min(a.rowAtY(a.sightBottom), doc.RowCount()-1)
	for index := max(a.rowAtY(a.sightTop), 0); index <= last; index++ {
		painter := rowPainter{Pen: p, area: a, row: a.shapeRow(index), bounds: a.rowArea(index)}
		painter.draw(a.IsFocused() && index == doc.CursorRow())
	}

	if doc.Text() == "" {
		r := a.rowArea(0)
		r.CutLeft(a.gutter)
		r.CutRight(paddingRight)
		p.Text(r, human.Line(a.editor.placeholder, maxMessageLength), theme.ID)
	}

	a.DrawScrollBar(p, size)
}

// rowPainter draws one row.
type rowPainter struct {
	*kit.Pen
	area   *textArea
	row    shapedRow
	bounds kit.Rect
}

func (p rowPainter) draw(hasCursor bool) {
	e := p.area.editor
	selection := e.doc.Selection()

	switch {
	case !e.markColor.IsZero() && p.row.Start <= e.marked.End && p.row.End >= e.marked.Start:
		p.Fill(p.bounds.Inset(1, 0), e.markColor.Tint(), 0)
	case hasCursor && selection.Range().IsEmpty() && e.doc.RowCount() > 1:
		p.Fill(p.bounds.Inset(1, 0), cursorLineColor, 0)
	}

	if p.row.StartsLine && p.area.hasGutter() {
		p.drawGutter(hasCursor)
	}
	p.drawVariables()
	p.drawHighlights(selection.Range())
	p.drawText()
	p.drawAfterText(e.problemsIn(p.row.Range))

	if hasCursor {
		cursor := p.bounds
		cursor.X = p.row.xOf(selection.Cursor) - 0.5
		cursor.W = 2
		p.Fill(cursor.Inset(0, 1), theme.Accent, 0)
	}
}

func (p rowPainter) drawGutter(hasCursor bool) {
	e := p.area.editor
	r := p.bounds
	r.W = p.area.gutter
	arrow := r.CutRight(foldWidth)

	style := theme.ID
	if hasCursor {
		style = theme.Code
	}
	if problems := e.problemsOfLine(p.row.Start); len(problems) > 0 {
		style.Color = problems[0].color()
		p.Fill(kit.Rect{X: 2, Y: r.Y + 2, W: 3, H: r.H - 4}, style.Color, 0)
	}

	if e.firstNumber > 0 {
		number := strconv.Itoa(e.firstNumber + p.row.Line)
		p.WholeText(r.CutRight(widthOf(number)), number, style)
	}

	if isFolded := e.doc.IsFolded(p.row.Start); isFolded || e.doc.CanFold(p.row.Start) {
		p.Icon(arrow, kit.DisclosureIcon(!isFolded), 10, theme.Muted)
	}
}

// span returns the area of the part of a range that lies in the row.
func (p rowPainter) span(r textedit.Range) kit.Rect {
	area := p.bounds
	area.X = p.row.xOf(r.Start)
	area.W = p.row.xOf(r.End) - area.X
	return area
}

func (p rowPainter) drawHighlights(selected textedit.Range) {
	e := p.area.editor

	if phrase := p.Highlighted(); phrase != "" {
		start := max(p.row.Start-len(phrase), 0) // A match may be wrapped.
		for _, match := range textedit.Find(p.row.text[start:min(p.row.End+len(phrase), len(p.row.text))], phrase) {
			p.Fill(p.span(textedit.Range{Start: start + match.Start, End: start + match.End}), matchColor, 0)
		}
	}

	isMatchSelected := false
	for _, match := range e.finder.matchesIn(p.row.Range) {
		if match == selected {
			isMatchSelected = true
			p.Rectangle(p.span(match), matchColor, theme.Warning, 0)
		} else {
			p.Fill(p.span(match), matchColor, 0)
		}
	}

	if !isMatchSelected && !selected.IsEmpty() && selected.Start <= p.row.End && selected.End > p.row.Start {
		area := p.span(selected)
		if p.row.EndsLine && selected.End > p.row.End { // The line break is selected too.
			area.W += cellWidth() / 2
		}

		if p.area.IsFocused() {
			p.Fill(area, selectionColor, 0)
		} else {
			p.Fill(area, idleSelection, 0)
		}
	}

	if !p.area.IsFocused() || !selected.IsEmpty() {
		return
	}
	for _, offset := range p.area.brackets.pairIn(e.doc) {
		if offset >= p.row.Start && offset < p.row.End {
			area := p.span(textedit.Range{Start: offset, End: offset + 1})
			p.Rectangle(area.Inset(-0.5, 1), theme.Hover, theme.Muted.WithOpacity(0.6), 0)
		}
	}
}

func (p rowPainter) drawText() {
	for i, piece := range p.row.pieces {
		text := p.row.text[piece.Start:piece.End]
		r := p.bounds
		r.X = piece.x

		if i == 0 { // Without its indentation, the same text at any depth is one texture.
			trimmed := strings.TrimLeft(text, " ")
			r.X += widthOf(text[:len(text)-len(trimmed)])
			text = trimmed
		}
		if text != "" {
			p.WholeText(r, shown(text), theme.Code.WithColor(piece.color))
		}
	}
}

// drawAfterText underlines the row's problems, and draws what follows the end of its line.
func (p rowPainter) drawAfterText(problems []Problem) {
	for i := len(problems) - 1; i >= 0; i-- {
		line := p.span(problems[i].Range)
		line.Y += rowHeight - 2
		line.H = 1
		if problems[i].IsEmpty() {
			line.W = cellWidth()
		}
		p.Fill(line, problems[i].color(), 0)
	}

	if !p.row.EndsLine {
		return
	}

	rest := p.bounds
	rest.CutLeft(p.row.right + 4)
	if p.area.doc().IsFolded(p.row.End) {
		pill := rest.CutLeft(foldPillWidth).Inset(0, 3)
		p.Fill(pill, theme.Muted.WithOpacity(0.2), 3)
		p.Icon(pill, kit.IconMore, 12, theme.Foreground)
	}

	rest.CutLeft(2 * cellWidth())
	rest.CutRight(paddingRight)
	if len(problems) > 0 && rest.W >= minMessageWidth {
		p.Text(rest, human.Line(describe(problems), maxMessageLength), theme.Caption.WithColor(problems[0].color()))
	}
}
