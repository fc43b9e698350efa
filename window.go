//go:build !headless

package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"a2adesk/assets"
	"a2adesk/core/base/crash"
	"a2adesk/core/base/fault"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli"
	_ "a2adesk/ui/desktop/earlyenv"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/shell"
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

	defer func() { // Fyne meets a display that is set but is not there with a panic.
		if cause := recover(); strings.Contains(fmt.Sprint(cause), "GLFW library is not initialized") {
			err = noWindow("the display does not answer")
		} else if cause != nil {
			panic(cause)
		}
	}()

	folder, _ := workbench.DataFolder() // Opening the store says what is wrong.
	start := shell.Start{Agent: window.Agent, Preference: window.Preference, Version: window.Version, Folder: folder, Crash: crash.Watch(folder)}
	shown := kit.WithSteadyCursor(app.New()).NewWindow(setting("Name"))
	start.Screen = screenSize()
	return shell.Run(ctx, shown, window.Open, start)
}
