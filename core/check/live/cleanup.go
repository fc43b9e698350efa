package live

import (
	"context"
	"slices"
	"sync"

	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// maxTasks is more than a check starts. Without it, an agent that names a new task in every event would be
// sent a cancellation for each.
const maxTasks = 20

// taskTracker records the tasks that the check started on an interface, and whether each is over.
type taskTracker struct {
	mu       sync.Mutex
	finished map[string]bool
}

// observe adds a task only from the response to a message. Any response can mark a known task as finished.
func (t *taskTracker) observe(operation protocol.Operation, event protocol.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()

	wasFinished, known := t.finished[event.TaskID]
	startsTask := operation.SendsMessage() && event.TaskID != "" && event.Kind != protocol.MessageEvent
	if !known && (!startsTask || len(t.finished) >= maxTasks) {
		return
	}

	if t.finished == nil {
		t.finished = map[string]bool{}
	}
	t.finished[event.TaskID] = wasFinished || event.Status.State.IsTerminal()
}

func (t *taskTracker) openIDs() []string {
	t.mu.Lock()
	defer t.mu.Unlock()

	var ids []string
	for id, finished := range t.finished {
		if !finished {
			ids = append(ids, id)
		}
	}

	return ids
}

// cancelOpenTasks cancels the tasks that are still open, even if the check itself has been cancelled.
func cancelOpenTasks(s *session) {
	if !s.AllowSend || s.target.Binding == card.Site { // The site convention has no way to cancel.
		return
	}

	c := s.newCaller("tidy-up")
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.ctx), s.replyTimeout())
	defer cancel()

	for _, contextID := range unansweredContexts(s) {
		list := listCall(protocol.TaskFilter{ContextID: contextID})
		list.skipReview = true
		resp := c.doContext(ctx, list)

		page := s.target.Decoder().ReadTaskPage(resp.result().Value)
		for _, task := range page.Tasks {
			if task.ContextID == contextID { // The agent may have ignored the filter.
				s.tasks.observe(protocol.Send, task)
			}
		}
	}

	inParallel(s.tasks.openIDs(), func(id string) {
		call := taskCall(id, protocol.CancelTask)
		call.skipReview = true
		c.doContext(ctx, call)
	})
}

// unansweredContexts returns the context ids that the check generated for messages that got no response.
// Such a message may have started a task whose id never arrived.
func unansweredContexts(s *session) []string {
	s.mu.Lock()
	defer s.mu.Unlock()

	var ids []string
	for _, resp := range s.responses {
		id := resp.Message.ContextID
		unanswered := id != "" && resp.Message.TaskID == "" && len(resp.frames) == 0
		if unanswered && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}

	return ids
}
