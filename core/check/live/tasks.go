package live

import (
	"errors"

	"github.com/google/uuid"

	"a2adesk/core/spec/protocol"
)

// firstSend is the first message that the agent accepted. It is sent with returnImmediately, so that its
// task is known at once.
type firstSend struct {
	*response
	// inbox is the webhook that went with the message. If it is nil, noInboxReason says why.
	inbox         *inbox
	noInboxReason string
	// ownContextRefused is set if the agent accepted the message only without a context id from us.
	ownContextRefused bool
}

// sendFirstMessage looks for a message that starts a task. A reply that is only a message leaves nothing
// to clean up.
func sendFirstMessage(c caller) firstSend {
	var first firstSend
	first.inbox, first.noInboxReason = openInbox(c)

	for _, message := range candidateMessages(c.session) {
		first.send(c, message)
		if first.firstEvent().Kind != protocol.MessageEvent {
			break
		}
	}

	return first
}

// send sends a message with a context id and a webhook, and again without whichever the agent refuses.
func (f *firstSend) send(c caller, message protocol.Message) {
	attempts := []struct {
		withContext bool
		withInbox   bool
	}{
		{withContext: true, withInbox: true},
		{withContext: true},
		{withInbox: true},
		{},
	}

	for _, attempt := range attempts {
		if attempt.withInbox && f.inbox == nil {
			continue
		}
		if attempt.withContext && f.ownContextRefused {
			continue
		}

		call := sendCall(message)
		if attempt.withContext {
			call.Message.ContextID = uuid.NewString()
		}
		if attempt.withInbox {
			call.Push = f.inbox.config
		}

		f.response = c.do(call)
		if f.skipReason != "" {
			return
		}
		if f.refused() {
			continue
		}

		f.ownContextRefused = !attempt.withContext
		if !attempt.withInbox && f.inbox != nil {
			f.inbox = nil
			f.noInboxReason = "The agent refused the webhook, as §13.2 advises for a private address."
		}

		return
	}
}

// repeatCall returns a call that sends the accepted message again, in a new context.
func (f firstSend) repeatCall() testCall {
	call := sendCall(f.Message)
	if call.Message.ContextID != "" {
		call.Message.ContextID = uuid.NewString()
	}
	return call
}

// failureReason says why the agent accepted no message. It is empty if the agent accepted one.
func (f firstSend) failureReason() string {
	if f.succeeded() {
		return ""
	}
	return f.noTaskReason()
}

// sendBlocking sends a message and waits for its task. It sends nothing if the task is known to be slow:
// a timeout would leave the task running, with its id unknown.
func sendBlocking(c caller) *response {
	first := c.firstSend()
	if reason := first.noTaskReason(); reason != "" {
		return notSent(reason)
	}

	streamed := c.streamedTask()
	if streamed.timedOut || errors.Is(streamed.original.err, errTooLong) {
		return notSent("The agent's task takes longer than the check waits.")
	}

	call := first.repeatCall()
	call.ReturnImmediately = false

	return c.do(call)
}

// finishedTask is one of the check's tasks that is over. If there is none, skipReason says why.
type finishedTask struct {
	taskID     string
	contextID  string
	state      protocol.State
	skipReason string
}

// finishTask takes a task that no other trial still needs, and cancels it if it is open.
func finishTask(c caller) finishedTask {
	c.followUps() // They need the task to be open, so they go first.

	resp := c.blockingSend()
	if reason := resp.noTaskReason(); reason != "" {
		streamed := c.streamedTask()
		if !streamed.timedOut {
			return finishedTask{skipReason: reason}
		}
		resp = streamed.original
	}

	event := resp.firstEvent()
	task := finishedTask{taskID: event.TaskID, contextID: event.ContextID, state: resp.state()}

	if !task.state.IsTerminal() {
		task.state = c.do(taskCall(task.taskID, protocol.GetTask)).state()
	}
	if !task.state.IsTerminal() {
		task.state = c.do(taskCall(task.taskID, protocol.CancelTask)).state()
	}
	if !task.state.IsTerminal() {
		task.skipReason = "No task finished, and none could be cancelled."
	}

	return task
}

// followUps are two more messages to a task that asked for input.
type followUps struct {
	wrongContext *response
	noContext    *response
}

func sendFollowUps(c caller) followUps {
	waiting := c.blockingSend()

	reason := waiting.noTaskReason()
	if reason == "" && waiting.state() != protocol.InputRequired {
		reason = "The task did not ask for input. Give a message that makes it ask."
	}
	if reason != "" {
		return followUps{wrongContext: notSent(reason), noContext: notSent(reason)}
	}

	reply := func(contextID string) *response {
		call := sendCall(waiting.Message)
		call.Message.TaskID = waiting.firstEvent().TaskID
		call.Message.ContextID = contextID
		call.ReturnImmediately = false

		return c.do(call)
	}

	sent := followUps{wrongContext: reply(uuid.NewString())}
	if sent.wrongContext.succeeded() {
		sent.noContext = notSent("The task took a message in the wrong context, and so no longer waits for one.")
	} else {
		sent.noContext = reply("")
	}

	return sent
}
