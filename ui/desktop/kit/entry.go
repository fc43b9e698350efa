package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"a2adesk/ui/desktop/fynefix"
)

// entry is the Fyne widget inside an Input. It passes focus changes, keys and shortcuts on to the kit.
type entry struct {
	widget.Entry
	input *Input
	// scroll is nil until the entry has been drawn.
	scroll *container.Scroll
}

func (e *entry) base() *Base { return &e.input.Base }

// CreateRenderer leaves out Fyne's border, since the Input draws its own.
func (e *entry) CreateRenderer() fyne.WidgetRenderer {
	renderer := e.Entry.CreateRenderer()
	fynefix.HideEntryBorder(renderer)

	e.scroll = fynefix.EntryScroll(renderer)
	e.scroll.OnScrolled = func(fyne.Position) { e.input.redrawMarks() }

	return renderer
}

// AcceptsTab lets Tab move the focus on even from a multi-line input, unless there is a suggestion to accept.
func (e *entry) AcceptsTab() bool { return e.input.isSuggesting() }

func (e *entry) FocusGained() {
	e.Entry.FocusGained()
	e.input.FocusGained()
}

func (e *entry) FocusLost() {
	e.Entry.FocusLost()
	e.input.FocusLost()
	e.input.closeSuggestions()
}

func (e *entry) MouseDown(event *desktop.MouseEvent) {
	e.input.closeSuggestions()
	e.Entry.MouseDown(event)
}

func (e *entry) TypedRune(r rune) {
	e.Entry.TypedRune(r)
	e.input.suggestVariables()
}

func (e *entry) TypedKey(key *fyne.KeyEvent) {
	in := e.input
	if in.isSuggesting() && in.suggestions.HandleKey(key.Name) {
		return
	}

	in.closeSuggestions()
	if key.Name == fyne.KeyBackspace {
		defer in.suggestVariables()
	}

	if in.OnKey != nil && in.OnKey(key) {
		return
	}

	// In a multi-line input the page keys belong to the text, not to the pane around it.
	pagesOwnText := e.MultiLine && isPageKey(key)
	if !pagesOwnText && in.handleCommonKey(key) {
		return
	}

	if !e.MultiLine && in.OnSubmitted != nil && isEnterKey(key) {
		in.OnSubmitted()
		return
	}

	e.Entry.TypedKey(key)
}

// TypedShortcut also runs the window's shortcuts, which Fyne does not while an entry has the focus.
func (e *entry) TypedShortcut(shortcut fyne.Shortcut) {
	e.input.closeSuggestions()

	paste, isPaste := shortcut.(*fyne.ShortcutPaste)
	if isPaste && e.input.OnPaste != nil && e.input.OnPaste(paste.Clipboard) {
		return
	}

	if IsRedo(shortcut) {
		shortcut = &fyne.ShortcutRedo{}
	}

	e.Entry.TypedShortcut(shortcut)
	if _, isCustom := shortcut.(*desktop.CustomShortcut); isCustom {
		DispatchShortcut(shortcut)
	}
}

// IsRedo reports whether a shortcut is Ctrl+Y, which is all that Fyne knows, or Ctrl+Shift+Z.
func IsRedo(shortcut fyne.Shortcut) bool {
	_, isRedo := shortcut.(*fyne.ShortcutRedo)
	return isRedo || shortcut.ShortcutName() == ShortcutOf(WithShift(fyne.KeyZ)).ShortcutName()
}

// wheelCatcher lies over an entry and passes the wheel to the pane around it. The entry would
// swallow the wheel even when it has nothing to scroll.
type wheelCatcher struct{ Base }

func newWheelCatcher() *wheelCatcher {
	w := &wheelCatcher{}
	w.Init(w)
	return w
}

func (w *wheelCatcher) Draw(*Pen, fyne.Size) {}

func (w *wheelCatcher) Scrolled(event *fyne.ScrollEvent) { w.forwardWheel(event) }
