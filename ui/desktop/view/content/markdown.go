package content

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const (
	// maxMarkdown is the longest text that is parsed: some nestings cost the parser the square of their length.
	maxMarkdown = 64 << 10
	maxNesting  = 8
	maxCells    = 100_000
)

var markdownParser = goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser()

// Markdown shows text as Markdown. Fyne's own would load images from any address and open any
// link; here an image is a link, only http(s) links open, and HTML stays text.
func Markdown(source string) kit.View {
	if len(source) > maxMarkdown || mostCells(source) > maxCells {
		return kit.NewText(source, theme.Body)
	}
	m := markdown{[]byte(source)}
	return m.blocks(markdownParser.Parse(text.NewReader(m.source)), theme.Body, 0)
}

// mostCells bounds the cells of any table. The parser pads every row to the header's width, so a
// few kilobytes can ask for gigabytes.
func mostCells(source string) int {
	lines := 0
	columns := 0
	for line := range strings.Lines(source) {
		lines = lines + 1
		columns = max(columns, strings.Count(line, "|"))
	}
	return lines * columns
}

type markdown struct{ source []byte }

func (m markdown) blocks(parent ast.Node, style theme.Style, depth int) *kit.Box {
	gap := float32(theme.Gap)
	if parent.Kind() == ast.KindListItem {
		gap = 3
	}

	column := kit.Column(gap)
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		column.Add(m.block(node, style, depth))
	}
	return column
}

func (m markdown) block(node ast.Node, style theme.Style, depth int) kit.View {
	if depth > maxNesting {
		return m.paragraph(node, style)
	}

	switch node := node.(type) {
	case *ast.Heading:
		return m.paragraph(node, cmp.Or(map[int]theme.Style{1: theme.Title, 2: theme.Heading}[node.Level], theme.Strong))
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return Code(m.lines(node))
	case *ast.HTMLBlock:
		closing := ""
		if node.HasClosure() {
			closing = "\n" + string(node.ClosureLine.Value(m.source))
		}
		return kit.NewText(strings.TrimRight(m.lines(node)+closing, "\n"), style)
	case *ast.ThematicBreak:
		return kit.Rule()
	case *ast.Blockquote:
		bar := kit.NewDrawing(3, 0, func(p *kit.Pen, r kit.Rect) { p.Fill(r, theme.Border, 1) })
		return kit.Row(10, kit.Fixed(3, bar), kit.Grow(m.blocks(node, style.In(theme.Muted), depth+1)))
	case *ast.List:
		return m.list(node, style, depth)
	case *gfm.Table:
		return m.table(node)
	}

	if !node.HasChildren() { // Such as a link definition, which would otherwise vanish.
		return kit.NewText(m.lines(node), style.In(theme.Muted))
	}

	return m.paragraph(node, style)
}

func (m markdown) lines(node ast.Node) string {
	return strings.TrimRight(string(node.Lines().Value(m.source)), "\n")
}

func (m markdown) list(list *ast.List, style theme.Style, depth int) kit.View {
	column := kit.Column(3)
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := "•"
		if list.IsOrdered() {
			marker = strconv.Itoa(number) + "."
			number = number + 1
		}
		column.Add(kit.Row(6, kit.NewLabel(marker, theme.Quiet), kit.Grow(m.blocks(item, style, depth+1))).AlignTop().PadEach(0, 0, 0, 6))
	}

	return column
}

func (m markdown) table(table *gfm.Table) kit.View {
	var columns []kit.TableColumn
	var rows []kit.TableRow
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		cells := make([]string, len(table.Alignments))
		for i, cell := 0, row.FirstChild(); cell != nil && i < len(cells); i, cell = i+1, cell.NextSibling() {
			var rich kit.Rich
			m.inlines(&rich, cell, theme.Body, nil)
			cells[i] = rich.String()
		}

		if row != table.FirstChild() {
			rows = append(rows, kit.TableRow{Cells: cells})
			continue
		}

		for _, title := range cells {
			columns = append(columns, kit.TableColumn{Title: title, Style: theme.Body})
		}
	}

	return kit.NewTable(columns, rows)
}

func (m markdown) paragraph(node ast.Node, style theme.Style) kit.View {
	var rich kit.Rich
	m.inlines(&rich, node, style, nil)
	return rich.View()
}

func (m markdown) inlines(rich *kit.Rich, parent ast.Node, style theme.Style, open func()) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		inner := style
		switch node := node.(type) {
		case *ast.Text:
			m.text(rich, node, style, open)
		case *ast.RawHTML:
			rich.Link(string(node.Segments.Value(m.source)), style, open)
		case *ast.AutoLink:
			address := string(node.URL(m.source))
			m.link(rich, nil, string(node.Label(m.source)), address, style)
		case *ast.Link:
			m.link(rich, node, "", string(node.Destination), style)
		case *ast.Image:
			m.link(rich, node, "Image: ", string(node.Destination), style)
		case *gfm.TaskCheckBox:
			if node.IsChecked {
				rich.Add("[x] ", theme.ID)
			} else {
				rich.Add("[ ] ", theme.ID)
			}
		case *ast.CodeSpan:
			m.inlines(rich, node, theme.Code.In(style.Color), open)
		case *ast.Emphasis:
			inner.Font.Italic = style.Font.Italic || node.Level == 1
			inner.Font.Bold = style.Font.Bold || node.Level == 2
			m.inlines(rich, node, inner, open)
		case *gfm.Strikethrough:
			inner.Font.Strikethrough = true
			m.inlines(rich, node, inner, open)
		default:
			m.inlines(rich, node, style, open)
		}
	}
}

func (m markdown) text(rich *kit.Rich, node *ast.Text, style theme.Style, open func()) {
	content := node.Value(m.source)
	if !node.IsRaw() {
		content = util.UnescapePunctuations(content)
	}

	rich.Link(string(content), style, open)
	if node.SoftLineBreak() || node.HardLineBreak() { // Agents write plain text too, and mean its line breaks.
		rich.Add("\n", style)
	}
}

// link shows where a link leads beside its words, so that the words cannot pass for the address.
func (m markdown) link(rich *kit.Rich, words ast.Node, prefix, address string, style theme.Style) {
	open := kit.Opener(address)
	if open != nil {
		style = style.In(theme.Accent)
	}

	rich.Link(prefix, style, open)
	if words != nil {
		m.inlines(rich, words, style, open)
		rich.Add(" ("+address+")", theme.Caption)
	}
}
