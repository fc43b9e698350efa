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
	// inboxRefusal is set if the agent accepted the message only without the webhook.
	inboxRefusal *response
	// untried are the candidates that were not needed.
	untried []protocol.Message
}

// sendFirstMessage looks for a message that starts a task. A reply that is only a message leaves nothing
// to clean up.
func sendFirstMessage(c caller) firstSend {
	var unsent firstSend
	unsent.inbox, unsent.noInboxReason = openInbox(c)

	var best firstSend
	candidates := candidateMessages(c.session)
	for i, message := range candidates {
		attempt := unsent
		attempt.send(c, message)
		if best.response == nil || attempt.succeeded() {
			best = attempt
		}

		if !attempt.refused() && attempt.firstEvent().Kind != protocol.MessageEvent {
			best.untried = candidates[i+1:]
			break
		}
	}

	return best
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

	var inboxRefusal *response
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
			if attempt.withInbox {
				inboxRefusal = f.response
			}
			continue
		}

		f.ownContextRefused = !attempt.withContext
		if !attempt.withInbox && f.inbox != nil {
			f.inbox = nil
			f.inboxRefusal = inboxRefusal
			f.noInboxReason = "The agent refused the webhook, as §13.2 advises for a private address."
		}

		return
	}
}

// repeatCall returns a call that sends the accepted message again, in a new context.
func (f firstSend) repeatCall() testCall {
	return f.newCall(f.Message)
}

// newCall returns a call that sends a message in a new context, which it names if the agent allows that.
func (f firstSend) newCall(message protocol.Message) testCall {
	call := sendCall(message)
	call.Message.ContextID = ""
	if f.Message.ContextID != "" {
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

	return c.do(first.repeatCall().awaited())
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
		task.state = cancelTask(c, task.taskID).state()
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

	// For the ledger, which wants to see the task still waiting.
	c.do(taskCall(waiting.taskID(), protocol.GetTask))

	reply := func(contextID string) testCall {
		call := sendCall(waiting.Message).awaited()
		call.Message.TaskID = waiting.firstEvent().TaskID
		call.Message.ContextID = contextID
		return call
	}

	sent := followUps{wrongContext: c.do(reply(uuid.NewString()).expecting(protocol.InvalidParams))}
	if sent.wrongContext.succeeded() {
		sent.noContext = notSent("The task took a message in the wrong context, and so no longer waits for one.")
	} else {
		sent.noContext = c.do(reply(""))
	}

	return sent
}
