package code

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/view/code/syntax"
	"a2adesk/ui/desktop/view/code/textedit"
)

// command is something that both a shortcut and the context menu do.
type command struct {
	label    string
	shortcut fyne.KeyboardShortcut
	// action is nil while the command does not apply.
	action      func()
	startsGroup bool
}

func (c command) run() {
	if c.action != nil {
		c.action()
	}
}

func onlyIf(applies bool, action func()) func() {
	if applies {
		return action
	}
	return nil
}

func withShift(key fyne.KeyName) *desktop.CustomShortcut { return kit.ShortcutOf(kit.WithShift(key)) }

// suggestShortcut has Ctrl on macOS too, which keeps Cmd+Space for itself.
var suggestShortcut = &desktop.CustomShortcut{KeyName: fyne.KeySpace, Modifier: fyne.KeyModifierControl}

func (a *textArea) commands() []command {
	e := a.editor
	doc := e.doc
	hasStructure := doc.Language() != syntax.Plain

	acting := func(action func()) func() { return func() { a.act(action) } }
	selectAll := func() {
		doc.SelectAll()
		a.Refresh()
	}

	copying := command{label: "Copy", shortcut: &fyne.ShortcutCopy{}, action: func() { a.copySelection() }}
	reading := []command{
		{label: "Select all", shortcut: &fyne.ShortcutSelectAll{}, action: selectAll},
		{label: "Find", shortcut: kit.ShortcutOf(fyne.KeyF), action: e.openFinder, startsGroup: true},
		{
			label:    "Fold",
			shortcut: withShift(fyne.KeyLeftBracket),
			action:   onlyIf(hasStructure, acting(doc.FoldAtCursor)),
		},
		{
			label:    "Unfold",
			shortcut: withShift(fyne.KeyRightBracket),
			action:   onlyIf(doc.HasFolds(), acting(a.unfold)),
		},
	}
	if e.readOnly {
		return append([]command{copying}, reading...)
	}

	commands := []command{
		{label: "Undo", shortcut: &fyne.ShortcutUndo{}, action: onlyIf(doc.CanUndo(), acting(doc.Undo))},
		{label: "Redo", shortcut: &fyne.ShortcutRedo{}, action: onlyIf(doc.CanRedo(), acting(doc.Redo))},
		{label: "Cut", shortcut: &fyne.ShortcutCut{}, action: acting(a.cut), startsGroup: true},
		copying,
		{label: "Paste", shortcut: &fyne.ShortcutPaste{}, action: acting(a.paste)},
	}
	commands = append(commands, reading...)

	return append(commands,
		command{label: "Format", shortcut: withShift(fyne.KeyF), action: onlyIf(hasStructure, e.format)},
		command{label: "Suggest", shortcut: suggestShortcut, action: onlyIf(e.schema != nil, e.suggestions.open)},
	)
}

func (a *textArea) menuItems() []kit.MenuItem {
	var items []kit.MenuItem
	for _, c := range a.commands() {
		note := kit.ShortcutLabel(c.shortcut.Key())
		if c.shortcut.Mod()&fyne.KeyModifierShift != 0 {
			note = kit.ShortcutLabel(kit.WithShift(c.shortcut.Key()))
		}
		if c.shortcut == suggestShortcut {
			note = "Ctrl Space"
		}

		items = append(items, kit.MenuItem{Label: c.label, Note: note, Action: c.action, StartsGroup: c.startsGroup})
	}

	outer := a.OuterMenuItems()
	if len(outer) > 0 {
		outer[0].StartsGroup = true
	}
	return append(items, outer...)
}

// copySelection copies the selection, or else the cursor's line, and returns what it copied.
func (a *textArea) copySelection() textedit.Range {
	doc := a.doc()
	r := doc.Selection().Range()
	if r.IsEmpty() {
		r = doc.WholeLineAt(r.Start)
	}

	if !r.IsEmpty() {
		kit.Copy(doc.Slice(r))
	}
	return r
}

func (a *textArea) cut() { a.doc().Replace(a.copySelection(), "") }

func (a *textArea) paste() {
	if text := fyne.CurrentApp().Clipboard().Content(); text != "" {
		a.doc().Insert(text)
	}
}

// unfold opens the fold under the cursor's line, or else all of them.
func (a *textArea) unfold() {
	doc := a.doc()
	if cursor := doc.Selection().Cursor; doc.IsFolded(cursor) {
		doc.ToggleFold(cursor)
	} else {
		doc.UnfoldAll()
	}
}
