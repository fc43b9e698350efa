// Package markdowntest checks that an agent's text stays text in the Markdown that we write.
package markdowntest

import (
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"
)

// Text draws texts that are made of pieces of Markdown and HTML.
var Text = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{
		"[a](http://a.example)", "![a](a.png)", "[a]: /a", "[a]", "<img src=a>", "<!--", "<http://a.example>",
		"http://a.example", "HTTPS://a.example/x", "ftp://a.example", "www.a.example", "a@a.example", "&lt;b&gt;",
		"`", "``", "```", "~~~", "\n", "\n\n", "\r", "\t", "    ", " ", "\\", "|",
		"# ", "## ", "===", "---", "> ", "- ", "*", "_", "(", "a",
	}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5).Draw(t, "pieces"), "")
})

var parser = goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser()

// CountHeadings counts a document's own headings. It fails the test if there is a link, an image or HTML.
func CountHeadings(t rapid.TB, document string) (headings int) {
	t.Helper()

	root := parser.Parse(text.NewReader([]byte(document)))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch node.Kind() {
		case ast.KindLink, ast.KindAutoLink, ast.KindImage, ast.KindRawHTML, ast.KindHTMLBlock:
			t.Fatalf("there is a %s in:\n%s", node.Kind(), document)
		case ast.KindHeading:
			if entering && node.Parent().Kind() == ast.KindDocument {
				headings++
			}
		}
		return ast.WalkContinue, nil
	})

	return headings
}
