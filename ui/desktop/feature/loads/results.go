package loads

import (
	"fmt"
	"slices"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/check/load"
	"a2adesk/core/run"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// figuresInterval keeps the figures readable. The window itself refreshes far more often.
const figuresInterval = 250 * time.Millisecond

// results shows one load's report.
type results struct {
	*kit.Scroll
	openRun func(run.ID)
	report  load.Report

	status *kit.Text
	tasks  *figure
	rate   *figure
	errors *figure
	p95    *figure

	throughput *chart
	latency    *chart
	times      *kit.Box
	kinds      *kit.Box
	kept       *kit.Box
}

// figure is one number in a card, under its name.
type figure struct {
	*kit.Box
	value *kit.Text
}

func newFigure(name string) *figure {
	value := kit.NewText("", theme.Title)
	card := kit.Column(2, kit.NewLabel(name, theme.Caption), value).Pad(12, 10).Card()

	return &figure{Box: kit.FixedWidth(0, kit.Grow(card)), value: value}
}

func newResults(openRun func(run.ID)) *results {
	r := &results{
		openRun:    openRun,
		status:     kit.NewText("", theme.MutedBody),
		tasks:      newFigure("Tasks"),
		rate:       newFigure("Tasks a second"),
		errors:     newFigure("Errors"),
		p95:        newFigure("95th percentile"),
		throughput: newThroughputChart(),
		latency:    newLatencyChart(),
		times:      kit.Column(0),
		kinds:      kit.Column(theme.Spacing),
		kept:       kit.Column(4),
	}

	charts := kit.WideOrNarrow(640,
		kit.Row(12, kit.Grow(r.throughput), kit.Grow(r.latency)),
		kit.Column(12, r.throughput, r.latency),
	)

	figures := kit.Row(12, r.tasks, r.rate, r.errors, r.p95)
	r.Scroll = kit.NewScroll(kit.Column(12, r.status, figures, charts, r.times, r.kinds, r.kept).Pad(theme.Margin, 12))

	return r
}

func (r *results) show(report load.Report) {
	isSameLoad := report.Started.Equal(r.report.Started) && report.IsFinished == r.report.IsFinished
	if isSameLoad && !report.Started.IsZero() && report.Elapsed-r.report.Elapsed < figuresInterval {
		return
	}

	r.report = report
	r.status.SetText(statusOf(report), theme.MutedBody)

	errorStyle := theme.Title
	if report.Errors > 0 {
		errorStyle = errorStyle.WithColor(theme.Error)
	}

	r.tasks.value.SetText(human.Number(report.Tasks), theme.Title)
	r.rate.value.SetText(load.FormatRate(report.PerSecond()), theme.Title)
	r.errors.value.SetText(errorsOf(report), errorStyle)
	r.p95.value.SetText(load.FormatTime(report.Latency.P95), theme.Title)

	r.throughput.show(report)
	r.latency.show(report)
	r.times.Set(newTimesTable(report))
	r.showKinds()
	r.showKept()
}

func statusOf(report load.Report) string {
	elapsed := human.Duration(report.Elapsed)

	switch {
	case report.IsStopped:
		return report.Plan.String() + " · stopped after " + elapsed
	case report.IsFinished:
		return report.Plan.String() + " · finished in " + elapsed
	default:
		return report.Plan.String() + " · " + elapsed + " so far · " + human.Number(report.Open) + " open"
	}
}

func errorsOf(report load.Report) string {
	if report.Errors == 0 {
		return "0"
	}

	return fmt.Sprintf("%s (%.3g%%)", human.Number(report.Errors), 100*float64(report.Errors)/float64(report.Tasks))
}

func newTimesTable(report load.Report) kit.View {
	columns := []kit.TableColumn{{Title: "Time", Style: theme.Body}}
	for _, title := range []string{"Median", "95th percentile", "99th percentile", "Longest"} {
		columns = append(columns, kit.TableColumn{Title: title, Style: theme.Body, Alignment: kit.AlignRight})
	}

	return kit.NewTable(columns, []kit.TableRow{
		{Cells: slices.Concat([]string{"To the end"}, report.Latency.Format())},
		{Cells: slices.Concat([]string{"To the first event"}, report.FirstEvent.Format())},
	})
}

func (r *results) showKinds() {
	columns := []kit.TableColumn{
		{Title: "Error", Style: theme.Body.WithColor(theme.Error)},
		{Title: "Tasks", Style: theme.Body, Alignment: kit.AlignRight},
		{Title: "For example", Style: theme.MutedBody},
	}

	var rows []kit.TableRow
	for _, kind := range r.report.Kinds {
		rows = append(rows, kit.TableRow{Cells: []string{kind.Name, human.Number(kind.Count), kind.Example}})
	}

	r.kinds.Set(kit.NewTable(columns, rows))
	r.kinds.SetShown(rows != nil)
}

func (r *results) showKept() {
	links := kit.Flow(theme.Margin)
	for _, kept := range r.report.Kept {
		label := load.FormatTime(kept.Took)
		if kept.Kind != "" {
			label = kept.Kind + " · " + label
		}

		links.Add(kit.NewButton(kit.Link, label, func() { r.openRun(kept.Run) }))
	}

	r.kept.Set(kit.NewLabel("THE FAILED AND THE SLOWEST, KEPT AS RUNS", theme.Section), links)
	r.kept.SetShown(r.report.Kept != nil)
}
