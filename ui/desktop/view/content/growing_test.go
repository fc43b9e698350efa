package content

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/uitest"
)

// smallWindow makes a short text have many sections. No generated phrase is longer than a quarter of it.
const smallWindow = 256

// scraps is Markdown as no one would write it.
var scraps = rapid.Custom(func(t *rapid.T) string {
	scrap := rapid.SampledFrom([]string{
		"word ", "several plain words ", "longer ones, with commas ", "é", "日本語", "\xff", " ", "    ", "\t",
		"\n", "\n", "\n\n", "\r\n", "*", "**", "_", "~~", "`", "```", "```go\n", "\\", "<b>", "<!--", "-->",
		"# ", "- ", "\n- ", "\n  - ", "\n7. ", "> ", "---", "===", "| a | b |\n", "|-|-:|\n", "|", "- [x] ",
		"[", "]", "[ref]", "\n\n[ref]: http://a.example", "(http://b.example)", "www.example.com", "!",
	})
	return strings.Join(rapid.SliceOfN(scrap, 60, 300).Draw(t, "scraps"), "")
})

// wellFormed is Markdown with long blocks of every kind.
var wellFormed = rapid.Custom(func(t *rapid.T) string {
	phrase := rapid.SampledFrom([]string{
		"plain words", "café", "**bold words**", "*in italics*", "`some code`", "[a link](http://a.example)",
		"[ref]", "www.example.com", "2 \\* 3", "12 apples", "日本語の文章です", "~~not this~~",
	})
	phrases := func(least, most int) string {
		return "So " + strings.Join(rapid.SliceOfN(phrase, least, most).Draw(t, "phrases"), " ")
	}
	lines := func(format string) string {
		var text strings.Builder
		for range rapid.IntRange(1, 25).Draw(t, "lines") {
			text.WriteString(strings.Replace(format, "%", phrases(1, 2), 1))
		}
		return text.String()
	}

	kinds := []func() string{
		func() string { return phrases(20, 80) },
		func() string { return lines("%\n") },
		func() string { return strings.Repeat("文章", 100) },
		func() string { return "## " + phrases(1, 3) },
		func() string { return lines("- %\n") },
		func() string { return lines("3. %\n   - inner\n\n") },
		func() string { return lines("> %\n") },
		func() string { return "| a | b |\n| - | -: |\n" + lines("| % | 1 |\n") },
		func() string { return "```go\n" + lines("  %\n\n") + "```" },
		func() string { return "~~~\n" + phrases(30, 60) + "\n~~~" },
		func() string { return "[ref]: http://ref.example" },
	}

	var blocks []string
	for _, kind := range rapid.SliceOfN(rapid.IntRange(0, len(kinds)-1), 1, 5).Draw(t, "kinds") {
		blocks = append(blocks, kinds[kind]())
	}
	return strings.Join(blocks, "\n\n")
})

func blocksOf(d *document) []*block {
	_, blocks := d.blocksSince(newDocument())
	return blocks
}

// drawn describes every text and rectangle in an object, with its place and style.
func drawn(object fyne.CanvasObject, origin fyne.Position) []string {
	at := origin.Add(object.Position())

	switch object := object.(type) {
	case *canvas.Text:
		return []string{fmt.Sprintln(at, object.Text, object.TextSize, object.TextStyle, object.Color)}
	case fyne.Widget:
		var all []string
		for _, child := range test.WidgetRenderer(object).Objects() {
			all = append(all, drawn(child, at)...)
		}
		return all
	default:
		return []string{fmt.Sprint(at, object.Size())}
	}
}

// page is a window that is tall enough for any generated text.
type page struct {
	*uitest.User
	holder *kit.Box
}

func newPage(t testing.TB) page {
	p := page{User: uitest.New(t), holder: kit.Column(0)}
	p.Show(p.holder)
	p.Window.Resize(fyne.NewSize(400, 20_000))
	return p
}

func (p page) draw(view kit.View) []string {
	p.holder.Set(view)
	p.Settle()
	return drawn(p.holder, fyne.Position{})
}

func (p page) drawWhole(source string, window int) []string {
	column := newBlockColumn(theme.Spacing)
	column.replaceFrom(0, blocksOf((&document{window: window}).withText(source)))
	return p.draw(column.stack)
}

func TestAGrowingTextAlwaysLooksAsItWouldWhole(test *testing.T) {
	p := newPage(test)

	rapid.Check(test, func(t *rapid.T) {
		growing := NewGrowing()
		growing.parsed.window = smallWindow

		for _, source := range rapid.SliceOfN(rapid.OneOf(scraps, wellFormed), 1, 2).Draw(t, "texts") {
			for end := 0; end < len(source); {
				end = min(end+rapid.IntRange(1, 200).Draw(t, "more"), len(source))
				growing.SetText(source[:end])
				got := p.draw(growing)

				if end == len(source) || end%4 == 0 {
					if diff := cmp.Diff(p.drawWhole(source[:end], smallWindow), got); diff != "" {
						t.Fatalf("%q:\n%s", source[:end], diff)
					}
				}
			}
		}
	})
}

