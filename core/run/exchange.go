package run

import (
	"context"
	"errors"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// errNoLongerNeeded cancels an exchange or a turn whose work is done. It is not a failure.
var errNoLongerNeeded = traffic.ErrNoLongerNeeded

// exchangeOutcome is how one exchange went. The zero value means that there was no exchange.
type exchangeOutcome struct {
	operation protocol.Operation
	// err is the fault that ended the exchange, or the error that the agent answered with.
	err *fault.Fault
	// errIsRecorded is set if err already has a row in the timeline.
	errIsRecorded bool
	// hadEvent is set if any event other than an error arrived.
	hadEvent bool
	// hadNews is set if any event told us something new.
	hadNews bool
}

// failedInMidStream reports whether the agent sent an error frame after its stream had begun well.
func (o exchangeOutcome) failedInMidStream() bool {
	isAgentError := o.err != nil && o.err.Code != fault.Interrupted && o.err.WireCode != 0
	return o.operation == protocol.Stream && o.hadEvent && isAgentError
}

// closedCleanly reports whether the agent closed the stream that answered a message, with no error.
func (o exchangeOutcome) closedCleanly() bool { return o.operation == protocol.Stream && o.err == nil }

// wasNotUnderstood reports whether the agent did not recognise the method or the form of the request.
func (o exchangeOutcome) wasNotUnderstood() bool {
	return o.err != nil && (o.err.Code == protocol.MethodNotFound || o.err.Code == protocol.InvalidRequest)
}

// taskCall returns a call about the run's task.
func (r *Run) taskCall(operation protocol.Operation) protocol.Call {
	return protocol.Call{Operation: operation, TaskID: r.progress().TaskID, Options: r.Setup.Options}
}

// callTask makes and records a call about the run's task.
func (r *Run) callTask(ctx context.Context, operation protocol.Operation) exchangeOutcome {
	return r.exchange(ctx, r.taskCall(operation))
}

// exchange makes one call and records all of it.
func (r *Run) exchange(ctx context.Context, call protocol.Call) exchangeOutcome {
	outcome := exchangeOutcome{operation: call.Operation}

	call, err := r.withTrueIDs(ctx, call)
	if err != nil {
		outcome.err = fault.From(err)
		return outcome
	}

	call.Trace = r.currentTraceHeaders()

	request, err := r.Target().Encode(call)
	if err != nil {
		outcome.err = fault.From(err)
		return outcome
	}

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	silence := r.newSilenceWatch(cancel)
	defer silence.stop()

	request.OnFinding = func(found finding.Finding) { r.note(call.Operation, found) }

	before := r.record(timeline.Sent, call.Operation, request.Body)

	onFrames := func(frames []string) {
		silence.stop()

		after := r.record(timeline.Received, call.Operation, frames...)
		outcome.hadEvent = outcome.hadEvent || after.hadEvent
		outcome.hadNews = after.Advances > before.Advances
		if after.agentErr != nil || after.hadEvent {
			outcome.err = after.agentErr
			outcome.errIsRecorded = after.agentErr != nil && !call.Operation.IsReadOnly()
		}
		if call.Operation == protocol.CreatePush {
			_, outcome.err = protocol.ParseResult(frames[0])
		}

		silence.restart(after.taskProgress, outcome.err != nil)
	}

	if r.manager.isQuiet() {
		err = r.manager.line.Exchange(ctx, request, onFrames)
	} else {
		err = r.manager.client.Exchange(r.withCapture(ctx, call.Operation, before.Exchanges-1), request, onFrames)
	}

	switch {
	case errors.Is(err, errFellSilent):
		r.note(call.Operation, silentStreamFinding)
	case outcome.err == nil && !errors.Is(err, errNoLongerNeeded):
		outcome.err = fault.From(err)
	}

	return outcome
}

// note records a finding about an exchange as a whole.
func (r *Run) note(operation protocol.Operation, found finding.Finding) {
	r.record(timeline.Noted, operation, timeline.EncodeRaw(&found))
}

// withCapture returns a context whose next exchange is recorded in the run, at an index among its exchanges.
func (r *Run) withCapture(ctx context.Context, operation protocol.Operation, index int) context.Context {
	if r.Setup.Topic != "" {
		return traffic.WithCapture(ctx, traffic.Capture{Agent: r.Setup.AgentKey(), Topic: r.Setup.Topic})
	}

	return traffic.WithCapture(ctx, traffic.Capture{
		Agent: r.Setup.AgentKey(),
		Bodies: func() traffic.Bodies {
			bodies := r.bodiesOf(index)
			index++ // If the call is tried a second way, that is the next exchange.
			return bodies
		},
		OnUpdate: func(exchange traffic.Exchange) {
			// Polls are brief and there may be thousands, so only their ends are recorded.
			if exchange.Over || operation != protocol.GetTask {
				r.record(timeline.Exchanged, operation, timeline.EncodeRaw(&exchange))
			}
		},
	})
}
