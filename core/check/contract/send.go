package contract

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
)

const (
	// maxConcurrentCalls is how many inputs an agent has to work on at a time.
	maxConcurrentCalls = 4
	// slowAnswerFactor times the slowest answer so far is allowed for the next, if the user has set no timeout.
	slowAnswerFactor = 3
	// While a hang is shrunk, an input gets only probeFactor times the slowest answer, and at least minProbeTimeout.
	probeFactor     = 5
	minProbeTimeout = 2 * time.Second
)

const cancelledReason = "The check was cancelled"

// sender sends one agent its inputs, within the budget.
type sender struct {
	ctx     context.Context
	runs    *run.Manager
	options Options

	calls int
	// agentBlock says why nothing more can be sent to the agent, once that is so.
	agentBlock  string
	hasAnswered bool
	// outage is the response with which an agent that had answered was first found to be gone.
	outage *response

	// The rest is about the current skill.
	to         request.Recipient
	callLimit  int
	deadline   time.Time
	slowest    time.Duration
	skillBlock string
}

// startSkill gives a skill an equal share of what is left of the budget.
func (s *sender) startSkill(to request.Recipient, skillsLeft int, end time.Time) {
	callsLeft := s.options.Budget.calls() - s.calls

	s.to = to
	s.callLimit = s.calls + (callsLeft+skillsLeft-1)/skillsLeft
	s.deadline = time.Now().Add(time.Until(end) / time.Duration(skillsLeft))
	s.slowest = 0
	s.skillBlock = ""
}

// stopReason says why no more can be sent to the skill. It is empty while more can.
func (s *sender) stopReason() string {
	budget := s.options.Budget

	switch {
	case s.ctx.Err() != nil:
		return cancelledReason
	case s.agentBlock != "" || s.skillBlock != "":
		return "Not sent, since " + cmp.Or(s.agentBlock, s.skillBlock)
	case s.calls >= s.callLimit:
		return "Not sent, to keep within the budget of " + human.Count(budget.calls(), "call")
	case !time.Now().Before(s.deadline):
		return "Not sent, to keep within the budget of " + describeDuration(budget.time())
	default:
		return ""
	}
}

// room returns how many inputs may be sent at once.
func (s *sender) room() int {
	if s.stopReason() != "" {
		return 0
	}

	return min(maxConcurrentCalls, s.callLimit-s.calls)
}

func (s *sender) timeout() time.Duration {
	return cmp.Or(s.options.TaskTimeout, max(DefaultTaskTimeout, slowAnswerFactor*s.slowest))
}

func (s *sender) probeTimeout() time.Duration {
	return min(s.timeout(), max(minProbeTimeout, probeFactor*s.slowest))
}

// send sends inputs at the same time, and returns their responses in order. There must be room for them.
func (s *sender) send(timeout time.Duration, inputs ...*jsondoc.Value) []response {
	responses := make([]response, len(inputs))

	var calls sync.WaitGroup
	for i, input := range inputs {
		s.calls++
		topic := fmt.Sprintf("%s/contract/%d", s.options.Topic, s.calls)
		if s.options.OnCall != nil {
			s.options.OnCall()
		}

		calls.Go(func() {
			started := time.Now()
			responses[i] = s.call(input, topic, timeout)
			responses[i].topic = topic
			responses[i].took = time.Since(started)
		})
	}
	calls.Wait()

	for _, got := range responses {
		s.note(got)
	}

	return responses
}

func (s *sender) note(got response) {
	switch got.kind {
	case skillBlocked:
		s.skillBlock = got.summary
	case agentBlocked:
		s.agentBlock = got.summary
	case unreachable:
		if s.hasAnswered && s.agentBlock == "" {
			s.outage = &got
		}
		s.agentBlock = got.summary
	case inconclusive, hung, dropped:
	default:
		s.hasAnswered = true
		s.slowest = max(s.slowest, got.took)
	}
}

func (s *sender) call(input *jsondoc.Value, topic string, timeout time.Duration) response {
	prepared, err := request.Prepare(s.to, request.Request{
		Parts:          []protocol.Part{request.DataPart(input)},
		SkipValidation: true,
		AllowMasks:     true,
		Delivery:       run.Stream, // It gives the task's id early, so that a slow task can be cancelled.
	})
	if err != nil {
		return newResponse(skillBlocked, "the message could not be made", err.Error())
	}
	prepared.Setup.Topic = topic

	ctx, cancel := context.WithTimeout(s.ctx, timeout)
	defer cancel()

	r, snapshot := s.runs.StartAndAwait(ctx, prepared.Setup, prepared.Outgoing)

	wasCutShort := snapshot.Live
	if !wasCutShort { // Otherwise Await has already cancelled the task.
		defer r.CancelAndWait()
	}

	got := classifyRun(r, snapshot)
	switch {
	case !wasCutShort || got.kind != inconclusive:
		return got
	case s.ctx.Err() != nil:
		return response{kind: inconclusive, summary: "the check was cancelled"}
	default:
		return newResponse(hung, "the agent gave no answer in "+describeDuration(timeout), got.evidence)
	}
}
