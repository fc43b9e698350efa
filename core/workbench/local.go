package workbench

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/serve/local"
	"a2adesk/core/serve/mock"
	"a2adesk/core/workbench/agents"
)

// LocalState is the state of one of the user's local agents.
type LocalState struct {
	Spec local.Spec
	// Agent is nil while it is not being served. Fault then says why, unless the user stopped it.
	Agent *local.Agent
	Fault *fault.Fault
	// IsElsewhere is set while another process serves it.
	IsElsewhere bool
	// Topic is the traffic topic under which the requests that it receives are logged.
	Topic string
}

// topicPrefix starts the traffic topic of every local agent.
const topicPrefix = "received-"

// LocalAgents starts, stops and stores the agents that the user serves from this program.
// Each of them is also a saved agent, and goes by that agent's id. It is safe for concurrent use.
type LocalAgents struct {
	client   *client.Client
	registry *agents.Registry
	runs     *run.Manager
	specs    kv.Records[local.Spec]

	// changeMu serializes starts, stops and changes of behaviour.
	changeMu sync.Mutex
	// claims releases the claim of each agent that is served here. ChangeMu guards it.
	claims map[string]func()

	// mu guards byID, and is only held briefly.
	mu   sync.Mutex
	byID map[string]LocalState
	// closed is written with both locks held, so either is enough to read it.
	closed    bool
	refreshes sync.WaitGroup
}

// newLocalAgents reads the stored agents, and starts none of them.
func newLocalAgents(
	c *client.Client, registry *agents.Registry, runs *run.Manager, bucket kv.Bucket,
) (*LocalAgents, error) {
	l := &LocalAgents{
		client:   c,
		registry: registry,
		runs:     runs,
		specs:    kv.Records[local.Spec]{Bucket: bucket},
		claims:   map[string]func(){},
	}

	return l, l.reloadLocals()
}

// Local returns the state of a saved agent, if it is a local one.
func (l *LocalAgents) Local(agentID string) (LocalState, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()

	state, isLocal := l.byID[agentID]
	return state, isLocal
}

// setState replaces an agent's state, stores its spec, and publishes the change.
func (l *LocalAgents) setState(agentID string, state LocalState) error {
	l.mu.Lock()
	l.byID[agentID] = state
	l.mu.Unlock()

	// Whoever sees the spec or the claim change must find the other one up to date.
	if state.Agent != nil {
		l.updateClaim(agentID, true)
	}
	err := l.specs.Save(agentID, state.Spec.Masked())
	l.updateClaim(agentID, state.Agent != nil)

	l.client.Events.Publish(ServersChanged{})

	return err
}

// refreshCard fetches the card of the agent with a topic again, in the background.
func (l *LocalAgents) refreshCard(topic string) {
	l.mu.Lock()
	defer l.mu.Unlock()

	if l.closed {
		return
	}

	for id, state := range l.byID {
		if state.Topic == topic {
			l.refreshes.Go(func() { l.registry.Refresh(context.Background(), id, false) })
		}
	}
}

// SetMockBehaviour changes how a mock treats its next tasks. It does nothing for any other agent.
func (l *LocalAgents) SetMockBehaviour(agentID string, behaviour mock.Behaviour) error {
	l.changeMu.Lock()
	defer l.changeMu.Unlock()

	state, isLocal := l.Local(agentID)
	if !isLocal || state.Spec.Kind != local.Mock {
		return nil
	}

	if state.IsElsewhere {
		return errServedElsewhere
	}

	state.Spec.Behaviour = behaviour
	if state.Agent != nil {
		state.Agent.Mock.SetBehaviour(behaviour)
	}

	return l.setState(agentID, state)
}

// StopLocal stops serving an agent until the user starts it again.
func (l *LocalAgents) StopLocal(agentID string) error {
	l.changeMu.Lock()
	defer l.changeMu.Unlock()

	state, _ := l.Local(agentID)
	if state.Agent == nil {
		return nil
	}

	stopErr := state.Agent.Stop()
	l.registry.Refresh(context.Background(), agentID, true) // This marks it as offline in the list.

	state.Agent = nil
	state.Spec.Stopped = true

	return errors.Join(stopErr, l.setState(agentID, state))
}

// removeLocal stops an agent and deletes its spec, if it is a local one.
func (l *LocalAgents) removeLocal(agentID string) error {
	state, isLocal := l.Local(agentID)
	if !isLocal {
		return nil
	}

	stopErr := l.StopLocal(agentID)

	l.mu.Lock()
	delete(l.byID, agentID)
	l.mu.Unlock()

	return errors.Join(stopErr, l.specs.Delete(agentID), l.signOutIfUnused(state.Spec.MCP.AccountID()))
}

// signOutIfUnused deletes the credentials for an MCP server, unless another bridge needs them.
func (l *LocalAgents) signOutIfUnused(accountID string) error {
	l.mu.Lock()
	states := slices.Collect(maps.Values(l.byID))
	l.mu.Unlock()

	isUsed := slices.ContainsFunc(states, func(s LocalState) bool { return s.Spec.MCP.AccountID() == accountID })
	if accountID == "" || isUsed {
		return nil
	}

	return l.client.Accounts.For(accountID).SignOut()
}

// ResumeLocals starts the agents that were being served when the program last stopped.
// An agent that fails to start has the reason in its Fault.
func (l *LocalAgents) ResumeLocals(ctx context.Context) {
	// They start in parallel, because an MCP server may take half a minute.
	var starts sync.WaitGroup
	for _, agent := range l.registry.List() {
		state, isLocal := l.Local(agent.ID)
		if !isLocal || state.Spec.Stopped || state.Agent != nil {
			continue
		}

		starts.Go(func() {
			_, _ = l.StartLocal(ctx, agent.ID, state.Spec)
		})
	}

	starts.Wait()
}

// stopLocals stops every agent at shutdown. They are not marked as stopped, so ResumeLocals starts them again.
func (l *LocalAgents) stopLocals() error {
	l.changeMu.Lock()
	defer l.changeMu.Unlock()

	l.mu.Lock()
	states := slices.Collect(maps.Values(l.byID))
	l.closed = true
	l.mu.Unlock()

	var errs []error
	for _, state := range states {
		errs = append(errs, stopAgent(state.Agent))
	}

	l.refreshes.Wait()
	return errors.Join(errs...)
}

// stopAgent stops an agent, which may be nil.
func stopAgent(agent *local.Agent) error {
	if agent == nil {
		return nil
	}
	return agent.Stop()
}

// StartMock serves a mock with a copy of a saved agent's card. Unless replay is zero, the mock replays that run.
func (l *LocalAgents) StartMock(ctx context.Context, agentID string, replay run.ID) (agents.Agent, error) {
	original, listed := l.registry.Get(agentID)
	if !listed {
		return original, fault.New(fault.Usage, "A mock needs the agent's card, and the agent is not in the list").
			WithHint("Add it first.")
	}

	// Anyone on the machine can read a mock's card, so it must not be the extended one.
	public, err := l.registry.PublicCard(original)
	if err != nil {
		return original, err
	}

	mocked, err := l.StartLocal(ctx, "", local.Spec{Kind: local.Mock, Card: public.Doc, Replay: replay})
	if err != nil {
		return mocked, err
	}

	suffix := " (mock)"
	if replay != 0 {
		suffix = " (replay)"
	}
	mocked.Nickname = original.Name() + suffix

	err = l.registry.Edit(mocked.ID, func(r *agents.Record) { r.Nickname = mocked.Nickname })
	return mocked, err
}
