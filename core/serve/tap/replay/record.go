package replay

import (
	"net/http"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/serve/tap/sent"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// recordedTask is what an agent answered in one run.
type recordedTask struct {
	run       run.ID
	taskID    string
	contextID string
	isSite    bool
	// steps begins with a message.
	steps []*step
}

// step is a message or a cancel, with all that the caller read of the task until the next one.
type step struct {
	task *recordedTask
	// request and content are nil for a cancel.
	request *sent.Request
	content *content

	answer *exchange
	// reads are the polls and subscriptions, in order.
	reads []*exchange

	// outcome is the task at the end of the step, or the agent's message. It is nil if the agent sent neither.
	outcome   *protocol.Event
	isSettled bool
	// hasHole is set if a part of the answer could not be recorded.
	hasHole bool
}

// exchange is the response to one recorded call.
type exchange struct {
	operation protocol.Operation
	form      protocol.ReplyForm
	status    int
	header    http.Header
	frames    []string
	// beforeCancel is how many of the frames came before the caller asked for a cancel.
	beforeCancel int
	// failure is the agent's or the network's, and never the tap's.
	failure *fault.Fault
	// isPartial is set if the caller or the tap ended the response before the agent did.
	isPartial bool
	// isInjected is set if an injected fault had a part in that.
	isInjected bool
}

// replayedHeaders are those of a response that tell a caller something about its call.
var replayedHeaders = []string{"Retry-After", "A2A-Extensions", "X-A2A-Extensions", "WWW-Authenticate", "Location"}

func formOf(target client.Target) protocol.ReplyForm {
	return protocol.ReplyForm{Framing: target.Framing(), Version: target.Dialect(), IsGRPC: target.Binding == card.GRPC}
}

func (t *recordedTask) hasMask() bool {
	for _, s := range t.steps {
		for _, x := range append([]*exchange{s.answer}, s.reads...) {
			if slices.ContainsFunc(x.frames, secret.IsMasked) {
				return true
			}
		}
	}

	return false
}
