package crash_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"a2adesk/core/base/crash"
)

func TestMain(m *testing.M) {
	if folder := os.Getenv("CRASH_IN"); folder != "" {
		_ = crash.Watch(folder)
		go panic("on another goroutine")
		select {}
	}
	m.Run()
}

func TestTheNextStartSaysWhereTheLogIsOnce(t *testing.T) {
	folder := t.TempDir()
	child := exec.Command(os.Args[0])
	child.Env = append(os.Environ(), "CRASH_IN="+folder)
	if child.Run() == nil {
		t.Fatal("it did not crash")
	}

	last := crash.Watch(folder)
	logs, _ := filepath.Glob(filepath.Join(folder, "crash-*.log"))
	if last == nil || len(logs) != 1 || !strings.Contains(last.Hint, logs[0]) {
		t.Fatalf("told %+v of %v", last, logs)
	}
	if log, _ := os.ReadFile(logs[0]); !strings.Contains(string(log), "panic: on another goroutine") {
		t.Errorf("the log has %q", log)
	}
	if again := crash.Watch(folder); again != nil {
		t.Errorf("told again: %v", again)
	}
}
