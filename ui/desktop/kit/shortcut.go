package kit

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

const shiftPrefix = "Shift "

// keyLabels has the keys that Fyne does not name as a keyboard does.
var keyLabels = strings.NewReplacer(
	string(fyne.KeyReturn), "Enter",
	string(fyne.KeyPageUp), "PgUp",
	string(fyne.KeyPageDown), "PgDn",
)

// WithShift returns the name that ShortcutOf and ShortcutLabel take for a key that is pressed with Shift too.
func WithShift(key fyne.KeyName) fyne.KeyName { return shiftPrefix + key }

// ShortcutOf returns the shortcut of a key with Ctrl, or Cmd on macOS.
func ShortcutOf(key fyne.KeyName) *desktop.CustomShortcut {
	name, hasShift := strings.CutPrefix(string(key), shiftPrefix)
	shortcut := &desktop.CustomShortcut{KeyName: fyne.KeyName(name), Modifier: fyne.KeyModifierShortcutDefault}

	if shortcut.KeyName == fyne.KeyTab {
		shortcut.Modifier = fyne.KeyModifierControl // macOS keeps Cmd+Tab for itself.
	}
	if hasShift {
		shortcut.Modifier |= fyne.KeyModifierShift
	}

	return shortcut
}

// ShortcutLabel returns the label for a key's shortcut, such as "Ctrl K".
func ShortcutLabel(key fyne.KeyName) string {
	name := keyLabels.Replace(string(key))

	switch {
	case IsFunctionKey(key):
		return name
	case ShortcutOf(key).Modifier&fyne.KeyModifierSuper != 0:
		return "Cmd " + name
	default:
		return "Ctrl " + name
	}
}

// IsFunctionKey reports whether a key is one such as F10, which is a shortcut without Ctrl or Cmd.
func IsFunctionKey(key fyne.KeyName) bool { return len(key) > 1 && key[0] == 'F' }

// shortcuts is a copy of the canvas's table, which Fyne does not consult while an entry has the focus.
var shortcuts fyne.ShortcutHandler

// BindShortcut makes a shortcut work anywhere in the window.
func BindShortcut(canvas fyne.Canvas, shortcut fyne.Shortcut, action func()) {
	handler := func(fyne.Shortcut) { action() }
	canvas.AddShortcut(shortcut, handler)
	shortcuts.AddShortcut(shortcut, handler)
}

// DispatchShortcut runs the action that is bound to a shortcut.
func DispatchShortcut(shortcut fyne.Shortcut) { shortcuts.TypedShortcut(shortcut) }
