//go:build !headless

package main

import (
	"context"
	"os"
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"a2adesk/assets"
	"a2adesk/core/base/crash"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/loginpath"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli"
	"a2adesk/ui/desktop/fynefix"
	_ "a2adesk/ui/desktop/fynefix/earlyenv"
	"a2adesk/ui/desktop/shell"
)

// openWindow runs the desktop window until it is closed.
func openWindow(ctx context.Context, options cli.Window) (err error) {
	if !hasDisplay() {
		return noWindowError("there is no display, as neither DISPLAY nor WAYLAND_DISPLAY is set")
	}

	loginpath.Enable()
	fynefix.SetWindowClass(setting("ID"))
	app.SetMetadata(fyne.AppMetadata{
		ID:         setting("ID"),
		Name:       setting("Name"),
		Version:    options.Version,
		Icon:       fyne.NewStaticResource("icon.svg", assets.Icon),
		Migrations: map[string]bool{"fyneDo": true},
	})

	defer fynefix.RecoverNoDisplay(func() {
		err = noWindowError("the display does not answer")
	})

	folder, _ := workbench.DataFolder() // Opening the store reports the same error.
	start := shell.StartOptions{
		Agent:       options.Agent,
		Preference:  options.Preference,
		Workspace:   options.Workspace,
		Environment: options.Environment,
		Version:     options.Version,
		DataFolder:  folder,
		Crash:       crash.Watch(folder),
	}

	fyneApp := fynefix.WithSteadyCursor(app.New())
	window := fyneApp.NewWindow(setting("Name"))
	start.ScreenSize = fynefix.ScreenSize()

	return shell.Run(ctx, window, options.Open, start)
}

// hasDisplay reports whether the environment names a display, on the systems that need one named.
func hasDisplay() bool {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return true
	}
	return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

func noWindowError(reason string) error {
	return fault.New(fault.Internal, "The window cannot open: %s", reason).WithHint(cli.SubcommandsHint)
}
