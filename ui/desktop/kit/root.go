package kit

import (
	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/theme"
)

// root is the window's content.
type root struct {
	Base
	content View
	least   func() fyne.Size
}

// NewRoot fills the window with a view, and gives the window its least size.
func NewRoot(content View, least func() fyne.Size) View {
	r := &root{content: content, least: least}
	r.Init(r)
	return r
}

func (r *root) MinSize() fyne.Size { return r.least() }

func (r *root) Draw(p *Pen, size fyne.Size) {
	p.Fill(Rect{W: 1, H: 1}, theme.Surface, 0) // Redraw refreshes this to have the window painted.
	p.Child(r.content, Whole(size))
	if Window().Canvas().Overlays().Top() == nil {
		drawTip(p, size)
	}
}

// Window returns the app's window.
func Window() fyne.Window {
	windows := fyne.CurrentApp().Driver().AllWindows()
	return windows[len(windows)-1]
}

// Copy puts text on the clipboard.
func Copy(text string) { fyne.CurrentApp().Clipboard().SetContent(text) }
