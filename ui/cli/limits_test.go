package cli_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/dlclark/regexp2"
	"go.uber.org/goleak"

	"a2adesk/core/base/limit"
	"a2adesk/core/testkit/agenttest"
)

// capped fails a command that takes long, or allocates more than some bytes in all. Both caps are far
// from what a sound one needs, and far below what it takes to read input that is far over a limit.
func (t *terminal) capped(bytes, code int, says string, args ...string) {
	t.Helper()
	var before, after runtime.MemStats
	var stderr strings.Builder
	runtime.ReadMemStats(&before)
	got := t.runWith(t.Context(), append(args, "--timeout", time.Minute.String()), io.Discard, &stderr)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; got != code || !strings.Contains(stderr.String(), says) || used > uint64(bytes) {
		t.Errorf("%q: exit %d with %d MiB and %q, want %d and %q", args, got, used>>20, stderr.String(), code, says)
	}
}

func (t *terminal) fileOf(start string, size int) string {
	path := filepath.Join(t.TempDir(), "file.json")
	if err := errors.Join(os.WriteFile(path, []byte(start), 0o600), os.Truncate(path, int64(size))); err != nil {
		t.Fatal(err)
	}
	return path
}

// padded is a text with spaces after it, up to a size.
func padded(text string, size int) string { return text + strings.Repeat(" ", size-len(text)) }

func endless(w http.ResponseWriter) {
	for spaces := []byte(padded("", 1<<20)); ; {
		if _, err := w.Write(spaces); err != nil {
			return
		}
	}
}

func TestEachLimitJustUnderAndFarOver(test *testing.T) {
	before := goleak.IgnoreCurrent()
	test.Cleanup(func() {
		regexp2.StopTimeoutClock()
		goleak.VerifyNone(test, before)
	})

	const farOver, small = 1 << 30, 64 << 20
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), func(request agenttest.Request, reply agenttest.Reply) {
		text := request.At("/params/message/parts/0/text").Str()
		done := `{"jsonrpc":"2.0","id":"1","result":` + agenttest.Task("COMPLETED")
		verb, number, _ := strings.Cut(text, " ")
		amount, _ := strconv.Atoi(number)
		switch {
		case verb == "endless":
			endless(reply)
		case verb == "reply":
			reply.Respond(http.StatusOK, padded(done+"}", amount))
		case verb == "nest":
			reply.Respond(http.StatusOK, done+`,"x":`+strings.Repeat("[", amount-1)+strings.Repeat("]", amount-1)+"}")
		case verb == "redirect" && strings.Count(request.Line, "x") < amount:
			reply.Header().Set("Location", strings.TrimPrefix(request.Line, "POST ")+"x")
			reply.WriteHeader(http.StatusTemporaryRedirect)
		default:
			agenttest.CompleteAtOnce(request, reply)
		}
	})

	send := func(args ...string) []string { return append([]string{"send", "-a", agent.URL}, args...) }

	card := padded(strings.Replace(agenttest.WithSkill(""), "URL", agent.URL, 1), limit.Document.Bytes)
	maxBytes := 12 * limit.Document.Bytes
	t.capped(maxBytes, 0, "", "card", "inspect", "-a", t.fileOf(card, len(card)))
	t.capped(maxBytes, 1, "limit of 8 MiB", "card", "inspect", "-a", t.fileOf(card, farOver))
	endlessCard := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { endless(w) }))
	defer endlessCard.Close()

	t.capped(maxBytes, 1, "limit of 8 MiB", "card", "inspect", "-a", endlessCard.URL+"/card.json")

	t.capped(12*limit.Frame.Bytes, 0, "", send("--text", "reply "+strconv.Itoa(limit.Frame.Bytes))...)
	t.capped(8*limit.Frame.Bytes, 1, "limit of 64 MiB", send("--text", "endless")...)

	t.capped(40*limit.Attachment.Bytes, 0, "", send("--file", t.fileOf("", limit.Attachment.Bytes))...)
	t.capped(8*limit.Attachment.Bytes, 2, "limit of 32 MiB", send("--file", t.fileOf("", farOver))...)

	t.capped(small, 0, "", send("--text", "nest "+strconv.Itoa(limit.Depth))...)
	t.capped(small, 1, "limit of 256 levels", send("--text", "nest 1000000")...)

	t.capped(small, 0, "", send("--text", "redirect "+strconv.Itoa(limit.Redirects))...)
	t.capped(small, 1, "limit of 5 times", send("--text", "redirect 1000000")...)
}
