//go:build !windows

package loginpath

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"regexp"
	"syscall"
	"time"
)

const (
	systemPath = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
	// printPath means the same in every shell, including fish and csh. Its label sets it apart from any greeting.
	printPath = `/bin/sh -c 'echo; echo "login-path=$PATH"'`
)

var printedPath = regexp.MustCompile(`(?m)^login-path=(.+)$`)

// shellTimeout bounds each start of the shell. Tests shorten it.
var shellTimeout = 10 * time.Second

// shellPath returns the login shell's PATH, or "" if the shell does not tell.
func shellPath() string {
	// Tools such as nvm are set up only in an interactive shell, but that one may never get to the command.
	// csh takes -l only as its sole option.
	for _, options := range [][]string{{"-i", "-l"}, {"-l"}, {}} {
		if path := askShell(options); path != "" {
			return path
		}
	}

	return ""
}

func askShell(options []string) string {
	ctx, cancel := context.WithTimeout(context.Background(), shellTimeout)
	defer cancel()

	shell := exec.CommandContext(ctx, cmp.Or(os.Getenv("SHELL"), "/bin/sh"), append(options, "-c", printPath)...)
	shell.Env = append(os.Environ(), "PATH="+systemPath) // As at login, so that merge can tell what was inherited.
	shell.WaitDelay = time.Second                        // A daemon that the shell starts may keep its output open.

	// In a session of its own, an interactive shell cannot take over the terminal.
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	shell.Cancel = func() error { return syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) }

	output, _ := shell.Output() // The line counts even if the shell fails afterwards.
	match := printedPath.FindSubmatch(output)
	if match == nil {
		return ""
	}

	return string(match[1])
}
