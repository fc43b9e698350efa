package replay

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/spec/protocol"
)

// refusalPrefix begins each error of a mock's own, which must not be taken for the agent's.
const refusalPrefix = "No recorded call matches this one, so A2A Desk's mock"

func refuse(call *relay.Call, code fault.Code, format string, args ...any) relay.Plan {
	message := fmt.Sprintf("%s of %s cannot answer. %s", refusalPrefix, call.Agent.Name, fmt.Sprintf(format, args...))

	return relay.Plan{
		Reply:    &relay.Reply{Error: &fault.Fault{Code: code, Message: message}, Header: http.Header{}},
		Findings: []finding.Finding{RuleNoMatch.At("", message)},
	}
}

func (t *task) refuseForm(call *relay.Call, cause error) relay.Plan {
	const format = "The answer in run %s cannot be given as %s on %s. %v"
	runID := t.step.task.run

	return refuse(call, protocol.UnsupportedOperation, format, runID, call.Operation, call.Target.Title(), cause)
}

// hasFailed reports whether the response was or ended with an error.
func (x *exchange) hasFailed() bool {
	return x.failure != nil || (len(x.frames) > 0 && protocol.IsError(x.frames[len(x.frames)-1]))
}

// withoutEnvelope returns a JSON-RPC response's result, or any other frame as it is.
func withoutEnvelope(frame string) string {
	if !gjson.Get(frame, "jsonrpc").Exists() {
		return frame
	}

	return cmp.Or(gjson.Get(frame, "result").Raw, frame)
}

// replay answers a call with a recorded response. That is written anew only if it was on another kind of interface.
func (t *task) replay(call *relay.Call, recorded *exchange) relay.Plan {
	plan := relay.Plan{Reply: &relay.Reply{Header: t.headerOf(recorded)}}
	reply := plan.Reply

	form := recorded.form
	isSameForm := form == formOf(call.Target) && (call.Operation == recorded.operation || t.isSite)
	decoder := protocol.Decoder{Framing: form.Framing}

	var last protocol.Event
	for i, frame := range recorded.frames {
		if !isSameForm || i == len(recorded.frames)-1 {
			last = decoder.Decode(recorded.operation, frame)
		}

		if !isSameForm && last.Kind == protocol.ErrorEvent {
			reply.Error = last.Fault
			break
		}

		if !isSameForm {
			written, err := formOf(call.Target).Frame(call.Operation, &last)
			if err != nil {
				return t.refuseForm(call, err)
			}
			frame = written
		}

		t.addFrame(reply, frame, i == recorded.beforeCancel)
	}

	// Only a stream can have both events and an error.
	if !call.Operation.IsStreaming() && recorded.operation.IsStreaming() {
		reply.Frames = nil
	}

	if last.Status.State.IsSettled() {
		t.skipPolls()
	}

	switch {
	case recorded.isPartial && !last.Status.State.IsSettled() && last.Kind != protocol.MessageEvent:
		return t.finish(call, plan)
	case recorded.failure != nil:
		return withFailure(plan, recorded, isSameForm && last.Kind == protocol.ErrorEvent)
	case isSameForm && !form.IsGRPC && call.Target.Framing() != protocol.Enveloped:
		reply.Status = recorded.status // Such as 201 or 202.
	}

	return plan
}

// withFailure ends a reply as the recorded one failed.
func withFailure(plan relay.Plan, recorded *exchange, hasErrorFrame bool) relay.Plan {
	reply := plan.Reply
	isErrorStatus := recorded.status >= http.StatusBadRequest

	switch {
	case hasErrorFrame:
		if isErrorStatus {
			reply.Status = recorded.status
		}
	case reply.Error != nil && protocol.JSONRPCCode(reply.Error.Code) != 0:
	case protocol.JSONRPCCode(recorded.failure.Code) != 0 && !isErrorStatus:
		reply.Error = recorded.failure
	case isErrorStatus:
		*reply = relay.Reply{Status: recorded.status, Header: reply.Header}
	case recorded.status == 0: // The agent could not be reached.
		reply.Status = http.StatusBadGateway
	case recorded.failure.Code == fault.Interrupted:
		plan.Cuts = true
		plan.CutAfter = len(reply.Frames)
	default:
		reply.Error = recorded.failure
	}

	return plan
}

// finish completes a response that was not recorded to its end, with what the caller learnt later.
func (t *task) finish(call *relay.Call, plan relay.Plan) relay.Plan {
	outcome := t.step.outcome
	if t.awaitsCancel() {
		outcome = t.next().outcome
	}

	if outcome == nil || (!t.step.isSettled && !t.awaitsCancel()) {
		refusal := t.refuseUnfinished(call)
		refusal.Reply.Frames = plan.Reply.Frames
		return refusal
	}

	frame, err := formOf(call.Target).Frame(call.Operation, outcome)
	if err != nil {
		return t.refuseForm(call, err)
	}

	t.addFrame(plan.Reply, frame, t.awaitsCancel())
	t.skipPolls()

	return plan
}

// tellOutcome answers with the task as the step left it, which suits any way of asking.
func (t *task) tellOutcome(call *relay.Call) relay.Plan {
	outcome := t.step.outcome

	isOneOfSeveral := outcome != nil && outcome.Kind == protocol.MessageEvent && len(t.step.answer.frames) > 1
	switch {
	case outcome == nil:
		return t.refuseUnfinished(call)
	case isOneOfSeveral:
		return t.refuseForm(call, fault.New(fault.Usage, "It was a stream of several messages"))
	case outcome.Kind == protocol.MessageEvent && !call.Operation.SendsMessage():
		return refuseUnknownTask(call)
	}

	frame, err := formOf(call.Target).Frame(call.Operation, outcome)
	if err != nil {
		return t.refuseForm(call, err)
	}

	plan := relay.Plan{Reply: &relay.Reply{Header: http.Header{}}}
	t.addFrame(plan.Reply, frame, false)
	t.skipPolls()

	if call.Operation.IsStreaming() && !t.step.isSettled {
		return t.finish(call, plan)
	}
	return plan
}

// skipPolls is called once the caller has had the step's outcome, after which no poll may show an earlier state.
func (t *task) skipPolls() {
	t.unread = slices.DeleteFunc(t.unread, func(x *exchange) bool { return x.operation != protocol.GetResult })
}

func (t *task) addFrame(reply *relay.Reply, text string, awaitsCancel bool) {
	frame := relay.Frame{Text: t.withOwnIDs(text)}
	if awaitsCancel && t.awaitsCancel() {
		frame.Until = t.cancelled
	}

	reply.Frames = append(reply.Frames, frame)
}

func (t *task) headerOf(recorded *exchange) http.Header {
	header := recorded.header.Clone()

	// A site agent may give a new task's id only here.
	if _, id, isTask := strings.Cut(header.Get("Location"), protocol.SiteTasksPath+"/"); isTask && id == t.recordedID {
		header.Set("Location", protocol.SiteTasksPath+"/"+t.id)
	} else {
		header.Del("Location")
	}

	return header
}
