package live

import (
	"context"
	"slices"

	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// cancelOpenTasks cancels the tasks that are still open, even if the check itself has been cancelled.
func cancelOpenTasks(s *session) {
	if !s.AllowSend || s.target.Binding == card.Site { // The site convention has no way to cancel.
		return
	}

	c := s.newCaller("tidy-up")
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.ctx), s.replyTimeout())
	defer cancel()

	var openIDs []string
	for _, task := range s.ledger() {
		if !task.isOver() {
			openIDs = append(openIDs, task.id)
		}
	}

	for _, contextID := range unansweredContexts(s) {
		list := listCall(protocol.TaskFilter{ContextID: contextID})
		list.skipReview = true

		for _, task := range c.doContext(ctx, list).listedTasks() {
			// The agent may have ignored the filter.
			if task.ContextID == contextID && !task.state().IsTerminal() && !slices.Contains(openIDs, task.TaskID) {
				openIDs = append(openIDs, task.TaskID)
			}
		}
	}

	inParallel(openIDs, func(id string) {
		call := taskCall(id, protocol.CancelTask)
		call.skipReview = true
		c.doContext(ctx, call)
	})
}

// unansweredContexts returns the context ids that the check generated for messages that got no response.
// Such a message may have started a task whose id never arrived.
func unansweredContexts(s *session) []string {
	var ids []string
	for _, resp := range s.allResponses() {
		id := resp.Message.ContextID
		unanswered := id != "" && resp.Message.TaskID == "" && len(resp.frames) == 0
		if unanswered && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}

	return ids
}
