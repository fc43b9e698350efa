package report_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"a2adesk/core/base/finding"
	"a2adesk/core/check"
	"a2adesk/core/check/report"
)

func TestAnAgentsTextStaysTextInMarkdown(t *testing.T) {
	github := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))

	structureOf := func(text string) []string {
		batch := batchOf(reportOf(text), finding.Error)
		batch.Reports[0].Fixed = []check.Flaw{{Rule: "r", Subject: text, Message: text}}
		batch.PassedOver = []report.PassedOver{{Path: text, Reason: "it is not one"}}

		var page strings.Builder
		if err := github.Convert([]byte(report.Markdown(batch)), &page); err != nil {
			t.Fatal(err)
		}

		// An address is put in a code span, so that it is no link.
		isCode := func(tag string) bool { return strings.HasSuffix(tag, "code>") }
		return slices.DeleteFunc(tagsOf(page.String()), isCode)
	}

	want := structureOf("x")
	rapid.Check(t, func(t *rapid.T) {
		pieces := []string{
			"<img src=x>", "[a](b)", "![a](b)", "|", "`", "``", "\\", "*", "**a**", "_a_", "~~a~~",
			"\n# a", "\n- a", "\r", " ", "https://a.example", "www.a.example", "a@b.example", "&lt;", "<!--", "\x1b", "#",
		}
		text := "x" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8).Draw(t, "text"), "")

		if got := structureOf(text); !slices.Equal(got, want) {
			t.Errorf("the tags are %q", got)
		}
	})
}
