package workbench

// Of the processes that share a store, only the one that holds a local agent's claim serves it.

import (
	"context"
	"errors"

	"a2adesk/core/base/fault"
	"a2adesk/core/serve/local"
)

var errServedElsewhere = fault.New(fault.Usage, "Another A2A Desk window is serving this agent").
	WithHint("Stop it or change it there.")

func localClaim(agentID string) string { return "local-agent-" + agentID }

// updateClaim holds an agent's claim for as long as it is served. The caller holds changeMu.
func (l *LocalAgents) updateClaim(agentID string, isServed bool) {
	release, isHeld := l.claims[agentID]

	if isHeld && !isServed {
		release()
		delete(l.claims, agentID)
	}

	if !isHeld && isServed {
		if release, ok := l.runs.Claims().Claim(localClaim(agentID)); ok {
			l.claims[agentID] = release
		}
	}
}

// reloadLocals reads the stored specs. It stops any agent that another process has removed.
func (l *LocalAgents) reloadLocals() error {
	l.changeMu.Lock()
	defer l.changeMu.Unlock()

	ids, err := l.specs.Keys("")
	if err != nil {
		return err
	}

	latest := map[string]LocalState{}
	for _, id := range ids {
		spec, found, err := l.specs.Load(id)
		if err != nil {
			return err
		}
		if found {
			latest[id] = l.withStoredSpec(id, spec)
		}
	}

	l.mu.Lock()
	earlier := l.byID
	l.byID = latest
	l.mu.Unlock()

	for id, state := range earlier {
		if _, stays := latest[id]; !stays {
			err = errors.Join(err, stopAgent(state.Agent))
			l.updateClaim(id, false)
		}
	}

	l.client.Events.Publish(ServersChanged{})
	return err
}

// withStoredSpec returns an agent's state with a stored spec. One that is served here keeps its own.
func (l *LocalAgents) withStoredSpec(id string, spec local.Spec) LocalState {
	state, isKnown := l.Local(id)
	if state.Agent != nil {
		return state
	}
	if !isKnown {
		state.Topic = topicPrefix + id
	}

	// The stored copy has lost any secret that was typed here.
	if !spec.HasMaskedSecret() || !isKnown {
		state.Spec = spec
	}
	state.Spec.Stopped = spec.Stopped
	state.IsElsewhere = state.IsElsewhere || l.runs.Claims().IsClaimed(localClaim(id))

	return state
}

// leftLocals returns the agents that another process has ceased to serve since the last call.
func (l *LocalAgents) leftLocals() (ids []string) {
	var elsewhere []string

	l.mu.Lock()
	for id, state := range l.byID {
		if state.IsElsewhere {
			elsewhere = append(elsewhere, id)
		}
	}
	l.mu.Unlock()

	for _, id := range elsewhere {
		if !l.runs.Claims().IsClaimed(localClaim(id)) {
			l.setElsewhere(id, false)
			ids = append(ids, id)
		}
	}

	return ids
}

func (l *LocalAgents) setElsewhere(id string, isElsewhere bool) {
	l.mu.Lock()
	if state, isLocal := l.byID[id]; isLocal {
		state.IsElsewhere = isElsewhere
		l.byID[id] = state
	}
	l.mu.Unlock()

	l.client.Events.Publish(ServersChanged{})
}

// resumeLocal serves an agent that another process has left, unless the user stopped it there.
func (l *LocalAgents) resumeLocal(ctx context.Context, id string) {
	stored, found, _ := l.specs.Load(id) // If it cannot be read, the user can still start it.
	state, _ := l.Local(id)

	// Two windows would otherwise take turns for ever at an agent that cannot start.
	if found && !stored.Stopped && state.Fault == nil {
		_, _ = l.StartLocal(ctx, id, stored) // Its state has the fault.
	}
}
