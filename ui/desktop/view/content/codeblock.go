package content

import (
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
)

const (
	maxLanguageLength = 40
	// maxColouredTokens is how many tokens of a line have colour. Each is drawn by itself, and a screen full of
	// digits would take over 100 MB.
	maxColouredTokens = 120
	// maxColouredBytes is how much of a block has colour, which takes many times the memory of its text.
	maxColouredBytes = 256 << 10
	copiedDuration   = 2 * time.Second
)

// CodeBlock shows a fenced block of code in an answer, in colour and with a button that copies it.
type CodeBlock struct {
	*kit.Box
	language *syntax.Language
	text     string
	body     *kit.Text
	// settled is how far the colours are final, whatever is appended to the text.
	settled colouring

	copyButton *kit.Button
	copied     loop.Timer
}

// colouring is a point that the colouring of a text has reached.
type colouring struct {
	scanner syntax.Scanner
	// shownBytes is the length of the body up to here. It differs from the text's where there are tabs.
	shownBytes int
	// lineTokens counts the tokens so far on the line.
	lineTokens int
	// readBytes is how much of the text has had an effect on the colours up to here.
	readBytes int
}

// NewCodeBlock returns a block. The language is the fence's first word, and may be empty.
func NewCodeBlock(language, text string) *CodeBlock {
	b := &CodeBlock{language: syntax.Named(language), body: kit.NewText("", theme.Code)}
	b.settled.scanner = b.language.Scanner()
	b.copyButton = kit.NewButton(kit.SmallLink, "Copy", b.copy)

	title := kit.NewLabel(human.Line(language, maxLanguageLength), theme.Caption)
	header := kit.Row(theme.Spacing, kit.Grow(title), b.copyButton).Pad(10, 4).WithHairlines(kit.Bottom)
	b.Box = kit.Column(0, header, kit.Column(0, b.body).Pad(10, 8)).Card()

	b.colour(text)
	return b
}

// SetText shows the code so far, on the UI thread. If that has only grown, only its last line is read again.
func (b *CodeBlock) SetText(text string) {
	if text != b.text {
		b.colour(text)
		b.Refresh()
	}
}

func (b *CodeBlock) colour(text string) {
	if !strings.HasPrefix(text, b.text[:b.settled.readBytes]) {
		b.settled = colouring{scanner: b.language.Scanner()}
	}
	b.text = text

	var rich kit.RichText
	start := b.settled.shownBytes

	for at := b.settled; at.scanner.Offset < len(text); {
		token := at.scanner.Next(text)
		endsLine := text[token.Start] == '\n'

		style := theme.Code
		if at.lineTokens < maxColouredTokens && token.Start < maxColouredBytes {
			style.Color = code.ColorOf(token.Kind)
		}

		shown := text[token.Start:token.End]
		if token.End == len(text) || text[token.End] == '\n' {
			shown = strings.TrimSuffix(shown, "\r")
		}
		rich.Add(shown, style)

		at.shownBytes = start + rich.Len()
		at.readBytes = token.Start + syntax.Lookahead
		at.lineTokens++
		if endsLine {
			at.readBytes = token.End
			at.lineTokens = 0
		}
		if at.readBytes <= len(text) {
			b.settled = at
		}
	}

	b.body.ReplaceFrom(start, &rich)
}

func (b *CodeBlock) copy() {
	kit.Copy(b.text)
	b.copyButton.SetLabel("Copied")
	b.copied.Start(copiedDuration, func() { b.copyButton.SetLabel("Copy") })
}
