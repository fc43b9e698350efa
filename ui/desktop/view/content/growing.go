package content

import (
	"context"
	"strings"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// maxParsedAtOnce is the most that is parsed on the UI thread. A stream of tokens stays below it.
const maxParsedAtOnce = 2 * usualWindow

// Growing shows a Markdown text that is still being written, exactly as Markdown would show it. More text costs
// the same however much there is already. Unlike the rest of the package, it belongs to the UI thread.
type Growing struct {
	*kit.Box
	column *blockColumn
	parsed *document
	// text is ahead of parsed while isParsing is set.
	text      string
	isParsing bool
}

// NewGrowing returns a view with no text.
func NewGrowing() *Growing {
	column := newBlockColumn(theme.Spacing)
	return &Growing{Box: kit.Column(0, column.stack), column: column, parsed: newDocument()}
}

// SetText shows the text so far. It may also be another text altogether. Much new text is parsed in the
// background, and so appears a moment later.
func (g *Growing) SetText(text string) {
	g.text = text
	if g.isParsing || text == g.parsed.source {
		return
	}

	previous := g.parsed
	if previous.bytesToParse(text) <= maxParsedAtOnce {
		g.show(previous.withText(text))
		return
	}

	g.isParsing = true
	loop.Go(func(context.Context) func() {
		parsed := previous.withText(text)

		return func() {
			g.isParsing = false
			if strings.HasPrefix(g.text, text) {
				g.show(parsed)
			}
			g.SetText(g.text)
		}
	})
}

func (g *Growing) show(parsed *document) {
	g.column.replaceFrom(parsed.blocksSince(g.parsed))
	g.parsed = parsed
	g.Refresh()
}
