package code

import (
	"sort"
	"strings"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code/syntax"
	"a2adesk/ui/desktop/view/code/textedit"
)

// maxRuns is how many changes of colour a row may have. Each is drawn by itself, and a screen full of digits would
// take over 100 MB. A row with more has no colour.
const maxRuns = 32

// ColorOf returns the colour of a kind of token.
func ColorOf(kind syntax.Kind) theme.Color {
	switch kind {
	case syntax.String:
		return theme.Success
	case syntax.Number:
		return theme.Accent
	case syntax.Keyword:
		return theme.NeedsInput
	case syntax.Comment:
		return theme.Muted
	case syntax.Removed:
		return theme.Error
	default:
		return theme.Foreground
	}
}

var measuredCell float32

// cellWidth returns the width of an ASCII character.
func cellWidth() float32 {
	const sample = 100

	if measuredCell == 0 {
		measuredCell = fyne.MeasureText(strings.Repeat("0", sample), theme.Code.Size, theme.Code.Font).Width / sample
	}
	return measuredCell
}

// piece is a part of a row that is drawn as one text.
type piece struct {
	textedit.Range
	color theme.Color
	x     float32
}

// shapedRow is a row with the position of each of its pieces.
type shapedRow struct {
	textedit.Row
	// text is the whole document's.
	text   string
	pieces []piece
	// right is where the row's text ends.
	right float32
}

func shapeRow(doc *textedit.Document, row textedit.Row, left float32) shapedRow {
	shaped := shapedRow{Row: row, text: doc.Text(), pieces: colorRuns(doc, row.Range), right: left}
	for i := range shaped.pieces {
		shaped.pieces[i].x = shaped.right
		shaped.right += widthOf(doc.Slice(shaped.pieces[i].Range))
	}
	return shaped
}

func colorRuns(doc *textedit.Document, row textedit.Range) []piece {
	if row.IsEmpty() {
		return nil
	}

	var runs []piece
	for token := range doc.Tokens(row) {
		end := min(token.End, row.End)
		color := ColorOf(token.Kind)
		last := len(runs) - 1

		switch {
		case last >= 0 && (runs[last].color == color || token.Kind == syntax.Space):
			runs[last].End = end
		case len(runs) == maxRuns:
			return []piece{{Range: row, color: theme.Foreground}}
		default:
			start := max(token.Start, row.Start)
			runs = append(runs, piece{Range: textedit.Range{Start: start, End: end}, color: color})
		}
	}
	return runs
}

// shown returns text as it is drawn. It is a copy, since Fyne's caches would keep the whole document in memory.
func shown(text string) string {
	text = strings.ReplaceAll(text, "\t", strings.Repeat(" ", textedit.TabCells))
	return strings.Clone(human.Visible(text))
}

// widthOf returns the width of a part of a row. Only text that is not ASCII needs measuring.
func widthOf(text string) float32 {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return float32(len(text)) * cellWidth()
	}
	return fyne.MeasureText(shown(text), theme.Code.Size, theme.Code.Font).Width
}

// xOf returns the position of an offset, or of the row's nearest end.
func (r shapedRow) xOf(offset int) float32 {
	for _, p := range r.pieces {
		if offset < p.End {
			return p.x + widthOf(r.text[p.Start:max(offset, p.Start)])
		}
	}
	return r.right
}

// offsetAt returns the place between two characters that is nearest to a position.
func (r shapedRow) offsetAt(x float32) int {
	stops := []int{r.Start}
	for offset := r.Start; offset < r.End; {
		size, _ := textedit.FirstCluster(r.text[offset:r.End])
		offset += size
		stops = append(stops, offset)
	}

	return stops[sort.Search(len(stops)-1, func(i int) bool { return r.xOf(stops[i])+r.xOf(stops[i+1]) > 2*x })]
}
