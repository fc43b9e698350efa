package shell

import (
	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// searchBox looks like a text box, and opens the palette when it is clicked.
type searchBox struct {
	kit.Base
	openPalette func()
}

func newSearchBox(openPalette func()) *searchBox {
	box := &searchBox{openPalette: openPalette}
	box.Init(box)

	return box
}

// HeightFor implements kit.View.
func (b *searchBox) HeightFor(float32) float32 { return theme.ControlHeight }

// Tapped implements fyne.Tappable.
func (b *searchBox) Tapped(*fyne.PointEvent) { b.openPalette() }

// Draw implements kit.View.
func (b *searchBox) Draw(p *kit.Pen, size fyne.Size) {
	r := kit.Bounds(size)
	p.Rectangle(r, theme.Raised, theme.Border, theme.Radius)

	r = r.Inset(theme.Spacing, 0)
	shortcutWidth := p.TextRight(r, kit.ShortcutLabel(paletteKey), theme.Caption)
	r.CutRight(shortcutWidth + 4)
	p.Text(r, "Search or run a command", theme.MutedBody)
}
