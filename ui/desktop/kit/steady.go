package kit

import (
	"runtime"

	"fyne.io/fyne/v2"
)

// WithSteadyCursor makes an app the current one, with its animations off. Fyne fades a text cursor by
// repainting the whole window a dozen times a second, which is most of what an idle window costs.
func WithSteadyCursor(app fyne.App) fyne.App {
	if runtime.GOOS != "darwin" { // There Fyne needs its own type of settings when the theme changes.
		fyne.SetCurrentApp(steadyApp{app})
	}
	return fyne.CurrentApp()
}

type steadyApp struct{ fyne.App }

func (a steadyApp) Settings() fyne.Settings { return steadySettings{a.App.Settings()} }

type steadySettings struct{ fyne.Settings }

func (steadySettings) ShowAnimations() bool { return false }
