package code_test

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/uitest"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
)

// user is someone at an editor that has an input after it.
type user struct {
	*uitest.User
	editor *code.Editor
	next   *kit.Input
}

func show(t *testing.T, editor *code.Editor) user {
	u := user{User: uitest.New(t), editor: editor, next: kit.NewInput("Next field")}
	u.Window.SetPadded(false)
	u.Show(kit.NewScroll(kit.Column(8, editor, u.next)))
	u.Window.Canvas().FocusNext()
	return u
}

func edit(t *testing.T, text string) user {
	u := show(t, code.NewEditor(syntax.JSON, "Type here"))
	u.editor.SetText(text)
	u.Settle()
	return u
}

func (u user) hits(keys ...fyne.KeyName) {
	for _, key := range keys {
		u.Window.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: key})
		u.Settle()
	}
}

func (u user) hitsWithShift(keys ...fyne.KeyName) {
	focused := u.Window.Canvas().Focused().(desktop.Keyable)
	shift := &fyne.KeyEvent{Name: desktop.KeyShiftLeft}

	focused.KeyDown(shift)
	u.hits(keys...)
	focused.KeyUp(shift)
}

func (u user) pressesWithShift(key fyne.KeyName) {
	u.Presses(kit.WithShift(key))
}

// pressesMouse presses the button in the focused editor, which must be at the window's top left.
func (u user) pressesMouse(position fyne.Position, times int) {
	event := &desktop.MouseEvent{Button: desktop.MouseButtonPrimary}
	event.Position = position

	for range times {
		u.Window.Canvas().Focused().(desktop.Mouseable).MouseDown(event)
	}
	u.Settle()
}

func (u user) has(want string) {
	u.Helper()
	if got := u.editor.Text(); got != want {
		u.Fatalf("the text is %q, want %q", got, want)
	}
}

func (u user) copies(want string) {
	u.Helper()
	u.Shortcut(&fyne.ShortcutCopy{})
	if got := fyne.CurrentApp().Clipboard().Content(); got != want {
		u.Fatalf("copied %q, want %q", got, want)
	}
}

func numbers(count int) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(`"item %d."`, i)
	}
	return "[" + strings.Join(items, ",") + "]"
}

func TestTypingIndentsAndGrowsTheBox(t *testing.T) {
	u := edit(t, "")
	u.Sees("Type here")
	before := u.editor.Size().Height

	var reported string
	u.editor.OnChanged = func(text string) { reported = text }
	u.Types("{\n\"a\": 1")

	u.has("{\n  \"a\": 1\n}")
	u.Sees("1\n{\n2\n\"a\": 1\n3\n}")
	if reported != u.editor.Text() || u.editor.Size().Height <= before {
		t.Errorf("it reported %q, and grew from %v to %v", reported, before, u.editor.Size().Height)
	}
}

func TestUndoAndBothKeysForRedo(t *testing.T) {
	u := edit(t, "")
	u.Types("12")

	for _, redo := range []func(){
		func() { u.Shortcut(&fyne.ShortcutRedo{}) },
		func() { u.pressesWithShift(fyne.KeyZ) },
	} {
		u.Shortcut(&fyne.ShortcutUndo{})
		u.has("")
		redo()
		u.has("12")
	}

	u.Types("\tword")
	u.Shortcut(&fyne.ShortcutUndo{})
	u.DoesNotSee("word")
	u.pressesWithShift(fyne.KeyZ)
	u.Sees("word")
}

func TestTabIndentsUntilEscapeAndNeverTrapsAPasserBy(t *testing.T) {
	u := edit(t, "1\n2")
	u.Types("\t")
	if !kit.HasFocus(u.next) {
		t.Fatal("Tab did not pass through an editor that was only reached by Tab")
	}

	kit.Focus(u.editor)
	u.hitsWithShift(fyne.KeyDown, fyne.KeyEnd)
	u.Types("\t\t")
	u.has("    1\n    2")
	u.hitsWithShift(fyne.KeyTab)
	u.has("  1\n  2")

	u.hits(fyne.KeyEscape)
	u.Types("\t")
	if !kit.HasFocus(u.next) {
		t.Error("Tab did not leave after Escape")
	}
}

func TestTheMouseSelectsCharactersWordsAndLines(t *testing.T) {
	u := edit(t, "alpha beta\n東京 🎉 gamma\nlast")
	first := u.Locates("alpha").SubtractXY(2, 0)

	u.pressesMouse(first.AddXY(10, 0), 2)
	u.copies("alpha")

	u.pressesMouse(u.Locates("東京"), 3)
	u.copies("東京 🎉 gamma\n")

	u.pressesMouse(first, 1)
	drag := &fyne.DragEvent{}
	drag.AbsolutePosition = u.Locates("last").AddXY(10, 0)
	u.Window.Canvas().Focused().(fyne.Draggable).Dragged(drag)
	u.copies("alpha beta\n東京 🎉 gamma\nla")

	u.Shortcut(&fyne.ShortcutCut{})
	u.has("st")
}

func TestASyntaxErrorShowsAtItsLineAndFormatGoesThere(t *testing.T) {
	u := edit(t, "{\n\"a\": oops,\n\"b\":2}")
	u.Sees("\"a\": oops,\n" + code.SyntaxProblems(syntax.JSON, u.editor.Text())[0].Message[:12])

	u.pressesWithShift(fyne.KeyF)
	u.hits(fyne.KeyDelete, fyne.KeyDelete, fyne.KeyDelete, fyne.KeyDelete)
	u.Types("1")
	u.pressesWithShift(fyne.KeyF)
	u.has("{\n  \"a\": 1,\n  \"b\": 2\n}")
	u.Sees("\"a\": 1,\n3")
}

