//go:build !ci && !headless

package fynefix

import (
	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.4/glfw"
)

// ScreenSize returns the work area of the primary monitor in pixels, or zero if it is unknown.
//
// Fyne has no way to ask for it, so we ask GLFW. The import above must be the version that Fyne
// uses, and a window must exist already, so that Fyne has initialised GLFW.
func ScreenSize() fyne.Size {
	monitor := glfw.GetPrimaryMonitor()
	if monitor == nil {
		return fyne.Size{}
	}

	_, _, width, height := monitor.GetWorkarea()
	return fyne.NewSize(float32(width), float32(height))
}