func TestCuttingATextIntoSectionsDoesNotShow(test *testing.T) {
	p := newPage(test)

	rapid.Check(test, func(t *rapid.T) {
		source := wellFormed.Draw(t, "text")
		if diff := cmp.Diff(p.drawWhole(source, maxWindow), p.drawWhole(source, smallWindow)); diff != "" {
			t.Fatalf("%q:\n%s", source, diff)
		}
	})
}

// longBlocks are an opening and what is repeated after it.
var longBlocks = map[string][2]string{
	"mixed":     {"", "## Title\n\nSome **bold** words, and a [link](http://a.example).\n\n- one\n- two\n\n"},
	"paragraph": {"", "Some **bold** words, and a [link](http://a.example). "},
	"Japanese":  {"", "これは日本語の文章です。"},
	"list":      {"", "1. Some **bold** words in an item\n"},
	"table":     {"| a | b |\n| - | -: |\n", "| Some **bold** words | 12.50 |\n"},
	"code":      {"```go\n", "total += price(item, 12)\n"},
	"code line": {"```json\n", `{"total":12,"item":"tea"},`},
}

func longBlock(name string, size int) string {
	opening := longBlocks[name][0]
	repeated := longBlocks[name][1]
	return opening + strings.Repeat(repeated, size/len(repeated))
}

func TestMoreTextParsesOnlyTheEndOfALongBlock(t *testing.T) {
	for name := range longBlocks {
		source := longBlock(name, 200<<10)
		before := newDocument().withText(source[:len(source)-10])
		after := before.withText(source)

		settled := len(before.sections) - 1
		if got := before.bytesToParse(source); got > usualWindow+10 {
			t.Errorf("%s: %d bytes are parsed again", name, got)
		}
		if after.sections[settled-1] != before.sections[settled-1] {
			t.Errorf("%s: a settled section was parsed again", name)
		}
		if blocks := blocksOf(after); name != "mixed" && partCount(blocks) != len(blocks) {
			t.Errorf("%s: the block ends after %d of %d parts", name, partCount(blocks), len(blocks))
		}
	}
}

func TestALongTextIsParsedInTheBackgroundAndTheLatestWins(t *testing.T) {
	u := uitest.New(t)
	growing := NewGrowing()
	u.Show(growing)

	growing.SetText("**first** " + longBlock("mixed", 100<<10))
	if !growing.isParsing {
		t.Error("a long text was parsed on the UI thread")
	}

	growing.SetText("**second**")
	u.Sees("second")
	u.DoesNotSee("first")
}

func TestTextPastTheLimitIsPlainHoweverItArrives(t *testing.T) {
	source := longBlock("code", maxMarkdownBytes) + strings.Repeat("**é**\r\n", 5000)
	plainText := func(d *document) string {
		var text strings.Builder
		for _, s := range d.sections {
			if s.start >= maxMarkdownBytes {
				text.WriteString(s.blocks[0].text.String())
			}
		}
		return text.String()
	}

	grown := newDocument()
	for end := maxMarkdownBytes; end < len(source); end += 997 {
		grown = grown.withText(source[:end])
	}

	got := plainText(grown.withText(source))
	if got != plainText(newDocument().withText(source)) || !strings.HasSuffix(got, strings.Repeat("**é**\n", 4000)) {
		t.Errorf("the end is %q", got[max(len(got)-100, 0):])
	}
}

func TestABlockThatCannotBeCutNeverReachesTheParserWhole(t *testing.T) {
	source := "> " + strings.Repeat("quoted words ", 20_000) + "\n\n# After"
	parsed := newDocument().withText(source)

	for _, s := range parsed.sections {
		if s.end-s.start > maxWindow {
			t.Errorf("a section has %d bytes", s.end-s.start)
		}
	}

	blocks := blocksOf(parsed)
	if last := blocks[len(blocks)-1]; !reflect.DeepEqual(last, plainBlock("After", theme.Title)) {
		t.Errorf("the last block is %q", last.text.String())
	}
}

// BenchmarkToken times one more token, with layout but without painting, early and late in a long block.
func BenchmarkToken(b *testing.B) {
	const (
		tokenBytes = 8
		tokens     = 1000
	)

	for name := range longBlocks {
		for _, size := range []int{8 << 10, 64 << 10, 512 << 10} {
			b.Run(fmt.Sprintf("%s/after %d KiB", name, size>>10), func(b *testing.B) {
				source := longBlock(name, size+2*tokens*tokenBytes)
				u := uitest.New(b)

				for b.Loop() {
					b.StopTimer()
					growing := NewGrowing()
					growing.SetText(source[:size])
					u.Show(kit.NewScroll(growing))
					b.StartTimer()

					for i := range tokens {
						growing.SetText(source[:size+i*tokenBytes])
						u.Settle()
					}
				}

				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*tokens), "µs/token")
			})
		}
	}
}
