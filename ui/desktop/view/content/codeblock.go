package content

import (
	"strings"
	"unicode/utf8"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// CodeBlock shows a fenced block of code in an answer. It is a kit.Text, so that a selection runs through it.
type CodeBlock struct {
	*kit.Box
	view *kit.Text
	// settled is the start of the code, which looks the same whatever follows. It is settledLength long in the view.
	settled       string
	settledLength int
}

// NewCodeBlock returns a block. The language is the fence's first word, and may be empty.
func NewCodeBlock(_, text string) *CodeBlock {
	b := &CodeBlock{view: new(kit.RichText).View()}
	b.Box = kit.Column(0, b.view).Pad(10, 8).Card()
	b.show(text)
	return b
}

// SetText shows the code so far, on the UI thread.
func (b *CodeBlock) SetText(text string) {
	b.show(text)
	b.Refresh()
}

func (b *CodeBlock) show(text string) {
	if !strings.HasPrefix(text, b.settled) {
		b.settled = ""
		b.settledLength = 0
	}

	// The last few bytes may be half of a character or of a line ending.
	end := len(b.settled)
	if len(text) > end+4*utf8.UTFMax {
		end = plainCut(text, len(text)-2*utf8.UTFMax)
	}

	var settling, open kit.RichText
	settling.Add(text[len(b.settled):end], theme.Code)
	open.Add(text[end:], theme.Code)
	b.view.ReplaceFrom(b.settledLength, &settling, &open)

	b.settled = text[:end]
	b.settledLength += settling.Len()
}
