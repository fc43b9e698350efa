package live

import (
	"cmp"
	"slices"

	"a2adesk/core/base/finding"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

var ruleResult = finding.Rule{
	ID:       "live-result",
	Severity: finding.Error,
	Demand:   "A live check gets at least one result: a completed task, or a message.",
	Fix:      "Sign in if the agent needs it, and give the check a text that the agent can answer.",
}

var resultProbes = []probe{
	{
		Rule:          ruleResult,
		needsSend:     true,
		firstOnly:     true,
		judgesSilence: true,
		stage:         stageReview,
		try:           reviewAnyResult,
	},
	{
		Rule: finding.Rule{
			ID:       "live-example",
			Severity: finding.Warning,
			Demand:   "A skill's examples are not refused, rejected or failed, and do not all end in a question.",
			Fix:      "Look in the agent's own log, or give the skill an example that it can answer.",
		},
		needsSend: true,
		stage:     stageReview,
		try:       reviewExamples,
	},
}

// isDeclined reports whether a task in this state has ended without a result, by the agent's choice.
func isDeclined(state protocol.State) bool {
	return state == protocol.Failed || state == protocol.Rejected
}

// gaveResult reports whether a message led to a result, at once or later.
func gaveResult(tasks ledger, send *response) bool {
	if task := tasks.find(send.taskID()); task != nil {
		return task.wasEver(protocol.Completed)
	}
	return send.firstEvent().Kind == protocol.MessageEvent
}

// newMessages returns the responses to the valid messages that began something new.
func newMessages(s *session) []*response {
	return slices.DeleteFunc(s.allResponses(), func(resp *response) bool { return !resp.isNewMessage() })
}

func reviewAnyResult(t *trial) {
	baseline := t.baseline()
	if reason := unreachableReason(t.session); reason != "" {
		// Other rules report an interface that is not there, or that hangs.
		if baseline.missedHandler() && !baseline.isGatewayError() {
			t.report(baseline, "No message could be sent. %s", reason)
		}
		t.skipFor(reason)
		return
	}

	tasks := t.finalLedger()
	if slices.ContainsFunc(newMessages(t.session), func(send *response) bool { return gaveResult(tasks, send) }) {
		return
	}

	first := t.firstSend()
	last := first.response
	state := first.state()
	if task := tasks.find(first.taskID()); task != nil {
		last, state = lastOutcome(tasks)
	}

	isUsersChoice := t.Text != "" || t.Data != nil || t.SkillID != ""
	switch {
	case t.ctx.Err() != nil:
		t.skip(reasonCancelled)
	case t.WithContractTests && len(skillsWithInputs(t.session)) > 0:
		t.skip("No message gave a result. The contract tests try each skill's own inputs.")
	case state.IsWaiting() && isUsersChoice:
		t.skip("The chosen message leads to a question, which the check cannot answer.")
	case first.failureReason() != "":
		t.report(last, "No message gave a result. %s", first.failureReason())
	default:
		t.report(last, "No message gave a result: the furthest that a task got was %s", cmp.Or(state, protocol.Unknown))
	}
}

// lastOutcome returns the furthest that the agent itself took any task.
func lastOutcome(tasks ledger) (*response, protocol.State) {
	for _, task := range tasks {
		end, ok := task.firstSighting(func(state protocol.State) bool { return isDeclined(state) || state.IsWaiting() })
		if ok {
			return end.source, end.state()
		}
	}
	return tasks[0].start, tasks[0].start.state()
}

func reviewExamples(t *trial) {
	sends := newMessages(t.session)

	anySent := false
	for _, skill := range t.card().Skills {
		isOther := func(send *response) bool { return !isExampleOf(skill, send) }
		examples := slices.DeleteFunc(slices.Clone(sends), isOther)
		if len(examples) > 0 {
			anySent = true
			t.linkTraffic(examples[0])
			checkExamples(t, skill, examples)
		}
	}

	if !anySent {
		t.skipFor(t.firstSend().failureReason())
		t.skip("None of the card's examples was sent.")
	}
}

func isExampleOf(skill card.Skill, send *response) bool {
	return send.skipReason == "" && send.Message.Metadata == skillMetadata(skill.ID) &&
		slices.Contains(skill.Examples, send.Message.Text())
}

func checkExamples(t *trial, skill card.Skill, sends []*response) {
	tasks := t.finalLedger()
	anyResult := false
	var question sighting

	for _, send := range sends {
		text := send.Message.Text()
		isAcceptedCopy := func(other *response) bool { return other.Message.Text() == text && other.succeeded() }
		if send.isClientError() && !slices.ContainsFunc(sends, isAcceptedCopy) {
			t.reportAt(send.errorNode(), "The example %q gave %s", excerpt(text), send.outcome())
		}

		if gaveResult(tasks, send) {
			anyResult = true
		}

		task := tasks.find(send.taskID())
		if task == nil {
			continue
		}

		end, _ := task.firstSighting(protocol.State.IsSettled)
		if isDeclined(end.state()) && !task.wasAskedToCancel() {
			t.reportAt(end.at, "The task for the example %q was %s", excerpt(text), end.state())
		}
		if end.state() == protocol.InputRequired {
			question = end
		}
	}

	// Only the first interface gets the other examples. A skill with a schema is for the contract tests to judge.
	triedEnough := t.isFirst && t.SkillID == "" && !skill.Input.IsEnforced()
	if question.source != nil && !anyResult && triedEnough {
		t.reportAt(question.at, "The examples of %s led only to questions, and never to a result", excerpt(skill.Name))
	}
}

func (r *taskRecord) wasAskedToCancel() bool {
	return slices.ContainsFunc(r.responses, func(resp *response) bool { return resp.Operation == protocol.CancelTask })
}
