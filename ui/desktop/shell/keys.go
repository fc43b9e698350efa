package shell

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/ui/desktop/kit"
)

const (
	paletteKey = fyne.KeyK
	menuBarKey = fyne.KeyF10
)

// numberPadKeys gives the key of the number pad that does the same as a shortcut's.
var numberPadKeys = map[fyne.KeyName]fyne.KeyName{
	fyne.KeyReturn: fyne.KeyEnter,
	fyne.KeyEqual:  fyne.KeyPlus,
}

func (t *commandTable) bindKeys() {
	canvas := t.shell.window.Canvas()
	kit.HandleSelection(canvas)
	kit.HandleKeys(canvas)
	bindKey(canvas, menuBarKey, t.shell.sidebar.openMenuBar)

	for i, c := range t.all() {
		if c.key == noKey {
			continue
		}

		handler := func() { t.handleShortcut(i) }
		bindKey(canvas, c.key, handler)
		if padKey, found := numberPadKeys[c.key]; found {
			bindKey(canvas, padKey, handler)
		}
	}
}

func bindKey(canvas fyne.Canvas, key fyne.KeyName, handler func()) {
	if kit.IsFunctionKey(key) {
		kit.FunctionKeys[key] = handler
		return
	}

	shortcut := &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}
	kit.BindShortcut(canvas, shortcut, handler)
}

// handleShortcut runs the command at an index of the table, if it applies. While a popup is open only
// the key that sends does anything: it submits the popup.
func (t *commandTable) handleShortcut(index int) {
	c := t.all()[index]

	overlay := t.shell.window.Canvas().Overlays().Top()
	if overlay == nil {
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
