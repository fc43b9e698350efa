package content

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"pgregory.net/rapid"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/uitest"
	"a2adesk/ui/desktop/view/code/syntax"
)

func TestACodeBlockHasColourAndCopiesItsExactText(t *testing.T) {
	const text = "if x {\r\n\treturn \"a\" // b\r\n}"

	u := uitest.New(t)
	u.Show(NewCodeBlock("go", text))
	u.Sees("go\nCopy\nif\n x {", "return\n \n\"a\"\n \n// b\n}") // Each colour is a piece of its own.

	u.Clicks("Copy")
	if got := fyne.CurrentApp().Clipboard().Content(); got != text {
		t.Errorf("copied %q", got)
	}
}

func TestAGrownCodeBlockLooksLikeANewOne(t *testing.T) {
	u := uitest.New(t)
	holder := kit.Column(0)
	u.Show(holder)

	screenOf := func(block *CodeBlock) string {
		holder.Set(block)
		u.Settle()
		return u.ScreenText()
	}

	pieces := []string{`"`, "'", "#", ":", " ", "\t", "\n", "\r", "i", "f", "1", "é", "/", "*", strings.Repeat("x ", 300)}
	rapid.Check(t, func(t *rapid.T) {
		language := rapid.SampledFrom([]string{"json", "yaml", "go", "python", ""}).Draw(t, "language")
		block := NewCodeBlock(language, "")

		text := ""
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 30).Draw(t, "pieces") {
			if piece == "1" && rapid.Bool().Draw(t, "shrinks") {
				text = strings.ToValidUTF8(text[:len(text)/2], "")
			}
			text += piece
			block.SetText(text)
		}

		if grown, fresh := screenOf(block), screenOf(NewCodeBlock(language, text)); grown != fresh {
			t.Fatalf("got\n%q, want\n%q", grown, fresh)
		}
	})
}

func TestATokenRereadsOnlyTheEndOfACodeBlock(t *testing.T) {
	for _, token := range []string{"x = 1\n", "[1], "} {
		text := strings.Repeat(token, 5000)
		block := NewCodeBlock("python", text)

		if unsettled := len(text) - block.settled.scanner.Offset; unsettled > syntax.Lookahead {
			t.Errorf("after %q, %d bytes would be read again", token, unsettled)
		}
	}
}
