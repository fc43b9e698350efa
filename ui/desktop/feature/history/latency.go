package history

import (
	"cmp"
	"context"
	"slices"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/history"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// LatencyPane shows a small chart for each skill, with a bar for each of its latest runs and a line at the median.
type LatencyPane struct {
	*kit.Box
	bench  *workbench.Workbench
	skills []*history.Latency
	list   *kit.List
	// charts is the pane's content while there is anything to chart.
	charts kit.View
	jobs   loop.Queue
}

// NewLatencyPane makes the pane. It calls openRun to show a skill's slowest run.
func NewLatencyPane(bench *workbench.Workbench, openRun func(run.ID)) *LatencyPane {
	const help = "Covers the completed runs that are listed, without time spent waiting for you. " +
		"Pick a skill to open its slowest run."

	l := &LatencyPane{Box: kit.Column(0), bench: bench}
	l.list = kit.NewList(l.drawRow)
	l.list.RowHeight = 62
	l.list.Inset = theme.Spacing
	l.list.OnActivated = func(i int) { openRun(slowestRun(l.skills[i])) }

	header := kit.Column(2,
		kit.NewLabel("Latency by skill", theme.Heading),
		kit.NewText(help, theme.Caption),
	).Pad(theme.Margin, 12)
	l.charts = kit.Grow(kit.Column(0, header, kit.Grow(l.list)))

	return l
}

func slowestRun(skill *history.Latency) run.ID {
	byDuration := func(a, b history.Sample) int { return cmp.Compare(a.Duration, b.Duration) }
	return slices.MaxFunc(skill.Samples, byDuration).Run
}

// SetRuns sets the runs whose latency is shown.
func (l *LatencyPane) SetRuns(ids []run.ID) {
	l.jobs.Replace(func(context.Context) func() {
		skills := l.bench.History.Latencies(ids)
		return func() { l.showSkills(skills) }
	})
}

func (l *LatencyPane) showSkills(skills []*history.Latency) {
	l.skills = skills
	l.list.SetCount(len(skills))

	if len(skills) == 0 {
		l.Set(kit.EmptyState("No completed runs", "Each skill's latency is charted here."))
	} else {
		l.Set(l.charts)
	}
}

func (l *LatencyPane) drawRow(p *kit.Pen, i int, r kit.Rect) {
	skill := l.skills[i]
	r = r.Inset(theme.Spacing, 10)

	medianLine, p95Line := splitIntoLines(r.CutRight(112))
	p.TextRight(medianLine, human.Duration(skill.Median)+" median", theme.Body)
	p.TextRight(p95Line, human.Duration(skill.P95)+" p95", theme.Caption)

	chartWidth := min(r.W*0.45, 280)
	drawChart(p, skill, r.CutRight(chartWidth))
	r.CutRight(12)

	title, subtitle := l.describe(skill)
	titleLine, subtitleLine := splitIntoLines(r)
	p.Text(titleLine, human.Line(title, 80), theme.Body)
	p.Text(subtitleLine, subtitle, theme.Caption)
}

func (l *LatencyPane) describe(skill *history.Latency) (title, subtitle string) {
	counts := human.Count(len(skill.Samples), "run")
	if skill.NotCompleted > 0 {
		counts += " · " + human.Number(skill.NotCompleted) + " not completed"
	}

	agent := l.bench.Agents.NameOf(skill.AgentID, skill.Agent)
	if skill.Skill == "" {
		return agent, counts
	}
	return skill.Skill, human.Line(agent, 40) + " · " + counts
}

func splitIntoLines(r kit.Rect) (upper, lower kit.Rect) {
	upper = kit.Rect{X: r.X, Y: r.Y, W: r.W, H: 22}
	lower = kit.Rect{X: r.X, Y: r.Y + upper.H, W: r.W, H: 18}
	return upper, lower
}

// drawChart draws as many of a skill's latest runs as fit, with the newest at the right edge.
func drawChart(p *kit.Pen, skill *history.Latency, area kit.Rect) {
	const (
		minPitch = 6
		maxPitch = 18
		barGap   = 2
	)

	// The pitch is the distance from one bar to the next.
	evenPitch := int(area.W) / len(skill.Samples)
	pitch := float32(min(max(evenPitch, minPitch), maxPitch))
	maxBars := int(area.W / pitch)
	latest := skill.Samples[max(len(skill.Samples)-maxBars, 0):]

	// Leave room above the median, so that its line does not look like the chart's top edge.
	scale := max(skill.Median*3/2, time.Microsecond)
	for _, sample := range latest {
		scale = max(scale, sample.Duration)
	}
	heightOf := func(took time.Duration) float32 { return max(area.H*float32(took)/float32(scale), 1) }

	bottom := area.Y + area.H
	baseline := kit.Rect{X: area.X, Y: bottom, W: area.W, H: 1}
	p.Fill(baseline, theme.Border, 0)

	for i, sample := range latest {
		color := theme.Accent.WithOpacity(0.7)
		if sample.Duration > 2*skill.Median {
			color = theme.Warning
		}

		left := area.X + area.W - pitch*float32(len(latest)-i) + barGap
		height := heightOf(sample.Duration)
		bar := kit.Rect{X: left, Y: bottom - height, W: pitch - barGap, H: height}
		p.Fill(bar, color, 1)
	}

	medianLine := kit.Rect{X: area.X, Y: bottom - heightOf(skill.Median), W: area.W, H: 1}
	p.Fill(medianLine, theme.Muted.WithOpacity(0.5), 0)
}
