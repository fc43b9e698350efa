package cli_test

import (
	"os"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"
)

// TestMain keeps the developer's own keychain and credentials out of the tests.
func TestMain(m *testing.M) {
	keyring.MockInit()
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "A2ACLI_") {
			_ = os.Unsetenv(name)
		}
	}

	os.Exit(m.Run())
}

// expect runs a command that must end with a code and, on either stream, say some things.
func (t *terminal) expect(code int, says string, args ...string) outcome {
	t.Helper()
	got := t.run(args...)
	for want := range strings.SplitSeq(says, "|") {
		if got.code != code || !strings.Contains(got.stdout+got.stderr, want) {
			t.Errorf("%q: want %d and %q, got %+v", args, code, want, got)
			break
		}
	}
	return got
}

var everyTransport = []string{"jsonrpc", "rest", "grpc", "websocket"}

// onEveryBinding expects the same of a message on each.
func (t *terminal) onEveryBinding(code int, says string, args ...string) {
	t.Helper()
	for _, transport := range everyTransport {
		t.expect(code, says, append([]string{"send", "task", "--transport", transport}, args...)...)
	}
}

const completed = "State: completed"
