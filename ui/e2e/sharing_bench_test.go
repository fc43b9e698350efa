//go:build e2e

package e2e

import (
	"testing"
	"time"

	"a2adesk/storage"
)

// BenchmarkGuest times a command that goes through another process, against one that has the store to itself.
func BenchmarkGuest(b *testing.B) {
	agent := loadAgent(b)

	for _, c := range []struct {
		name string
		args []string
	}{
		{"send", []string{"send", "-a", agent, "--stream", "--record", "--text", "flood 1"}},
		{"flood", []string{"send", "-a", agent, "--stream", "--record", "--text", flood}},
		{"list", []string{"history", "list"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			shared := home(b.TempDir()).manyRuns(b, agent, 1000)
			alone := home(b.TempDir()).manyRuns(b, agent, 1000)

			owner, err := storage.Open(string(shared))
			if err != nil {
				b.Fatal(err)
			}
			defer owner.Close()

			compare(b,
				func() time.Duration { return timed(b, shared.command(headless, c.args...)) },
				func() time.Duration { return timed(b, alone.command(headless, c.args...)) },
			)
		})
	}
}
