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
	agent.Name = t.unusedName(agent.Name)

	options := relay.Options{ListenConfig: listen, Client: t.runs.Client(), Director: t, Observer: t.recorder}
	added, err := relay.Listen(&agent, options)
	if err != nil {
		return nil, err
	}

	t.relays.Store(new(append(slices.Clone(t.Relays()), added)))
	return added, nil
}

func (t *Tap) unusedName(wanted string) string {
	name := wanted
	hasName := func(r *relay.Relay) bool { return r.Agent.Name == name }

	for number := 2; slices.ContainsFunc(t.Relays(), hasName); number++ {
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

// Counts says how the recording has gone so far.
func (t *Tap) Counts() recorder.Counts { return t.recorder.Counts() }

// Direct implements relay.Director. Faults apply to mocks too.
func (t *Tap) Direct(call *relay.Call) relay.Plan {
	var plan relay.Plan
	if mocks := t.mocks.Load(); mocks != nil {
		plan = mocks.Direct(call)
	}

	return t.Faults.Apply(call, plan)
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
