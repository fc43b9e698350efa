package content

import (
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
	// maxMarkdownBytes is the longest text that is parsed. Some nestings take the parser quadratic time.
	maxMarkdownBytes = 64 << 10
	maxNesting       = 8
	maxTableCells    = 100_000
)

var markdownParser = goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser()

// Markdown shows text as Markdown. Fyne's renderer would load images from any address and open any
// link. Here an image becomes a link, only http and https links open, and HTML stays text.
func Markdown(source string) kit.View {
	if len(source) > maxMarkdownBytes || tableCellBound(source) > maxTableCells {
		return kit.NewText(source, theme.Body)
	}

	m := markdownRenderer{source: []byte(source)}
	document := markdownParser.Parse(text.NewReader(m.source))
	return m.blocks(document, theme.Body, 0)
}

// tableCellBound returns an upper bound on the cells of the tables in some Markdown. The parser pads
// every row to the header's width, so a few kilobytes of text can need gigabytes of memory.
func tableCellBound(source string) int {
	lines := 0
	columns := 0
	for line := range strings.Lines(source) {
		lines++
		columns = max(columns, strings.Count(line, "|"))
	}

	return lines * columns
}

// markdownRenderer turns the nodes of goldmark's tree into views.
type markdownRenderer struct {
	source []byte
}

func (m markdownRenderer) blocks(parent ast.Node, style theme.Style, depth int) *kit.Box {
	spacing := float32(theme.Spacing)
	if parent.Kind() == ast.KindListItem {
		spacing = 3
	}

	column := kit.Column(spacing)
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		column.Add(m.block(node, style, depth))
	}
	return column
}

func (m markdownRenderer) block(node ast.Node, style theme.Style, depth int) kit.View {
	if depth > maxNesting {
		return m.paragraph(node, style)
	}

	switch node := node.(type) {
	case *ast.Heading:
		return m.paragraph(node, headingStyle(node.Level))
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return Code(m.sourceOf(node))
	case *ast.HTMLBlock:
		return m.htmlBlock(node, style)
	case *ast.ThematicBreak:
		return kit.Separator()
	case *ast.Blockquote:
		return m.blockquote(node, style, depth)
	case *ast.List:
		return m.list(node, style, depth)
	case *gfm.Table:
		return m.table(node)
	}

	if !node.HasChildren() { // Such as a link definition, which would otherwise not be shown.
		return kit.NewText(m.sourceOf(node), style.WithColor(theme.Muted))
	}
	return m.paragraph(node, style)
}

func headingStyle(level int) theme.Style {
	switch level {
	case 1:
		return theme.Title
	case 2:
		return theme.Heading
	default:
		return theme.Strong
	}
}

// sourceOf returns a block's lines as they were written.
func (m markdownRenderer) sourceOf(node ast.Node) string {
	lines := node.Lines().Value(m.source)
	return strings.TrimRight(string(lines), "\n")
}

func (m markdownRenderer) htmlBlock(node *ast.HTMLBlock, style theme.Style) kit.View {
	html := m.sourceOf(node)
	if node.HasClosure() {
		html += "\n" + string(node.ClosureLine.Value(m.source))
	}
	return kit.NewText(strings.TrimRight(html, "\n"), style)
}

func (m markdownRenderer) blockquote(node *ast.Blockquote, style theme.Style, depth int) kit.View {
	const barWidth = 3

	bar := kit.NewDrawing(barWidth, 0, func(p *kit.Pen, r kit.Rect) { p.Fill(r, theme.Border, 1) })
	quoted := m.blocks(node, style.WithColor(theme.Muted), depth+1)
	return kit.Row(10, kit.FixedWidth(barWidth, bar), kit.Grow(quoted))
}

func (m markdownRenderer) list(list *ast.List, style theme.Style, depth int) kit.View {
	column := kit.Column(3)
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := "•"
		if list.IsOrdered() {
			marker = strconv.Itoa(number) + "."
			number++
		}

		body := m.blocks(item, style, depth+1)
		row := kit.Row(6, kit.NewLabel(marker, theme.MutedBody), kit.Grow(body))
		column.Add(row.AlignTop().PadEach(0, 0, 0, 6))
	}

	return column
}

