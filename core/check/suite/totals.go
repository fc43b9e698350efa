package suite

import (
	"math/big"
	"regexp"
	"slices"

	"a2adesk/core/base/jsondoc"
)

var totalsLabel = regexp.MustCompile(`(?i)^(?:grand )?(?:totals?|totale|totaal|sum|summe|gesamt|soma|suma):?$`)

// endsInTotals reports whether the last row is labelled as the totals, and has the sum of the numbers above it.
func (t *table) endsInTotals() bool {
	last := t.rows[len(t.rows)-1]
	if len(t.rows) < 2 || !slices.ContainsFunc(last.cells, totalsLabel.MatchString) {
		return false
	}

	for column := range t.columns {
		total := t.numberAt(last, column)
		if total == nil {
			continue
		}

		sum := new(big.Rat)
		for _, row := range t.rows[:len(t.rows)-1] {
			if number := t.numberAt(row, column); number != nil {
				sum.Add(sum, number)
			}
		}

		if sum.Cmp(total) == 0 {
			return true
		}
	}

	return false
}

// numberAt returns nil for a cell that is not a number.
func (t *table) numberAt(row tableRow, column int) *big.Rat {
	value, _ := t.valueOf(row.cells[column]) // An ambiguous number is reported if the case needs it.
	if value.Kind() != jsondoc.Number || value.IsOversized() {
		return nil
	}

	return value.Rat()
}