func TestAYAMLErrorShowsAtItsLine(t *testing.T) {
	u := show(t, code.NewEditor(syntax.YAML, ""))
	u.editor.SetText("a: 1\nb: *c\n")
	u.Sees("b: *c\nhas an alias")
}

func TestFindingsShowAtTheirPointers(t *testing.T) {
	text := jsondoc.Indent(`{"a":1,"b":{"c":2}}`)
	findings := []finding.Finding{{Pointer: "/b/c", Message: "Too small", Severity: finding.Warning}}
	findings = append(findings, code.SchemaFindings([]schema.Problem{{Pointer: "/b/d", Message: "Required"}})...)

	u := show(t, code.NewViewer(syntax.JSON, text).WithProblems(code.FindingProblems(text, findings)))
	u.Sees("\"b\": {\nRequired: d", "\"c\": 2\nToo small")
}

func TestAViewerFoldsAndCannotBeChanged(t *testing.T) {
	const text = "{\n  \"a\": [\n    \"inner\"\n  ]\n}"
	u := show(t, code.NewViewer(syntax.JSON, text))

	u.Types("x\n")
	u.hits(fyne.KeyDelete)
	u.Pastes("y")
	u.has(text)

	arrow := fyne.NewPos(u.Locates("{").X-12, u.Locates(`"a"`).Y)
	u.pressesMouse(arrow, 1)
	u.Sees("2\n\"a\": [\n4\n]")

	u.Shortcut(&fyne.ShortcutSelectAll{})
	u.copies(text)

	u.Presses(fyne.KeyF)
	u.Types("inner")
	u.Sees("1 of 1", "3\n\"inner\"")
}

func TestFindScrollsToEachMatch(t *testing.T) {
	text := jsondoc.Indent(numbers(3000))
	boxes := map[string]func(*testing.T) user{
		"in its own box": func(t *testing.T) user { return edit(t, text) },
		"in a pane":      func(t *testing.T) user { return show(t, code.NewViewer(syntax.JSON, text)) },
	}

	for name, open := range boxes {
		t.Run(name, func(t *testing.T) {
			u := open(t)
			u.Presses(fyne.KeyF)
			u.Types("999.")
			u.Sees("1 of 3", `"item 999."`)
			u.DoesNotSee(`"item 0."`)

			u.Types("\n")
			u.Sees("2 of 3", `"item 1999."`)

			u.Clicks("Previous match")
			u.Clicks("Previous match")
			u.Sees("3 of 3", `"item 2999."`)

			u.Clicks("Close the search")
			u.DoesNotSee("3 of 3")
			u.copies("999.")
		})
	}
}

func TestASearchOfThePaneScrollsIntoAViewer(t *testing.T) {
	u := uitest.New(t)
	scroll := kit.NewScroll(kit.Column(0, code.NewViewer(syntax.JSON, jsondoc.Indent(numbers(500)))))
	u.Show(scroll)

	scroll.Highlight("ITEM 400")
	if !scroll.RevealHighlight() {
		t.Error("the phrase was not found")
	}
	u.Sees(`"item 400."`)
}

func TestOnlyTheRowsInSightAreDrawn(t *testing.T) {
	u := edit(t, numbers(80_000))
	u.Shortcut(&desktop.CustomShortcut{KeyName: fyne.KeyEnd, Modifier: fyne.KeyModifierControl})
	u.Sees(`79999."]`)

	u.hits(fyne.KeyPageUp, fyne.KeyPageUp)
	u.DoesNotSee(`79999."]`)
	if drawn := len(u.ScreenText()); drawn > 2000 {
		t.Errorf("%d bytes are drawn", drawn)
	}
}

func TestKeysAndValuesAreSuggested(t *testing.T) {
	s, err := schema.Load(jsondoc.MustParse(`{"required": ["bed"], "properties": {
		"bed": {"enum": ["king", "twin"], "description": "What to sleep in"}, "breakfast": {"type": "boolean"}}}`))
	if err != nil {
		t.Fatal(err)
	}

	u := show(t, code.NewEditor(syntax.JSON, "").WithSchema(s))
	u.Types(`{"b`)
	u.Sees("bed", "required", "breakfast", "What to sleep in")

	u.Types("\n")
	u.Sees("king\ntwin")
	u.hits(fyne.KeyDown)
	u.Types("\t, ")
	u.has(`{"bed": "twin", }`)

	u.Shortcut(&desktop.CustomShortcut{KeyName: fyne.KeySpace, Modifier: fyne.KeyModifierControl})
	u.Sees("breakfast")
	u.hits(fyne.KeyEscape)
	u.DoesNotSee("breakfast")

	u.Types("\"brea\ntrue\n")
	u.has("{\"bed\": \"twin\", \"breakfast\": true\n}")
}

func TestTheContextMenuRunsACommand(t *testing.T) {
	u := edit(t, "[1]")
	u.hits(desktop.KeyMenu)
	u.Sees("Undo", "Paste", "Find")

	u.Clicks("Format")
	u.has("[\n  1\n]")
}
