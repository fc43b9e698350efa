package workbench

import (
	"cmp"
	"context"

	"a2adesk/core/connect/webhook"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
)

// Send prepares a request and starts its run, which goes on in the background. The listener may be nil.
// It validates, and may read the task that the request continues, so it must not run on the UI thread.
func (r *Runner) Send(ctx context.Context, agent Agent, req request.Request, listener run.Listener) (*run.Run, error) {
	prepared, err := r.prepareForTask(ctx, agent, req)
	if err != nil {
		return nil, err
	}

	return r.Runs.Start(prepared.Setup, prepared.Outgoing, listener), nil
}

// prepareForTask is prepare, with the context and the question of any task that the request continues.
func (r *Runner) prepareForTask(ctx context.Context, agent Agent, req request.Request) (request.Prepared, error) {
	task, err := r.continuedTask(ctx, agent, req)
	if err != nil {
		return request.Prepared{}, err
	}

	isWaiting := task.Status.State.IsWaiting()
	req.ContextID = cmp.Or(req.ContextID, task.ContextID)
	if isWaiting {
		req.Question = new(question.FromMessage(timeline.AnswerOf(task).Question))
	}

	prepared, err := r.prepare(agent, req)
	if err != nil {
		return request.Prepared{}, err
	}

	if isWaiting {
		prepared.Setup.AnsweredQuestion = timeline.QuestionFingerprint(task.Status)
	}

	return prepared, nil
}

func (r *Runner) prepare(agent Agent, req request.Request) (request.Prepared, error) {
	to := agent.Recipient()
	if req.Delivery == run.Stream && !to.Offers(run.Stream) {
		r.warnOf(agent, "The card does not offer streaming, so the answer comes as one reply, or by polling.")
	}

	return request.Prepare(to, req)
}

// continuedTask reads the task that a request continues, if any. An answer needs its context's id and its
// question's form. And an agent that returns immediately may still show the old question, which can be told from
// a new one only if it was read beforehand. Only a decision cannot be sent without it.
func (r *Runner) continuedTask(ctx context.Context, agent Agent, req request.Request) (protocol.Event, error) {
	if req.TaskID == "" {
		return protocol.Event{}, nil
	}

	call := protocol.Call{Operation: protocol.GetTask, TaskID: req.TaskID}
	task, err := r.Client.UnmaskedTask(ctx, agent.Target, call)
	if err == nil || req.Decision != request.NoDecision {
		return task, err
	}

	r.warnOf(agent, "The task could not be read, so the message goes as it is, unchecked: "+
		r.Client.Traffic.Mask(ctx).Error(err).Error())
	return protocol.Event{}, nil
}

// Reply answers the question that a run's task has asked, on the same task.
func (r *Runner) Reply(waiting *run.Run, req request.Request) error {
	return request.Reply(waiting, req)
}

// SendAgain repeats a run's first message, to the agent's present target. It returns nil if the run
// was started by another process, because the stored copy of the message has its secrets masked.
// So it does if a variable may have put a secret in, which must be approved for that target.
// Amend may be nil.
func (r *Runner) SendAgain(agent Agent, failed *run.Run, amend func(*run.Setup, *protocol.Message)) *run.Run {
	original, ok := failed.OriginalMessage()
	if !ok {
		return nil
	}

	if original.Written != nil && len(original.Secrets) > 0 {
		return nil
	}

	setup := failed.Setup
	setup.Target = agent.Target
	if amend != nil {
		amend(&setup, &original.Message)
	}

	return r.Runs.Start(setup, original, nil)
}

// UseWebhook makes sure that an agent can reach a webhook, and then uses those settings from now on.
func (w *Workbench) UseWebhook(agent Agent, settings webhook.Settings) error {
	if err := settings.CheckReachableFrom(agent.Target.URL); err != nil {
		return err
	}
	if settings == w.Runs.Webhooks.Settings() {
		return nil
	}

	w.Runs.Webhooks.Configure(settings)
	return w.webhookSettings().Save(webhookKey, settings)
}
