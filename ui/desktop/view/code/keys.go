package code

import (
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/view/code/textedit"
)

// chord is a key with its modifiers, apart from Shift.
type chord struct {
	key      fyne.KeyName
	modifier fyne.KeyModifier
}

// The keys that move the cursor, or select with Shift, and the keys that delete.
var motions, deletions = motionKeys(runtime.GOOS)

func motionKeys(system string) (motions, deletions map[chord]textedit.Motion) {
	byWord := fyne.KeyModifierControl
	if system == "darwin" {
		byWord = fyne.KeyModifierAlt
	}

	motions = map[chord]textedit.Motion{
		{key: fyne.KeyLeft}:                                    textedit.Left,
		{key: fyne.KeyRight}:                                   textedit.Right,
		{key: fyne.KeyHome}:                                    textedit.RowStart,
		{key: fyne.KeyEnd}:                                     textedit.RowEnd,
		{key: fyne.KeyLeft, modifier: byWord}:                  textedit.WordLeft,
		{key: fyne.KeyRight, modifier: byWord}:                 textedit.WordRight,
		{key: fyne.KeyHome, modifier: fyne.KeyModifierControl}: textedit.TextStart,
		{key: fyne.KeyEnd, modifier: fyne.KeyModifierControl}:  textedit.TextEnd,
		{key: fyne.KeyLeft, modifier: fyne.KeyModifierSuper}:   textedit.RowStart,
		{key: fyne.KeyRight, modifier: fyne.KeyModifierSuper}:  textedit.RowEnd,
		{key: fyne.KeyUp, modifier: fyne.KeyModifierSuper}:     textedit.TextStart,
		{key: fyne.KeyDown, modifier: fyne.KeyModifierSuper}:   textedit.TextEnd,
	}
	deletions = map[chord]textedit.Motion{
		{key: fyne.KeyBackspace}:                                  textedit.Left,
		{key: fyne.KeyDelete}:                                     textedit.Right,
		{key: fyne.KeyBackspace, modifier: byWord}:                textedit.WordLeft,
		{key: fyne.KeyDelete, modifier: byWord}:                   textedit.WordRight,
		{key: fyne.KeyBackspace, modifier: fyne.KeyModifierSuper}: textedit.RowStart,
	}
	return motions, deletions
}

// AcceptsTab implements fyne.Tabbable. In a text of one line, Tab moves on as it does in any field.
func (a *textArea) AcceptsTab() bool { return a.editor.suggestions.isOpen() || a.indentsOnTab() }

func (a *textArea) indentsOnTab() bool {
	return a.holdsTab && !a.editor.readOnly && a.doc().LineCount() > 1
}

// FocusLost implements fyne.Focusable.
func (a *textArea) FocusLost() {
	a.Viewport.FocusLost()
	a.holdsTab = false
	a.shiftDown = false
	a.HideTooltip()
	a.editor.suggestions.close()
}

// KeyDown implements desktop.Keyable.
func (a *textArea) KeyDown(key *fyne.KeyEvent) { a.shiftDown = a.shiftDown || isShift(key) }

// KeyUp implements desktop.Keyable.
func (a *textArea) KeyUp(key *fyne.KeyEvent) { a.shiftDown = a.shiftDown && !isShift(key) }

func isShift(key *fyne.KeyEvent) bool {
	return key.Name == desktop.KeyShiftLeft || key.Name == desktop.KeyShiftRight
}

// act does something to the document for the user, and then shows the cursor.
func (a *textArea) act(action func()) {
	action()
	a.holdsTab = true
	a.HideTooltip()
	a.scroll(scrollToCursor)

	kit.Redraw() // A scheduled redraw would come after the frame that Fyne is about to paint.
}

// edit is like act, but does nothing in a viewer.
func (a *textArea) edit(action func()) {
	if !a.editor.readOnly {
		a.act(action)
	}
}

// TypedRune implements fyne.Focusable.
func (a *textArea) TypedRune(r rune) {
	a.edit(func() {
		a.doc().Type(r)
		a.editor.suggestions.afterTyping(r)
	})
}

// TypedKey implements fyne.Focusable.
func (a *textArea) TypedKey(key *fyne.KeyEvent) {
	e := a.editor
	shift := a.shiftDown || kit.IsShiftDown()

	a.HideTooltip()
	if e.suggestions.list.HandleKey(key.Name) || a.handleChord(chord{key: key.Name}, shift) {
		return
	}

	switch {
	case key.Name == fyne.KeyReturn || key.Name == fyne.KeyEnter:
		a.edit(e.doc.BreakLine)
	case key.Name == fyne.KeyTab && shift:
		a.edit(e.doc.Outdent)
	case key.Name == fyne.KeyTab:
		a.edit(e.doc.Indent)
	case key.Name == fyne.KeyF3:
		e.findNext(shift)
	case key.Name == fyne.KeyF8:
		e.goToProblem(shift)
	case key.Name == fyne.KeyEscape && e.finder.height() > 0:
		e.finder.close()
	case key.Name == fyne.KeyEscape && a.indentsOnTab():
		a.holdsTab = false
	case a.IsMenuKey(key):
		cursor := a.InWindow(a.cursorArea())
		kit.ShowMenuAt(fyne.NewPos(cursor.X, cursor.Y+cursor.H), a.menuItems()...)
	default:
		a.HandleWindowKey(key)
	}
}

// handleChord moves, selects or deletes, and reports whether the key is one that does.
func (a *textArea) handleChord(pressed chord, shift bool) bool {
	doc := a.doc()
	suggestions := a.editor.suggestions

	if motion, deletes := deletions[pressed]; deletes {
		a.edit(func() { doc.Delete(motion) })
		suggestions.filter()
		return true
	}

	if motion, moves := motions[pressed]; moves {
		a.act(func() { doc.Move(motion, shift) })
	} else if rows := a.rowsMovedBy(pressed); rows != 0 {
		a.act(func() { doc.MoveRows(rows, shift) })
		if rows < -1 || rows > 1 {
			a.ScrollTo(a.Offset() + float64(rows)*rowHeight)
		}
	} else {
		return false
	}

	suggestions.close()
	return true
}

func (a *textArea) rowsMovedBy(pressed chord) int {
	switch pressed {
	case chord{key: fyne.KeyUp}:
		return -1
	case chord{key: fyne.KeyDown}:
		return 1
	case chord{key: fyne.KeyPageUp}:
		return -a.pageRows()
	case chord{key: fyne.KeyPageDown}:
		return a.pageRows()
	default:
		return 0
	}
}

// TypedShortcut implements fyne.Shortcutable. It passes on the window's shortcuts, which Fyne does not.
func (a *textArea) TypedShortcut(shortcut fyne.Shortcut) {
	custom, isCustom := shortcut.(*desktop.CustomShortcut)
	if isCustom {
		pressed := chord{key: custom.KeyName, modifier: custom.Modifier &^ fyne.KeyModifierShift}
		if a.handleChord(pressed, custom.Modifier&fyne.KeyModifierShift != 0) {
			return
		}
	}

	a.HideTooltip()
	a.editor.suggestions.close()
	if kit.IsRedo(shortcut) {
		shortcut = &fyne.ShortcutRedo{}
	}

	for _, c := range a.commands() {
		if c.shortcut.ShortcutName() == shortcut.ShortcutName() {
			c.run()
			return
		}
	}

	if isCustom {
		kit.DispatchShortcut(shortcut)
	}
}
