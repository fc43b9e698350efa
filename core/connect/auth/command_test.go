//go:build !windows

package auth

import (
	"os"
	"path/filepath"
	"testing"

	"a2adesk/core/base/loginpath"
	"a2adesk/core/spec/card"
)

func TestACommandIsFoundOnTheLoginShellsPath(t *testing.T) {
	folder := t.TempDir()
	for name, script := range map[string]string{
		"shell":       "PATH=" + folder + `:$PATH; for last; do :; done; eval "$last"`,
		"print-token": "echo from-the-login-path",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
	}

	t.Setenv("SHELL", filepath.Join(folder, "shell"))
	t.Setenv("PATH", "/usr/bin:/bin")
	loginpath.Enable()

	p := newProcess(t)
	p.signIn(Credential{Slot: card.BearerSlot, Command: "print-token"})
	if got := p.sends(); got != "Bearer from-the-login-path" {
		t.Errorf("it sends %s", got)
	}
}
