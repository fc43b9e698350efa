// Package uitest drives a window on Fyne's test driver as a user would: by the text on it.
package uitest

import (
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// waitTimeout is how long a user waits for something to happen before the test fails.
const waitTimeout = 20 * time.Second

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
	app.Settings().SetTheme(theme.ForFyne(theme.System))
	u := &User{TB: t, Window: app.NewWindow(""), loop: loop.NewManual()}
	t.Cleanup(loop.Stop)

	// A redraw that the previous test left scheduled will never run, and would block new ones.
	kit.Redraw()

	return u
}

// Show fills the window with a view.
func (u *User) Show(view kit.View) {
	noMinSize := func() fyne.Size { return fyne.Size{} }
	u.Window.SetContent(kit.NewRoot(view, noMinSize))
	u.Window.Resize(fyne.NewSize(600, 800))
	u.Settle()
}

// WaitFor waits until the window is idle and a condition holds. The description is for the failure.
func (u *User) WaitFor(description string, condition func() bool) {
	u.Helper()

	if !u.loop.Until(waitTimeout, condition) {
		u.Fatalf("still waiting for %s; the window reads:\n%s", description, u.ScreenText())
	}
}

// RunsUntil keeps the window running until a condition holds, however long that takes, even if it is never idle.
func (u *User) RunsUntil(condition func() bool) {
	for !condition() {
		u.loop.Until(10*time.Millisecond, condition)
	}
}

// Settle waits until the window is idle.
func (u *User) Settle() {
	u.WaitFor("the window to be idle", func() bool { return true })
}

// ScreenText returns all the text on screen, with each piece on its own line.
func (u *User) ScreenText() string {
	var lines []string
	for _, shown := range visibleTexts(u.Window) {
		lines = append(lines, shown.text)
	}
	return strings.Join(lines, "\n")
}

// Sees waits for each text to be on screen.
func (u *User) Sees(texts ...string) {
	u.Helper()

	for _, text := range texts {
		u.WaitFor("“"+text+"”", func() bool { return strings.Contains(u.ScreenText(), text) })
	}
}

// DoesNotSee waits until a text is not on screen.
func (u *User) DoesNotSee(text string) {
	u.Helper()
	u.WaitFor("no “"+text+"”", func() bool { return !strings.Contains(u.ScreenText(), text) })
}

// find returns the last text on screen that equals the given one, or else the last that starts with it.
func (u *User) find(text string) visibleText {
	u.Helper()
	u.Sees(text)

	texts := visibleTexts(u.Window)
	slices.Reverse(texts)
	i := slices.IndexFunc(texts, func(shown visibleText) bool { return shown.text == text })
	if i < 0 {
		i = slices.IndexFunc(texts, func(shown visibleText) bool { return strings.HasPrefix(shown.text, text) })
	}

	return texts[i]
}

// Locates returns a point just inside the start of a text on screen, which it picks as Clicks does.
func (u *User) Locates(text string) fyne.Position {
	u.Helper()
	return u.find(text).position
}

// Clicks clicks the last text on screen that equals the given one, or else the last that starts with it.
func (u *User) Clicks(text string) {
	u.Helper()

	target := u.find(text)
	test.TapCanvas(u.Window.Canvas(), target.position)
	if target.entry != nil {
		// An entry takes the focus on a mouse press, which the test driver does not send.
		u.Window.Canvas().Focus(target.entry)
	}

	u.Settle()
}

// Types types into the focused control. A tab is Tab, and a line feed is Enter.
func (u *User) Types(text string) {
	u.Helper()

	for _, r := range text {
		u.Settle()

		focused := u.Window.Canvas().Focused()
		tabbable, isTabbable := focused.(fyne.Tabbable)

		switch {
		case focused == nil:
			u.Fatalf("nothing has the focus to type %q into", text)
		case r == '\t' && isTabbable && tabbable.AcceptsTab():
			focused.TypedKey(&fyne.KeyEvent{Name: fyne.KeyTab})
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
	u.Shortcut(kit.ShortcutOf(key))
}

// Shortcut sends a shortcut where the real driver would.
func (u *User) Shortcut(shortcut fyne.Shortcut) {
	u.Settle()

	if focused, ok := u.Window.Canvas().Focused().(fyne.Shortcutable); ok {
		focused.TypedShortcut(shortcut)
	} else {
		kit.DispatchShortcut(shortcut)
	}

	u.Settle()
}

// Pastes replaces the text of the focused input.
func (u *User) Pastes(text string) {
	kit.Copy(text)
	u.Shortcut(&fyne.ShortcutSelectAll{})
	u.Shortcut(&fyne.ShortcutPaste{Clipboard: fyne.CurrentApp().Clipboard()})
}

// HoversOver moves the pointer onto the start of a text, which it picks as Clicks does.
func (u *User) HoversOver(text string) {
	u.Helper()

	test.MoveMouse(u.Window.Canvas(), u.find(text).position)
	u.Settle()
}
