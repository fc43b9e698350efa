//go:build e2e

package e2e

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"a2adesk/core/connect/client"
	"a2adesk/core/run/request"
	"a2adesk/core/workbench"
	"a2adesk/storage"
)

// converse stores a conversation with the only saved agent, which must be the load agent: that keeps to one context.
func (h home) converse(b *testing.B, turns int) {
	b.Helper()
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}

	store, err := storage.Open(string(h))
	must(err)
	bench, err := workbench.Open(store, client.New("test"))
	must(err)

	saved := bench.Agents.List()[0]
	found, err := saved.Card()
	must(err)
	agent, err := bench.ResolveSaved(saved, found)
	must(err)

	for turn := range turns {
		r, err := bench.Send(b.Context(), agent, request.Text(fmt.Sprint("chunks ", 100+turn%2)), nil)
		must(err)
		<-r.Done()
	}

	must(bench.Close())
}

// BenchmarkOpenAConversation times from the key that opens 1,000 stored turns until the last is on screen, against
// 10 turns. The window has just started.
func BenchmarkOpenAConversation(b *testing.B) {
	agent := loadAgent(b)

	open := func(turns int) func() time.Duration {
		s := newScreen(b)
		s.start("light", "-a", agent)
		s.stop(syscall.SIGTERM)
		s.converse(b, turns)

		return func() time.Duration {
			defer s.stop(syscall.SIGKILL) // Before it remembers the conversation.

			s.start("light")
			s.press("ctrl+k")
			s.typeText("chunks")

			start := time.Now()
			s.xdotool("key", "--delay", "0", "Return")
			waitFor(b, "the last turn", time.Millisecond, s.completed)

			return time.Since(start)
		}
	}

	compare(b, open(1000), open(10))
}
