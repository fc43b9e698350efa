// Package tap stands between other programs and the agents that they call, and records their calls as runs.
package tap

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"a2adesk/core/run"
	"a2adesk/core/serve/host"
	"a2adesk/core/serve/tap/callers"
	"a2adesk/core/serve/tap/faults"
	"a2adesk/core/serve/tap/recorder"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/serve/tap/replay"
)

// Tap is a relay for each of some agents, with one record, one set of faults and one of mocks.
// It is safe for concurrent use.
type Tap struct {
	ID     string
	Faults faults.Set
	// Watch, if it is set before an agent is added, is told of each call as it ends. It must not block.
	Watch func(Passed)

	runs     *run.Manager
	recorder *recorder.Recorder
	// relays is replaced, and never changed.
	relays atomic.Pointer[[]*relay.Relay]
	mocks  atomic.Pointer[replay.Mocks]
}

// New returns a tap with no agents.
func New(id string, runs *run.Manager) *Tap {
	t := &Tap{ID: id, runs: runs, recorder: recorder.New(runs, id, callers.NewJudge())}
	t.relays.Store(new([]*relay.Relay))

	return t
}

// Add starts a relay for an agent, which gets a number if another has its name. Only one goroutine may add or remove.
func (t *Tap) Add(agent relay.Agent, listen host.ListenConfig) (*relay.Relay, error) {
	agent.Name = UnusedName(agent.Name, func(name string) bool { return t.Relay(name) != nil })

	added, err := relay.Listen(&agent, relay.Options{
		ListenConfig: listen,
		Client:       t.runs.Client(),
		Director:     t,
		Observer:     t,
		HasMocks:     func() bool { return t.Mocks().Has(agent.Name) },
	})
	if err != nil {
		return nil, err
	}

	t.relays.Store(new(append(slices.Clone(t.Relays()), added)))
	return added, nil
}

// UnusedName returns a name, with a number after it if it is taken.
func UnusedName(wanted string, isTaken func(name string) bool) string {
	name := wanted
	for number := 2; isTaken(name); number++ {
		name = fmt.Sprintf("%s %d", wanted, number)
	}

	return name
}

// Remove closes one of the tap's relays.
func (t *Tap) Remove(removed *relay.Relay) error {
	isRemoved := func(r *relay.Relay) bool { return r == removed }
	t.relays.Store(new(slices.DeleteFunc(slices.Clone(t.Relays()), isRemoved)))

	return removed.Close()
}

// Relays returns the relays in the order in which they were added.
func (t *Tap) Relays() []*relay.Relay { return *t.relays.Load() }

// Relay returns the relay of the agent with a name, or nil.
func (t *Tap) Relay(name string) *relay.Relay {
	for _, r := range t.Relays() {
		if r.Agent.Name == name {
			return r
		}
	}

	return nil
}

// Agents returns the relays' agents.
func (t *Tap) Agents() []*relay.Agent {
	var agents []*relay.Agent
	for _, r := range t.Relays() {
		agents = append(agents, r.Agent)
	}

	return agents
}

// SetMocks has mocks answer in place of their agents. With nil, every call is passed on again.
func (t *Tap) SetMocks(mocks *replay.Mocks) { t.mocks.Store(mocks) }

// Mocks returns the mocks, or nil.
func (t *Tap) Mocks() *replay.Mocks { return t.mocks.Load() }

// StopMocking has one agent's calls passed on again. Only the goroutine that sets the mocks may call it.
func (t *Tap) StopMocking(name string) {
	if mocks := t.mocks.Load(); mocks != nil {
		t.mocks.Store(mocks.Without(name))
	}
}

// Counts says how the recording has gone so far.
func (t *Tap) Counts() recorder.Counts { return t.recorder.Counts() }

// Direct implements relay.Director. Faults apply to mocks too.
func (t *Tap) Direct(call *relay.Call) relay.Plan {
	plan := t.Faults.Direct(call)

	// A call that a fault keeps from the agent must not use up one of its mock's answers.
	mocks := t.mocks.Load()
	if mocks == nil || plan.Reply != nil || plan.Hangs {
		return plan
	}

	mocked := mocks.Direct(call)
	mocked.Delay = plan.Delay
	mocked.Injected = plan.Injected

	if plan.Cuts {
		mocked.Cuts = true
		mocked.CutAfter = plan.CutAfter
	}
	return mocked
}

// Close drops the callers' connections, and records what is still waiting.
func (t *Tap) Close() error {
	var errs []error
	for _, r := range t.Relays() {
		errs = append(errs, r.Close())
	}
	t.recorder.Close()

	return errors.Join(errs...)
}
