package live

import (
	"github.com/google/uuid"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/protocol"
)

// testCall is a protocol call, with any deliberate change to its request and the outcome that is expected.
type testCall struct {
	protocol.Call
	// edit changes the encoded request before it is sent.
	edit func(*client.Request)
	// wantError is the error that the agent should give, if it should give one.
	wantError fault.Code
	// malformed is set if the agent may be unable to parse the request.
	malformed bool
	// skipReview keeps the response out of the review stage.
	skipReview bool
	// marker is set for a message that tests isolation.
	marker string
	// onEvent receives each event of a stream, and returns false to hang up.
	onEvent func(protocol.Event) bool
}

// taskCall calls an operation on a task.
func taskCall(taskID string, operation protocol.Operation) testCall {
	return testCall{Call: protocol.Call{Operation: operation, TaskID: taskID}}
}

// unknownTaskCall calls an operation on a task that cannot exist.
func unknownTaskCall(operation protocol.Operation) testCall {
	return taskCall(uuid.NewString(), operation).expecting(protocol.TaskNotFound)
}

// sendCall sends a message under a new id, and does not wait for its task.
func sendCall(message protocol.Message) testCall {
	message.ID = uuid.NewString()
	return testCall{Call: protocol.Call{Operation: protocol.Send, Message: message, ReturnImmediately: true}}
}

func listCall(filter protocol.TaskFilter) testCall {
	return testCall{Call: protocol.Call{Operation: protocol.ListTasks, Filter: filter}}
}

func extendedCardCall() testCall {
	return testCall{Call: protocol.Call{Operation: protocol.GetExtendedCard}}
}

// isRead reports whether a call is well-formed, and asks for no change.
func (c testCall) isRead() bool {
	changes := c.Operation.SendsMessage() || c.Operation == protocol.CancelTask ||
		c.Operation == protocol.CreatePush || c.Operation == protocol.DeletePush
	return !changes && !c.malformed
}

// isValid reports whether the agent should carry a call out, and its response is to be judged.
func (c testCall) isValid() bool {
	return c.wantError == "" && !c.malformed && !c.skipReview
}

// isNewMessage reports whether a call is a valid message that continues no task.
func (c testCall) isNewMessage() bool {
	return c.Operation.SendsMessage() && c.Message.TaskID == "" && c.isValid()
}

// describeCall starts a sentence.
func (c testCall) describeCall() string {
	if c.isValid() {
		return c.Operation.String()
	}
	return "A request that should be refused (" + c.Operation.String() + ")"
}

// awaited makes a send wait for its task.
func (c testCall) awaited() testCall {
	c.ReturnImmediately = false
	return c
}

// streamed turns a send into a stream.
func (c testCall) streamed(onEvent func(protocol.Event) bool) testCall {
	c.Operation = protocol.Stream
	c.onEvent = onEvent
	return c.awaited()
}

func keepReading(protocol.Event) bool { return true }

func (c testCall) expecting(code fault.Code) testCall {
	c.wantError = code
	return c
}

func (c testCall) withEdit(edit func(*client.Request)) testCall {
	c.edit = edit
	return c
}

func (c testCall) withBody(change func(body *jsondoc.Value) *jsondoc.Value) testCall {
	return c.withEdit(func(r *client.Request) {
		body := jsondoc.MustParse(r.Body)
		r.Body = change(body).String()
	})
}

// withParams changes the request's parameters, wherever the session's binding puts them.
func (c testCall) withParams(s *session, change func(params *jsondoc.Value) *jsondoc.Value) testCall {
	if !s.usesJSONRPC() {
		return c.withBody(change)
	}

	return c.withBody(func(body *jsondoc.Value) *jsondoc.Value {
		return body.With("params", change(body.Get("params")))
	})
}
