package content

import "a2adesk/ui/desktop/kit"

// CodeBlock shows a fenced block of code in an answer.
type CodeBlock struct{ *kit.Box }

// NewCodeBlock returns a block. The language is the fence's first word, and may be empty.
func NewCodeBlock(_, text string) *CodeBlock { return &CodeBlock{Box: kit.Column(0, Code(text))} }

// SetText shows the code so far, on the UI thread.
func (b *CodeBlock) SetText(text string) { b.Set(Code(text)) }
