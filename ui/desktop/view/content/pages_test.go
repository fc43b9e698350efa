package content

import (
	"strings"
	"testing"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/uitest"
)

func TestPagesHoldAllOfTheText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		item := `"` + strings.Repeat("é東", rapid.SampledFrom([]int{0, 7, 80_000}).Draw(t, "length")) + `",`
		size := rapid.IntRange(0, 3*pageBytes).Draw(t, "size")
		text := "[" + strings.Repeat(item, 1+size/len(item)) + rapid.SampledFrom([]string{"1]", ""}).Draw(t, "end")

		var joined strings.Builder
		for page := range pagesOf(jsondoc.LayOut(text).Pieces) {
			if len(page.text) > maxPageBytes || !utf8.Valid(page.text) {
				t.Fatalf("a page of %d bytes is too long, or cuts a character", len(page.text))
			}
			joined.Write(page.text)
		}

		if strings.ReplaceAll(joined.String(), "\n", "") != strings.ReplaceAll(jsondoc.Indent(text), "\n", "") {
			t.Fatal("the pages do not add up to the text")
		}
	})
}

func TestLongJSONIsShownAPageAtATime(t *testing.T) {
	u := uitest.New(t)
	item := `"` + strings.Repeat("x", pageBytes) + `"`
	u.Show(kit.NewScroll(JSON(`["start",` + item + "," + item + `,"end"]`)))
	u.Sees("Page 1 of 3", `"start"`)

	u.Clicks("Last")
	u.Sees("Page 3 of 3", `"end"`)

	u.Clicks("Previous")
	u.Sees("Page 2 of 3")
	u.DoesNotSee(`"start"`)
}

func TestFindTurnsThePageAndLinesKeepTheirNumbers(t *testing.T) {
	u := uitest.New(t)
	filler := strings.Repeat(strings.Repeat("x", 1023)+"\n", pageBytes/1024+1)
	u.Show(kit.NewScroll(Code("first needle\n" + filler + filler + "last needle")))

	u.Clicks("first needle")
	u.Presses(fyne.KeyF)
	u.Types("NEEDLE")
	u.Sees("Page 1 of 3", "1 of 1 on this page")

	u.Types("\n")
	u.Sees("Page 3 of 3", "516\nlast needle")

	u.Types("\n")
	u.Sees("Page 1 of 3", "1\nfirst needle")
}
