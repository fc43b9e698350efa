package compose

import (
	"cmp"
	"context"
	"errors"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/run/timeline"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
)

// optionError is an error whose cause is among the options.
type optionError struct{ error }

func (e optionError) Unwrap() error { return e.error }

// dispatch sends a message now. Its files are read and its data is validated in the background.
func (o *Outbox) dispatch(m *message) {
	c := o.composer

	hook, err := c.options.delivery.webhookSettings()
	if err != nil {
		o.fail(m, optionError{err})
		return
	}

	agent, agentErr := c.host.Agent()
	if err := errors.Join(agentErr, o.address(m)); err != nil {
		o.fail(m, err)
		return
	}

	o.leaving++
	departures := o.departures

	o.jobs.Add(func(ctx context.Context) func() {
		started, err := m.send(ctx, c.bench, agent, hook)

		return func() {
			o.leaving--

			switch {
			case err != nil:
				o.fail(m, err)
			case departures == o.departures:
				o.succeed(m, started)
			}
		}
	})
}

// address makes a message the answer to the open question, or the next turn in the conversation's context.
func (o *Outbox) address(m *message) error {
	newest := o.conversation.Newest()
	m.continues = m.continues && newest != nil

	if m.answers == nil && m.continues && !m.startsTask && m.seen != (questionID{}) && m.seen == o.openQuestion() {
		m.answers = newest
	}
	if m.answers != nil {
		o.answered = questionID{run: m.answers.ID, entry: m.answers.Snapshot().StatusEntry}
		return nil
	}
	if !m.continues {
		return nil
	}

	// The history's copy may lag behind the run by a moment.
	stored := o.conversation.Stored()
	snapshot := newest.Snapshot()
	summary := run.Summary{Conversation: newest.Setup.Conversation, ContextID: snapshot.ContextID, Started: newest.Started}
	totals := newest.UnmaskedTotals()

	m.request.Conversation = summary.ConversationKey()
	m.request.ContextID = cmp.Or(totals.ContextID, stored.ContextID())

	// The last answer was lost on its way, so the task may well be waiting still.
	if snapshot.State == timeline.Interrupted && totals.Status.State.IsWaiting() && !m.startsTask {
		m.request.TaskID = totals.TaskID
	}

	if secret.IsMasked(m.request.ContextID) {
		return fault.New(fault.Usage, "This conversation's context id held a secret, which was not stored").
			WithHint("Type it under Context id in the settings, or start a new conversation.")
	}

	return nil
}

// send runs in the background. An answer starts no run.
func (m *message) send(
	ctx context.Context,
	bench *workbench.Workbench,
	agent workbench.Agent,
	hook webhook.Settings,
) (*run.Run, error) {
	if err := m.addExtras(); err != nil {
		return nil, optionError{err}
	}

	req, err := m.expand(agent)
	if err != nil {
		return nil, err
	}

	secrets := secret.Mask(nil).With(req.Secrets...)
	if m.answers != nil {
		return nil, secrets.Error(bench.Reply(m.answers, withNothingInherited(req)))
	}

	if req.Delivery == run.Push {
		if err := bench.UseWebhook(agent, hook); err != nil {
			return nil, err
		}
	}

	started, err := bench.Send(ctx, agent, req, nil)
	return started, secrets.Error(err)
}

// withNothingInherited keeps an answer from taking on the settings of its run that the user has since removed.
func withNothingInherited(req request.Request) request.Request {
	req.Metadata = cmp.Or(req.Metadata, request.NoMetadata)
	req.RequestMetadata = cmp.Or(req.RequestMetadata, request.NoMetadata)
	if req.Extensions == nil {
		req.Extensions = []string{}
	}

	return req
}

// addExtras reads the attached files, so it runs in the background.
func (m *message) addExtras() error {
	if m.extras == nil {
		return nil
	}

	return m.extras.AddTo(&m.request)
}

func (o *Outbox) succeed(m *message, started *run.Run) {
	c := o.composer
	if started != nil {
		o.conversation.ShowSent(started, m.continues)
	}

	if m.editor == nil {
		c.host.Sent(nil)
		return
	}

	if m.answers != nil {
		m.request.TaskID = m.answers.Snapshot().TaskID
	}

	c.options.context.SetText("") // The conversation has that context now.
	c.refresh()
	c.host.Sent(&m.request)
}

// fail gives back a message that could not be sent, and those that wait behind it.
func (o *Outbox) fail(m *message, err error) {
	c := o.composer

	o.giveBackFrom(0)
	if m.giveBack != nil {
		m.giveBack()
	}

	if _, isOption := errors.AsType[optionError](err); isOption {
		c.options.setOpen(true)
	}

	invalid, isInvalid := errors.AsType[*request.InvalidData](err)

	switch {
	case m.editor == nil:
		c.reportWithRemedy(err, func() { c.notice.tell("The message can now be sent.") })
	case !isInvalid:
		c.reportWithRemedy(err, c.Sender.Send)
	case invalid.HasMask:
		c.notice.report(err, kit.NewButton(kit.Link, "Send it as it is", func() { c.Sender.send(sendMasks) }))
	default:
		c.notice.report(err, kit.NewButton(kit.Link, "Send anyway", func() { c.Sender.send(sendAnyway) }))
	}
}
