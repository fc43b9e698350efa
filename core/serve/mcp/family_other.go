//go:build !windows

package mcp

import (
	"os/exec"
	"syscall"
)

// family is a process with all that it starts, as a process group. Signalling one that has ended fails, harmlessly.
type family struct{ group int }

func startFamily(process *exec.Cmd) (family, error) {
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := process.Start(); err != nil {
		return family{}, err
	}
	return family{process.Process.Pid}, nil
}

func (f family) terminate() { _ = syscall.Kill(-f.group, syscall.SIGTERM) }

func (f family) kill() { _ = syscall.Kill(-f.group, syscall.SIGKILL) }

func (family) release() {}
