package mcp

import (
	"os"
	"strings"
	"testing"
	"time"
)

// running counts a zombie as gone, since an orphan is not ours to reap.
func running(pid string) bool {
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func TestAServersChildrenEndWithIt(t *testing.T) {
	b := start(t, command("sound"))
	for _, end := range []func(){func() { b.send("", "die", "{}") }, func() { _ = b.stop() }} {
		pids := strings.Fields(b.send("", "spawn", "{}").Artifacts[0].Parts[0].Text())
		if !running(pids[0]) || !running(pids[1]) {
			t.Fatalf("%s are not both running", pids)
		}

		end()
		for deadline := time.Now().Add(time.Minute); running(pids[0]) || running(pids[1]); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("one of %s is left", pids)
			}
		}
	}
}
