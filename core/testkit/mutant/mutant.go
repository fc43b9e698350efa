// Package mutant serves one correct agent that can be given any one bug. Its test is the checks' mutation
// score: they must find every bug, on every binding, and nothing in the correct agent.
package mutant

import (
	"context"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host"
)

// Bug is one mistake in the agent. The zero value is none. Each function is optional.
type Bug struct {
	Name string
	// NeedsFullCoverage is set if only the contract tests' later inputs show the bug. Those cost many calls and are the
	// same on every interface, so it is sought on one.
	NeedsFullCoverage bool
	// Rules are the ids of the rules that describe the bug. A check must report one of them.
	Rules []string
	// Hangs is set if only a time limit can show the bug, so that its test needs a short one.
	Hangs bool
	// NeedsV1 is set if the bug is in something that 0.3 does not have.
	NeedsV1 bool

	// Enforces returns the input schema that the agent really applies, given the one on its card.
	Enforces func(published *jsondoc.Value) *jsondoc.Value
	// Admit returns the error that a message gets before any task starts, given the correct one. Either may be nil.
	// The input is the message's data, or else its text as a string.
	Admit func(input *jsondoc.Value, correct error) error
	// Result returns the result for an input, given the correct one. Both are strings for a text.
	Result func(input, correct *jsondoc.Value) *jsondoc.Value
	// Work carries out a turn, in place of the correct function.
	Work func(ctx context.Context, t *host.Turn, correct host.TurnFunc)
	// Serve changes anything else, such as the executor, the interceptors or the middleware. It is called once
	// for each server, so it may keep state.
	Serve func(agent *host.Agent)
}

// Start serves the agent with a bug on every interface until the test ends, and returns its base URL.
func Start(t testing.TB, bug Bug) (url string) {
	t.Helper()

	agent, err := newAgent(bug)
	if err != nil {
		t.Fatal(err)
	}

	server, err := host.Start(0, nil, agent)
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() {
		if err := server.Close(); err != nil {
			t.Error(err)
		}
	})

	return server.URL(agent)
}
