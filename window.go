//go:build !headless

package main

import (
	"context"
	"os"
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"a2adesk/assets"
	"a2adesk/core/fault"
	"a2adesk/ui/cli"
	_ "a2adesk/ui/earlyenv"
	"a2adesk/ui/shell"
)

func openWindow(ctx context.Context, window cli.Window) (err error) {
	noWindow := func(why string) error {
		return fault.New(fault.Internal, "The window cannot open: %s", why).WithHint(cli.SubcommandsHint)
	}
	if runtime.GOOS != "windows" && runtime.GOOS != "darwin" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return noWindow("there is no display, as neither DISPLAY nor WAYLAND_DISPLAY is set")
	}
	app.SetMetadata(fyne.AppMetadata{
		ID: setting("ID"), Name: setting("Name"), Version: window.Version,
		Icon: fyne.NewStaticResource("icon.svg", assets.Icon), Migrations: map[string]bool{"fyneDo": true},
	})
	desktop, ok := connect()
	if !ok {
		return noWindow("the display does not answer")
	}
	return shell.Run(ctx, desktop, window.Open, window.Agent)
}

// connect reports false if the display is set but is not there, which Fyne meets with a panic.
func connect() (window fyne.Window, ok bool) {
	defer func() { ok = recover() == nil }()
	return app.New().NewWindow(setting("Name")), true
}
