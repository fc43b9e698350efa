package report

import (
	"slices"

	"a2adesk/core/check"
)

// agentRow is one report, as the formats that people read show it.
type agentRow struct {
	*check.Report
	Title   string
	Verdict string
	Tally   check.Tally
}

// agentRows puts the agents that did not pass first, and otherwise keeps their order.
func (b Batch) agentRows() []agentRow {
	var passed, others []agentRow
	for i := range b.Reports {
		report := &b.Reports[i]
		row := agentRow{
			Report:  report,
			Title:   nameOf(report),
			Verdict: b.verdictOn(report),
			Tally:   check.Count(*report),
		}

		if row.Verdict == verdictPassed {
			passed = append(passed, row)
		} else {
			others = append(others, row)
		}
	}

	return slices.Concat(others, passed)
}
