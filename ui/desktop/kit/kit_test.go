package kit_test

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"pgregory.net/rapid"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/uitest"
)

func TestWrappedTextLosesNothingAndStaysInside(test *testing.T) {
	u := uitest.New(test)
	column := kit.Column(0)
	u.Show(column)

	rapid.Check(test, func(t *rapid.T) {
		text := rapid.StringMatching(`[a-zé/ ]{1,200}`).Draw(t, "text")
		width := rapid.Float32Range(60, 500).Draw(t, "width")
		column.Set(kit.FixedWidth(width, kit.NewText(text, theme.Body)))
		u.Settle()
		lines := strings.Split(u.ScreenText(), "\n")
		for _, line := range lines {
			if kit.TextWidth(strings.TrimRight(line, " "), theme.Body) > width*1.03+2 {
				t.Fatalf("%q is wider than %v", line, width)
			}
		}

		if strings.Join(lines, "") != text {
			t.Fatalf("shown as %q", lines)
		}
	})
}

func TestAListFollowsItsTailOnlyFromTheBottom(t *testing.T) {
	u := uitest.New(t)
	list := kit.NewList(func(p *kit.Pen, i int, r kit.Rect) { p.Text(r, fmt.Sprintf("row %d.", i), theme.Body) })
	list.FollowTail()
	u.Show(list)
	list.SetCount(5_000_000)
	u.Sees("row 4999999.")

	list.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, 50)})
	list.SetCount(5_000_100)
	u.Sees("row 4999990.")
	u.DoesNotSee("row 5000099.")

	list.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, -5000)})
	list.SetCount(5_000_200)
	u.Sees("row 5000199.")
}

func TestTextCanBeSelectedAndCopied(t *testing.T) {
	u := uitest.New(t)
	text := kit.NewText("alpha beta\ngamma", theme.Body)
	u.Show(text)
	kit.HandleSelection(u.Window.Canvas())

	press := &desktop.MouseEvent{
		PointEvent: fyne.PointEvent{Position: fyne.NewPos(50, 5)},
		Button:     desktop.MouseButtonPrimary,
	}
	for range 2 {
		text.MouseDown(press)
	}

	for _, want := range []string{"beta", "alpha beta\ngamma"} {
		u.Shortcut(&fyne.ShortcutCopy{})
		if fyne.CurrentApp().Clipboard().Content() != want {
			t.Errorf("copied %q, want %q", fyne.CurrentApp().Clipboard().Content(), want)
		}
		u.Shortcut(&fyne.ShortcutSelectAll{})
	}
}

func TestTypingIsNotLostToAnOldSelectionOrAHiddenBox(t *testing.T) {
	u := uitest.New(t)
	input := kit.NewInput("")
	column := kit.Column(0, input)
	u.Show(column)
	kit.Focus(input)
	u.Types("old")
	input.SelectAll()
	input.SetText("")
	u.Types("new")
	if input.Text() != "new" {
		t.Errorf("the box holds %q", input.Text())
	}

	column.Set()
	u.Settle()
	if u.Window.Canvas().Focused() != nil {
		t.Error("a box that is gone still has the focus")
	}
}

func TestAnAgentChoosesNeitherAFolderNorAScheme(t *testing.T) {
	safeNames := map[string]string{
		"../../.bashrc": "bashrc", `C:\x\a.exe`: "a.exe",
		"a\u202egnp.exe": "a_gnp.exe",
		"..":             "file",
		"":               "file",
	}
	for name, want := range safeNames {
		if got := kit.SafeFileName(name); got != want {
			t.Errorf("%q became %q, want %q", name, got, want)
		}
	}

	addresses := map[string]bool{
		"https://example.com": true,
		"file:///etc/passwd":  false,
		"javascript:alert(1)": false,
		"-x":                  false,
	}
	for address, opens := range addresses {
		if (kit.BrowserAction(address) != nil) != opens {
			t.Errorf("%s: opens is not %t", address, opens)
		}
	}
}
