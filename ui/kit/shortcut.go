package kit

import (
	"runtime"

	"fyne.io/fyne/v2"
)

// ShortcutKey names the modifier of the window's shortcuts.
var ShortcutKey = map[bool]string{false: "Ctrl", true: "Cmd"}[runtime.GOOS == "darwin"]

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
