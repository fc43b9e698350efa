//go:build ci || headless

package fynefix

import "fyne.io/fyne/v2"

// ScreenSize returns zero, for unknown: this build has no GLFW to ask.
func ScreenSize() fyne.Size { return fyne.Size{} }
