package runs

import (
	"context"
	"slices"

	"a2adesk/core/base/search"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// setFilter lists only the rows that match a query and are of some kinds. No kinds means any kind.
func (t *timelinePane) setFilter(query search.Query, kinds []timeline.RowKind) {
	t.finder = t.run.NewFinder(query, kinds...)
	t.userPicked = true
	t.firstVisible = 0
	t.rowToPick = -1
	t.detail.highlight(query.String())

	t.list.Select(0)
	t.list.StartAt(0)
	t.load()
}

// clearFilter lists every row and follows the tail. It leaves the filter bar as it is.
func (t *timelinePane) clearFilter() {
	if t.finder == nil {
		return
	}

	t.finder = nil
	t.rows = nil
	t.userPicked = false
	t.detail.highlight("")

	t.list.FollowTail()
	t.load()
}

// clearFilterKeepingRow lists every row, and selects the match that was selected, or else the last row.
func (t *timelinePane) clearFilterKeepingRow() {
	if t.finder == nil {
		return
	}

	row := t.run.Snapshot().Rows - 1
	if selected := t.list.Selected(); selected >= 0 && selected < len(t.matches) {
		row = t.matches[selected]
	}

	t.goToRow(row)
}

// loadMatches is load for a filtered timeline. It repeats until the finder has caught up with the run.
func (t *timelinePane) loadMatches() {
	finder := t.finder
	wantedFrom := max(t.firstVisible-rowMargin, 0)
	wantedCount := t.visibleCount + 2*rowMargin
	selected := t.list.Selected()

	t.jobs.Replace(func(ctx context.Context) func() {
		matches, caughtUp, findErr := finder.Scan(ctx)

		from := min(wantedFrom, len(matches))
		to := min(from+wantedCount, len(matches))
		rows, readErr := t.run.RowsAt(matches[from:to])

		var selectedRows []run.Row
		if selected >= 0 && selected < len(matches) {
			selectedRows, _ = t.run.RowsAt(matches[selected : selected+1])
		}

		snapshot := t.run.Snapshot()

		return func() {
			if t.finder != finder {
				return
			}

			t.matches = matches
			t.setRows(rows, from, len(matches), snapshot.Elapsed)
			t.filter.showCount(len(matches), snapshot.Rows, caughtUp)
			t.pickIfFound()

			switch {
			case findErr != nil:
				t.showError(findErr)
				return
			case readErr != nil:
				t.showError(readErr)
				return
			case len(matches) == 0 && caughtUp:
				t.detail.showPlaceholder(kit.NewLabel("Nothing matches", theme.MutedBody))
			case len(selectedRows) > 0 && selected == t.list.Selected():
				t.detail.showRow(selectedRows[0])
			}

			if !caughtUp {
				t.load()
			}
		}
	})
}

// pickIfFound picks rowToPick if it is among the matches so far.
func (t *timelinePane) pickIfFound() {
	index, found := slices.BinarySearch(t.matches, t.rowToPick)
	if !found {
		return
	}

	t.rowToPick = -1
	t.revealAndPick(index)
}
