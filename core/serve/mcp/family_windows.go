package mcp

import (
	"errors"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// family is a process with all that it starts, as a job.
type family struct{ job windows.Handle }

func startFamily(process *exec.Cmd) (family, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return family{}, err
	}

	process.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	if err := process.Start(); err != nil {
		return family{}, errors.Join(err, windows.CloseHandle(job))
	}

	var refused error
	err = process.Process.WithHandle(func(handle uintptr) { refused = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	if err = errors.Join(err, refused); err != nil {
		return family{}, errors.Join(err, process.Process.Kill(), process.Wait(), windows.CloseHandle(job))
	}

	return family{job}, nil
}

// terminate has no gentler way with a process that lacks a console.
func (f family) terminate() { f.kill() }

func (f family) kill() { _ = windows.TerminateJobObject(f.job, 1) } // It may have ended.

func (f family) release() { _ = windows.CloseHandle(f.job) }
