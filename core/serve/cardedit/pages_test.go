package cardedit_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/cardedit"
	"a2adesk/core/spec/form"
	"a2adesk/core/testkit/schematest"
)

func TestTextPagesLoseNothingAndLocateAnyPlace(t *testing.T) {
	pieces := []string{"a", "é", "\n", "\r\n", strings.Repeat("日", 4000), strings.Repeat(" x\n", 200)}
	rapid.Check(t, func(t *rapid.T) {
		piece := rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8)
		before := strings.Join(piece.Draw(t, "before"), "")
		after := strings.Join(piece.Draw(t, "after"), "")
		text := before + "@" + after
		pages := cardedit.TextPages(text)
		joined := ""
		for _, page := range pages {
			joined += page.Text
			if page.Merge(page.Text) != text || cardedit.PageOverflows(page.Text) || !utf8.ValidString(page.Text) {
				t.Fatalf("%s is not a sound page", page.Label())
			}
		}

		textLine := 1 + strings.Count(before, "\n")
		textColumn := 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
		page, line, column := cardedit.LocateInPages(pages, textLine, textColumn)

		found := []rune(strings.Split(pages[page].Text, "\n")[line-1])[column-1]
		if joined != text || found != '@' {
			t.Fatalf("found %q, in %d bytes of %d", found, len(joined), len(text))
		}
	})
}

func TestATripThroughTheFormChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc := rapid.SampledFrom(cardedit.Templates()).Draw(t, "template").Doc
		skills := make([]*jsondoc.Value, rapid.IntRange(0, 25).Draw(t, "skills"))
		odd := schematest.Value(2).Draw(t, "unknown")
		for i := range skills {
			skills[i] = doc.At("/skills/0").With("x-place", jsondoc.NewInt(i)).With("inputSchema", odd)
		}

		members := doc.With("skills", jsondoc.NewArray(skills...)).With("x-own", odd).Members()
		review := cardedit.Check(jsondoc.NewObject(rapid.Permutation(members).Draw(t, "order")...).String())
		for _, page := range cardedit.FormPages(review.Doc) {
			filled := form.New(review.Form)
			filled.Load(page.Doc(), nil)
			if got := page.Merge(filled.Snapshot().Value).String(); got != review.Doc.String() {
				t.Fatalf("%s became\n%s", review.Doc, got)
			}
		}
	})
}
