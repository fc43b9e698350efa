// Package uitest drives a window on Fyne's test driver as a user would: by what is written on it.
package uitest

import (
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// User is someone at a window.
type User struct {
	testing.TB
	Window fyne.Window
	loop   *loop.Manual
}

// New opens an empty window. Only one may be in use at a time.
func New(t testing.TB) *User {
	t.Helper()
	app := test.NewTempApp(t)
	app.Settings().SetTheme(theme.Fyne(theme.System))
	u := &User{TB: t, Window: app.NewWindow(""), loop: loop.NewManual()}
	kit.Redraw() // A redraw that the last test left pending will never come.
	t.Cleanup(loop.Stop)
	return u
}

// Show fills the window with a view.
func (u *User) Show(view kit.View) {
	u.Window.SetContent(kit.NewRoot(view, func() fyne.Size { return fyne.Size{} }))
	u.Window.Resize(fyne.NewSize(600, 800))
	u.Settle()
}

// Until waits for a condition, with the window idle.
func (u *User) Until(what string, condition func() bool) {
	u.Helper()
	if !u.loop.Until(20*time.Second, condition) {
		u.Fatalf("still waiting for %s; the window reads:\n%s", what, u.Reads())
	}
}

// Settle waits until the window is idle.
func (u *User) Settle() { u.Until("the window to be idle", func() bool { return true }) }

// sign is something that can be read, with where it is.
type sign struct {
	text string
	at   fyne.Position
	// box is the text box that it is in, if any.
	box fyne.Focusable
}

// signs lists the texts of the top layer, and the names of its icon buttons.
func (u *User) signs() (signs []sign) {
	var box fyne.Focusable
	var walk func(object fyne.CanvasObject, origin fyne.Position)
	walk = func(object fyne.CanvasObject, origin fyne.Position) {
		if !object.Visible() {
			return
		}

		at := origin.Add(object.Position())
		inside := at.AddXY(3, object.Size().Height/2)
		switch object := object.(type) {
		case *canvas.Text:
			signs = append(signs, sign{object.Text, inside, box})
		case *kit.IconButton:
			signs = append(signs, sign{object.AccessibilityLabel(), inside, nil})
		case *fyne.Container:
			for _, child := range object.Objects {
				walk(child, at)
			}
		case fyne.Widget:
			if _, isBox := object.(fyne.Tabbable); isBox {
				box, _ = object.(fyne.Focusable)
				defer func() { box = nil }()
			}

			for _, child := range test.WidgetRenderer(object).Objects() {
				walk(child, at)
			}
		}
	}

	if top := u.Window.Canvas().Overlays().Top(); top != nil {
		walk(top, fyne.Position{})
	} else if content := u.Window.Content(); content != nil {
		walk(content, fyne.Position{})
	}

	return signs
}

// Reads returns all the text on screen, a piece to a line.
func (u *User) Reads() string {
	var texts []string
	for _, s := range u.signs() {
		texts = append(texts, s.text)
	}
	return strings.Join(texts, "\n")
}

// Sees waits for each text to be on screen.
func (u *User) Sees(texts ...string) {
	u.Helper()
	for _, text := range texts {
		u.Until("“"+text+"”", func() bool { return strings.Contains(u.Reads(), text) })
	}
}

// Misses waits for a text to be gone.
func (u *User) Misses(text string) {
	u.Helper()
	u.Until("no “"+text+"”", func() bool { return !strings.Contains(u.Reads(), text) })
}

// Clicks clicks the last text on screen that is the given one, or else that starts with it.
func (u *User) Clicks(text string) {
	u.Helper()
	u.Sees(text)
	signs := u.signs()
	slices.Reverse(signs)
	i := slices.IndexFunc(signs, func(s sign) bool { return s.text == text })
	if i < 0 {
		i = slices.IndexFunc(signs, func(s sign) bool { return strings.HasPrefix(s.text, text) })
	}

	test.TapCanvas(u.Window.Canvas(), signs[i].at)
	if signs[i].box != nil {
		u.Window.Canvas().Focus(signs[i].box) // A box takes the focus on a press, which the test driver does not make.
	}

	u.Settle()
}

// Types types where the focus is. A tab moves on, and a line feed is Enter.
func (u *User) Types(text string) {
	u.Helper()
	for _, r := range text {
		u.Settle()
		switch focused := u.Window.Canvas().Focused(); {
		case focused == nil:
			u.Fatalf("nothing has the focus to type %q into", text)
		case r == '\t':
			u.Window.Canvas().FocusNext()
		case r == '\n':
			focused.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
		default:
			focused.TypedRune(r)
		}
	}

	u.Settle()
}

// Presses presses a key with Ctrl or Cmd.
func (u *User) Presses(key fyne.KeyName) {
	u.Shortcut(&desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault})
}

// Shortcut sends a shortcut where the real driver would.
func (u *User) Shortcut(shortcut fyne.Shortcut) {
	u.Settle()
	if focused, takesIt := u.Window.Canvas().Focused().(fyne.Shortcutable); takesIt {
		focused.TypedShortcut(shortcut)
	} else {
		kit.Dispatch(shortcut)
	}

	u.Settle()
}

// Pastes replaces what the focused box holds.
func (u *User) Pastes(text string) {
	kit.Copy(text)
	u.Shortcut(&fyne.ShortcutSelectAll{})
	u.Shortcut(&fyne.ShortcutPaste{Clipboard: fyne.CurrentApp().Clipboard()})
}
