package taps

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/charlievieth/strcase"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/trace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

const (
	// firstPageSize is how many traces the picker lists at once. The rest are read after them.
	firstPageSize = 100
	// maxListedTraces bounds the memory of a picker, however long its tap has been recording.
	maxListedTraces = 20_000
)

// picker is the popup that lists a tap's traces as they were when it opened, and finds them by their words.
type picker struct {
	page     *Page
	reads    loop.Queue
	searches loop.Queue

	all     []listedTrace
	matches []listedTrace
	// caveat says why there may be other traces than those in all.
	caveat string

	query *kit.Input
	list  *kit.List
	note  *kit.Label
}

// listedTrace is a row of the picker. It does not keep the trace's calls in memory.
type listedTrace struct {
	run   run.ID
	label string
	note  string
	color theme.Color
	// words is what a search looks in.
	words string
}

func listTrace(t *trace.Trace) listedTrace {
	badge := OutcomeBadge(t.Calls[0])
	label := traceLabel(t)

	var injected, mocked, failed string
	for _, call := range t.Calls {
		switch {
		case call.Injected != "":
			injected = "injected"
		case OutcomeBadge(call).Color == theme.Error:
			failed = "failed"
		case call.IsMocked:
			mocked = "mocked"
		}
	}

	note := joinParts(failed, injected, mocked, human.Count(len(t.Calls), "call"), human.Duration(t.End.Sub(t.Start)))
	words := strings.Join(append([]string{label, note, badge.Label, string(t.ID)}, t.Agents...), " ")

	return listedTrace{run: t.Calls[0].Run, label: label, note: note, color: badge.Color, words: words}
}

func showPicker(p *Page) {
	k := &picker{
		page:  p,
		query: kit.NewInput("Find by time, words, agent, state or trace id"),
		note:  kit.NewLabel("Reading the traces…", theme.Caption),
	}

	k.list = kit.NewList(func(pen *kit.Pen, index int, r kit.Rect) {
		listed := k.matches[index]
		pen.OneLineRow(r, listed.color, listed.label, listed.note)
	})
	k.list.MaxRows = 12
	k.list.Inset = 6

	k.query.OnKey = k.handleKey
	k.query.OnChanged = func(string) { k.search(true) }

	content := kit.Column(6, kit.Column(0, k.query).Pad(6, 0), kit.Grow(k.list), kit.Row(0, k.note).Pad(14, 2))
	popup := kit.ShowPopupBelow(p.picker, content.Pad(0, 6), popupWidth)

	k.list.OnActivated = func(index int) {
		popup.Close()
		p.ShowRun(k.matches[index].run)
	}

	k.read()
}

// read lists the newest traces, and then those that take longer to read.
func (k *picker) read() {
	runs := k.page.bench.Runs
	tap := k.page.id

	k.reads.Add(func(context.Context) func() {
		traces, _ := trace.List(runs, trace.Filter{Tap: tap, Limit: firstPageSize})
		return k.showing(traces, "reading any others…")
	})

	k.reads.Add(func(context.Context) func() {
		traces, err := trace.ListAll(runs, trace.Filter{Tap: tap, Limit: maxListedTraces})

		switch {
		case err != nil:
			return k.showing(traces, fault.From(err).Message)
		case len(traces) == maxListedTraces:
			return k.showing(traces, "these are the newest, and a2adesk history traces lists all")
		default:
			return k.showing(traces, "")
		}
	})
}

// showing makes the rows of some traces in the background, and returns what shows them.
func (k *picker) showing(traces []*trace.Trace, caveat string) func() {
	all := make([]listedTrace, len(traces))
	for i, t := range traces {
		all[i] = listTrace(t)
	}

	return func() {
		k.all = all
		k.caveat = caveat
		k.search(false)
	}
}

// search lists the traces that have every word of the query. It keeps the selected one, unless the query is new.
func (k *picker) search(isNewQuery bool) {
	all := k.all
	words := strings.Fields(k.query.Text())
	lacksAWord := func(listed listedTrace) bool {
		return slices.ContainsFunc(words, func(word string) bool { return !strcase.Contains(listed.words, word) })
	}

	k.searches.Replace(func(context.Context) func() {
		matches := slices.DeleteFunc(slices.Clone(all), lacksAWord)

		return func() { k.showMatches(matches, isNewQuery) }
	})
}

func (k *picker) showMatches(matches []listedTrace, isNewQuery bool) {
	selected := 0
	if before := k.list.Selected(); !isNewQuery && before > 0 && before < len(k.matches) {
		selected = max(slices.IndexFunc(matches, func(t listedTrace) bool { return t.run == k.matches[before].run }), 0)
	}

	k.matches = matches
	k.list.SetCount(len(matches))
	k.list.Select(selected)
	if isNewQuery {
		k.list.Reveal(0)
	}

	count := human.Count(len(k.all), "trace")
	if len(matches) < len(k.all) {
		count = human.Number(len(matches)) + " of " + count
	}

	k.note.SetText(joinParts(count, k.caveat))
}

// handleKey passes the keys that move and choose to the list. It reports whether it did.
func (k *picker) handleKey(key *fyne.KeyEvent) bool {
	switch key.Name {
	case fyne.KeyUp, fyne.KeyDown, fyne.KeyPageUp, fyne.KeyPageDown, fyne.KeyReturn, fyne.KeyEnter:
		k.list.TypedKey(key)
		return true
	default:
		return false
	}
}
