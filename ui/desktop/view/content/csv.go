package content

import (
	"encoding/csv"
	"errors"
	"io"
	"mime"
	"path"
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// maxCSVBytes is how much of a file is read for its table. One line of commas takes 40 times its size.
const maxCSVBytes = 2 << 20

var amountPattern = regexp.MustCompile(`^[-+]?\p{Sc}?\d[\d.,]* ?[%\p{Sc}]?$`)

// IsCSV reports whether a text or a file says that it holds values separated by commas or tabs.
func IsCSV(part protocol.Part) bool {
	if part.Kind != protocol.TextPart && part.Kind != protocol.FilePart {
		return false
	}

	mediaType, _, _ := mime.ParseMediaType(part.MediaType)
	extension := strings.ToLower(path.Ext(part.Filename))
	return slices.Contains([]string{"text/csv", "application/csv", "text/tab-separated-values"}, mediaType) ||
		extension == ".csv" || extension == ".tsv"
}

// csvTable shows CSV as a table, under the titles in its first line. Text that is not CSV is shown as it is.
func csvTable(text string) kit.View {
	records, isCutShort := readCSV(strings.TrimPrefix(text, "\ufeff"))
	if len(records) < 2 {
		return Code(text)
	}

	columnCount := 0
	rows := make([]kit.TableRow, len(records))
	for i, record := range records {
		rows[i].Cells = record
		columnCount = max(columnCount, len(record))
	}

	columns := make([]kit.TableColumn, columnCount)
	for i := range columns {
		columns[i].Style = theme.Body
		if i < len(records[0]) {
			columns[i].Title = records[0][i]
		}
		if holdsAmounts(records[1:], i) {
			columns[i].Alignment = kit.AlignRight
		}
	}

	table := kit.NewTable(columns, rows[1:])
	if isCutShort {
		return withLimitNote(table, "CSV")
	}
	return table
}

// readCSV returns as many records as a table shows, or none if the text is not CSV.
func readCSV(text string) (records [][]string, isCutShort bool) {
	isTooLong := len(text) > maxCSVBytes
	if isTooLong {
		text = text[:strings.LastIndexByte(text[:maxCSVBytes], '\n')+1]
	}

	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separatorOf(text)
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = true

	for {
		record, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF):
			return records, isCutShort || isTooLong
		case err != nil:
			return nil, false
		case len(records) > maxTableRows:
			return records, true
		case len(record) > jsondoc.MaxColumns:
			record = slices.Clone(record[:jsondoc.MaxColumns])
			isCutShort = true
		}

		records = append(records, record)
	}
}

// separatorOf returns the separator that the first line has most of. Where a comma is the decimal mark,
// spreadsheets write semicolons.
func separatorOf(text string) rune {
	header, _, _ := strings.Cut(text, "\n")

	return slices.MaxFunc([]rune{',', '\t', ';'}, func(a, b rune) int {
		return strings.Count(header, string(a)) - strings.Count(header, string(b))
	})
}

// holdsAmounts reports whether a column has numbers, and nothing else.
func holdsAmounts(records [][]string, column int) bool {
	found := false
	for _, record := range records {
		if column >= len(record) || record[column] == "" {
			continue
		}
		if !amountPattern.MatchString(record[column]) {
			return false
		}
		found = true
	}

	return found
}
