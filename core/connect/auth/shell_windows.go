package auth

import (
	"context"
	"os/exec"
	"syscall"
)

// shell hands the line over as it is, since cmd does not undo Go's quoting.
func shell(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "cmd")
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /S /C "` + line + `"`, HideWindow: true}
	return command
}
