package suite

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/typed"
	"a2adesk/core/base/variable"
)

// typedKeys are those under which a variable that stands alone keeps its type.
var typedKeys = []string{
	"data", "metadata", "requestMetadata", "partMetadata", "constraints", "values", "arguments", "min", "max",
}

// formattedNumber matches a number as a spreadsheet shows it. One with a leading zero or a plus is a code or a phone's.
var formattedNumber = regexp.MustCompile(
	`^[-−]?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[.,'’ \x{a0}\x{202f}]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:[.,]\d+)?$`)

// numberLookalike matches what is more likely an IP address or a phone number.
var numberLookalike = regexp.MustCompile(`^\d+(?:(?:\.\d+){3}|(?: \d+)+)$`)

// digitCode matches digits that are grouped or padded, as those of a postcode, an id or a phone number are.
var digitCode = regexp.MustCompile(`^[+(]?\d[\d ()./-]*$`)

// row is the variables of one run of a case.
type row struct {
	// line is the row's in its file, or 0 if the case has no rows.
	line      int
	variables []variable.Variable
}

// uses is the variables that a case uses.
type uses struct {
	all []string
	// typed are those whose type matters.
	typed []string
}

func (u *uses) find(value *jsondoc.Value, isTyped bool) {
	for key, child := range value.Children {
		u.find(child, isTyped || slices.Contains(typedKeys, key))
	}

	for _, use := range variable.Find(value.Str()) {
		if !slices.Contains(u.all, use.Name) {
			u.all = append(u.all, use.Name)
		}
	}
	if name := variable.Alone(value.Str()); name != "" && isTyped {
		u.typed = append(u.typed, name)
	}
}

// readRows returns one empty row for a case without each.
func readRows(c Case, files fileReader) ([]row, error) {
	if c.Each == "" {
		return []row{{}}, nil
	}

	named, err := files.name(c.Each)
	if err != nil {
		return nil, err
	}

	data, err := files.read(named, limit.Table)
	if err != nil {
		return nil, err
	}

	var used uses
	used.find(c.Value(), false)

	rows, err := parseRows(data, used)
	if errors.Is(err, errNoHeader) {
		return nil, fault.New(fault.Usage, "%s has no column that the case uses", named).WithHint(used.hint())
	}
	if err != nil {
		return nil, fault.New(fault.Usage, "%s cannot be read: %v", named, err)
	}

	return rows, nil
}

func (u *uses) hint() string {
	if u.all == nil {
		return "Write {{NAME}} where a column's value goes."
	}

	return "Its first row names the columns. The case uses {{" + human.Line(strings.Join(u.all, "}}, {{"), 300) + "}}."
}

func parseRows(data []byte, used uses) ([]row, error) {
	t, err := parseTable(data, used.all)
	if err != nil {
		return nil, err
	}

	if t.endsInTotals() {
		t.rows = t.rows[:len(t.rows)-1]
	}

	rows := make([]row, len(t.rows))
	for column, name := range t.columns {
		if !variable.IsName(name) {
			continue
		}

		values, err := t.valuesOf(column)
		if err != nil && slices.Contains(used.typed, name) {
			return nil, err
		}

		for i, source := range t.rows {
			v := variable.Variable{Name: name, Text: source.cells[column], Value: values[i], Source: "a row"}
			rows[i].line = source.line
			rows[i].variables = append(rows[i].variables, v)
		}
	}

	return rows, nil
}

// valuesOf returns a column's cells as numbers, booleans or other JSON, with nil for text. All are text if most are,
// or if one is a code, such as the postcode 01234. A word among numbers is more likely a row that is wrong on purpose.
func (t *table) valuesOf(column int) (values []*jsondoc.Value, ambiguity error) {
	asText := make([]*jsondoc.Value, len(t.rows))
	if slices.Contains(t.textColumns, column) {
		return asText, nil
	}

	var texts, others int
	for _, source := range t.rows {
		cell := source.cells[column]

		value, err := t.valueOf(cell)
		values = append(values, value)

		switch {
		case err != nil:
			ambiguity = cmp.Or(ambiguity, fmt.Errorf("line %d, column %s: %w", source.line, t.columns[column], err))
			others++
		case value != nil:
			others++
		case digitCode.MatchString(cell):
			return asText, nil
		case cell != "":
			texts++
		}
	}

	if texts > others {
		return asText, nil
	}

	return values, ambiguity
}

// valueOf returns nil for text. It fails for a number that could be read in two ways.
func (t *table) valueOf(cell string) (*jsondoc.Value, error) {
	if strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false") {
		return jsondoc.NewBool(strings.EqualFold(cell, "true")), nil
	}

	if formattedNumber.MatchString(cell) && !numberLookalike.MatchString(cell) {
		// Where the delimiter is a semicolon, a point before three digits may well separate thousands.
		isWhole := t.delimiter == ';' && !strings.Contains(cell, ",") && len(cell)-strings.LastIndex(cell, ".") == 4

		digits, err := typed.NormalizeNumber(cell, isWhole)
		if err != nil {
			return nil, err
		}

		return jsondoc.NewNumber(digits), nil
	}

	value, _ := jsondoc.Parse(cell)
	if value.Kind() == jsondoc.String {
		value = nil
	}

	return value, nil
}
