package loads

import (
	"math"
	"time"

	"a2adesk/core/check/load"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const (
	chartHeight = 190
	axisWidth   = 58
	// minBarPitch is the least distance from one bar to the next.
	minBarPitch = 5
)

// series is one value of each point. It is drawn over the series before it, so it must not be larger.
type series struct {
	name  string
	color theme.Color
	value func(load.Point) float64
}

// chart has a bar for each stretch of a load's time.
type chart struct {
	*kit.Drawing
	title  string
	series []series
	format func(float64) string
	// takesPeak is set if a bar of several points shows the largest, rather than their mean.
	takesPeak bool

	points []load.Point
	// from and to are the times at the two ends of the axis.
	from time.Duration
	to   time.Duration
}

func newThroughputChart() *chart {
	return newChart(&chart{
		title:  "Tasks a second",
		format: load.FormatRate,
		series: []series{
			{name: "All", color: theme.Accent.WithOpacity(0.7), value: func(p load.Point) float64 { return p.PerSecond }},
			{name: "Errors", color: theme.Error, value: func(p load.Point) float64 { return p.ErrorsPerSecond }},
		},
	})
}

func newLatencyChart() *chart {
	p95 := func(p load.Point) float64 { return float64(p.Latency.P95) }
	median := func(p load.Point) float64 { return float64(p.Latency.P50) }

	return newChart(&chart{
		title:     "Time to the end",
		format:    func(value float64) string { return load.FormatTime(time.Duration(value)) },
		takesPeak: true,
		series: []series{
			{name: "95th percentile", color: theme.Accent.WithOpacity(0.3), value: p95},
			{name: "Median", color: theme.Accent, value: median},
		},
	})
}

func newChart(c *chart) *chart {
	c.Drawing = kit.NewDrawing(0, chartHeight, c.draw)
	return c
}

func (c *chart) show(report load.Report) {
	c.points = report.Points
	c.from = 0
	c.to = max(report.Elapsed, time.Millisecond)

	if !report.IsFinished {
		c.to = max(c.to, report.Plan.Duration)
	}
	if len(c.points) > 0 {
		c.from = c.points[0].From
	}

	kit.Redraw()
}

func (c *chart) draw(p *kit.Pen, area kit.Rect) {
	p.Rectangle(area, theme.Raised, theme.Border, theme.Radius)
	area = area.Inset(12, 10)

	c.drawHeading(p, area.CutTop(20))
	area.CutTop(12)

	precision := time.Second
	if c.to < 3*time.Second {
		precision = time.Millisecond
	}

	times := area.CutBottom(16)
	times.CutLeft(axisWidth)
	p.Text(times, c.from.Round(time.Second).String(), theme.Caption)
	p.TextRight(times, c.to.Round(precision).String(), theme.Caption)

	axis := area.CutLeft(axisWidth)
	bars := c.bars(int(area.W / minBarPitch))

	var peak float64
	for _, b := range bars {
		peak = max(peak, b.values[0])
	}
	top := roundUp(peak)

	for _, share := range []float32{0, 0.5, 1} {
		y := area.Y + area.H*(1-share)
		p.Fill(kit.Rect{X: area.X, Y: y, W: area.W, H: 1}, theme.Border, 0)

		if share > 0 && peak > 0 {
			p.TextRight(kit.Rect{X: axis.X, Y: y - 8, W: axis.W - 6, H: 16}, c.format(top*float64(share)), theme.Caption)
		}
	}

	for _, b := range bars {
		c.drawBar(p, area, b, top)
	}
}

func (c *chart) drawHeading(p *kit.Pen, line kit.Rect) {
	for i := len(c.series) - 1; i >= 0; i-- {
		line.CutRight(p.TextRight(line, c.series[i].name, theme.Caption) + 4)
		p.Dot(line.CutRight(8), c.series[i].color)
		line.CutRight(12)
	}

	p.Text(line, c.title, theme.Strong)
}

func (c *chart) drawBar(p *kit.Pen, area kit.Rect, b bar, top float64) {
	xOf := func(at time.Duration) float32 {
		return float32(math.Round(float64(area.X + area.W*float32(at-c.from)/float32(c.to-c.from))))
	}

	left := xOf(b.from)
	width := max(xOf(b.to)-left-1, 1)

	for i, value := range b.values {
		if value > 0 {
			height := max(float32(math.Round(float64(area.H)*value/top)), 1)
			p.Fill(kit.Rect{X: left, Y: area.Y + area.H - height, W: width, H: height}, c.series[i].color, 0)
		}
	}
}

// bar stands for one or more points.
type bar struct {
	from time.Duration
	to   time.Duration
	// values has one for each series.
	values []float64
}

// bars joins points, so that at most so many bars span the axis.
func (c *chart) bars(limit int) []bar {
	shortest := (c.to - c.from) / time.Duration(max(limit, 1))

	var bars []bar
	for _, point := range c.points {
		if len(bars) == 0 || point.From-bars[len(bars)-1].from >= shortest {
			bars = append(bars, bar{from: point.From, values: make([]float64, len(c.series))})
		}

		b := &bars[len(bars)-1]
		b.to = point.To
		weight := float64(point.To-point.From) / float64(b.to-b.from)

		for i, s := range c.series {
			if c.takesPeak {
				b.values[i] = max(b.values[i], s.value(point))
			} else {
				b.values[i] += weight * (s.value(point) - b.values[i])
			}
		}
	}

	return bars
}

// roundUp returns the next of 1, 2, 3, 4, 6, 8, 10, 20 and so on, whose halves are round too.
func roundUp(value float64) float64 {
	if value <= 0 {
		return 1
	}

	unit := math.Pow(10, math.Floor(math.Log10(value)))
	for _, step := range []float64{1, 2, 3, 4, 6, 8} {
		if value <= step*unit {
			return step * unit
		}
	}

	return 10 * unit
}
