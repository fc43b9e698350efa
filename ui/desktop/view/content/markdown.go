package content

import (
	"bytes"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// Markdown shows text as Markdown. Fyne's renderer would load images from any address and open any
// link. Here an image becomes a link, only http and https links open, and HTML stays text.
func Markdown(source string) kit.View {
	empty := newDocument()
	column := newBlockColumn(theme.Spacing)
	column.replaceFrom(empty.withText(source).blocksSince(empty))
	return column.stack
}

// markdownParser reads GitHub's Markdown. The priorities are those of goldmark's own table extension.
var markdownParser = goldmark.New(
	goldmark.WithExtensions(extension.Linkify, extension.Strikethrough, extension.TaskList),
	goldmark.WithParserOptions(
		parser.WithParagraphTransformers(util.Prioritized(boundedTables{}, 200)),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
	),
).Parser()

// boundedTables finds tables, except those with far more cells than text. The parser pads every row to the
// header's width, so a few kilobytes could need gigabytes of memory. Such a table stays a paragraph.
type boundedTables struct{}

// Transform implements parser.ParagraphTransformer.
func (boundedTables) Transform(paragraph *ast.Paragraph, reader text.Reader, context parser.Context) {
	const spareCells = 1000

	size := 0
	columns := 0
	lines := paragraph.Lines()
	for i := range lines.Len() {
		segment := lines.At(i)
		size += segment.Len()
		columns = max(columns, bytes.Count(segment.Value(reader.Source()), []byte("|")))
	}

	if lines.Len()*columns <= 2*size+spareCells {
		extension.NewTableParagraphTransformer().Transform(paragraph, reader, context)
	}
}
