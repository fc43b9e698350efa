package content

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const maxNesting = 8

type blockKind uint8

const (
	textBlock blockKind = iota
	codeBlock
	ruleBlock
	quoteBlock
	listBlock
	itemBlock
	tableBlock
)

// block is what to show for a block of Markdown, or for the part of one that lies in a section. It never changes,
// and it holds no part of the source, which would keep every earlier version of a growing text in memory.
type block struct {
	kind blockKind
	// continues is set if this is more of the block before it.
	continues bool

	text kit.RichText
	code string
	// label is the language of code, or the marker of an item.
	label    string
	children []*block
	columns  []kit.TableColumn
	rows     []kit.TableRow
}

// converter turns the nodes of goldmark's tree into blocks.
type converter struct {
	source []byte
	// start is where the source's own text starts, after the opening of a resumed block.
	start int
}

func (c converter) blocks(parent ast.Node, style theme.Style, depth int) []*block {
	var blocks []*block
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		blocks = append(blocks, c.block(node, style, depth))
	}
	return blocks
}

func (c converter) block(node ast.Node, style theme.Style, depth int) *block {
	if depth > maxNesting {
		return c.paragraph(node, style)
	}

	switch node := node.(type) {
	case *ast.Heading:
		return c.paragraph(node, headingStyle(node.Level))
	case *ast.FencedCodeBlock:
		return &block{kind: codeBlock, code: c.linesOf(node), label: string(node.Language(c.source))}
	case *ast.CodeBlock:
		return &block{kind: codeBlock, code: c.linesOf(node)}
	case *ast.HTMLBlock:
		return c.htmlBlock(node, style)
	case *ast.ThematicBreak:
		return &block{kind: ruleBlock}
	case *ast.Blockquote:
		return &block{kind: quoteBlock, children: c.blocks(node, style.WithColor(theme.Muted), depth+1)}
	case *ast.List:
		return c.list(node, style, depth)
	case *gfm.Table:
		return c.table(node)
	}

	if !node.HasChildren() { // Such as a link definition, which would otherwise not be shown.
		return plainBlock(strings.TrimRight(c.linesOf(node), "\n"), style.WithColor(theme.Muted))
	}
	return c.paragraph(node, style)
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

func plainBlock(text string, style theme.Style) *block {
	b := &block{kind: textBlock}
	b.text.Add(text, style)
	return b
}

// textOf returns a segment as it was written, without any of the opening.
func (c converter) textOf(segment text.Segment) []byte {
	written := c.source[max(segment.Start, c.start):max(segment.Stop, c.start)]
	if segment.Padding == 0 {
		return written
	}
	return append(bytes.Repeat([]byte(" "), segment.Padding), written...)
}

// linesOf returns a block's lines as they were written.
func (c converter) linesOf(node ast.Node) string {
	var lines strings.Builder
	for i := range node.Lines().Len() {
		lines.Write(c.textOf(node.Lines().At(i)))
	}
	return lines.String()
}

func (c converter) htmlBlock(node *ast.HTMLBlock, style theme.Style) *block {
	html := c.linesOf(node)
	if node.HasClosure() {
		html += string(c.textOf(node.ClosureLine))
	}
	return plainBlock(strings.TrimRight(html, "\n"), style)
}

func (c converter) paragraph(node ast.Node, style theme.Style) *block {
	b := &block{kind: textBlock}
	c.addInlines(&b.text, node, style, nil)
	return b
}

func (c converter) list(list *ast.List, style theme.Style, depth int) *block {
	b := &block{kind: listBlock}
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := "•"
		if list.IsOrdered() {
			marker = strconv.Itoa(list.Start+len(b.children)) + "."
		}

		body := c.blocks(item, style, depth+1)
		b.children = append(b.children, &block{kind: itemBlock, label: marker, children: body})
	}

	return b
}

func (c converter) table(table *gfm.Table) *block {
	b := &block{kind: tableBlock, columns: make([]kit.TableColumn, len(table.Alignments))}
	for i, alignment := range table.Alignments {
		b.columns[i] = kit.TableColumn{Style: theme.Body, Alignment: alignmentOf(alignment)}
	}

	header := table.FirstChild()
	for i, title := range c.tableCells(header) {
		b.columns[i].Title = title.String()
	}
	for row := header.NextSibling(); row != nil; row = row.NextSibling() {
		b.rows = append(b.rows, kit.TableRow{Rich: c.tableCells(row)})
	}

	return b
}

func alignmentOf(alignment gfm.Alignment) kit.Alignment {
	switch alignment {
	case gfm.AlignCenter:
		return kit.AlignCentre
	case gfm.AlignRight:
		return kit.AlignRight
	default:
		return kit.AlignStart
	}
}

// tableCells returns the cells that a row was written with. Those that the parser has added have no lines.
func (c converter) tableCells(row ast.Node) []kit.RichText {
	var cells []kit.RichText
	for cell := row.FirstChild(); cell != nil && cell.Lines().Len() > 0; cell = cell.NextSibling() {
		var rich kit.RichText
		c.addInlines(&rich, cell, theme.Body, nil)
		cells = append(cells, rich)
	}

	return cells
}
