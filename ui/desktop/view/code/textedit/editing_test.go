package textedit_test

import (
	"strings"
	"testing"

	"a2adesk/ui/desktop/view/code/syntax"
	"a2adesk/ui/desktop/view/code/textedit"
)

// open makes a document whose cursor is at the ‸, and whose selection starts at the « if there is one.
func open(language *syntax.Language, text string) *textedit.Document {
	cursor := strings.Index(strings.Replace(text, "«", "", 1), "‸")
	anchor := strings.Index(strings.Replace(text, "‸", "", 1), "«")
	if anchor < 0 {
		anchor = cursor
	}

	doc := textedit.New(language, strings.NewReplacer("‸", "", "«", "").Replace(text))
	doc.Select(textedit.Selection{Anchor: anchor, Cursor: cursor})
	return doc
}

func show(doc *textedit.Document) string {
	selected := doc.Selection().Range()
	text := doc.Text()
	if selected.IsEmpty() {
		return text[:selected.Start] + "‸" + text[selected.End:]
	}
	return text[:selected.Start] + "«" + doc.Slice(selected) + "‸" + text[selected.End:]
}

func press(doc *textedit.Document, keys string) {
	special := map[rune]func(){
		'\n': doc.BreakLine,
		'\t': doc.Indent,
		'⇤':  doc.Outdent,
		'↶':  doc.Undo,
		'⌫':  func() { doc.Delete(textedit.Left) },
		'←':  func() { doc.Move(textedit.Left, false) },
		'→':  func() { doc.Move(textedit.Right, false) },
		'⇠':  func() { doc.Move(textedit.WordLeft, false) },
		'⇢':  func() { doc.Move(textedit.WordRight, false) },
		'↖':  func() { doc.Move(textedit.RowStart, false) },
		'↘':  func() { doc.Move(textedit.RowEnd, false) },
		'↓':  func() { doc.MoveRows(1, false) },
		'▸':  doc.FoldAtCursor,
	}

	for _, key := range keys {
		if action := special[key]; action != nil {
			action()
		} else {
			doc.Type(key)
		}
	}
}

func TestKeys(t *testing.T) {
	cases := []struct {
		name     string
		language *syntax.Language
		before   string
		keys     string
		after    string
	}{
		{"closers are stepped over", syntax.JSON, "‸", `{"a": ["b\"", {}]}`, `{"a": ["b\"", {}]}‸`},
		{"brackets open a line", syntax.JSON, "‸", "{\n\"a\": [\n1", "{\n  \"a\": [\n    1‸\n  ]\n}"},
		{"no closer in a string", syntax.JSON, `"a ‸ b"`, "[", `"a [‸ b"`},
		{"no closer before a word", syntax.JSON, `‸1`, "[", `[‸1`},
		{"an empty pair goes together", syntax.JSON, "‸", "[⌫", "‸"},
		{"a selection is wrapped", syntax.JSON, "[«a‸]", `"`, `["«a‸"]`},
		{"everything is replaced", syntax.JSON, "«[1]‸", `{`, `{‸}`},
		{"a closer lines up", syntax.JSON, "  [\n    1\n    ‸", "]", "  [\n    1\n  ]‸"},
		{"backspace takes a level", syntax.JSON, "    ‸1", "⌫", "  ‸1"},
		{"plain text is left alone", syntax.Plain, "‸", "{\"\n", "{\"\n‸"},
		{"YAML follows its keys", syntax.YAML, "‸", "cases:\n- a: 1\nb:\nc", "cases:\n  - a: 1\n    b:\n      c‸"},
		{"tab indents lines", syntax.YAML, "«a\n\nb\n‸c", "\t", "«  a\n\n  b\n‸c"},
		{"shift and tab outdent", syntax.YAML, "   a«b\n c‸", "⇤", " a«b\nc‸"},
		{"undo takes a word", syntax.Plain, "‸", "one two↶", "one‸"},
		{"undo takes a run of deletions", syntax.Plain, "abc‸", "⌫⌫↶", "abc‸"},
		{"an emoji is one character", syntax.Plain, "a👩‍👩‍👧🇳🇴e\u0301‸", "←←⌫", "a‸🇳🇴e\u0301"},
		{"so is a Windows line break", syntax.Plain, "a‸\r\nb", "→⌫", "a‸b"},
		{"words", syntax.JSON, `‸"größe_1": 22`, "⇢⇢⇢⇢⇠", `"größe_1": ‸22`},
		{"home goes to the first word", syntax.JSON, "  ab‸", "↖", "  ‸ab"},
		{"and then to the start", syntax.JSON, "  ab‸", "↖↖", "‸  ab"},
		{"down keeps its column", syntax.Plain, "abcd‸\n\n東京都", "↓↓", "abcd\n\n東京‸都"},
		{"down passes a fold", syntax.JSON, "[\n  1‸,\n  2\n]", "▸↓", "[\n  1,\n  2\n]‸"},
		{"a YAML list folds under its key", syntax.YAML, "a:\n- b‸\n- c\nd: 1", "▸↓", "a:\n- b\n- c\nd:‸ 1"},
	}

	for _, c := range cases {
		doc := open(c.language, c.before)
		press(doc, c.keys)
		if got := show(doc); got != c.after {
			t.Errorf("%s: got %q, want %q", c.name, got, c.after)
		}
	}
}

