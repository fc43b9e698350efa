package content

import (
	"slices"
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

// show does not schedule a redraw, so that a background job can fill a new column.
func (c *blockColumn) show(blocks []*block) {
	count := 0
	firstChanged := len(c.views)

	for len(blocks) > 0 {
		parts := blocks[:partCount(blocks)]
		blocks = blocks[len(parts):]

		switch {
		case count == len(c.views):
			c.views = append(c.views, newBlockView(parts))
		case slices.Equal(c.views[count].parts, parts):
			c.views[count].parts = parts // The slice that held them can then be freed.
		case c.views[count].canShow(parts):
			c.views[count].show(parts)
			firstChanged = min(firstChanged, count)
		default:
			c.views[count] = newBlockView(parts)
			firstChanged = min(firstChanged, count)
		}
		count++
	}

	c.views = slices.Delete(c.views, count, len(c.views))
	firstChanged = min(firstChanged, count)

	var changed []kit.View
	for _, shown := range c.views[firstChanged:] {
		changed = append(changed, shown.view)
	}
	c.stack.ReplaceFrom(firstChanged, changed...)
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

	v.parts = parts
	v.update(parts[:same], parts[same:])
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

	v.update = func(_, _ []*block) {
		var children []*block
		for _, part := range v.parts {
			children = append(children, part.children...)
		}
		column.show(children)
	}
	return column.stack
}
