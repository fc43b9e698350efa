package checks

import (
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/workbench/standings"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

var (
	failedBadge    = kit.Badge{Icon: kit.IconClose, Label: "Failed", Color: theme.Error}
	uncheckedBadge = kit.Badge{Icon: kit.IconRing, Label: "Not checked", Color: theme.Muted}
	checkingBadge  = kit.Badge{Icon: kit.IconWorking, Label: "Checking", Color: theme.Accent}
)

func verdictBadge(standing standings.Standing) kit.Badge {
	switch {
	case standing.Checked.IsZero():
		return uncheckedBadge
	case standing.Counts().Errors > 0:
		return failedBadge
	default:
		return passedBadge
	}
}

const (
	cellGap      = 16
	trendBarStep = 5
)

// cells are the areas of a row's columns. In a narrow window, some have no width.
type cells struct {
	agent    kit.Rect
	verdict  kit.Rect
	problems kit.Rect
	trend    kit.Rect
	recent   kit.Rect
	checked  kit.Rect
}

func cellsOf(row kit.Rect) cells {
	row = row.Inset(theme.Spacing, 0)
	width := row.W

	next := func(cellWidth, minRowWidth float32) kit.Rect {
		if width < minRowWidth {
			return kit.Rect{}
		}

		cell := row.CutLeft(cellWidth)
		row.CutLeft(cellGap)
		return cell
	}

	var c cells
	if width >= 860 {
		c.checked = row.CutRight(110)
		row.CutRight(cellGap)
	}

	c.agent = next(min(width/4, 260), 0)
	c.verdict = next(uncheckedBadge.Width(), 0)
	c.problems = next(150, 720)
	c.trend = next(standings.MaxTrend*trendBarStep, 520)
	c.recent = row

	return c
}

func drawHeadings(pen *kit.Pen, r kit.Rect) {
	c := cellsOf(r.Inset(theme.Spacing, 0))

	pen.Text(c.agent, "AGENT", theme.Section)
	pen.Text(c.verdict, "VERDICT", theme.Section)
	pen.Text(c.problems, "PROBLEMS", theme.Section)
	pen.Text(c.trend, "TREND", theme.Section)
	pen.Text(c.recent, "NEWLY FAILING", theme.Section)
	pen.Text(c.checked, "CHECKED", theme.Section)
}

func (o *Overview) drawRow(pen *kit.Pen, index int, r kit.Rect) {
	row := &o.rows[index]
	c := cellsOf(r)

	drawLines(pen, c.agent, row.Title, theme.Body, row.Address)

	if o.round != nil && o.round.pending[row.Agent] {
		pen.Pill(c.verdict, checkingBadge)
	} else {
		pen.Pill(c.verdict, verdictBadge(row.Standing))
	}

	if row.Checked.IsZero() {
		return
	}

	counts := row.Counts()
	drawLines(pen, c.problems, describeCounts(counts), theme.Body, describeRest(row.Standing))
	drawTrend(pen, c.trend, row.Trend)
	drawLines(pen, c.checked, ago(row.Checked), theme.Body, describeLive(row.Standing))

	if row.newCount > 0 {
		first := row.problems[0].Finding
		style := theme.Body.WithColor(kit.SeverityBadge(first.Severity).Color)
		drawLines(pen, c.recent, human.Count(row.newCount, "new problem"), style, first.Message)
	}
}

// drawLines draws a text above a caption, or in the middle if there is no caption.
func drawLines(pen *kit.Pen, cell kit.Rect, text string, style theme.Style, caption string) {
	line := cell
	if caption != "" {
		line = kit.Rect{X: cell.X, Y: cell.Y + 6, W: cell.W, H: 20}
	}
	pen.Text(line, human.Line(text, 200), style)

	line.Y += 19
	pen.Text(line, human.Line(caption, 200), theme.Caption)
}

// drawTrend draws a bar for each point, as tall as its problems are many and in the colour of the worst.
func drawTrend(pen *kit.Pen, cell kit.Rect, trend []standings.Point) {
	const (
		minHeight = 4
		maxHeight = 24
	)

	if cell.W == 0 {
		return
	}

	most := 1
	for _, point := range trend {
		most = max(most, point.Errors+point.Warnings)
	}

	bottom := cell.Y + (cell.H+maxHeight)/2
	pen.Fill(kit.Rect{X: cell.X, Y: bottom + 1, W: cell.W - 1, H: 1}, theme.Border, 0)

	for i, point := range trend {
		color := theme.Success
		if point.Errors > 0 {
			color = theme.Error
		} else if point.Warnings > 0 {
			color = theme.Warning
		}

		height := float32(minHeight + (maxHeight-minHeight)*(point.Errors+point.Warnings)/most)
		bar := kit.Rect{X: cell.X + float32(i*trendBarStep), Y: bottom - height, W: trendBarStep - 1, H: height}
		pen.Fill(bar, color, 1)
	}
}

func describeCounts(counts standings.Counts) string {
	var parts []string
	if counts.Errors > 0 {
		parts = append(parts, human.Count(counts.Errors, "error"))
	}
	if counts.Warnings > 0 {
		parts = append(parts, human.Count(counts.Warnings, "warning"))
	}

	if parts == nil {
		return "None"
	}

	return strings.Join(parts, ", ")
}

// describeRest says what the counts of problems leave out.
func describeRest(standing standings.Standing) string {
	if known := standing.Counts().Known; known > 0 {
		return human.Number(known) + " in the baseline"
	}

	return human.Number(standing.Passed) + " passed, " + human.Number(standing.Skipped) + " skipped"
}

// describeLive keeps a pass of the checks that only read from being taken for more.
func describeLive(standing standings.Standing) string {
	if standing.LiveChecked.IsZero() {
		return "never live"
	}

	return "live " + ago(standing.LiveChecked)
}

func ago(moment time.Time) string {
	age := time.Since(moment)
	if age < time.Minute {
		return "just now"
	}

	return human.Age(age) + " ago"
}
