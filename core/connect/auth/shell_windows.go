package auth

import (
	"context"
	"os/exec"
	"syscall"
)

// shellCommand passes the line on unquoted, since cmd does not undo Go's quoting.
func shellCommand(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "cmd")
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /S /C "` + line + `"`, HideWindow: true}
	return command
}
