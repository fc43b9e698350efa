package content

import (
	"slices"
	"sort"
	"strings"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const (
	// tightSpacing is between the items of a list, and between the blocks of an item.
	tightSpacing  = 3
	quoteBarWidth = 3
)

// blockColumn shows blocks, one below another. When they change, it keeps every view that it can, so that a
// selection stays and only what is new is laid out.
type blockColumn struct {
	stack *kit.Box
	views []*blockView
}

func newBlockColumn(spacing float32) *blockColumn { return &blockColumn{stack: kit.Stack(spacing)} }

// replaceFrom shows other blocks from an index on. It does not schedule a redraw, so that a background job can fill
// a new column.
func (c *blockColumn) replaceFrom(index int, blocks []*block) {
	// The first new block may continue the last one that stays, so that one's view is looked at too.
	first := sort.Search(len(c.views), func(i int) bool { return c.views[i].end >= index })
	end := 0
	if first < len(c.views) {
		last := c.views[first]
		end = last.end - len(last.parts)
		blocks = slices.Concat(last.parts[:index-end], blocks)
	}

	var changed []kit.View
	for i := first; len(blocks) > 0; i++ {
		parts := slices.Clone(blocks[:partCount(blocks)])
		blocks = blocks[len(parts):]

		switch {
		case i == len(c.views):
			c.views = append(c.views, newBlockView(parts))
		case c.views[i].canShow(parts):
			c.views[i].show(parts)
		default:
			c.views[i] = newBlockView(parts)
		}

		end += len(parts)
		c.views[i].end = end
		changed = append(changed, c.views[i].view)
	}

	c.views = slices.Delete(c.views, first+len(changed), len(c.views))
	c.stack.ReplaceFrom(first, changed...)
}

// partCount returns how many of some blocks are parts of the first.
func partCount(blocks []*block) int {
	count := 1
	for count < len(blocks) && blocks[count].continues && blocks[count].kind == blocks[0].kind {
		count++
	}
	return count
}

// blockView shows one block, which has a part in each section that it runs through.
type blockView struct {
	view  kit.View
	parts []*block
	// end is how many of the column's blocks there are up to and including these.
	end int
	// update is given the parts that are as before, and those that follow them now.
	update func(kept, changed []*block)
}

func newBlockView(parts []*block) *blockView {
	v := new(blockView)

	switch first := parts[0]; first.kind {
	case codeBlock:
		v.makeCode(parts)
		return v
	case textBlock:
		v.makeText()
	case tableBlock:
		v.makeTable(first.columns)
	case ruleBlock:
		v.view = kit.Separator()
		v.update = func(_, _ []*block) {}
	case listBlock:
		v.view = v.makeChildren(tightSpacing)
	case itemBlock:
		marker := kit.NewText(first.label, theme.MutedBody)
		v.view = kit.Row(4, marker, kit.Grow(v.makeChildren(tightSpacing))).AlignTop().PadEach(0, 0, 0, 6)
	case quoteBlock:
		bar := kit.NewDrawing(quoteBarWidth, 0, func(p *kit.Pen, r kit.Rect) { p.Fill(r, theme.Border, 1) })
		v.view = kit.Row(10, kit.FixedWidth(quoteBarWidth, bar), kit.Grow(v.makeChildren(theme.Spacing)))
	}

	v.show(parts)
	return v
}

func (v *blockView) canShow(parts []*block) bool {
	shown := v.parts[0]
	wanted := parts[0]
	return wanted.kind == shown.kind && wanted.label == shown.label && slices.Equal(wanted.columns, shown.columns)
}

func (v *blockView) show(parts []*block) {
	same := 0
	for same < len(parts) && same < len(v.parts) && parts[same] == v.parts[same] {
		same++
	}

	if same < len(parts) || same < len(v.parts) {
		v.parts = parts
		v.update(parts[:same], parts[same:])
	}
}

func (v *blockView) makeText() {
	text := new(kit.RichText).View()

	v.view = text
	v.update = func(kept, changed []*block) {
		offset := 0
		for _, part := range kept {
			offset += part.text.Len()
		}

		var texts []*kit.RichText
		for _, part := range changed {
			texts = append(texts, &part.text)
		}
		text.ReplaceFrom(offset, texts...)
	}
}

func (v *blockView) makeTable(columns []kit.TableColumn) {
	table := kit.NewTable(columns, nil)

	v.view = table
	v.update = func(kept, changed []*block) {
		index := 0
		for _, part := range kept {
			index += len(part.rows)
		}

		var rows []kit.TableRow
		for _, part := range changed {
			rows = append(rows, part.rows...)
		}
		table.ReplaceFrom(index, rows...)
	}
}

func (v *blockView) makeCode(parts []*block) {
	shown := codeOf(parts)
	view := NewCodeBlock(parts[0].label, shown)

	v.view = view
	v.parts = parts
	v.update = func(_, _ []*block) {
		if code := codeOf(v.parts); code != shown {
			shown = code
			view.SetText(code)
		}
	}
}

func codeOf(parts []*block) string {
	codes := make([]string, len(parts))
	for i, part := range parts {
		codes[i] = part.code
	}
	return strings.TrimRight(strings.Join(codes, ""), "\n")
}

// makeChildren returns the column for the blocks inside a list, an item or a quote.
func (v *blockView) makeChildren(spacing float32) *kit.Box {
	column := newBlockColumn(spacing)

	v.update = func(kept, changed []*block) {
		index := 0
		for _, part := range kept {
			index += len(part.children)
		}

		var children []*block
		for _, part := range changed {
			children = append(children, part.children...)
		}
		column.replaceFrom(index, children)
	}
	return column.stack
}
