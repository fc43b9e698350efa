package runs

import (
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/work"
)

// narrowRowWidth is the width below which only a long badge gets its full column.
const narrowRowWidth = 520

// kindBadges has the badge of each kind of row, except a status, whose badge is its state's.
var kindBadges = map[timeline.RowKind]kit.Badge{
	timeline.SentRow:     {Icon: kit.IconSent, Label: "Sent", Color: theme.Muted},
	timeline.MessageRow:  {Icon: kit.IconMessage, Label: "Message", Color: theme.Accent},
	timeline.ArtifactRow: {Icon: kit.IconArtifact, Label: "Artifact", Color: theme.Muted},
	timeline.FindingRow:  {Icon: kit.IconAlert, Label: "Finding", Color: theme.Warning},
	timeline.GapRow:      {Icon: kit.IconPaused, Label: "Gap", Color: theme.Warning},
	timeline.ErrorRow:    {Icon: kit.IconAlert, Label: "Error", Color: theme.Error},

	timeline.ThoughtRow:    {Icon: kit.IconThought, Label: "Thought", Color: theme.Muted},
	timeline.ToolCallRow:   {Icon: kit.IconTool, Label: "Tool call", Color: theme.Muted},
	timeline.ToolResultRow: {Icon: kit.IconReceived, Label: "Tool result", Color: theme.Muted},
}

// tokensBadge is that of the statuses that were joined into one text.
var tokensBadge = kit.Badge{Icon: kit.IconMessage, Label: "Text", Color: theme.Accent}

func badgeOf(row *run.Row) kit.Badge {
	switch {
	case row.Kind != timeline.StatusRow:
		return kindBadges[row.Kind]
	case row.Chunks > 0:
		return tokensBadge
	default:
		return kit.StateBadge(timeline.State(row.State))
	}
}

// remarkOf returns what follows a row's summary: the verdict on its results, a flaw of its frame, or nothing.
func remarkOf(row *run.Row) kit.Badge {
	if row.Verdict.Matches() || len(row.Verdict.Problems) > 0 {
		return work.VerdictBadge(row.Verdict)
	}

	findings := row.Event.Findings
	if len(findings) > 0 && row.Kind != timeline.FindingRow {
		return kit.Badge{Icon: kit.IconAlert, Label: human.Line(findings[0].Message, 80), Color: theme.Warning}
	}

	return kit.Badge{}
}

// drawRow draws, from left to right, a row's time, badge, summary and duration bar.
func (t *timelinePane) drawRow(p *kit.Pen, index int, r kit.Rect) {
	row := t.loadedRow(index)
	if row == nil {
		return
	}

	badge := badgeOf(row)
	badgeWidth := float32(120)
	if r.W < narrowRowWidth {
		badgeWidth = max(100, badge.Width()+6)
	}

	r.CutRight(theme.Margin)
	p.TextRight(r.CutLeft(68), human.Duration(row.Entry.At), theme.ID)
	r.CutLeft(theme.Spacing)
	p.Pill(r.CutLeft(badgeWidth), badge)

	// In a narrow pane the bar shrinks before the summary does, down to an eighth of the room.
	const maxBarWidth = 110
	const summaryWidth = 320
	barWidth := min(maxBarWidth, max(r.W-summaryWidth, r.W/8))
	t.drawDurationBar(p, row, r.CutRight(barWidth), badge.Color)
	r.CutRight(12)

	t.drawSummary(p, row, r)
}

func (t *timelinePane) drawSummary(p *kit.Pen, row *run.Row, r kit.Rect) {
	summary := row.Summary
	style := theme.Body

	switch {
	case summary == "":
		summary = "No message"
		style = theme.MutedBody
	case row.Index == 0 && t.run.Setup.Skill != "":
		summary = human.Line(t.run.Setup.Skill, 60) + " · " + summary
	}

	remark := remarkOf(row)
	if remark.Label == "" {
		p.Text(r, summary, style)
		return
	}

	// The summary leaves room for the remark, but keeps at least half.
	remarkStyle := theme.Body.WithColor(remark.Color)
	summaryArea := r
	summaryArea.W = max(r.W-kit.TextWidth(remark.Label, remarkStyle)-24, r.W/2)
	drawnWidth := p.Text(summaryArea, summary, style)
	r.CutLeft(drawnWidth + theme.Spacing)

	p.Icon(r.CutLeft(12), remark.Icon, 12, remark.Color)
	r.CutLeft(3)
	p.Text(r, remark.Label, remarkStyle)
}

// drawDurationBar shows when the row began and how long it lasted. The track stands for the whole run.
func (t *timelinePane) drawDurationBar(p *kit.Pen, row *run.Row, track kit.Rect, color theme.Color) {
	const minWidth = 3

	runLength := max(t.elapsed, row.Until, time.Microsecond)
	scale := (track.W - minWidth) / float32(runLength)

	bar := kit.Rect{
		X: track.X + float32(row.Entry.At)*scale,
		Y: track.Y + 11,
		W: max(float32(row.Until-row.Entry.At)*scale, minWidth),
		H: 6,
	}
	p.Fill(bar, color, 3)
}
