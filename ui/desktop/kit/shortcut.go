package kit

import (
	"runtime"
	"strings"

	"fyne.io/fyne/v2"
)

// ShortcutLabel returns the label for a key's shortcut, such as "Ctrl K".
func ShortcutLabel(key fyne.KeyName) string {
	name := strings.Replace(string(key), "Return", "Enter", 1)

	switch {
	case IsFunctionKey(key):
		return name
	case runtime.GOOS == "darwin":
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
