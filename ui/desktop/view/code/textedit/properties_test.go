package textedit_test

import (
	"encoding/base64"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"a2adesk/ui/desktop/view/code/syntax"
	"a2adesk/ui/desktop/view/code/textedit"
)

var pieces = []string{
	"{", "}", "[", "]", `"`, `\`, ":", ",", " ", "  ", "\t", "\n", "\n  ", "\n    a:\n      ", "\r\n", "- ", "# ", "|",
	"word", "12", "é", "e\u0301", "東京", "👩‍👩‍👧", "🇳🇴", strings.Repeat("x", 45), strings.Repeat(`"k": 1, `, 150),
	blob(1200),
}

// blob returns text with no spaces and no pattern.
func blob(size int) string {
	noise := make([]byte, size*3/4)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // It never fails.
	return base64.StdEncoding.EncodeToString(noise)
}

func drawText(t *rapid.T, maxPieces int) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, maxPieces).Draw(t, "text"), "")
}

func drawDocument(t *rapid.T) (doc *textedit.Document, columns int) {
	language := syntax.Named(rapid.SampledFrom([]string{"json", "yaml", "text"}).Draw(t, "language"))
	columns = rapid.IntRange(12, 40).Draw(t, "columns")

	doc = textedit.New(language, drawText(t, 60))
	doc.SetColumns(columns)
	return doc, columns
}

// act does one thing that a user could, other than undo and redo.
func act(t *rapid.T, doc *textedit.Document) {
	motion := textedit.Motion(rapid.IntRange(0, int(textedit.TextEnd)).Draw(t, "motion"))
	extend := rapid.Bool().Draw(t, "extend")
	row := doc.Row(rapid.IntRange(0, doc.RowCount()-1).Draw(t, "row"))

	actions := []func(){
		func() { doc.Type(rapid.SampledFrom([]rune(`{}[]"\ a東`)).Draw(t, "rune")) },
		func() { doc.Type('x') },
		func() { doc.Insert(drawText(t, 4)) },
		func() { doc.Delete(min(motion, textedit.RowStart)) },
		func() { doc.Delete(textedit.Left) },
		func() { doc.Move(motion, extend) },
		func() { doc.MoveRows(rapid.IntRange(-3, 3).Draw(t, "rows"), extend) },
		func() { doc.MoveInRow(row, row.End, extend) },
		func() { doc.ToggleFold(row.Start) },
		doc.FoldAtCursor,
		doc.BreakLine,
		doc.Indent,
		doc.Outdent,
	}
	actions[rapid.IntRange(0, len(actions)-1).Draw(t, "action")]()
}

func rowsOf(doc *textedit.Document) []textedit.Row {
	rows := make([]textedit.Row, doc.RowCount())
	for i := range rows {
		rows[i] = doc.Row(i)
	}
	return rows
}

func TestUndoAndRedoPassThroughTheEarlierTexts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc, _ := drawDocument(t)
		texts := []string{doc.Text()}
		separately := rapid.Bool().Draw(t, "separately")

		for range rapid.IntRange(1, 30).Draw(t, "steps") {
			act(t, doc)
			if doc.Text() != texts[len(texts)-1] {
				texts = append(texts, doc.Text())
			}
			if separately {
				doc.Select(doc.Selection())
			}
		}

		undone := []string{doc.Text()}
		for doc.CanUndo() {
			doc.Undo()
			undone = slices.Insert(undone, 0, doc.Text())
		}
		if undone[0] != texts[0] || (separately && !slices.Equal(undone, texts)) {
			t.Fatalf("undo gave %q for %q", undone, texts)
		}

		for _, want := range undone[1:] {
			doc.Redo()
			if doc.Text() != want || !slices.Contains(texts, want) {
				t.Fatalf("redo gave %q, want %q, which must be one of %q", doc.Text(), want, texts)
			}
		}
	})
}

func TestRowsAndColoursAfterEditsAreThoseOfANewDocument(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc, columns := drawDocument(t)

		for range rapid.IntRange(1, 15).Draw(t, "steps") {
			if rapid.IntRange(0, 9).Draw(t, "undo") == 9 {
				doc.Undo()
			} else {
				act(t, doc)
			}
			doc.UnfoldAll()

			fresh := textedit.New(doc.Language(), doc.Text())
			fresh.SetColumns(columns)
			if !slices.Equal(rowsOf(fresh), rowsOf(doc)) || fresh.LineCount() != doc.LineCount() {
				t.Fatalf("the rows of %q differ:\n%s", doc.Text(), cmp.Diff(rowsOf(fresh), rowsOf(doc)))
			}

			tail := textedit.Range{Start: rapid.IntRange(0, len(doc.Text())).Draw(t, "from"), End: len(doc.Text())}
			if !slices.Equal(slices.Collect(fresh.Tokens(tail)), slices.Collect(doc.Tokens(tail))) {
				t.Fatalf("the tokens of %q differ", doc.Text())
			}
		}
	})
}

func TestRowsHoldTheTextAndFitTheirWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc, columns := drawDocument(t)

		var joined strings.Builder
		for _, row := range rowsOf(doc) {
			text := doc.Slice(row.Range)
			joined.WriteString(text)
			if row.EndsLine {
				joined.WriteString("\n")
			}

			used := row.Indent
			for rest := text; rest != ""; {
				size, cells := textedit.FirstCluster(rest)
				used += cells
				rest = rest[size:]
			}
			if used > columns || !utf8.ValidString(text) || strings.HasPrefix(text, "\u0301") {
				t.Fatalf("%q is not a row of %d columns", text, columns)
			}
		}

		if want := strings.ReplaceAll(doc.Text(), "\r\n", "\n") + "\n"; joined.String() != want {
			t.Fatalf("got %q, want %q", joined.String(), want)
		}
	})
}

func TestFoldsHideWholeLinesAndNeverTheCursor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc, _ := drawDocument(t)

		for range rapid.IntRange(1, 30).Draw(t, "steps") {
			act(t, doc)

			cursor := doc.Selection().Cursor
			row := doc.Row(doc.CursorRow())
			if cursor < row.Start || cursor > row.End || !utf8.ValidString(doc.Text()) {
				t.Fatalf("the cursor at %d of %q is shown in %+v", cursor, doc.Text(), row)
			}

			rows := rowsOf(doc)
			for i, row := range rows[1:] {
				above := rows[i]
				losesLines := row.Line > above.Line+1 && !doc.IsFolded(above.End)
				if doc.RowAt(row.Start) != i+1 || above.EndsLine != row.StartsLine || losesLines {
					t.Fatalf("%+v follows %+v in %q", row, above, doc.Text())
				}
			}
		}
	})
}

func TestAKeyInABlobChangesOnlyTheRowsNearIt(t *testing.T) {
	text := blob(20_000)

	rapid.Check(t, func(t *rapid.T) {
		doc := textedit.New(syntax.Plain, text)
		before := map[string]bool{}
		for _, row := range rowsOf(doc) {
			before[doc.Slice(row.Range)] = true
		}

		doc.MoveTo(rapid.IntRange(0, len(text)).Draw(t, "cursor"), false)
		doc.Type('m')

		changed := slices.DeleteFunc(rowsOf(doc), func(row textedit.Row) bool { return before[doc.Slice(row.Range)] })
		if len(changed) > 40 {
			t.Fatalf("%d of %d rows changed", len(changed), doc.RowCount())
		}
	})
}
