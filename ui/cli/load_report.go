package cli

import (
	"fmt"
	"math"

	"a2adesk/core/base/human"
	"a2adesk/core/check/load"
	"a2adesk/ui/cli/output"
	"a2adesk/ui/jsonview"
)

type loadReportJSON struct {
	Tasks        int             `json:"tasks"`
	Errors       int             `json:"errors"`
	PerSecond    float64         `json:"perSecond"`
	LatencyMS    percentilesJSON `json:"latencyMs"`
	FirstEventMS percentilesJSON `json:"firstEventMs"`
	ElapsedMS    float64         `json:"elapsedMs"`
	ErrorKinds   []errorKindJSON `json:"errorKinds"`
	Kept         []keptTaskJSON  `json:"kept"`
	Passed       bool            `json:"passed"`
	Breaches     []string        `json:"breaches,omitempty"`
}

type percentilesJSON struct {
	P50 float64 `json:"p50"`
	P95 float64 `json:"p95"`
	P99 float64 `json:"p99"`
	Max float64 `json:"max"`
}

type errorKindJSON struct {
	Kind    string `json:"kind"`
	Count   int    `json:"count"`
	Example string `json:"example,omitempty"`
}

type keptTaskJSON struct {
	Run    string  `json:"run"`
	Kind   string  `json:"kind,omitempty"`
	TookMS float64 `json:"tookMs"`
}

func newPercentilesJSON(p load.Percentiles) percentilesJSON {
	return percentilesJSON{
		P50: jsonview.Milliseconds(p.P50),
		P95: jsonview.Milliseconds(p.P95),
		P99: jsonview.Milliseconds(p.P99),
		Max: jsonview.Milliseconds(p.Max),
	}
}

func newLoadReportJSON(report load.Report, breaches []string) loadReportJSON {
	printed := loadReportJSON{
		Tasks:        report.Tasks,
		Errors:       report.Errors,
		PerSecond:    math.Round(100*report.PerSecond()) / 100,
		LatencyMS:    newPercentilesJSON(report.Latency),
		FirstEventMS: newPercentilesJSON(report.FirstEvent),
		ElapsedMS:    jsonview.Milliseconds(report.Elapsed),
		ErrorKinds:   []errorKindJSON{},
		Kept:         []keptTaskJSON{},
		Passed:       breaches == nil && !report.IsStopped,
		Breaches:     breaches,
	}

	for _, kind := range report.Kinds {
		printed.ErrorKinds = append(printed.ErrorKinds, errorKindJSON{Kind: kind.Name, Count: kind.Count, Example: kind.Example})
	}
	for _, kept := range report.Kept {
		took := jsonview.Milliseconds(kept.Took)
		printed.Kept = append(printed.Kept, keptTaskJSON{Run: kept.Run.String(), Kind: kept.Kind, TookMS: took})
	}

	return printed
}

// describeLoad is one line of progress.
func describeLoad(report load.Report) string {
	const format = "%s in %s, %s a second, %s"
	return fmt.Sprintf(format,
		human.Count(report.Tasks, "task"),
		human.Duration(report.Elapsed),
		load.FormatRate(report.PerSecond()),
		human.Count(report.Errors, "error"),
	)
}

func printLoad(out *output.Printer, report load.Report, breaches []string) error {
	if out.IsJSON() {
		return out.JSON(newLoadReportJSON(report, breaches))
	}

	out.Print(describeLoad(report) + "\n\n")
	tables := [][][]string{{
		{"TIME", "P50", "P95", "P99", "MAX"},
		append([]string{"To the end"}, report.Latency.Format()...),
		append([]string{"To the first event"}, report.FirstEvent.Format()...),
	}}

	if report.Kinds != nil {
		rows := [][]string{{"ERROR", "TASKS", "FOR EXAMPLE"}}
		for _, kind := range report.Kinds {
			rows = append(rows, []string{kind.Name, human.Number(kind.Count), kind.Example})
		}
		tables = append(tables, rows)
	}

	if report.Kept != nil {
		rows := [][]string{{"KEPT RUN", "TOOK", "WHY"}}
		for _, kept := range report.Kept {
			rows = append(rows, []string{kept.Run.String(), load.FormatTime(kept.Took), kept.Reason()})
		}
		tables = append(tables, rows)
	}

	for i, table := range tables {
		if i > 0 {
			out.Print("\n")
		}
		if err := out.Table(table); err != nil {
			return err
		}
	}

	for _, breach := range breaches {
		out.Print("\nFailed: " + breach + ".\n")
	}

	return nil
}
