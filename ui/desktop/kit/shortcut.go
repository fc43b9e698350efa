package kit

import (
	"runtime"
	"strings"

	"fyne.io/fyne/v2"
)

// Chord words a shortcut, such as "Ctrl K".
func Chord(key fyne.KeyName) string {
	name := strings.Replace(string(key), "Return", "Enter", 1)
	if IsFunctionKey(key) {
		return name
	}
	if runtime.GOOS == "darwin" {
		return "Cmd " + name
	}
	return "Ctrl " + name
}

// IsFunctionKey reports whether a key works by itself, rather than with Ctrl or Cmd.
func IsFunctionKey(key fyne.KeyName) bool { return len(key) > 1 && key[0] == 'F' }

// shortcuts repeats the canvas's own table, which Fyne does not consult while a text box has the focus.
var shortcuts fyne.ShortcutHandler

// Bind makes a shortcut work anywhere in the window.
func Bind(canvas fyne.Canvas, shortcut fyne.Shortcut, action func()) {
	handler := func(fyne.Shortcut) { action() }
	canvas.AddShortcut(shortcut, handler)
	shortcuts.AddShortcut(shortcut, handler)
}

// Dispatch runs what is bound to a shortcut.
func Dispatch(shortcut fyne.Shortcut) { shortcuts.TypedShortcut(shortcut) }
