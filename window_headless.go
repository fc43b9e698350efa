//go:build headless

package main

import (
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/ui/cli"
)

func openWindow(context.Context, cli.Window) error {
	return fault.New(fault.Usage, "This is the headless build, which has no window").WithHint(cli.SubcommandsHint)
}
