package live

import (
	"errors"

	"github.com/google/uuid"

	"a2adesk/core/spec/protocol"
)

// opening is the first message that the agent took. It does not wait, so that its task is known at once.
type opening struct {
	*answer
	// inbox is the webhook that went with it. If it is nil, noInbox says why.
	inbox   *inbox
	noInbox string
	// ownContextRefused is set if the message was taken only without a context of our making.
	ownContextRefused bool
}

// open looks for a draft that starts a task. A reply that is only a message leaves nothing behind.
func (k asker) open() (first opening) {
	first.inbox, first.noInbox = k.openInbox()
	for _, message := range k.drafts() {
		first = k.offer(message, first)
		if first.event().Kind != protocol.MessageEvent {
			break
		}
	}
	return first
}

// offer sends a message with a context and a webhook, and again without whichever the agent refuses.
func (k asker) offer(message protocol.Message, o opening) opening {
	for _, with := range []struct{ context, inbox bool }{{true, true}, {true, false}, {false, true}, {false, false}} {
		if with.inbox && o.inbox == nil || with.context && o.ownContextRefused {
			continue
		}

		q := sending(message)
		if with.context {
			q.Message.ContextID = uuid.NewString()
		}
		if with.inbox {
			q.Push = o.inbox.config
		}

		o.answer = k.ask(q)
		if o.obstacle != "" {
			break
		}
		if o.refused() {
			continue
		}

		o.ownContextRefused = !with.context
		if !with.inbox && o.inbox != nil {
			o.inbox = nil
			o.noInbox = "The agent refused the webhook, as §13.2 advises for a private address."
		}

		break
	}

	return o
}

// again sends what the agent took before, in a context of its own.
func (o opening) again() question {
	q := sending(o.Message)
	if q.Message.ContextID != "" {
		q.Message.ContextID = uuid.NewString()
	}
	return q
}

// untaken says why the agent has taken no message, if it has not.
func (o opening) untaken() string {
	if o.succeeded() {
		return ""
	}
	return o.lacksTask()
}

// sendAndWait is not tried on a task that is known to be slow: giving up would leave it running, with its id unknown.
func (k asker) sendAndWait() *answer {
	if lack := k.opened().lacksTask(); lack != "" {
		return unasked(lack)
	}
	if s := k.streamed(); s.overdue || errors.Is(s.origin.err, errFlooded) {
		return unasked("The agent's task takes longer than the check waits.")
	}

	q := k.opened().again()
	q.ReturnImmediately = false
	return k.ask(q)
}

// ending is a task of the check's that is over. If there is none, lack says why.
type ending struct {
	taskID, contextID string
	state             protocol.State
	lack              string
}

// finish takes a task that no other trial needs any more, and cancels it if it is still open.
func (k asker) finish() ending {
	k.continued()
	a := k.waited()
	if a.lacksTask() != "" && k.streamed().overdue {
		a = k.streamed().origin
	} else if lack := a.lacksTask(); lack != "" {
		return ending{lack: lack}
	}

	task := ending{taskID: a.event().TaskID, contextID: a.event().ContextID, state: a.state()}
	for _, operation := range []protocol.Operation{protocol.GetTask, protocol.CancelTask} {
		if !task.state.Terminal() {
			task.state = k.ask(about(task.taskID, operation)).state()
		}
	}

	if !task.state.Terminal() {
		task.lack = "No task finished, and none could be cancelled."
	}

	return task
}
