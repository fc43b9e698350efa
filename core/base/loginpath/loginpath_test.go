//go:build !windows

package loginpath

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

// useShell makes a shell that runs a profile, and then the command that it is given.
// It returns the file in which the shell notes each start.
func useShell(t *testing.T, profile string) (starts string) {
	folder := t.TempDir()
	starts = filepath.Join(folder, "starts")
	shell := filepath.Join(folder, "shell")

	script := "#!/bin/sh\nprintf x >>" + starts + "\n" + profile + "\nfor last; do :; done\neval \"$last\"\n"
	if err := os.WriteFile(shell, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}

	t.Setenv("SHELL", shell)
	t.Setenv("PATH", "/venv/bin:/usr/bin:/bin")
	t.Cleanup(func() { apply.Store(nil) })

	return starts
}

func TestTheShellIsAskedOnceAndOnlyWhenACommandNeedsIt(t *testing.T) {
	starts := useShell(t, `printf 'Welcome'; PATH="/home brew/bin:$PATH"`)

	Apply()
	Enable()
	if _, err := os.Stat(starts); err == nil {
		t.Fatal("the shell has been started")
	}

	Apply()
	Apply()

	if got := os.Getenv("PATH"); got != "/venv/bin:/home brew/bin:"+systemPath {
		t.Errorf("the PATH is %s", got)
	}
	if got, _ := os.ReadFile(starts); len(got) != 1 {
		t.Errorf("the shell was started %d times", len(got))
	}
}

func TestAShellThatFailsWhenInteractiveIsAskedAgain(t *testing.T) {
	useShell(t, `[ "$1" = -i ] && exit 1; PATH=/brew:/usr/bin:/bin`)

	Enable()
	Apply()

	if got := os.Getenv("PATH"); got != "/venv/bin:/brew:/usr/bin:/bin" {
		t.Errorf("the PATH is %s", got)
	}
}

func TestAShellThatHangsLeavesThePathAlone(t *testing.T) {
	useShell(t, "sleep 3600")

	original := shellTimeout
	shellTimeout = 50 * time.Millisecond
	defer func() { shellTimeout = original }()

	Enable()
	Apply()

	if got := os.Getenv("PATH"); got != "/venv/bin:/usr/bin:/bin" {
		t.Errorf("the PATH is %s", got)
	}
}
