package workbench

import (
	"context"
	"crypto/rand"
	"errors"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/serve/host"
	"a2adesk/core/serve/local"
	"a2adesk/core/serve/mock"
	"a2adesk/core/spec/card"
	"a2adesk/core/workbench/agents"
)

// startAttempt is one call of StartLocal, with what is needed to undo it.
type startAttempt struct {
	// agentID is empty for a new agent, and previous is then zero.
	agentID  string
	previous LocalState
	// next is the state that the agent will have if it starts.
	next LocalState
	// opened is the new agent, before it listens. It is nil if it could not be opened.
	opened *local.Agent
	// tookPort is set if the previous agent was told to stop listening, to free its port.
	tookPort bool
}

// StartLocal serves a new agent and adds it to the list or, given an id, restarts that agent with a spec.
// If that fails, nothing of a new agent remains, and an agent that was being served still is.
func (l *LocalAgents) StartLocal(ctx context.Context, agentID string, spec local.Spec) (agents.Agent, error) {
	if agentID != "" {
		release, isClaimed := l.runs.Claims().Claim(localClaim(agentID))
		if !isClaimed {
			l.setElsewhere(agentID, true)
			return agents.Agent{}, errServedElsewhere
		}
		defer release()
	}

	current, _ := l.Local(agentID)
	next := LocalState{Spec: spec, Topic: current.Topic}
	if next.Topic == "" {
		next.Topic = topicPrefix + rand.Text()
	}

	// Opening may be slow, so it is done before taking the lock.
	opened, err := l.openAgent(ctx, next)

	l.changeMu.Lock()
	defer l.changeMu.Unlock()

	previous, exists := l.Local(agentID)
	wasRemoved := agentID != "" && !exists
	if l.closed || wasRemoved {
		if err == nil {
			err = fault.New(fault.Stopped, "The agent was stopped while it was starting")
		}
		return agents.Agent{}, errors.Join(err, stopAgent(opened))
	}

	attempt := &startAttempt{
		agentID:  agentID,
		previous: previous,
		next:     next,
		opened:   opened,
	}
	if err != nil {
		return agents.Agent{}, l.rollBack(ctx, attempt, err)
	}

	agent, err := l.serve(ctx, attempt)
	if err != nil {
		return agent, l.rollBack(ctx, attempt, err)
	}

	stopErr := stopAgent(previous.Agent)
	return agent, errors.Join(stopErr, l.setState(agent.ID, attempt.next))
}

// openAgent gets an agent ready to listen.
func (l *LocalAgents) openAgent(ctx context.Context, state LocalState) (*local.Agent, error) {
	if state.Spec.HasMaskedSecret() {
		return nil, fault.New(fault.Usage, "Its command or URL held a credential, which was not kept").
			WithHint("Type that again in its settings.")
	}

	options := local.Options{
		Client:   l.client,
		Topic:    state.Topic,
		OnChange: func() { l.refreshCard(state.Topic) },
	}

	if state.Spec.Replay != 0 {
		script, err := mock.ScriptFromRun(l.runs, state.Spec.Replay)
		if err != nil {
			return nil, err
		}
		options.Script = script
	}

	return local.Open(ctx, state.Spec, options)
}

// serve makes the opened agent listen, puts it in the list, and completes the attempt's next state.
func (l *LocalAgents) serve(ctx context.Context, attempt *startAttempt) (agents.Agent, error) {
	served, err := attempt.listen()
	if err != nil {
		return agents.Agent{}, err
	}

	agent, err := l.saveToList(ctx, attempt.agentID, served)
	if err != nil {
		return agent, errors.Join(err, served.StopListening())
	}

	attempt.next.Agent = served
	attempt.next.Spec.Port = served.Port
	attempt.next.Spec.Stopped = false

	return agent, nil
}

// listen makes the opened agent listen. If its port is taken it moves to a free one, unless the user
// has only just chosen that port or address.
func (a *startAttempt) listen() (*local.Agent, error) {
	spec := a.next.Spec

	if running := a.previous.Agent; running != nil && running.Port == spec.Port {
		a.tookPort = true
		if err := running.StopListening(); err != nil {
			return nil, err
		}
	}

	served, err := a.opened.Listen(spec.ListenConfig)

	isSameAddress := spec.Port == a.previous.Spec.Port && spec.Address == a.previous.Spec.Address
	mayMove := a.agentID != "" && isSameAddress
	if mayMove && errors.Is(err, host.ErrCannotListen) {
		spec.Port = 0
		return a.opened.Listen(spec.ListenConfig)
	}

	return served, err
}

// rollBack undoes a failed attempt. It returns the cause of the failure, joined with any errors of its own.
func (l *LocalAgents) rollBack(ctx context.Context, attempt *startAttempt, cause error) error {
	err := errors.Join(cause, stopAgent(attempt.opened))
	if attempt.agentID == "" {
		return err
	}

	state := attempt.previous
	if attempt.tookPort {
		restored, listenErr := state.Agent.Listen(state.Spec.ListenConfig)
		if listenErr != nil {
			err = errors.Join(err, state.Agent.Stop())
		}
		state.Agent = restored
	}

	if state.Agent == nil && ctx.Err() == nil {
		state.Fault = fault.From(err)
	}

	return errors.Join(err, l.setState(attempt.agentID, state))
}

// saveToList adds a served agent to the list or, given an id, points that saved agent at it.
func (l *LocalAgents) saveToList(ctx context.Context, agentID string, served *local.Agent) (agents.Agent, error) {
	// This is the card's own URL, so that the agent's first request is not a probe that it refuses.
	ref := client.Ref{URL: served.URL + card.WellKnownPaths[0]}
	if agentID == "" {
		return l.addToList(ctx, ref, served.Port)
	}

	err := l.registry.Edit(agentID, func(r *agents.Record) {
		r.Ref = ref
		r.CardURL = ref.URL
	})
	l.registry.Refresh(context.WithoutCancel(ctx), agentID, false)

	agent, _ := l.registry.Get(agentID)
	return agent, err
}

func (l *LocalAgents) addToList(ctx context.Context, ref client.Ref, port int) (agents.Agent, error) {
	// The registry would take the new agent for a stopped one at the same address, whose settings would be lost.
	other, _ := l.registry.Match(ref, ref.URL)
	if _, isLocal := l.Local(other.ID); isLocal {
		return other, fault.New(fault.Usage, "Port %d belongs to %s, which is stopped", port, other.Name()).
			WithHint("Choose another port, or remove that agent.")
	}

	return l.registry.Add(ctx, ref)
}
