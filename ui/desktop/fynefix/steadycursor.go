package fynefix

import (
	"runtime"

	"fyne.io/fyne/v2"
)

// WithSteadyCursor turns off the animations of app, which must be the current one, and returns the
// app to use in its place.
//
// Fyne fades the text cursor by repainting the whole window a dozen times a second, which is most of
// what an idle window costs. We wrap the app so that its settings say that animations are off. On
// macOS we cannot: there Fyne needs its own settings type when the theme changes.
func WithSteadyCursor(app fyne.App) fyne.App {
	if runtime.GOOS != "darwin" {
		fyne.SetCurrentApp(steadyApp{app})
	}
	return fyne.CurrentApp()
}

type steadyApp struct{ fyne.App }

func (a steadyApp) Settings() fyne.Settings { return steadySettings{a.App.Settings()} }

type steadySettings struct{ fyne.Settings }

func (steadySettings) ShowAnimations() bool { return false }
