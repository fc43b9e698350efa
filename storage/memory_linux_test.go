//go:build !race

package storage

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"a2adesk/core/base/fault"
)

// The race detector needs more address space than this test leaves.
func TestLittleAddressSpaceIsEnoughOrIsNamed(t *testing.T) {
	const childVariable = "A2ADESK_TEST_CHILD"
	if os.Getenv(childVariable) == "" { // The limit must harm no other test.
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), childVariable+"=1")
		if out, err := child.CombinedOutput(); err != nil || strings.Contains(string(out), "FAIL") {
			t.Errorf("%v\n%s", err, out)
		}
		return
	}

	var usedPages uint64
	_, err := fmt.Sscan(string(read(t, "/proc/self/statm")), &usedPages)
	must(t, err)
	room := usedPages*uint64(os.Getpagesize()) + 700<<20
	must(t, syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: room, Max: room}))

	folder := t.TempDir()
	fill(t, folder, 1)
	s := open(t, folder)
	must(t, s.Compact(t.Context()))
	must(t, s.Close())

	must(t, os.Truncate(pathIn(folder), 4<<30))
	_, err = Open(folder)
	failure := fault.From(err)
	if err == nil || !strings.Contains(failure.Message, "memory") || !strings.Contains(failure.Hint, "ulimit -v") {
		t.Errorf("got %+v", failure)
	}
}
