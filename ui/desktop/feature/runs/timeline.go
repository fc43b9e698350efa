package runs

import (
	"context"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// rowMargin is how many rows are loaded on each side of the visible ones, so that scrolling finds them ready.
const rowMargin = 30

// maxUnaskedFrame is the largest frame that is shown beside a conversation without being picked.
const maxUnaskedFrame = 64 << 10

// timelinePane is the list of a run's rows, above the detail of the selected one. It holds only the
// rows that are visible, or nearly so.
type timelinePane struct {
	*kit.Box
	run    *run.Run
	filter *filterBar
	list   *kit.List
	detail *detailPane
	jobs   loop.Queue

	// rows are the loaded lines of the list, which start at index firstLoaded.
	rows        []run.Row
	firstLoaded int
	// total is the length of the list.
	total int
	// elapsed is how long the run had lasted when the rows were loaded.
	elapsed time.Duration

	firstVisible int
	visibleCount int
	// userPicked is set once the user has chosen a row. Until then the newest result is selected.
	userPicked bool
	// isQuiet is set beside a conversation, which shows the results. The detail then does not follow a stream.
	isQuiet bool

	// finder is nil while every row is listed. Otherwise the list has only the matches.
	finder *run.Finder
	// matches has the index in the run of each row that the finder has found.
	matches []int
	// rowToPick is the row to pick as soon as the finder has found it, or -1.
	rowToPick int
}

func newTimelinePane(r *run.Run) *timelinePane {
	t := &timelinePane{run: r, detail: newDetailPane(r), visibleCount: 20}

	t.list = kit.NewList(t.drawRow)
	t.list.FollowTail()
	t.list.OnPicked = t.pick
	t.list.OnRowsVisible = t.setVisibleRange
	t.list.Menu = t.rowMenu
	t.filter = newFilterBar(t)

	t.Box = kit.Grow(kit.Column(0, t.filter, kit.Grow(t.layOut())))

	return t
}

// layOut puts the detail under the list or, in a pane that is wide and short, beside it.
func (t *timelinePane) layOut() kit.View {
	const listHeight = 9*theme.RowHeight + 12

	list := kit.Column(0, kit.Grow(t.list)).Pad(0, 6)
	stacked := kit.Stacked("timeline", list, t.detail, listHeight, 110)
	sideBySide := kit.SideBySide("timeline-wide", list, t.detail, 560, 380, 260).WithEvenShare()

	return kit.NewAdaptive(func(size fyne.Size) kit.View {
		if size.Width >= 640 && size.Height < 360 {
			return sideBySide
		}

		return stacked
	})
}

// selectNewest selects the row with the latest content, on the user's behalf.
func (t *timelinePane) selectNewest(isLive bool) {
	if len(t.rows) == 0 {
		return
	}

	newest := newestResult(t.rows)
	if t.isQuiet && (isLive || len(t.rows[newest].Entry.Raw) > maxUnaskedFrame) {
		t.list.Select(-1)
		t.detail.showHint()

		return
	}

	t.list.Select(t.firstLoaded + newest)
}

// loadedRow returns the row at an index of the list, or nil if it is not loaded.
func (t *timelinePane) loadedRow(index int) *run.Row {
	if index < t.firstLoaded || index >= t.firstLoaded+len(t.rows) {
		return nil
	}

	return &t.rows[index-t.firstLoaded]
}

func (t *timelinePane) rowMenu(index int) []kit.MenuItem {
	row := t.loadedRow(index)
	if row == nil {
		return nil
	}

	return []kit.MenuItem{
		{Label: "Copy the summary", Action: func() { kit.Copy(row.Summary) }},
		{Label: "Copy the raw frame", Action: func() { kit.Copy(row.Entry.Raw) }},
	}
}

// setVisibleRange notes which rows are on screen, and loads them if need be.
func (t *timelinePane) setVisibleRange(first, count int) {
	t.firstVisible = first
	t.visibleCount = count

	last := min(first+count, t.total) - 1
	if last < 0 {
		return
	}

	if t.loadedRow(first) == nil || t.loadedRow(last) == nil {
		t.load()
	}
}

// load reads the visible rows in the background.
func (t *timelinePane) load() {
	if t.finder != nil {
		t.loadMatches()
		return
	}

	first := t.firstVisible
	count := t.visibleCount
	following := t.list.Following()
	selected := t.list.Selected()
	userPicked := t.userPicked

	t.jobs.Replace(func(context.Context) func() {
		snapshot := t.run.Snapshot()
		if following {
			first = snapshot.Rows - count
		}

		from := max(first-rowMargin, 0)
		to := min(first+count+rowMargin, snapshot.Rows)
		rows, err := t.run.Rows(from, to-from)

		var selectedRows []run.Row
		selectedIsLoaded := selected >= from && selected < from+len(rows)
		if userPicked && !selectedIsLoaded {
			selectedRows, _ = t.run.Rows(selected, 1)
		}

		return func() {
			if t.finder != nil {
				return
			}
			if err != nil {
				t.showError(err)
				return
			}

			t.setRows(rows, from, snapshot.Rows, snapshot.Elapsed)
			if !t.userPicked && following {
				t.selectNewest(snapshot.Live)
			}

			if row := t.loadedRow(t.list.Selected()); row != nil {
				t.detail.showRow(*row)
			} else if len(selectedRows) > 0 && selected == t.list.Selected() {
				t.detail.showRow(selectedRows[0])
			}
		}
	})
}

// setRows changes the loaded rows and the length of the list together, so that the tail never shows blank rows.
func (t *timelinePane) setRows(rows []run.Row, first, total int, elapsed time.Duration) {
	t.rows = rows
	t.firstLoaded = first
	t.total = total
	t.elapsed = elapsed
	t.list.SetCount(total)
}

// showError reports that rows could not be read, and stops scrolling from trying again, which would only fail again.
func (t *timelinePane) showError(err error) {
	t.list.OnRowsVisible = nil
	t.detail.showPlaceholder(kit.ErrorNotice(err))
}

func (t *timelinePane) pick(index int) {
	t.userPicked = true

	if row := t.loadedRow(index); row != nil {
		t.detail.showRow(*row)
	} else {
		t.load()
	}
}

func (t *timelinePane) revealAndPick(index int) {
	t.list.Select(index)
	t.list.Reveal(index)
	t.pick(index)
}

// goToRow removes any filter, and picks a row.
func (t *timelinePane) goToRow(index int) {
	t.filter.Hide()
	if t.finder != nil {
		t.finder = nil
		t.rows = nil
		t.detail.highlight("")
	}

	t.total = t.run.Snapshot().Rows
	t.list.SetCount(t.total)
	t.revealAndPick(index)
}

// newestResult returns the index of the row with the latest content, or else of the last row.
func newestResult(rows []run.Row) int {
	newest := len(rows) - 1
	for newest >= 0 && !hasOwnContent(&rows[newest]) {
		newest--
	}

	if newest < 0 {
		return len(rows) - 1
	}

	// A text that is still growing is newer than the rows after it.
	for i := newest - 1; i >= 0; i-- {
		if rows[i].Chunks > 0 && lastChangeOf(&rows[i]) > lastChangeOf(&rows[newest]) {
			newest = i
		}
	}

	return newest
}

// hasOwnContent is false for a status with no message, and for a fault of ours, which has its own notice.
func hasOwnContent(row *run.Row) bool {
	if len(row.Results) > 0 {
		return true
	}

	return row.Kind != timeline.StatusRow && row.Entry.IsFrame()
}

// lastChangeOf returns when a row arrived or, if it has chunks, when the latest did.
func lastChangeOf(row *run.Row) time.Duration {
	if row.Chunks == 0 {
		return row.Entry.At
	}

	return max(row.Entry.At, row.Until)
}