func TestEndStaysOnAWrappedRow(t *testing.T) {
	doc := open(syntax.Plain, "‸"+strings.Repeat("x", 50))
	doc.SetColumns(20)

	press(doc, "↘")
	if doc.Selection().Cursor != 20 || doc.CursorRow() != 0 {
		t.Errorf("the cursor is at %d, in row %d", doc.Selection().Cursor, doc.CursorRow())
	}

	press(doc, "↘")
	if doc.Selection().Cursor != 50 {
		t.Errorf("a second End goes to %d", doc.Selection().Cursor)
	}
}

func TestBracketsInStringsAreNotMatched(t *testing.T) {
	for _, text := range []string{`‸{"}": ["{"]}`, `{"}": ["{"]}‸`} {
		if opener, closer, found := open(syntax.JSON, text).Brackets(); !found || opener != 0 || closer != 11 {
			t.Errorf("%s: got %d and %d", text, opener, closer)
		}
	}

	if _, _, found := open(syntax.JSON, "‸[1}").Brackets(); found {
		t.Error("brackets of two kinds matched")
	}
}

func TestFindIgnoresCase(t *testing.T) {
	const text = "Kelvin \u212aelvin kELVIN"

	var found []string
	for _, match := range textedit.Find(text, "kelvin") {
		found = append(found, text[match.Start:match.End])
	}
	if got := strings.Join(found, " "); got != text {
		t.Errorf("found %q", got)
	}
}

func TestFormat(t *testing.T) {
	cases := []struct {
		language *syntax.Language
		before   string
		after    string
	}{
		{syntax.JSON, `{"z":1.50,"a"‸:[]}`, "{\n  \"z\": 1.50,\n  \"a\"‸: []\n}"},
		{
			syntax.YAML,
			"a:‸   \n    # why\n    -   b: 007\n        c: |\n             x  \n               y\n    -   d\n",
			"a:‸\n  # why\n  - b: 007\n    c: |\n      x  \n        y\n  - d\n",
		},
	}

	for _, c := range cases {
		doc := open(c.language, c.before)
		formatted, err := textedit.Format(c.language, doc.Text())
		if err != nil {
			t.Fatal(err)
		}

		doc.Reformat(formatted)
		if got := show(doc); got != c.after {
			t.Errorf("got %q, want %q", got, c.after)
		}
	}

	for _, broken := range []string{"a: [", "a: |2\n     x\nb:\n    c: |2\n        y\n"} {
		if formatted, err := textedit.Format(syntax.YAML, broken); err == nil {
			t.Errorf("%q became %q", broken, formatted)
		}
	}
}
