//go:build unix

package storage

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"testing"
	"time"
)

func TestOnlyThisUserCanOpenTheSocket(t *testing.T) {
	folder := t.TempDir()
	shared := sharedFolderIn(folder)
	must(t, os.Chmod(folder, 0o755))
	must(t, os.Chmod(string(shared), 0o777))

	spawn(t, "hold", "open", folder).kill(t, 0) // This leaves its socket behind.
	join(t, folder)
	if isOwner(join(t, folder)) {
		t.Fatal("there are two owners")
	}

	for path, want := range map[string]fs.FileMode{
		string(shared):            fs.ModeDir | 0o700,
		shared.pathOf(socketName): fs.ModeSocket | 0o600,
	} {
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode() != want {
			t.Errorf("%s is %s, want %s", path, info.Mode(), want)
		}
	}
}

func TestASuspendedOwnerIsReportedRatherThanAwaited(t *testing.T) {
	folder := t.TempDir()
	owner := spawn(t, "hold", "open", folder)
	defer owner.kill(t, 0)

	guest := join(t, folder)
	beImpatient(t)

	var status syscall.WaitStatus
	must(t, owner.Process.Signal(syscall.SIGSTOP))
	_, err := syscall.Wait4(owner.Process.Pid, &status, syscall.WUNTRACED, nil)
	must(t, err)

	assertFails(t, guest.Bucket("b").Put("k", nil), fmt.Sprintf("(process %d) does not answer", owner.Process.Pid))
	assertFails(t, <-appendTo(guest, guest.NextRunID(), 0, anEntry), "does not answer")

	_, err = Open(folder)
	assertFails(t, err, "does not answer")

	silenceLimit = time.Minute
	must(t, owner.Process.Signal(syscall.SIGCONT))
	join(t, folder) // This waits until the owner is running.

	guest.guest.isOwnerSilent.Store(false) // A loaded machine may need more than the short wait.
	must(t, <-appendTo(guest, guest.NextRunID(), 0, anEntry))
}
