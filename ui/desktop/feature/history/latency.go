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

// Latency is a small chart for each skill: a bar for each of its latest runs, across a line at the median.
type Latency struct {
	*kit.Box
	bench  *workbench.Workbench
	skills []*history.Latency
	list   *kit.List
	filled kit.View
	jobs   loop.Queue
}

// NewLatency makes the pane. Open shows a skill's slowest run.
func NewLatency(bench *workbench.Workbench, open func(run.ID)) *Latency {
	l := &Latency{Box: kit.Column(0), bench: bench}
	l.list = kit.NewList(l.drawRow)
	l.list.RowHeight = 62
	l.list.Inset = theme.Gap
	l.list.OnActivated = func(i int) {
		open(slices.MaxFunc(l.skills[i].Samples, func(a, b history.Sample) int { return cmp.Compare(a.Took, b.Took) }).Run)
	}
	l.filled = kit.Grow(kit.Column(0, kit.Column(2, kit.NewLabel("Latency by skill", theme.Heading),
		kit.NewText("Of the completed runs that are listed, less any wait for your answer. Pick one to open its slowest run.", theme.Caption)).Pad(theme.Margin, 12), kit.Grow(l.list)))
	return l
}

// Chart shows some runs.
func (l *Latency) Chart(ids []run.ID) {
	l.jobs.Replace(func(context.Context) func() {
		skills := l.bench.History.Latencies(ids)
		return func() {
			l.skills = skills
			l.list.SetCount(len(skills))
			if len(skills) == 0 {
				l.Set(kit.Blank("No completed runs", "Each skill's latency is charted here."))
			} else {
				l.Set(l.filled)
			}
		}
	})
}

func (l *Latency) drawRow(p *kit.Pen, i int, r kit.Rect) {
	skill := l.skills[i]
	r = r.Inset(theme.Gap, 10)
	title := l.bench.Agents.NameOf(skill.AgentID, skill.Agent)
	facts := human.Count(len(skill.Samples), "run")
	if skill.Skill != "" {
		title, facts = skill.Skill, human.Line(title, 40)+" · "+facts
	}
	if skill.Others > 0 {
		facts += " · " + human.Number(skill.Others) + " not completed"
	}

	halves := func(r kit.Rect) (kit.Rect, kit.Rect) {
		return kit.Rect{X: r.X, Y: r.Y, W: r.W, H: 22}, kit.Rect{X: r.X, Y: r.Y + 22, W: r.W, H: 18}
	}
	upper, lower := halves(r.CutRight(112))
	p.TextRight(upper, human.Duration(skill.Median)+" median", theme.Body)
	p.TextRight(lower, human.Duration(skill.P95)+" p95", theme.Caption)
	drawBars(p, skill, r.CutRight(min(r.W*0.45, 280)))
	r.CutRight(12)
	upper, lower = halves(r)
	p.Text(upper, human.Line(title, 80), theme.Body)
	p.Text(lower, facts, theme.Caption)
}

func drawBars(p *kit.Pen, skill *history.Latency, chart kit.Rect) {
	pitch := float32(min(max(int(chart.W)/len(skill.Samples), 6), 18))
	latest := skill.Samples[max(len(skill.Samples)-int(chart.W/pitch), 0):]
	tallest := max(skill.Median*3/2, time.Microsecond) // The median's line must not pass for the chart's top edge.
	for _, sample := range latest {
		tallest = max(tallest, sample.Took)
	}

	height := func(took time.Duration) float32 { return max(chart.H*float32(took)/float32(tallest), 1) }
	floor := chart.Y + chart.H
	p.Fill(kit.Rect{X: chart.X, Y: floor, W: chart.W, H: 1}, theme.Border, 0)

	for i, sample := range latest {
		ink := theme.Accent.Opacity(0.7)
		if sample.Took > 2*skill.Median {
			ink = theme.Warn
		}
		p.Fill(kit.Rect{X: chart.X + chart.W - pitch*float32(len(latest)-i) + 2, Y: floor - height(sample.Took), W: pitch - 2, H: height(sample.Took)}, ink, 1)
	}

	p.Fill(kit.Rect{X: chart.X, Y: floor - height(skill.Median), W: chart.W, H: 1}, theme.Muted.Opacity(0.5), 0)
}
