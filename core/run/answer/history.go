package answer

// A whole task repeats much of what its events said, and may hold what they did not: fasta2a asks its questions
// only in the history, and a task that is polled shows its earlier tokens nowhere else.

import (
	"slices"
	"strings"

	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
)

// TaskCopy says what is known of a whole task.
type TaskCopy struct {
	Position
	Task *protocol.Event
	// HasNewStatus is set if its status has not been taken in before.
	HasNewStatus bool
	// IsPolled is set if statuses may have come and gone since the last one.
	IsPolled bool
}

// TaskNews is what a whole task holds that a reader has not been told yet.
type TaskNews struct {
	History []Unread
	Status  Unread
	// HasAllRemarks is set if the turn's remarks are now known to be those in the task's history.
	HasAllRemarks bool
}

// AddTask takes in a whole task, other than its artifacts.
func (b *Builder) AddTask(source TaskCopy) (news TaskNews) {
	task := source.Task
	status := task.Status
	isSettled := status.State.IsTerminal() || status.State.IsWaiting()
	if !isSettled && b.Turn.Heard.isFromEarlierTurn(task.History) {
		return TaskNews{}
	}

	remarks := b.Turn.Heard.remarksIn(task.History)
	news.History, news.HasAllRemarks = b.addHistory(remarks, source)

	from := newOrigin(source.Position, "", status.Message)
	from.isCopy = true

	if source.HasNewStatus && (isSettled || !isInHistory(status.Message, remarks, news.HasAllRemarks)) {
		b.Turn.IsSampled = b.Turn.IsSampled || (source.IsPolled && !isSettled && !news.HasAllRemarks)
		b.addFacts(from.facts)
		news.Status = b.addStatus(status, from)
	}

	b.addTaskFacts(task, isSettled)
	return news
}

// isInHistory reports whether a status message has just been taken in as the last of a history.
func isInHistory(message *protocol.Message, remarks []protocol.Message, wasTakenIn bool) bool {
	if message == nil || !wasTakenIn {
		return false
	}

	last := &remarks[len(remarks)-1]
	return last.ID == message.ID && hashMessage(last) == hashMessage(message)
}

// addTaskFacts reads a task's metadata, in which a framework merges that of all its events.
func (b *Builder) addTaskFacts(task *protocol.Event, isSettled bool) {
	var facts framework.Facts
	facts.Read(task.Metadata)

	if facts.Author != "" {
		b.Author = strings.Clone(facts.Author)
	}
	if isSettled {
		b.Turn.Usage.OfTask = facts.Usage
	}

	hasRecovered := task.Status.State.IsWaiting() || (task.Status.State == protocol.Completed && len(task.Artifacts) > 0)
	if b.Turn.Error == "" && !hasRecovered {
		b.Turn.Error = facts.Error
	}
}

// addHistory takes in the remarks that have not been heard, and reports whether all of them now have been.
func (b *Builder) addHistory(remarks []protocol.Message, source TaskCopy) (unread []Unread, hasAll bool) {
	h := &b.Turn.Heard
	if len(remarks) == 0 {
		return nil, false
	}

	// A server files a status message in the history only when the next one replaces it.
	filed := remarks
	if message := source.Task.Status.Message; message != nil && len(remarks) < h.Count {
		filed = append(slices.Clip(remarks), *message)
	}

	switch {
	case h.isStartOf(filed):
		unread = b.addEach(filed[h.Count:], source.Position)

	case len(filed) >= h.Count && slices.ContainsFunc(filed, h.isFirst): // Some were missed.
		b.forgetRemarks()
		b.addEach(filed, source.Position)
		unread = b.retell()

	default:
		return b.addOtherHistory(remarks, source), false
	}

	b.Turn.IsSampled = false
	return unread, true
}

func (b *Builder) addEach(remarks []protocol.Message, at Position) (unread []Unread) {
	h := &b.Turn.Heard
	if h.FromHistory == nil && len(remarks) > 0 {
		h.FromHistory = map[uint64]bool{}
	}

	for i := range remarks {
		message := &remarks[i]
		from := newOrigin(at, "", message)
		from.isCopy = true
		from.isInHistory = true
		b.addFacts(from.facts)

		hasOwnID := message.ID != "" && (i == 0 || remarks[i-1].ID != message.ID)
		if hasOwnID {
			h.FromHistory[hashWithID(message)] = true
		}

		if told := b.addRemark(message, from); len(told.Parts) > 0 {
			unread = append(unread, told)
		}
	}

	return unread
}

// forgetRemarks undoes this turn's remarks, other than their tool calls.
func (b *Builder) forgetRemarks() {
	b.closePassages()
	b.Passages = slices.Clip(b.Passages[:b.Turn.FirstPassage])

	b.Turn.AfterTools = b.Turn.FirstPassage
	b.Turn.Progress = progress{}
	b.Turn.Heard.Count = 0
	b.Turn.Heard.All = 0
}

// retell returns the current text from its start, for a reader who was told it with pieces missing.
func (b *Builder) retell() []Unread {
	current := &b.Current[framework.Content]
	if current.Pieces == 0 {
		return nil
	}

	return []Unread{{Parts: current.result().Parts}}
}

// addOtherHistory handles a history that does not line up with what was heard. Its tool calls have ids. Of its
// words only the last can matter, in a task that has settled without any of its own.
func (b *Builder) addOtherHistory(remarks []protocol.Message, source TaskCopy) (unread []Unread) {
	for i := range remarks {
		for _, part := range remarks[i].Parts {
			role := framework.RoleOf(part)
			isTool := role == framework.ToolCall || role == framework.ToolResult
			if isTool && b.addTool(role, part, origin{Position: source.Position, isCopy: true}) {
				unread = append(unread, Unread{Parts: []protocol.Part{part}})
			}
		}
	}

	status := source.Task.Status
	if status.Message != nil || !(status.State.IsTerminal() || status.State.IsWaiting()) {
		return unread
	}

	last := remarks[len(remarks)-1:]
	text := textOf(framework.WithRole(last[0].Parts, framework.Content))
	wasHeard := strings.HasSuffix(strings.TrimSpace(b.Current[framework.Content].words()), strings.TrimSpace(text))
	if wasHeard || slices.Contains(b.Turn.Progress.Lines, text) {
		return unread
	}

	b.Current[framework.Content].IsClosed = true
	return append(unread, b.addEach(last, source.Position)...)
}

// HasFromHistory reports whether a remark has already been taken in from a task's history.
func (b *Builder) HasFromHistory(message *protocol.Message) bool {
	known := b.Turn.Heard.FromHistory
	return len(known) > 0 && message != nil && known[hashWithID(message)]
}

// Remarks returns how many remarks this turn has had.
func (b *Builder) Remarks() int { return b.Turn.Heard.Count }
