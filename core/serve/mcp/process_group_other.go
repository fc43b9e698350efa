//go:build !windows

package mcp

import (
	"os/exec"
	"syscall"
)

// processGroup is a process and all its descendants. Signalling a group that has ended fails harmlessly.
type processGroup struct {
	id int
}

func startProcessGroup(process *exec.Cmd) (processGroup, error) {
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := process.Start(); err != nil {
		return processGroup{}, err
	}
	return processGroup{id: process.Process.Pid}, nil
}

func (g processGroup) terminate() {
	_ = syscall.Kill(-g.id, syscall.SIGTERM)
}

func (g processGroup) kill() {
	_ = syscall.Kill(-g.id, syscall.SIGKILL)
}

func (processGroup) release() {}
