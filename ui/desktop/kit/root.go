package kit

import (
	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/theme"
)

// root is the window's content.
type root struct {
	Base
	content View
	minSize func() fyne.Size
}

// NewRoot returns the content for a window that a view fills. It gives the window a minimum size.
func NewRoot(content View, minSize func() fyne.Size) View {
	r := &root{content: content, minSize: minSize}
	r.Init(r)
	return r
}

func (r *root) MinSize() fyne.Size { return r.minSize() }

func (r *root) Draw(p *Pen, size fyne.Size) {
	// This pixel is the object that redrawRoot refreshes to have the window repainted.
	p.Fill(Rect{W: 1, H: 1}, theme.Surface, 0)
	p.Child(r.content, Bounds(size))
	drawDragCatcher(p, size)

	if Window().Canvas().Overlays().Top() == nil {
		drawFloating(p, size)
		drawTooltip(p, size)
	}
}

// Window returns the app's window.
func Window() fyne.Window {
	windows := fyne.CurrentApp().Driver().AllWindows()
	return windows[len(windows)-1]
}

// Copy puts text on the clipboard.
func Copy(text string) { fyne.CurrentApp().Clipboard().SetContent(text) }
