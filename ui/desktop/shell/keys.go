package shell

import (
	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/kit"
)

const (
	paletteKey = fyne.KeyK
	menuBarKey = fyne.KeyF10
	quitKey    = fyne.KeyQ
)

// secondKeys gives another key that does the same as a shortcut's.
var secondKeys = map[fyne.KeyName]fyne.KeyName{
	fyne.KeyReturn: fyne.KeyEnter,
	fyne.KeyEqual:  fyne.KeyPlus,
	nextTabKey:     fyne.KeyPageDown,
	previousTabKey: fyne.KeyPageUp,
}

func (t *commandTable) bindKeys() {
	canvas := t.shell.window.Canvas()
	kit.HandleSelection(canvas)
	kit.HandleKeys(canvas)
	canvas.SetOnTypedRune(t.typeUnfocused)
	bindKey(canvas, menuBarKey, t.shell.sidebar.openMenuBar)

	for i, c := range t.all() {
		if c.key == noKey {
			continue
		}

		handler := func() { t.handleShortcut(i) }
		bindKey(canvas, c.key, handler)
		if secondKey, found := secondKeys[c.key]; found {
			bindKey(canvas, secondKey, handler)
		}
	}
}

// typeUnfocused takes what is typed while nothing has the focus.
func (t *commandTable) typeUnfocused(r rune) {
	if p := t.shell.shownTeam(); p != nil && t.shell.window.Canvas().Overlays().Top() == nil {
		p.Type(r)
	}
}

func bindKey(canvas fyne.Canvas, key fyne.KeyName, handler func()) {
	if kit.IsFunctionKey(key) {
		kit.FunctionKeys[key] = handler
		return
	}

	kit.BindShortcut(canvas, kit.ShortcutOf(key), handler)
}

// handleShortcut runs the command at an index of the table, if it applies. While a popup is open only
// Quit does, and the key that sends submits the popup.
func (t *commandTable) handleShortcut(index int) {
	c := t.all()[index]

	overlay := t.shell.window.Canvas().Overlays().Top()
	if overlay == nil || c.key == quitKey {
		if c.action != nil {
			c.action()
		}

		return
	}

	popup, isPopup := overlay.(*kit.Popup)
	if isPopup && popup.OnSubmit != nil && c.key == fyne.KeyReturn {
		popup.OnSubmit()
	}
}
