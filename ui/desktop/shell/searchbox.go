package shell

import (
	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// searchBox looks like a text box, and opens the palette.
type searchBox struct {
	kit.Base
	open func()
}

func newSearchBox(open func()) *searchBox {
	box := &searchBox{open: open}
	box.Init(box)
	return box
}

func (b *searchBox) HeightFor(float32) float32 { return theme.ControlHeight }
func (b *searchBox) Tapped(*fyne.PointEvent)   { b.open() }

func (b *searchBox) Draw(p *kit.Pen, size fyne.Size) {
	r := kit.Whole(size)
	p.Frame(r, theme.Raised, theme.Border, theme.Radius)
	r = r.Inset(theme.Gap, 0)
	r.CutRight(p.TextRight(r, kit.Chord(fyne.KeyK), theme.Caption) + 4)
	p.Text(r, "Search or run a command", theme.Quiet)
}
