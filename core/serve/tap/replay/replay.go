// Package replay answers calls from a recorded trace, in place of the agents.
package replay

import (
	"errors"

	"a2adesk/core/run"
	"a2adesk/core/run/trace"
	"a2adesk/core/serve/tap/relay"
)

// Mocks answer for some agents of a trace. They are safe for concurrent use.
type Mocks struct{}

// Load reads the calls of a trace that went to the named agents.
func Load(*run.Manager, *trace.Trace, []string) (*Mocks, error) { return nil, errors.ErrUnsupported }

// Direct returns the zero plan for a call to an agent that is not mocked.
func (m *Mocks) Direct(*relay.Call) relay.Plan { return relay.Plan{} }

// Without returns the mocks of every agent but one.
func (m *Mocks) Without(string) *Mocks { return m }
