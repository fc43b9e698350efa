package runs

import (
	"context"
	"slices"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// timelinePane is the rows of a run above the one that is selected. It holds only the rows in sight.
type timelinePane struct {
	*kit.Box
	filter *filterBar
	// finder is nil while every row is shown. Otherwise the list has those that it has found.
	finder *run.Finder
	found  []int
	// sought is the row to pick once it has been found, or -1.
	sought int
	run    *run.Run
	list   *kit.List
	detail *detailPane
	jobs   loop.Queue

	// rows start at first, and are as of when the run had lasted for elapsed.
	rows    []run.Row
	first   int
	total   int
	elapsed time.Duration

	wantedFirst, wantedCount int
	// picked is set once the user has chosen a row. Until then the newest result is shown.
	picked bool
}

// rowMargin is how many rows either side of those in sight are read, so that scrolling finds them ready.
const rowMargin = 30

func newTimelinePane(r *run.Run) *timelinePane {
	t := &timelinePane{run: r, detail: newDetailPane(r), wantedCount: 20}
	t.list = kit.NewList(t.drawRow)
	t.list.FollowTail()
	t.list.OnPicked = t.pick
	t.list.OnShown = t.shown

	t.list.Menu = func(index int) []kit.MenuItem {
		row := t.row(index)
		if row == nil {
			return nil
		}

		return []kit.MenuItem{
			{Label: "Copy the summary", Action: func() { kit.Copy(row.Summary) }},
			{Label: "Copy the raw frame", Action: func() { kit.Copy(row.Entry.Raw) }},
		}
	}

	t.filter = newFilterBar(t)
	t.Box = kit.Grow(kit.Column(0, t.filter, kit.Grow(kit.Stacked("timeline", kit.Column(0, kit.Grow(t.list)).Pad(0, 6), t.detail, 9*theme.RowHeight+12, 110))))
	return t
}

func (t *timelinePane) row(index int) *run.Row {
	if index < t.first || index >= t.first+len(t.rows) {
		return nil
	}
	return &t.rows[index-t.first]
}

func (t *timelinePane) shown(first, count int) {
	t.wantedFirst = first
	t.wantedCount = count
	if last := min(first+count, t.total) - 1; last >= 0 && (t.row(first) == nil || t.row(last) == nil) {
		t.read()
	}
}

// read gets the rows in sight. The count changes together with them, so the tail never shows blanks.
func (t *timelinePane) read() {
	if t.finder != nil {
		t.readFound()
		return
	}

	first := t.wantedFirst
	count := t.wantedCount
	following := t.list.Following()
	selected := t.list.Selected()
	picked := t.picked
	t.jobs.Replace(func(context.Context) func() {
		now := t.run.Snapshot()
		if following {
			first = now.Rows - count
		}

		from := max(first-rowMargin, 0)
		rows, err := t.run.Rows(from, min(first+count+rowMargin, now.Rows)-from)
		var chosen []run.Row
		if picked && (selected < from || selected >= from+len(rows)) {
			chosen, _ = t.run.Rows(selected, 1)
		}

		return func() {
			if t.finder != nil {
				return
			}

			if err != nil {
				t.list.OnShown = nil // Asking again would fail again.
				t.detail.fail(err)
				return
			}

			t.rows = rows
			t.first = from
			t.total = now.Rows
			t.elapsed = now.Elapsed
			t.list.SetCount(now.Rows)
			if !t.picked && following {
				t.list.Select(from + newestResult(rows))
			}

			if row := t.row(t.list.Selected()); row != nil {
				t.detail.show(*row)
			} else if len(chosen) > 0 && selected == t.list.Selected() {
				t.detail.show(chosen[0])
			}
		}
	})
}

// newestResult passes over the closing statuses that say nothing, and over a fault, which has its own notice.
func newestResult(rows []run.Row) int {
	newest := -1
	for i, row := range slices.Backward(rows) {
		shows := len(row.Results) > 0 || row.Kind != timeline.StatusRow && row.Entry.IsFrame()
		if newest < 0 && shows || newest >= 0 && row.Kind == timeline.ArtifactRow && row.Results[0].LastAt > max(rows[newest].Entry.At, lastChunk(&rows[newest])) {
			newest = i // An artifact that is still growing is newer than the rows after it.
		}
	}

	if newest < 0 {
		return len(rows) - 1
	}

	return newest
}

func lastChunk(row *run.Row) time.Duration {
	if row.Kind != timeline.ArtifactRow {
		return 0
	}
	return row.Results[0].LastAt
}

func (t *timelinePane) pick(index int) {
	t.picked = true
	if row := t.row(index); row != nil {
		t.detail.show(*row)
	} else {
		t.read()
	}
}

// selectRow shows every row, and picks one.
func (t *timelinePane) selectRow(index int) {
	t.filter.Hide()
	if t.finder != nil {
		t.finder = nil
		t.rows = nil
	}

	t.total = t.run.Snapshot().Rows
	t.list.SetCount(t.total)
	t.list.Select(index)
	t.list.Reveal(index)
	t.pick(index)
}

func badgeOf(row *run.Row) kit.Badge {
	if row.Kind == timeline.StatusRow {
		return kit.StateBadge(timeline.State(row.State))
	}

	return map[timeline.RowKind]kit.Badge{
		timeline.SentRow:     {Icon: kit.IconSent, Word: "Sent", Color: theme.Muted},
		timeline.MessageRow:  {Icon: kit.IconMessage, Word: "Message", Color: theme.Accent},
		timeline.ArtifactRow: {Icon: kit.IconArtifact, Word: "Artifact", Color: theme.Muted},
		timeline.FindingRow:  {Icon: kit.IconAlert, Word: "Finding", Color: theme.Warn},
		timeline.GapRow:      {Icon: kit.IconPaused, Word: "Gap", Color: theme.Warn},
		timeline.ErrorRow:    {Icon: kit.IconAlert, Word: "Error", Color: theme.Bad},
	}[row.Kind]
}

// remark is what follows a row's summary: the verdict on its results, or a flaw of its frame.
func remark(row *run.Row) kit.Badge {
	if row.Verdict.Checked {
		return verdictBadge(row.Verdict)
	}
	if len(row.Event.Findings) > 0 && row.Kind != timeline.FindingRow {
		return kit.Badge{Icon: kit.IconAlert, Word: human.Line(row.Event.Findings[0].Message, 80), Color: theme.Warn}
	}
	return kit.Badge{}
}

func verdictBadge(verdict run.Verdict) kit.Badge {
	if len(verdict.Problems) == 0 {
		return kit.Badge{Icon: kit.IconCheck, Word: "matches output schema", Color: theme.OK}
	}
	return kit.Badge{Icon: kit.IconClose, Word: "breaks output schema: " + human.Line(verdict.Problems[0].String(), 80), Color: theme.Bad}
}

func (t *timelinePane) drawRow(p *kit.Pen, index int, r kit.Rect) {
	row := t.row(index)
	if row == nil {
		return
	}

	badge := badgeOf(row)
	r.CutRight(theme.Margin)
	p.TextRight(r.CutLeft(68), human.Duration(row.Entry.At), theme.ID)
	r.CutLeft(theme.Gap)
	p.Pill(r.CutLeft(120), badge)
	t.drawBar(p, row, r.CutRight(min(110, max(r.W-320, r.W/8))), badge.Color)
	r.CutRight(12)

	summary := row.Summary
	style := theme.Body
	switch {
	case summary == "":
		summary = "No message"
		style = theme.Quiet
	case row.Index == 0 && t.run.Setup.Skill != "":
		summary = human.Line(t.run.Setup.Skill, 60) + " · " + summary
	}

	note := remark(row)
	if note.Word == "" {
		p.Text(r, summary, style)
		return
	}

	noteStyle := theme.Body.In(note.Color)
	room := r
	room.W = max(r.W-kit.Measure(note.Word, noteStyle)-24, r.W/2)
	r.CutLeft(p.Text(room, summary, style) + theme.Gap)
	p.Icon(r.CutLeft(12), note.Icon, 12, note.Color)
	r.CutLeft(3)
	p.Text(r, note.Word, noteStyle)
}

// drawBar shows when the row began and how long it lasted, against the whole run.
func (t *timelinePane) drawBar(p *kit.Pen, row *run.Row, track kit.Rect, ink theme.Color) {
	const least = 3
	scale := (track.W - least) / float32(max(t.elapsed, row.Until, time.Microsecond))

	p.Fill(kit.Rect{X: track.X + float32(row.Entry.At)*scale, Y: track.Y + 11, W: max(float32(row.Until-row.Entry.At)*scale, least), H: 6}, ink, 3)
}
