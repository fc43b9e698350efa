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
	"a2adesk/ui/desktop/view/snippetview"
)

var (
	defaultSize = fyne.NewSize(1400, 860)
	minSize     = fyne.NewSize(640, 560)
	zoomLevels  = []float32{0.8, 0.9, 1, 1.1, 1.3, 1.5, 1.7, 2} // Fyne rounds its scale to tenths.
)

// looks is the window's theme, zoom and size.
type looks struct {
	window fyne.Window
	mode   theme.Mode
	zoom   float32
	// stageZoom takes the place of zoom while a team is presented, and is otherwise zero. It is not stored.
	stageZoom float32
	// windowedSize is the window's size without zoom, when it was last not full screen.
	windowedSize fyne.Size
	// isZooming is set from a change of zoom until the window has settled. Meanwhile its size means nothing.
	isZooming   bool
	settleTimer loop.Timer
}

func newLooks(window fyne.Window, stored preferences) *looks {
	l := &looks{
		window:       window,
		mode:         stored.Theme,
		zoom:         1,
		windowedSize: defaultSize,
	}

	if !stored.Size.IsZero() {
		l.windowedSize = stored.Size
	}
	if slices.Contains(zoomLevels, stored.Zoom) {
		l.zoom = stored.Zoom
	}

	clear(kit.SplitPositions)
	maps.Copy(kit.SplitPositions, stored.Splitters)
	snippetview.Language = stored.CodeLanguage
	l.apply()

	return l
}

func (l *looks) shownZoom() float32 { return cmp.Or(l.stageZoom, l.zoom) }

func (l *looks) apply() {
	settings := fyne.CurrentApp().Settings()
	fynefix.SetZoom(settings, l.shownZoom())
	settings.SetTheme(theme.ForFyne(l.mode))
}

func scaled(size fyne.Size, factor float32) fyne.Size {
	return fyne.NewSize(size.Width*factor, size.Height*factor)
}

func (l *looks) setContent(view kit.View) {
	l.window.SetContent(kit.NewRoot(view, l.minContentSize))
	l.restoreSize()
}

// minContentSize shrinks as the zoom grows, so that zooming in never makes the window need a larger screen.
func (l *looks) minContentSize() fyne.Size {
	return scaled(minSize, 1/max(l.shownZoom(), 1))
}

// fitScreen shrinks a window that is larger than the screen, whose size is in pixels, or zero if it is not known.
func (l *looks) fitScreen(screen fyne.Size) {
	const titleBarHeight = 40

	if screen.IsZero() {
		return
	}

	size := l.window.Canvas().Size()
	room := scaled(screen, 1/l.window.Canvas().Scale())
	if size.Width > room.Width || size.Height > room.Height {
		l.window.Resize(size.Min(room.SubtractWidthHeight(0, titleBarHeight)))
		l.window.CenterOnScreen()
	}
}

// unzoomedSize updates windowedSize, unless the window is full screen or zooming, and returns it.
func (l *looks) unzoomedSize() fyne.Size {
	size := scaled(l.window.Canvas().Size(), l.shownZoom())

	// Fyne rounds a zoomed size up, by which the window would grow a little with each change of zoom.
	change := size.Subtract(l.windowedSize)
	isResized := max(change.Width, -change.Width, change.Height, -change.Height) >= l.shownZoom()

	if isResized && !l.window.FullScreen() && !l.isZooming {
		l.windowedSize = fyne.NewSize(rounded(size.Width), rounded(size.Height))
	}

	return l.windowedSize
}

func rounded(length float32) float32 { return float32(int(length + 0.5)) }

func (l *looks) setMode(mode theme.Mode) {
	l.mode = mode
	l.apply()
}

// stepZoom moves up or down zoomLevels, and stops at either end.
func (l *looks) stepZoom(steps int) {
	level := slices.Index(zoomLevels, l.shownZoom()) + steps
	level = min(max(level, 0), len(zoomLevels)-1)

	l.setZoom(zoomLevels[level])
}

// setZoom changes the zoom that is shown.
func (l *looks) setZoom(zoom float32) {
	if l.stageZoom != 0 {
		l.setStageZoom(zoom)
		return
	}

	l.rezoom(func() { l.zoom = zoom })
}

func (l *looks) setStageZoom(zoom float32) { l.rezoom(func() { l.stageZoom = zoom }) }

// rezoom keeps the window's size on screen. Left alone, Fyne would keep the size of its content instead.
func (l *looks) rezoom(change func()) {
	const settleTime = 300 * time.Millisecond

	l.unzoomedSize()
	change()
	l.isZooming = true
	l.restoreSize()
	l.apply()

	// The window shrinks and grows again, and hears of each size late. Any of them may be the last that Fyne paints.
	l.settleTimer.Start(settleTime, func() {
		l.isZooming = false
		l.restoreSize()
		l.window.Canvas().Refresh(l.window.Content())
	})
}

// restoreSize gives the window its windowedSize at the present zoom, unless it is full screen.
func (l *looks) restoreSize() {
	if !l.window.FullScreen() {
		l.window.Resize(scaled(l.windowedSize, 1/l.shownZoom()))
	}
}
