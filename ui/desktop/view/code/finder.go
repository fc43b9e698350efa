package code

import (
	"context"
	"sort"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/charlievieth/strcase"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code/textedit"
)

const (
	finderHeight = theme.ControlHeight + 10
	// maxSeedLength is the longest selection that becomes the query when the bar opens.
	maxSeedLength = 200
)

// finder is the bar that searches an editor. It is nil until it is first opened, and a nil one is closed.
type finder struct {
	*kit.Box
	editor *Editor
	query  *kit.Input
	count  *kit.Label

	isOpen  bool
	matches []textedit.Range
	// isCurrent is set if the matches are those of the editor's text and of the query.
	isCurrent bool
	// waiting are the jumps that wait for a search to end.
	waiting  []func()
	searches loop.Queue
}

func newFinder(e *Editor) *finder {
	f := &finder{editor: e, query: kit.NewInput("Find"), count: kit.NewLabel("", theme.Caption)}
	f.query.OnKey = f.handleKey
	f.query.OnChanged = func(string) {
		f.isCurrent = false
		f.waiting = nil
		f.whenFound(func() { f.selectMatch(f.indexFrom(e.doc.Selection().Range().Start)) })
	}

	background := theme.Raised
	if e.frameless {
		background = theme.Surface
	}

	f.Box = kit.Row(4,
		kit.Grow(f.query),
		kit.Row(0, f.count).Pad(4, 0),
		kit.NewIconButton(kit.IconSent, "Previous match", func() { e.findNext(true) }).WithoutTabStop(),
		kit.NewIconButton(kit.IconReceived, "Next match", func() { e.findNext(false) }).WithoutTabStop(),
		kit.NewIconButton(kit.IconClose, "Close the search", f.close).WithoutTabStop(),
	).Pad(2, 5).WithBackground(background).WithHairlines(kit.Bottom)

	return f
}

// openFinder shows the bar, and searches for the selection if that is short.
func (e *Editor) openFinder() {
	if e.finder == nil {
		e.finder = newFinder(e)
	}
	f := e.finder
	f.isOpen = true

	selected := e.doc.Slice(e.doc.Selection().Range())
	if selected != "" && len(selected) <= maxSeedLength && !strings.Contains(selected, "\n") {
		f.query.SetText(strings.Clone(selected))
	}

	f.searchAgain()
	e.Refresh()
	kit.Focus(f.query)
	f.query.SelectAll()
}

func (f *finder) close() {
	f.isOpen = false
	f.matches = nil
	f.waiting = nil
	f.editor.area.TakeFocus()
	f.editor.Refresh()
}

func (f *finder) height() float32 {
	if f == nil || !f.isOpen {
		return 0
	}
	return finderHeight
}

func (f *finder) handleKey(key *fyne.KeyEvent) bool {
	switch key.Name {
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeyF3:
		f.editor.findNext(kit.IsShiftDown())
	case fyne.KeyUp, fyne.KeyDown:
		f.editor.findNext(key.Name == fyne.KeyUp)
	case fyne.KeyEscape:
		f.close()
	default:
		return false
	}
	return true
}

func (f *finder) followChange(change textedit.Change) {
	if f.height() == 0 {
		return
	}

	for i, match := range f.matches {
		f.matches[i] = change.Move(match)
	}
	f.search()
}

// searchAgain is for a text or a query that has been replaced.
func (f *finder) searchAgain() {
	if f.height() > 0 {
		f.matches = nil
		f.search()
	}
}

func (f *finder) search() {
	text := f.editor.Text()
	query := f.query.Text()
	f.isCurrent = false

	f.searches.Replace(func(context.Context) func() {
		matches := textedit.Find(text, query)

		return func() {
			if !f.isOpen || text != f.editor.Text() || query != f.query.Text() {
				return
			}

			f.matches = matches
			f.isCurrent = true
			f.showCount()
			f.editor.Refresh()

			for _, jump := range f.waiting {
				jump()
			}
			f.waiting = nil
		}
	})
}

func (f *finder) whenFound(jump func()) {
	if f.isCurrent {
		jump()
		return
	}

	f.waiting = append(f.waiting, jump)
	f.search()
}

// indexFrom returns the index of the first match that starts at or after an offset.
func (f *finder) indexFrom(offset int) int {
	return sort.Search(len(f.matches), func(i int) bool { return f.matches[i].Start >= offset })
}

// matchesIn returns the matches that overlap a range.
func (f *finder) matchesIn(r textedit.Range) []textedit.Range {
	if f == nil {
		return nil
	}

	first := sort.Search(len(f.matches), func(i int) bool { return f.matches[i].End > r.Start })
	return f.matches[first:max(f.indexFrom(r.End), first)]
}

// findNext selects the match after the selection, or the one before it.
func (e *Editor) findNext(backwards bool) {
	f := e.finder
	if f.height() == 0 {
		e.openFinder()
		return
	}

	f.whenFound(func() {
		selected := e.doc.Selection().Range()
		index := f.indexFrom(selected.End)
		if backwards {
			index = f.indexFrom(selected.Start) - 1
		}

		if isPastEnd := index < 0 || index == len(f.matches); isPastEnd && e.FindElsewhere != nil {
			e.FindElsewhere(f.query.Text(), backwards)
			return
		}
		f.selectMatch(index)
	})
}

// ResumeFind selects the first match, or the last, after FindElsewhere.
func (e *Editor) ResumeFind(backwards bool) {
	f := e.finder
	f.whenFound(func() {
		if backwards {
			f.selectMatch(-1)
		} else {
			f.selectMatch(0)
		}
	})
}

// RevealPhrase scrolls to the first place that holds a phrase, for a search of the pane around the editor.
func (e *Editor) RevealPhrase(phrase string) (found bool) {
	offset := strcase.Index(e.Text(), phrase)
	if offset >= 0 {
		e.doc.MoveTo(offset, false)
		e.area.scroll(scrollWithContext)
	}
	return offset >= 0
}

// selectMatch takes an index that wraps around at either end.
func (f *finder) selectMatch(index int) {
	if len(f.matches) == 0 {
		return
	}

	match := f.matches[(index+len(f.matches))%len(f.matches)]
	f.editor.doc.Select(textedit.Selection{Anchor: match.Start, Cursor: match.End})
	f.editor.area.scroll(scrollWithContext)
	f.showCount()
}

func (f *finder) showCount() {
	selected := f.editor.doc.Selection().Range()
	index := f.indexFrom(selected.Start)

	var count string
	switch {
	case f.query.Text() == "":
		f.count.SetText("")
		return
	case len(f.matches) == 0:
		count = "None"
	case index < len(f.matches) && f.matches[index] == selected:
		count = human.Number(index+1) + " of " + human.Number(len(f.matches))
	default:
		count = human.Number(len(f.matches)) + " found"
	}

	if f.editor.FindElsewhere != nil {
		count += " on this page"
	}
	f.count.SetText(count)
}
