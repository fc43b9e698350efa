package live

import (
	"context"
	"slices"
	"sync"

	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// maxTasks is more than a check starts. It stops an agent that names a new task in every event from being sent as many cancellations.
const maxTasks = 20

// ledger has the tasks that the check started on an interface, and whether each is over.
type ledger struct {
	mu   sync.Mutex
	over map[string]bool
}

// note learns of a task only from the answer to a message, and of its end from any.
func (l *ledger) note(operation protocol.Operation, event protocol.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()

	over, known := l.over[event.TaskID]
	if isNew := operation.Sends() && event.TaskID != "" && event.Kind != protocol.MessageEvent && len(l.over) < maxTasks; known || isNew {
		if l.over == nil {
			l.over = map[string]bool{}
		}
		l.over[event.TaskID] = over || event.Status.State.Terminal()
	}
}

func (l *ledger) open() (ids []string) {
	l.mu.Lock()
	defer l.mu.Unlock()

	for id, over := range l.over {
		if !over {
			ids = append(ids, id)
		}
	}
	return ids
}

// tidyUp cancels the tasks that are still open, even once the check itself is cancelled.
func (s *session) tidyUp() {
	if !s.Send || s.target.Binding == card.Site { // The convention has no way to cancel.
		return
	}

	k := s.under("tidy-up")
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.ctx), s.replyPatience())
	defer cancel()

	for _, contextID := range s.unansweredContexts() {
		q := question{Call: protocol.Call{Operation: protocol.ListTasks, Filter: protocol.TaskFilter{ContextID: contextID}}, aside: true}
		for _, task := range s.target.Decoder().ReadTaskPage(k.askWithin(ctx, q).result().Value).Tasks {
			if task.ContextID == contextID { // The agent may have ignored the filter.
				s.tasks.note(protocol.Send, task)
			}
		}
	}

	inParallel(s.tasks.open(), func(id string) {
		q := about(id, protocol.CancelTask)
		q.aside = true
		k.askWithin(ctx, q)
	})
}

// unansweredContexts are the contexts, made up by the check, of messages that may have started a task whose id never came.
func (s *session) unansweredContexts() (ids []string) {
	s.mu.Lock()
	defer s.mu.Unlock()

	for _, a := range s.answers {
		if id := a.Message.ContextID; id != "" && a.Message.TaskID == "" && len(a.frames) == 0 && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}
