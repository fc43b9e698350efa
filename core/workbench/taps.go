package workbench

import (
	"context"
	"errors"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/run/trace"
	"a2adesk/core/serve/tap/faults"
	"a2adesk/core/serve/tap/recorder"
)

// TapsChanged is published when a tap is added, changed, started, stopped or deleted.
type TapsChanged struct{ event.Base }

// TapState is one of the user's taps at one moment.
type TapState struct {
	ID     string
	Name   string
	Agents []TappedAgent
	Faults []faults.Rule
	// Hits has the number of calls that each fault has applied to.
	Hits []int
	// MockedTrace is the trace that the mocked agents answer from, if any.
	MockedTrace trace.ID

	IsRecording bool
	// IsElsewhere is set while another window or command runs it, so that this one can only watch.
	IsElsewhere bool
	Counts      recorder.Counts
	// DemoRequest is set for the demo's tap, which can send that request through itself.
	DemoRequest string
}

// TappedAgent is one agent of a tap.
type TappedAgent struct {
	// ID is empty unless the agent is a saved one.
	ID   string
	Name string
	// Address is the agent's own, masked.
	Address string
	// URL is the address to hand to its callers. It stays the same when the tap is started again.
	URL         string
	CardChanges []string
	Skills      []TappedSkill
	IsMocked    bool
	// Fault says why the tap has no relay for the agent.
	Fault *fault.Fault
}

// TappedSkill is a skill that a fault can be limited to.
type TappedSkill struct {
	ID   string
	Name string
}

// Taps starts, stops and stores the user's taps. It is safe for concurrent use.
// Only List and Get may be called on the UI thread.
type Taps struct{}

// List returns the taps, oldest first.
func (t *Taps) List() []TapState { return nil }

// Get returns one tap.
func (t *Taps) Get(string) (TapState, bool) { return TapState{}, false }

// Create starts a new tap for some saved agents, and returns its id.
func (t *Taps) Create(context.Context, ...string) (string, error) { return "", errors.ErrUnsupported }

// StartDemo serves the trip team, taps it and its specialists, sends it a request, and returns the tap's id.
func (t *Taps) StartDemo(context.Context) (string, error) { return "", errors.ErrUnsupported }

// SendDemoRequest sends a text to the demo's team through its tap, and does not wait for the answer.
func (t *Taps) SendDemoRequest(_ context.Context, id, text string) error {
	return errors.ErrUnsupported
}

// AddAgent adds a saved agent to a tap.
func (t *Taps) AddAgent(_ context.Context, id, agentID string) error { return errors.ErrUnsupported }

// RemoveAgent takes the agent with a name out of a tap.
func (t *Taps) RemoveAgent(id, name string) error { return errors.ErrUnsupported }

// Rename changes a tap's name.
func (t *Taps) Rename(id, name string) error { return errors.ErrUnsupported }

// Start starts a stopped tap on the ports that it had.
func (t *Taps) Start(_ context.Context, id string) error { return errors.ErrUnsupported }

// Stop stops a tap until the user starts it again.
func (t *Taps) Stop(id string) error { return errors.ErrUnsupported }

// Delete stops a tap and forgets it. Its runs stay in the history.
func (t *Taps) Delete(id string) error { return errors.ErrUnsupported }

// SetFaults replaces a tap's faults.
func (t *Taps) SetFaults(id string, rules []faults.Rule) error { return errors.ErrUnsupported }

// Mock has the named agents of a tap answer from a trace. With no names, every call is passed on again.
func (t *Taps) Mock(id string, from trace.ID, names []string) error { return errors.ErrUnsupported }

// Resume starts the taps that were recording when the program last stopped.
func (t *Taps) Resume(context.Context) {}
