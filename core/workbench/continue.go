package workbench

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
)

// LastRunWith returns the run that the next turn with an agent follows: the newest of its last conversation.
// A context's id, if there is one, says which conversation. An imported one cannot be continued.
func (w *Workbench) LastRunWith(agent Agent, contextID string) (*run.Run, error) {
	wanted := agent.asSummary()

	candidates := w.Runs.IDs(func(s *run.Summary) bool {
		isInContext := contextID == "" || s.ContextID == contextID
		return s.HasSameAgent(wanted) && isInContext && s.Imported.IsZero() && s.IsConversational()
	})

	for _, id := range candidates {
		conversation, _ := w.History.ConversationOf(id)

		last, err := w.Runs.Open(conversation.Last().ID)
		if err != nil || last.Setup.Delivery != run.Console {
			return last, err
		}
	}

	if contextID != "" {
		return nil, fault.New(fault.Usage, "No recorded conversation with %s has that context", agent.Card.Name)
	}
	return nil, fault.New(fault.Usage, "There is no recorded conversation with %s at this address", agent.Card.Name)
}

// LastRunAfter is like LastRunWith, for the conversation that a run is in.
func (w *Workbench) LastRunAfter(agent Agent, id run.ID) (*run.Run, error) {
	conversation, found := w.History.ConversationOf(id)
	if !found {
		return nil, fault.New(fault.Usage, "There is no run %s", id)
	}

	last := conversation.Last()
	if !last.Imported.IsZero() || !last.IsConversational() {
		return nil, fault.New(fault.Usage, "Run %s was imported or is a team's step, and cannot be continued", id)
	}
	if !last.HasSameAgent(agent.asSummary()) {
		return nil, fault.New(fault.Usage, "Run %s was made with another agent, or at another address", id)
	}

	return w.Runs.Open(last.ID)
}

// asSummary has what tells the agent's runs from those of others.
func (a Agent) asSummary() *run.Summary {
	return &run.Summary{AgentID: a.Saved.ID, Address: client.AddressOf(a.Card)}
}

// WithInterfaceOf makes an agent prefer an earlier run's interface, but for what the lookup asked for.
func (a Agent) WithInterfaceOf(earlier *run.Run) Agent {
	used := earlier.Target()

	var want client.Preference
	if a.overridden {
		want = a.Preference
	}
	want.Tenant = cmp.Or(want.Tenant, used.Tenant)

	if want.Binding == "" && !client.HasWebSocketScheme(want.Endpoint) {
		want.Binding = used.Binding
	}
	if want.Binding == used.Binding && used.Binding != card.Site {
		want.Version = cmp.Or(want.Version, used.Version)
	}

	isUsed := func(offered client.Target) bool { return offered.URL == used.URL && offered.Binding == used.Binding }
	isOnCard := slices.ContainsFunc(client.AllTargets(a.Card), isUsed)
	if want.Binding == used.Binding && want.Endpoint == "" && !isOnCard {
		want.Endpoint = used.URL
		a.hasInheritedEndpoint = true
	}

	a.Preference = want
	a.overridden = true
	return a
}

// SendNext sends a request that request.Inherit has made the turn after a run. If the conversation's task waits,
// the request answers it. Like Send, it must not run on the UI thread.
func (w *Workbench) SendNext(
	ctx context.Context,
	agent Agent,
	earlier *run.Run,
	req request.Request,
	listener run.Listener,
) (*run.Run, error) {
	asking, err := w.lastAnswered(earlier)
	if err != nil {
		return nil, err
	}

	var next *run.Run
	send := func() (err error) {
		next, err = w.sendAfter(ctx, agent, asking, asking == earlier, req, listener)
		return err
	}

	// Two processes must not both answer one question.
	if asking.UnmaskedTotals().Status.State.IsWaiting() {
		err = asking.Exclusively(send)
	} else {
		err = send()
	}

	return next, err
}

// sendAfter sends the turn after the last run that reached the agent. Only the conversation's newest can be added to.
func (w *Workbench) sendAfter(
	ctx context.Context,
	agent Agent,
	asking *run.Run,
	isNewest bool,
	req request.Request,
	listener run.Listener,
) (*run.Run, error) {
	req.ContextID = cmp.Or(req.ContextID, asking.UnmaskedTotals().ContextID)
	if req.ContextID == "" {
		w.warnOf(agent, "The agent has given this conversation no context, so it may not remember the earlier turns.")
	}

	status, isWaiting := w.waitingStatus(ctx, agent, asking)
	if !isWaiting {
		return w.Send(ctx, agent, req, listener)
	}

	recorded := asking.UnmaskedTotals()
	req.TaskID = recorded.TaskID

	isSameQuestion := timeline.QuestionFingerprint(status) == timeline.QuestionFingerprint(recorded.Status)
	canReply := isNewest && recorded.Status.State.IsWaiting() && !asking.HasOnlyMaskedCopy()
	if !canReply || !isSameQuestion || !isSentAlike(asking, agent, req) {
		return w.Send(ctx, agent, req, listener)
	}

	req.Question = new(question.FromMessage(asking.UnmaskedQuestion()))
	prepared, err := request.Prepare(agent.Recipient(), req)
	if err != nil {
		return nil, err
	}

	// The answer joins the run that asked, which would otherwise be listed as waiting for ever.
	w.Client.ProtectSecrets(asking.Setup.AgentKey(), agent.Target)
	asking.Listen(listener)
	asking.Reply(prepared.Outgoing)

	return asking, nil
}

// lastAnswered returns the newest run of a conversation that reached the agent, or else the given one.
func (w *Workbench) lastAnswered(newest *run.Run) (*run.Run, error) {
	for _, summary := range slices.Backward(w.Runs.ConversationOf(newest.ID)) {
		if summary.State != timeline.Error {
			return w.Runs.Open(summary.ID)
		}
	}

	return newest, nil
}

// waitingStatus asks the agent how an unfinished task stands, since it may have asked, or been answered, after the
// run was recorded. If the agent does not say, the record holds.
func (w *Workbench) waitingStatus(ctx context.Context, agent Agent, r *run.Run) (_ protocol.Status, isWaiting bool) {
	recorded := r.UnmaskedTotals()
	if recorded.TaskID == "" || recorded.Status.State.IsTerminal() {
		return recorded.Status, false
	}

	call := protocol.Call{Operation: protocol.GetTask, TaskID: recorded.TaskID}
	task, err := w.Client.UnmaskedTask(ctx, agent.Target, call)
	if err != nil {
		return recorded.Status, recorded.Status.State.IsWaiting()
	}

	return task.Status, task.Status.State.IsWaiting()
}

// isSentAlike reports whether a request keeps to all that was fixed when a run started.
func isSentAlike(r *run.Run, agent Agent, req request.Request) bool {
	setup := &r.Setup
	used := r.Target()

	next := run.Outgoing{Message: protocol.Message{Extensions: req.Extensions}}
	hasSameExtensions := slices.Equal(next.ExtensionsFor(agent.Target), used.Extensions)
	hasSameTarget := used.Interface == agent.Target.Interface && used.AccountID == agent.Target.AccountID
	hasSameSkill := req.Skill == cmp.Or(setup.SkillID, setup.Skill)
	hasSameMetadata := r.Mask().Data(req.RequestMetadata) == r.Mask().Data(setup.RequestMetadata)
	hasSameDelivery := req.Delivery == setup.Delivery && req.PollInterval == setup.PollInterval

	return hasSameExtensions && hasSameTarget && hasSameSkill && hasSameMetadata && hasSameDelivery &&
		reflect.DeepEqual(req.Options, setup.Options)
}
