package mcp

import (
	"errors"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// processGroup is a process and all its descendants, held in a job object.
type processGroup struct {
	job windows.Handle
}

func startProcessGroup(process *exec.Cmd) (processGroup, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return processGroup{}, err
	}

	process.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	if err := process.Start(); err != nil {
		return processGroup{}, errors.Join(err, windows.CloseHandle(job))
	}

	var assignErr error
	handleErr := process.Process.WithHandle(func(handle uintptr) {
		assignErr = windows.AssignProcessToJobObject(job, windows.Handle(handle))
	})
	if err := errors.Join(handleErr, assignErr); err != nil {
		return processGroup{}, errors.Join(err, process.Process.Kill(), process.Wait(), windows.CloseHandle(job))
	}

	return processGroup{job: job}, nil
}

// terminate kills the group, because Windows has no gentler way to stop a process without a console.
func (g processGroup) terminate() {
	g.kill()
}

func (g processGroup) kill() {
	_ = windows.TerminateJobObject(g.job, 1) // It may have ended already.
}

func (g processGroup) release() {
	_ = windows.CloseHandle(g.job)
}
