package suite

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

// maxTitleRows is how many rows may stand above a table's header.
const maxTitleRows = 20

// textMark ends the header of a column whose values are text, even if they look like numbers.
const textMark = "(text)"

var (
	delimiters = []rune{',', ';', '\t', '|'}
	lineEnds   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	// delimiterLine is the first line by which Excel is told a file's delimiter.
	delimiterLine = regexp.MustCompile(`^"?sep=([,;\t|])"?[,;\t|]*\n`)

	errNoHeader = errors.New("no header names a variable that the case uses")
)

// table is the rows of a CSV file.
type table struct {
	// columns has each one's name, spelt as the case spells it.
	columns   []string
	rows      []tableRow
	delimiter rune
	// textColumns are the indexes of those whose header has the textMark.
	textColumns []int
	// used counts the columns that the case uses.
	used int
}

type tableRow struct {
	line int
	// cells has one for each column.
	cells []string
}

// parseTable reads CSV as any spreadsheet saves it. The variables that the case uses show which row is the header,
// and which character is the delimiter.
func parseTable(data []byte, names []string) (table, error) {
	text, err := jsondoc.DecodeText(data)
	if err != nil {
		return table{}, err
	}
	text = lineEnds.Replace(text)

	candidates := delimiters
	if match := delimiterLine.FindStringSubmatch(text); match != nil {
		candidates = []rune(match[1])
	}

	best := table{}
	bestErr := errNoHeader

	for _, delimiter := range candidates {
		t, err := parseWith(text, delimiter, names)

		// A header of one column fits any delimiter, and the right one splits no row.
		order := cmp.Or(t.used-best.used, len(t.columns)-len(best.columns))
		if order > 0 || (order == 0 && bestErr != nil && err == nil) {
			best = t
			bestErr = err
		}
	}

	if bestErr == nil && len(best.rows) == 0 {
		return best, errors.New("it has a header, and no rows")
	}

	return best, bestErr
}

// parseWith returns the table's header even if a row is broken.
func parseWith(text string, delimiter rune, names []string) (table, error) {
	t := table{delimiter: delimiter}

	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = delimiter
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = delimiter != '\t'

	var header []string
	for titles := 0; t.used == 0; titles++ {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) || titles > maxTitleRows {
			return table{}, errNoHeader
		}
		if err == nil {
			header = trimCells(record)
			t.setColumns(header, names)
		}
	}

	for i, name := range t.columns {
		if slices.Contains(names, name) && slices.Contains(t.columns[:i], name) {
			return t, fmt.Errorf("two columns are named %s", name)
		}
	}

	for {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return t, nil
		}
		if broken, isBroken := errors.AsType[*csv.ParseError](err); isBroken {
			const format = `line %d has a stray or an unclosed quote; quote the value, and write "" for one in it`
			return t, fmt.Errorf(format, broken.StartLine)
		}

		// An export may repeat its header on each page.
		cells := trimCells(record)
		if len(cells) == 0 || (len(header) > 1 && slices.Equal(cells, header)) {
			continue
		}

		line, _ := reader.FieldPos(0)
		if err := t.add(tableRow{line: line, cells: cells}, len(record), names); err != nil {
			return t, err
		}
	}
}

// trimCells also drops the empty cells at the end.
func trimCells(record []string) []string {
	for i := range record {
		record[i] = strings.TrimSpace(record[i])
	}
	for len(record) > 0 && record[len(record)-1] == "" {
		record = record[:len(record)-1]
	}

	return record
}

// setColumns ignores differences of case and spacing between a header and a variable.
func (t *table) setColumns(header, names []string) {
	t.columns = slices.Clone(header)
	t.textColumns = nil

	for i, title := range header {
		if unmarked, isText := strings.CutSuffix(title, textMark); isText {
			title = strings.TrimSpace(unmarked)
			t.columns[i] = title
			t.textColumns = append(t.textColumns, i)
		}

		isSame := func(name string) bool { return foldText(name) == foldText(title) && !slices.Contains(header, name) }
		if j := slices.IndexFunc(names, isSame); j >= 0 && !slices.Contains(names, title) {
			t.columns[i] = names[j]
		}

		if slices.Contains(names, t.columns[i]) {
			t.used++
		}
	}
}

// add takes a row that was written with a number of cells, empty ones included.
func (t *table) add(row tableRow, written int, names []string) error {
	isUsed := func(column string) bool { return slices.Contains(names, column) }
	lacksUsed := written < len(t.columns) && slices.ContainsFunc(t.columns[written:], isUsed)

	if len(row.cells) > len(t.columns) || lacksUsed {
		const format = "line %d has %s, and the header has %d; a value with %q in it needs quotes"
		return fmt.Errorf(format, row.line, human.Count(written, "value"), len(t.columns), t.delimiter)
	}
	if len(t.rows) == limit.Rows {
		return fmt.Errorf("it has more than the limit of %s rows", human.Number(limit.Rows))
	}

	row.cells = append(row.cells, make([]string, len(t.columns)-len(row.cells))...)
	t.rows = append(t.rows, row)

	return nil
}
