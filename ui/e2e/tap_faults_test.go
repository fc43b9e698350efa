//go:build e2e

package e2e

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// serveTap runs a tap on one agent until the test ends, and returns its address.
func (h home) serveTap(t *testing.T, args ...string) string {
	t.Helper()
	t.Setenv("A2ADESK_HOME", string(h))

	isReady := func(line string) bool { return line == "ready" }
	_, address, _ := strings.Cut(serve(t, isReady, headless, append([]string{"serve", "tap"}, args...)...)[0], "\t")

	return address
}

func expectOfJSClient(t *testing.T, version string, args []string, patterns ...string) {
	t.Helper()

	script := filepath.Join("testdata", "interop", version, "faults.mjs")
	got, err := exec.Command("node", append([]string{script}, args...)...).CombinedOutput()

	if want := "^" + strings.Join(patterns, ".*\n") + ".*\n$"; err != nil || !regexp.MustCompile(want).Match(got) {
		t.Errorf("%v: got\n%swant\n%s", err, got, want)
	}
}

func TestTheJSClientsMeetEachFaultAndThenAMock(t *testing.T) {
	transports := []string{"jsonrpc", "rest", "grpc"}

	for _, version := range []string{"v1", "v03"} {
		h := home(t.TempDir())

		for _, transport := range transports {
			t.Run(version+" "+transport, func(t *testing.T) {
				address := h.serveTap(t, interopAgent(t, version),
					"--fault", "503,first=2",
					"--fault", "error=TaskNotFound,first=2",
					"--fault", "cut=2,first=2",
					"--fault", "hang,first=2",
					"--fault", "delay=10ms",
				)

				expectOfJSClient(t, version, []string{address, transport, "5", "4"},
					"send failed after 0:.*503", "stream failed after 0:.*503",
					"send failed after 0:.*(TaskNotFound|injected)", "stream failed after 0:.*(TaskNotFound|injected)",
					"send failed after 0", "stream failed after 2",
					"send gave up", "stream gave up",
					"send completed", "stream completed",
				)
			})
		}

		search := h.command(headless, "history", "search", "caller-")
		if got, _ := search.Output(); strings.Contains(string(got), "caller-") {
			t.Errorf("%s: the official client was found at fault:\n%s", version, got)
		}

		// The last trace is a stream on gRPC, and its agent has stopped.
		t.Run(version+" mocked", func(t *testing.T) {
			traces, err := h.command(headless, "history", "traces", "-o", "json").Output()
			id := regexp.MustCompile(`[0-9a-f]{32}`).Find(traces)
			if err != nil || id == nil {
				t.Fatalf("%v: %s", err, traces)
			}

			address := h.serveTap(t, "--mock", string(id))
			for _, transport := range transports {
				expectOfJSClient(t, version, []string{address, transport, "1", "0"}, "send completed", "stream completed")
			}
		})
	}
}
