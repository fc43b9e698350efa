package shell

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/fynefix"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

var (
	firstSize = fyne.NewSize(1400, 860)
	leastSize = fyne.NewSize(900, 560)
	zooms     = []float32{0.8, 0.9, 1, 1.1, 1.3, 1.5, 1.7, 2} // Fyne rounds its scale to tenths.
)

// looks is the window's theme, zoom and size.
type looks struct {
	window fyne.Window
	mode   theme.Mode
	zoom   float32
	// first is the size to open at, before zooming.
	first  fyne.Size
	settle loop.Timer
}

func newLooks(window fyne.Window, kept preferences) *looks {
	l := &looks{window: window, mode: kept.Theme, zoom: 1, first: cmp.Or(kept.Size, firstSize)}
	if slices.Contains(zooms, kept.Zoom) {
		l.zoom = kept.Zoom
	}

	clear(kit.Dragged)
	maps.Copy(kit.Dragged, kept.Splitters)
	l.apply()
	return l
}

func (l *looks) apply() {
	settings := fyne.CurrentApp().Settings()
	fynefix.SetZoom(settings, l.zoom)
	settings.SetTheme(theme.Fyne(l.mode))
}

func scaled(size fyne.Size, by float32) fyne.Size { return fyne.NewSize(size.Width*by, size.Height*by) }

// fill sets the content. Zooming in never makes the window need a larger screen.
func (l *looks) fill(view kit.View) {
	l.window.SetContent(kit.NewRoot(view, func() fyne.Size { return scaled(leastSize, 1/max(l.zoom, 1)) }))
	l.window.Resize(scaled(l.first, 1/l.zoom))
}

// fit shrinks a window that would not fit in a screen of so many pixels, which is zero if it is not known.
func (l *looks) fit(screen fyne.Size) {
	const titleBar = 40
	size := l.window.Canvas().Size()
	room := scaled(screen, 1/l.window.Canvas().Scale())
	if !screen.IsZero() && (size.Width > room.Width || size.Height > room.Height) {
		l.window.Resize(size.Min(room.SubtractWidthHeight(0, titleBar)))
		l.window.CenterOnScreen()
	}
}

// size is the window's, as it would be without zoom.
func (l *looks) size() fyne.Size {
	if !l.window.FullScreen() {
		size := scaled(l.window.Canvas().Size(), l.zoom)
		l.first = fyne.NewSize(float32(int(size.Width+0.5)), float32(int(size.Height+0.5)))
	}
	return l.first
}

func (l *looks) setMode(mode theme.Mode) {
	l.mode = mode
	l.apply()
}

func (l *looks) step(direction int) {
	l.setZoom(zooms[min(max(slices.Index(zooms, l.zoom)+direction, 0), len(zooms)-1)])
}

// setZoom keeps the window's size on screen, where Fyne would keep the size of its content.
func (l *looks) setZoom(zoom float32) {
	size := l.size()
	l.zoom = zoom
	if !l.window.FullScreen() {
		l.window.Resize(scaled(size, 1/zoom))
	}

	l.apply()
	// The window has shrunk and grown again, and the frame in between can be the last that Fyne paints.
	l.settle.Start(100*time.Millisecond, func() { l.window.Canvas().Refresh(l.window.Content()) })
}
