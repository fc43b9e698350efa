package theme

import "fyne.io/fyne/v2"

// The sizes that panes share.
const (
	RowHeight     = 28
	ControlHeight = 30
	PillHeight    = 20
	Radius        = 5
	// Margin is the space at a pane's edge.
	Margin = 16
	// Spacing is the space between a pane's controls.
	Spacing = 8
)

// Style is how text looks.
type Style struct {
	Size  float32
	Font  fyne.TextStyle
	Color Color
}

// The text styles.
var (
	Body      = Style{Size: 13, Color: Foreground}
	MutedBody = Body.WithColor(Muted)
	Strong    = Body.Bold()
	Caption   = Style{Size: 11.5, Color: Muted}
	Section   = Style{Size: 11, Color: Muted}.Bold()
	Heading   = Style{Size: 14, Color: Foreground}.Bold()
	Title     = Style{Size: 17, Color: Foreground}.Bold()
	Code      = Style{Size: 12, Font: fyne.TextStyle{Monospace: true}, Color: Foreground}
	ID        = Code.WithColor(Muted)
)

// WithColor returns the style in another colour.
func (s Style) WithColor(c Color) Style {
	s.Color = c
	return s
}

// Bold returns the style in bold.
func (s Style) Bold() Style {
	s.Font.Bold = true
	return s
}

// LineHeight is the distance between lines, in whole units so that text stays sharp.
func (s Style) LineHeight() float32 { return float32(int(s.Size*1.45 + 0.7)) }