func (m markdownRenderer) table(table *gfm.Table) kit.View {
	columnCount := len(table.Alignments)
	header := table.FirstChild()

	var columns []kit.TableColumn
	for _, title := range m.tableCells(header, columnCount) {
		columns = append(columns, kit.TableColumn{Title: title, Style: theme.Body})
	}

	var rows []kit.TableRow
	for row := header.NextSibling(); row != nil; row = row.NextSibling() {
		rows = append(rows, kit.TableRow{Cells: m.tableCells(row, columnCount)})
	}

	return kit.NewTable(columns, rows)
}

// tableCells returns the plain text of a row's cells, padded or cut to the number of columns.
func (m markdownRenderer) tableCells(row ast.Node, columnCount int) []string {
	cells := make([]string, columnCount)
	cell := row.FirstChild()
	for i := 0; i < columnCount && cell != nil; i++ {
		var rich kit.RichText
		m.addInlines(&rich, cell, theme.Body, nil)
		cells[i] = rich.String()

		cell = cell.NextSibling()
	}

	return cells
}

func (m markdownRenderer) paragraph(node ast.Node, style theme.Style) kit.View {
	var rich kit.RichText
	m.addInlines(&rich, node, style, nil)
	return rich.View()
}

// addInlines adds the text of a node's children. Inside a link, open is the link's action.
func (m markdownRenderer) addInlines(rich *kit.RichText, parent ast.Node, style theme.Style, open func()) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		m.addInline(rich, node, style, open)
	}
}

func (m markdownRenderer) addInline(rich *kit.RichText, node ast.Node, style theme.Style, open func()) {
	switch node := node.(type) {
	case *ast.Text:
		m.addText(rich, node, style, open)
	case *ast.RawHTML:
		rich.Link(string(node.Segments.Value(m.source)), style, open)
	case *ast.AutoLink:
		linkStyle, openLink := styleLink(string(node.URL(m.source)), style)
		rich.Link(string(node.Label(m.source)), linkStyle, openLink)
	case *ast.Link:
		m.addLink(rich, node, "", string(node.Destination), style)
	case *ast.Image:
		m.addLink(rich, node, "Image: ", string(node.Destination), style)
	case *gfm.TaskCheckBox:
		if node.IsChecked {
			rich.Add("[x] ", theme.ID)
		} else {
			rich.Add("[ ] ", theme.ID)
		}
	case *ast.CodeSpan:
		m.addInlines(rich, node, theme.Code.WithColor(style.Color), open)
	case *ast.Emphasis:
		switch node.Level {
		case 1:
			style.Font.Italic = true
		case 2:
			style.Font.Bold = true
		}
		m.addInlines(rich, node, style, open)
	case *gfm.Strikethrough:
		style.Font.Strikethrough = true
		m.addInlines(rich, node, style, open)
	default:
		m.addInlines(rich, node, style, open)
	}
}

func (m markdownRenderer) addText(rich *kit.RichText, node *ast.Text, style theme.Style, open func()) {
	content := node.Value(m.source)
	if !node.IsRaw() {
		content = util.UnescapePunctuations(content)
	}
	rich.Link(string(content), style, open)

	// Soft line breaks are kept too, since agents also write plain text.
	if node.SoftLineBreak() || node.HardLineBreak() {
		rich.Add("\n", style)
	}
}

// addLink adds a link's text and then its address, so that the text cannot pass for the address.
func (m markdownRenderer) addLink(rich *kit.RichText, link ast.Node, prefix, address string, style theme.Style) {
	linkStyle, open := styleLink(address, style)
	rich.Link(prefix, linkStyle, open)
	m.addInlines(rich, link, linkStyle, open)
	rich.Add(" ("+address+")", theme.Caption)
}

// styleLink returns the style and action of a link. One that may not be opened stays plain text.
func styleLink(address string, style theme.Style) (linkStyle theme.Style, open func()) {
	open = kit.BrowserAction(address)
	if open == nil {
		return style, nil
	}
	return style.WithColor(theme.Accent), open
}
