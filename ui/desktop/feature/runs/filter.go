package runs

import (
	"cmp"
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/core/base/search"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

var (
	kindLabels = []string{"All rows", "Statuses", "Messages", "Artifacts", "Problems"}
	kinds      = [][]timeline.RowKind{
		nil, {timeline.StatusRow}, {timeline.SentRow, timeline.MessageRow}, {timeline.ArtifactRow}, {timeline.FindingRow, timeline.ErrorRow, timeline.GapRow},
	}
)

// filterBar narrows a timeline to the rows that have a phrase, or are of a kind.
type filterBar struct {
	*kit.Box
	pane   *timelinePane
	phrase *kit.Input
	picker *kit.Select
	kind   int
	count  *kit.Label
	pause  loop.Timer
}

func newFilterBar(pane *timelinePane) *filterBar {
	b := &filterBar{pane: pane, phrase: kit.NewInput("Find in this run"), count: kit.NewLabel("", theme.Caption)}
	b.picker = kit.NewSelect(func(kind int) {
		b.kind = kind
		b.apply()
	})

	b.phrase.OnChanged = func(string) { b.pause.Start(100*time.Millisecond, b.apply) }
	b.phrase.OnKey = func(key *fyne.KeyEvent) bool {
		switch key.Name {
		case fyne.KeyEscape:
			b.close()
		case fyne.KeyReturn, fyne.KeyEnter, fyne.KeyDown:
			pane.list.TypedKey(&fyne.KeyEvent{Name: fyne.KeyDown})
		case fyne.KeyUp:
			pane.list.TypedKey(key)
		default:
			return false
		}

		return true
	}

	b.Box = kit.Hidden(kit.Row(theme.Gap, kit.Grow(b.phrase), b.count, kit.Fixed(112, b.picker),
		kit.NewIconButton(kit.IconClose, "Show all rows", b.close)).PadEach(theme.Gap, 12, 0, theme.Margin))
	return b
}

func (b *filterBar) open() {
	b.Show()
	b.apply()
	kit.Focus(b.phrase)
	b.phrase.SelectAll()
}

func (b *filterBar) set(phrase string) {
	b.kind = 0
	b.phrase.SetText(phrase)
	b.SetShown(phrase != "")
	b.apply()
}

// close keeps the row that was picked, now among its neighbours.
func (b *filterBar) close() {
	b.pause.Stop()
	b.unfilter()
	b.Hide()
	kit.Focus(b.pane.list)
}

func (b *filterBar) unfilter() {
	if t := b.pane; t.finder != nil {
		row := t.run.Snapshot().Rows - 1
		if at := t.list.Selected(); at >= 0 && at < len(t.found) {
			row = t.found[at]
		}
		t.selectRow(row)
	}
}

func (b *filterBar) apply() {
	b.picker.SetOptions(kindLabels, b.kind, "")
	t := b.pane
	query := search.For(b.phrase.Text())
	b.count.SetText("")
	if query.String() == "" && b.kind == 0 {
		t.filterOff()
		return
	}

	t.finder = t.run.Find(query, kinds[b.kind]...)
	t.picked = true
	t.wantedFirst = 0
	t.sought = -1
	t.list.Select(0)
	t.list.StartAt(0)
	t.read()
}

// filterOff shows every row, and leaves the bar as it is.
func (t *timelinePane) filterOff() {
	if t.finder != nil {
		t.finder = nil
		t.rows = nil
		t.picked = false
		t.list.FollowTail()
		t.read()
	}
}

// readFound is read for a filtered timeline. It goes on until the finder has caught up with the run.
func (t *timelinePane) readFound() {
	finder := t.finder
	from := max(t.wantedFirst-rowMargin, 0)
	count := t.wantedCount + 2*rowMargin
	selected := t.list.Selected()
	t.jobs.Replace(func(ctx context.Context) func() {
		found, caughtUp, err := finder.More(ctx)
		from := min(from, len(found))
		rows, readErr := t.run.RowsAt(found[from:min(from+count, len(found))])
		var chosen []run.Row
		if selected >= 0 && selected < len(found) {
			chosen, _ = t.run.RowsAt(found[selected : selected+1])
		}

		now := t.run.Snapshot()
		return func() {
			if t.finder != finder {
				return
			}

			t.found, t.rows, t.first, t.total, t.elapsed = found, rows, from, len(found), now.Elapsed
			t.list.SetCount(len(found))
			t.filter.count.SetText(human.Number(len(found)) + " of " + human.Number(now.Rows) + map[bool]string{false: "…"}[caughtUp])
			if at, has := slices.BinarySearch(found, t.sought); has {
				t.sought = -1
				t.list.Select(at)
				t.list.Reveal(at)
				t.pick(at)
			}

			switch {
			case err != nil || readErr != nil:
				t.list.OnShown = nil // Asking again would fail again.
				t.detail.fail(cmp.Or(err, readErr))
				return
			case len(found) == 0 && caughtUp:
				t.detail.say("Nothing matches")
			case len(chosen) > 0 && selected == t.list.Selected():
				t.detail.show(chosen[0])
			}

			if !caughtUp {
				t.read()
			}
		}
	})
}
