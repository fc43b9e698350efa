package content

import "a2adesk/ui/desktop/kit"

// Growing shows a Markdown text that is still being written. Unlike the rest of the package, it belongs to the UI thread.
type Growing struct {
	*kit.Box
	text string
}

// NewGrowing returns a view with no text.
func NewGrowing() *Growing { return &Growing{Box: kit.Column(0)} }

// SetText shows the text so far. It may also be another text altogether.
func (g *Growing) SetText(text string) {
	if text != g.text {
		g.text = text
		g.Set(Markdown(text))
	}
}
