package workbench

import (
	"cmp"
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

// StartLocal serves a new agent and lists it or, given an id, serves that one anew. If that fails,
// nothing of a new one remains, and one that was being served still is.
func (w *Workbench) StartLocal(ctx context.Context, agentID string, spec local.Spec) (agent agents.Agent, err error) {
	old, _ := w.Local(agentID)
	now := Local{Spec: spec, Topic: cmp.Or(old.Topic, "received-"+rand.Text())}
	opened, err := w.openLocal(ctx, now) // It may be slow, so the others are not held up for it.

	w.locals.starting.Lock()
	defer w.locals.starting.Unlock()

	old, known := w.Local(agentID)
	if w.locals.closed || agentID != "" && !known {
		err = cmp.Or[error](err, fault.New(fault.Stopped, "The agent was stopped while it was starting"))
		known = false
	}

	yields := old.Agent != nil && spec.Port == old.Agent.Port && err == nil
	if yields {
		err = old.Agent.Unlisten()
	}
	if err == nil {
		agent, now.Agent, err = w.serveLocal(ctx, agentID, opened, spec.Place, known && spec.Port == old.Spec.Port && spec.Address == old.Spec.Address)
	}

	if err == nil {
		now.Spec.Port = now.Agent.Port
		now.Spec.Stopped = false
		return agent, errors.Join(stopAgent(old.Agent), w.setLocal(agent.ID, now))
	}

	err = errors.Join(err, stopAgent(opened))
	if !known {
		return agent, err
	}

	if yields {
		again, listenErr := old.Agent.Listen(old.Spec.Place)
		if listenErr != nil {
			err = errors.Join(err, old.Agent.Stop())
		}
		old.Agent = again
	}

	if old.Agent == nil && ctx.Err() == nil {
		old.Fault = fault.From(err)
	}

	return agent, errors.Join(err, w.setLocal(agentID, old))
}

func stopAgent(agent *local.Agent) error {
	if agent == nil {
		return nil
	}
	return agent.Stop()
}

func (w *Workbench) openLocal(ctx context.Context, l Local) (_ *local.Agent, err error) {
	options := local.Options{Client: w.Client, Topic: l.Topic, Changed: func() { w.refreshLocal(l.Topic) }}
	if l.Spec.LacksSecret() {
		return nil, fault.New(fault.Usage, "Its command or URL held a credential, which was not kept").WithHint("Type that again in its settings.")
	}

	if l.Spec.Replay != 0 {
		options.Script, err = mock.ScriptOf(w.Runs, l.Spec.Replay)
		if err != nil {
			return nil, err
		}
	}

	return local.Open(ctx, l.Spec, options)
}

// serveLocal listens and lists. An agent may move if its port was not the user's choice just now.
func (w *Workbench) serveLocal(ctx context.Context, agentID string, opened *local.Agent, place host.Place, mayMove bool) (agent agents.Agent, served *local.Agent, err error) {
	served, err = opened.Listen(place)
	if mayMove && errors.Is(err, host.ErrCannotListen) {
		place.Port = 0
		served, err = opened.Listen(place)
	}

	if err != nil {
		return agent, nil, err
	}

	agent, err = w.listLocal(ctx, agentID, served)
	if err != nil {
		return agent, nil, errors.Join(err, served.Unlisten())
	}

	return agent, served, nil
}

// listLocal gives the card's own URL, so that the first request that the agent receives is not a probe that it refuses.
func (w *Workbench) listLocal(ctx context.Context, agentID string, served *local.Agent) (agents.Agent, error) {
	ref := client.Ref{URL: served.URL + card.Paths[0]}
	other, _ := w.Agents.Match(ref, ref.URL)
	if _, isLocal := w.Local(other.ID); isLocal && agentID == "" { // Adding would take it for that one, and lose its settings.
		return other, fault.New(fault.Usage, "Port %d belongs to %s, which is stopped", served.Port, other.Name()).WithHint("Choose another port, or remove that agent.")
	} else if agentID == "" {
		return w.Agents.Add(ctx, ref)
	}

	err := w.Agents.Edit(agentID, func(r *agents.Record) {
		r.Ref = ref
		r.CardURL = ref.URL
	})

	w.Agents.Refresh(context.WithoutCancel(ctx), agentID, false)
	agent, _ := w.Agents.Get(agentID)
	return agent, err
}
