package cli

import (
	"cmp"
	"context"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
)

// pickSkill takes the card's only skill to be the one that data, or a site's task, is meant for.
func (f *sendFlags) pickSkill(c *card.Card, isSite bool, parts []loadedPart) (*card.Skill, error) {
	switch {
	case f.skill != "":
		return findSkill(c, f.skill)
	case len(c.Skills) == 1 && isSite, len(c.Skills) == 1 && c.Skills[0].Input.Binding() && slices.ContainsFunc(parts, func(p loadedPart) bool { return p.data != nil }):
		return &c.Skills[0], nil
	}
	return nil, nil
}

// compose builds the message. Data follows the skill's schema or, on a waiting task, the question's.
func (in *invocation) compose(ctx context.Context, f *sendFlags, setup *run.Setup, skill *card.Skill, parts []loadedPart) (run.Outgoing, error) {
	out := run.Outgoing{Message: f.message}
	var asked question.Question
	if skill != nil {
		out.ForSkill(skill.ID)
	}

	// An agent that answers at once may still show the old question, which only a look beforehand tells from a new one.
	if f.message.TaskID != "" && (f.poll || f.push || slices.ContainsFunc(parts, func(p loadedPart) bool { return p.data != nil })) {
		if status := in.pendingQuestion(ctx, setup.Target, f.message.TaskID); status.State.Waiting() {
			asked = question.Of(status.Message)
			setup.Asked = timeline.Fingerprint(status)
		}
	}

	for _, part := range parts {
		if part.data == nil {
			out.Add(part.Part)
			continue
		}

		if skill != nil && f.message.TaskID == "" {
			asked.Contract = skill.InputOf(part.MediaType)
		}

		loaded, _ := asked.Contract.Schema() // Validation reports the error.
		out.Protect(loaded, part.data)
		if !f.skipValidate && asked.Contract.Binding() {
			if err := validate(asked.Contract, part.data); err != nil {
				return out, err
			}
		}

		wrapped := asked.Answer(part.data, false)
		wrapped.MediaType = cmp.Or(part.MediaType, wrapped.MediaType)
		out.Add(wrapped)
	}

	return out, nil
}

// pendingQuestion returns the task's status, which is empty if it cannot be read.
func (in *invocation) pendingQuestion(ctx context.Context, target client.Target, taskID string) protocol.Status {
	task, err := in.client.Task(ctx, target, protocol.Call{Operation: protocol.GetTask, TaskID: taskID})
	if err != nil {
		in.warn("The task's question could not be read, so any data goes unchecked and untagged: " + err.Error())
	}
	return task.Status
}

func validate(contract *card.Contract, data *jsondoc.Value) error {
	const hint = "Nothing was sent. Add --no-validate to send it anyway."
	problems, err := contract.Validate(data)
	if err != nil {
		return fault.New(fault.Usage, "The data could not be checked against the schema: %v", err).WithHint(hint)
	}
	if len(problems) == 0 {
		return nil
	}

	refusal := fault.New(fault.Usage, "The data does not match the schema").WithHint(hint)
	for _, problem := range problems[:min(len(problems), 50)] {
		refusal.Details = append(refusal.Details, problem.String())
	}

	return refusal
}
