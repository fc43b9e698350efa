package kit_test

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"pgregory.net/rapid"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

func TestRightToLeftTextIsDrawnInVisualOrder(t *testing.T) {
	for text, want := range map[string][]string{
		"السعر 250 دولار":           {"دولار", "250", "السعر"},
		"غرفة ١٢ في Hilton Hotel.":  {".", "Hilton Hotel", "في", "١٢", "غرفة"},
		"It is שלום 1,5 עולם today": {"It is", "עולם", "1,5", "שלום", "today"},
		"Room غرفة 12 is free":      {"Room", "12", "غرفة", "is free"},
		"שלום (עולם)":               {"(", "עולם", ")", "שלום"},
		"مَرْحَبًا، عالم":           {"عالم", "،", "مَرْحَبًا"},
	} {
		for _, view := range []kit.View{body(text), kit.NewLabel(text, theme.Body)} {
			if got := show(t, kit.Column(0, view)).leftToRight(); !slices.Equal(got, want) {
				t.Errorf("%T shows %q as %q", view, text, got)
			}
		}
	}
}

func TestARightToLeftParagraphStartsAtTheRightAndCopiesAsWritten(t *testing.T) {
	var rich kit.RichText
	rich.Add("السعر ", theme.Body).Add("250", theme.Strong).Add(" دولار", theme.Body)
	s := show(t, kit.NewScroll(kit.Column(0, rich.View())))

	if first := s.areaOfText("السعر"); first.X+first.W < 598 {
		t.Errorf("the first word is at %v", first)
	}

	s.drag(s.endOf("السعر"), s.startOf("دولار"))
	s.copies("السعر 250 دولار")
}

func TestNoWrapOrEllipsisSplitsAGrapheme(test *testing.T) {
	column := kit.Column(0)
	s := show(test, column)

	rapid.Check(test, func(t *rapid.T) {
		graphemes := []string{"e\u0301\u0323", "🇳🇴", "👩‍👩‍👧", "👍🏽", "\u1112\u1161\u11ab", "कि", "1️⃣"}
		grapheme := rapid.SampledFrom(graphemes).Draw(t, "grapheme")
		width := rapid.Float32Range(90, 300).Draw(t, "width")

		text := strings.Repeat(grapheme, 70)
		column.Set(kit.FixedWidth(width, body(text)), kit.FixedWidth(width, kit.NewLabel(text, theme.Body)))
		s.Settle()

		for line := range strings.SplitSeq(s.ScreenText(), "\n") {
			if strings.ReplaceAll(strings.TrimSuffix(line, "…"), grapheme, "") != "" {
				t.Fatalf("a line is %+q", line)
			}
		}
	})
}

func TestReplacingTheEndOfATextWrapsItAsANewOneWould(test *testing.T) {
	column := kit.Column(0)
	s := show(test, column)
	shown := func(view kit.View) string {
		column.Set(kit.FixedWidth(120, view))
		s.Settle()
		return s.ScreenText()
	}

	rapid.Check(test, func(t *rapid.T) {
		words := rapid.StringMatching(`([a-z]{1,30}[ /\n]){0,8}[a-z]{0,40}`)
		text := words.Draw(t, "text")
		view := body(text)
		shown(view)

		offset := rapid.IntRange(0, len(text)).Draw(t, "offset")
		ending := words.Draw(t, "ending")
		view.ReplaceFrom(offset, new(kit.RichText).Add(ending, theme.Body))
		view.Refresh()

		got := shown(view)
		if want := shown(body(text[:offset] + ending)); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestATableAlignsItsCellsAndFollowsTheirLinks(t *testing.T) {
	isOpened := false
	cells := make([]kit.RichText, 2)
	cells[0].Link("tea", theme.Body, func() { isOpened = true })
	cells[1].Add("2", theme.Strong)

	table := priceTable([]string{"cake", "1,400"})
	table.ReplaceFrom(1, kit.TableRow{Rich: cells}, kit.TableRow{Cells: []string{"short row"}})
	s := show(t, kit.Column(0, table))

	for _, text := range []string{"Price", "1,400", "2"} {
		if r := s.areaOfText(text); r.X+r.W < 589 || r.X+r.W > 591 {
			t.Errorf("%s is at %v", text, r)
		}
	}

	s.Sees("short row")
	s.Clicks("tea")
	if !isOpened {
		t.Error("the link did not open")
	}
}

func TestOnlyTheLinesOnScreenAreDrawn(t *testing.T) {
	scroll := kit.NewScroll(body(strings.Repeat("line\n", 100_000) + "the end"))
	s := show(t, scroll)

	scroll.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEnd})
	s.Sees("the end")
	if count := len(s.objects()); count > 60 {
		t.Errorf("%d objects are drawn", count)
	}
}
