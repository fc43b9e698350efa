package runs

import (
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/core/base/search"
	"a2adesk/core/run/timeline"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// filterDelay is how long after the last keystroke the filter is applied.
const filterDelay = 100 * time.Millisecond

// kindFilters are the choices of the filter bar's picker.
var kindFilters = []struct {
	label string
	kinds []timeline.RowKind
}{
	{"All rows", nil},
	{"Statuses", []timeline.RowKind{timeline.StatusRow}},
	{"Messages", []timeline.RowKind{timeline.SentRow, timeline.MessageRow}},
	{"Artifacts", []timeline.RowKind{timeline.ArtifactRow}},
	{"Thoughts", []timeline.RowKind{timeline.ThoughtRow}},
	{"Tools", []timeline.RowKind{timeline.ToolCallRow, timeline.ToolResultRow}},
	{"Problems", []timeline.RowKind{timeline.FindingRow, timeline.ErrorRow, timeline.GapRow}},
}

// allKinds is the index in kindFilters of the choice that lets every row through.
const allKinds = 0

// filterBar narrows a timeline to the rows that contain a phrase, or are of a kind.
type filterBar struct {
	*kit.Box
	pane       *timelinePane
	phrase     *kit.Input
	count      *kit.Label
	kindPicker *kit.Select
	// kind is an index into kindFilters.
	kind       int
	applyTimer loop.Timer
}

func newFilterBar(pane *timelinePane) *filterBar {
	b := &filterBar{pane: pane, phrase: kit.NewInput("Find in this run"), count: kit.NewLabel("", theme.Caption)}

	b.phrase.OnChanged = func(string) { b.applyTimer.Start(filterDelay, b.apply) }
	b.phrase.OnKey = b.handleKey
	b.kindPicker = kit.NewSelect(func(kind int) {
		b.kind = kind
		b.apply()
	})

	row := kit.Row(theme.Spacing,
		kit.Grow(b.phrase),
		b.count,
		kit.FixedWidth(112, b.kindPicker),
		kit.NewIconButton(kit.IconClose, "Show all rows", b.close),
	)
	b.Box = kit.Hidden(row.PadEach(theme.Spacing, 12, 0, theme.Margin))

	return b
}

// handleKey lets the user step through the matches without leaving the input. It reports whether it used the key.
func (b *filterBar) handleKey(key *fyne.KeyEvent) bool {
	switch key.Name {
	case fyne.KeyEscape:
		b.close()
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeyDown:
		b.pane.list.TypedKey(&fyne.KeyEvent{Name: fyne.KeyDown})
	case fyne.KeyUp:
		b.pane.list.TypedKey(key)
	default:
		return false
	}

	return true
}

func (b *filterBar) open() {
	b.Show()
	b.apply()
	kit.Focus(b.phrase)
	b.phrase.SelectAll()
}

// close shows every row again. The selected row stays selected.
func (b *filterBar) close() {
	b.applyTimer.Stop()
	b.pane.clearFilterKeepingRow()
	b.Hide()
	kit.Focus(b.pane.list)
}

// setPhrase filters by a phrase alone. An empty one hides the bar.
func (b *filterBar) setPhrase(phrase string) {
	b.kind = allKinds
	b.phrase.SetText(phrase)
	b.SetShown(phrase != "")
	b.apply()
}

func (b *filterBar) apply() {
	labels := make([]string, len(kindFilters))
	for i, filter := range kindFilters {
		labels[i] = filter.label
	}

	b.kindPicker.SetOptions(labels, b.kind, "")
	b.count.SetText("")

	query := search.NewQuery(b.phrase.Text())
	if query.String() == "" && b.kind == allKinds {
		b.pane.clearFilter()
		return
	}

	b.pane.setFilter(query, kindFilters[b.kind].kinds)
}

// showCount says how many rows match, with an ellipsis while the search goes on.
func (b *filterBar) showCount(matches, total int, caughtUp bool) {
	text := human.Number(matches) + " of " + human.Number(total)
	if !caughtUp {
		text += "…"
	}

	b.count.SetText(text)
}
