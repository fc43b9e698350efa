package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"a2adesk/ui/desktop/fynefix"
)

// wheelCatcher lies over an entry, which would swallow the wheel even with nothing to scroll.
type wheelCatcher struct{ Base }

func (w *wheelCatcher) Draw(*Pen, fyne.Size)             {}
func (w *wheelCatcher) Scrolled(event *fyne.ScrollEvent) { w.wheel(nil, event) }

type entry struct {
	widget.Entry
	input *Input
}

func (e *entry) base() *Base { return &e.input.Base }

// CreateRenderer hides the stock background and border, which are its first two objects.
func (e *entry) CreateRenderer() fyne.WidgetRenderer {
	renderer := e.Entry.CreateRenderer()
	fynefix.HideEntryFrame(renderer)
	return renderer
}

// AcceptsTab lets Tab leave even a box of many lines.
func (e *entry) AcceptsTab() bool { return false }

func (e *entry) FocusGained() {
	e.Entry.FocusGained()
	e.input.FocusGained()
}

func (e *entry) FocusLost() {
	e.Entry.FocusLost()
	e.input.FocusLost()
}

func (e *entry) TypedKey(key *fyne.KeyEvent) {
	switch in := e.input; {
	case in.OnKey != nil && in.OnKey(key):
	case e.MultiLine && (key.Name == fyne.KeyPageUp || key.Name == fyne.KeyPageDown):
		e.Entry.TypedKey(key)
	case in.sharedKey(key):
	case !e.MultiLine && in.OnSubmitted != nil && (key.Name == fyne.KeyReturn || key.Name == fyne.KeyEnter):
		in.OnSubmitted()
	default:
		e.Entry.TypedKey(key)
	}
}

// TypedShortcut passes the window's own shortcuts on, which Fyne does not while an entry has the focus.
func (e *entry) TypedShortcut(shortcut fyne.Shortcut) {
	if paste, pastes := shortcut.(*fyne.ShortcutPaste); pastes && e.input.OnPaste != nil && e.input.OnPaste(paste.Clipboard) {
		return
	}

	e.Entry.TypedShortcut(shortcut)
	if _, custom := shortcut.(*desktop.CustomShortcut); custom {
		Dispatch(shortcut)
	}
}
