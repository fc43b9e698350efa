package workbench

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/run"
	"a2adesk/core/serve/local"
	"a2adesk/core/serve/mock"
	"a2adesk/core/workbench/agents"
)

// Local is how one of the user's local agents stands.
type Local struct {
	Spec local.Spec
	// Agent is nil while it is not being served, and Fault then says why, unless the user stopped it.
	Agent *local.Agent
	Fault *fault.Fault
	// Topic is what the requests that it has received are under, in the traffic.
	Topic string
}

// locals holds them by their saved agents' ids.
type locals struct {
	// starting orders starts and stops. mu is only ever held briefly.
	starting, mu sync.Mutex
	all          map[string]Local
	closed       bool
	refreshes    sync.WaitGroup
}

func (w *Workbench) localSpecs() kv.Records[local.Spec] {
	return kv.Records[local.Spec]{Bucket: w.Store.Bucket("local-agents")}
}

func (w *Workbench) loadLocals() error {
	w.locals.all = map[string]Local{}
	ids, err := w.localSpecs().Keys("")
	for i := 0; i < len(ids) && err == nil; i++ {
		var spec local.Spec
		spec, _, err = w.localSpecs().Load(ids[i])
		w.locals.all[ids[i]] = Local{Spec: spec, Topic: "received-" + ids[i]}
	}
	return err
}

// Local returns a saved agent's standing as a local one, if it is that.
func (w *Workbench) Local(agentID string) (Local, bool) {
	w.locals.mu.Lock()
	defer w.locals.mu.Unlock()

	found, isLocal := w.locals.all[agentID]
	return found, isLocal
}

func (w *Workbench) setLocal(agentID string, now Local) error {
	w.locals.mu.Lock()
	w.locals.all[agentID] = now
	w.locals.mu.Unlock()
	defer w.Client.Events.Publish(ServersChanged{})

	return w.localSpecs().Save(agentID, now.Spec.Storable())
}

func (w *Workbench) refreshLocal(topic string) {
	w.locals.mu.Lock()
	defer w.locals.mu.Unlock()

	for id, l := range w.locals.all {
		if l.Topic == topic && !w.locals.closed {
			w.locals.refreshes.Go(func() { w.Agents.Refresh(context.Background(), id, false) })
		}
	}
}

// Behave changes how a mock treats its next tasks.
func (w *Workbench) Behave(agentID string, behaviour mock.Behaviour) error {
	w.locals.starting.Lock()
	defer w.locals.starting.Unlock()

	l, isLocal := w.Local(agentID)
	l.Spec.Behaviour = behaviour
	if !isLocal || l.Spec.Kind != local.Mock {
		return nil
	}
	if l.Agent != nil {
		l.Agent.Mock.Behave(behaviour)
	}

	return w.setLocal(agentID, l)
}

// StopLocal stops serving an agent until the user starts it again.
func (w *Workbench) StopLocal(agentID string) error {
	w.locals.starting.Lock()
	defer w.locals.starting.Unlock()

	l, _ := w.Local(agentID)
	if l.Agent == nil {
		return nil
	}

	err := l.Agent.Stop()
	l.Agent = nil
	l.Spec.Stopped = true
	w.Agents.Refresh(context.Background(), agentID, true)
	return errors.Join(err, w.setLocal(agentID, l))
}

func (w *Workbench) forgetLocal(agentID string) error {
	if _, isLocal := w.Local(agentID); !isLocal {
		return nil
	}

	err := w.StopLocal(agentID)
	w.locals.mu.Lock()
	delete(w.locals.all, agentID)
	w.locals.mu.Unlock()

	return errors.Join(err, w.localSpecs().Delete(agentID))
}

// ResumeLocals serves those that were being served when the program last stopped. Each keeps its own fault.
func (w *Workbench) ResumeLocals(ctx context.Context) {
	var starts sync.WaitGroup // An MCP server may take half a minute, which the others need not wait for.
	for _, agent := range w.Agents.List() {
		if l, isLocal := w.Local(agent.ID); isLocal && !l.Spec.Stopped && l.Agent == nil {
			starts.Go(func() { _, _ = w.StartLocal(ctx, agent.ID, l.Spec) })
		}
	}

	starts.Wait()
}

func (w *Workbench) stopLocals() (err error) {
	w.locals.starting.Lock()
	defer w.locals.starting.Unlock()

	w.locals.mu.Lock()
	all := slices.Collect(maps.Values(w.locals.all))
	w.locals.closed = true
	w.locals.mu.Unlock()

	for _, l := range all {
		if l.Agent != nil {
			err = errors.Join(err, l.Agent.Stop())
		}
	}

	w.locals.refreshes.Wait()
	return err
}

// MockAgent serves a copy of a saved agent's card, which plays a run unless that is zero.
func (w *Workbench) MockAgent(ctx context.Context, agentID string, replay run.ID) (agents.Agent, error) {
	original, listed := w.Agents.Get(agentID)
	if !listed {
		return original, fault.New(fault.Usage, "A mock needs the agent's card, and the agent is not in the list").WithHint("Add it first.")
	}

	public, err := w.Agents.PublicCard(original) // Anyone on this machine can read a mock's.
	if err != nil {
		return original, err
	}

	copied, err := w.StartLocal(ctx, "", local.Spec{Kind: local.Mock, Card: public.Doc, Replay: replay})
	if err != nil {
		return copied, err
	}

	copied.Nickname = original.Name() + " (mock)"
	if replay != 0 {
		copied.Nickname = original.Name() + " (replay)"
	}

	return copied, w.Agents.Edit(copied.ID, func(r *agents.Record) { r.Nickname = copied.Nickname })
}
