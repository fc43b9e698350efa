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
	// Artifacts are the updates that would bring the known artifacts to what the task holds.
	Artifacts []protocol.Event
	// IsStale is set if it still shows a question that has been answered.
	IsStale bool
	// HasNewStatus is set if its status has not been taken in before.
	HasNewStatus bool
	// IsPolled is set if statuses may have come and gone since the last one.
	IsPolled bool
}

// TaskNews is what a whole task holds that a reader has not been told yet.
type TaskNews struct {
	History []Unread
	// Artifacts has an item for each of the updates.
	Artifacts []Unread
	Status    Unread
	// HasAllRemarks is set if the turn's remarks are now known to be those in the task's history.
	HasAllRemarks bool
}

// AddTask takes in a whole task.
func (b *Builder) AddTask(source TaskCopy) (news TaskNews) {
	task := source.Task
	status := task.Status
	isSettled := status.State.IsSettled()

	var taken []protocol.Message
	if !source.IsStale && (isSettled || !b.Turn.Heard.isFromEarlierTurn(task.History)) {
		news.History, taken = b.addHistory(b.Turn.Heard.remarksIn(task.History), source)
		news.HasAllRemarks = taken != nil
	}

	for i := range source.Artifacts {
		update := &source.Artifacts[i]
		from := &origin{Position: source.Position, facts: FactsOf(update), isCopy: true}
		news.Artifacts = append(news.Artifacts, b.addArtifact(update.Artifacts[0].Parts, update.Append, from))
	}

	if source.IsStale {
		return news
	}

	if source.HasNewStatus && (isSettled || !endsWith(taken, status.Message)) {
		from := &origin{Position: source.Position, isCopy: true}
		from.read("", status.Message)
		b.addFacts(&from.facts)

		mayBeToken := source.IsPolled && !isSettled && status.Message != nil
		b.Turn.IsSampled = b.Turn.IsSampled || (mayBeToken && taken == nil)
		news.Status = b.addStatus(status, from)
	}

	b.addTaskFacts(task, isSettled)
	return news
}

// endsWith reports whether a status message is the last of some remarks.
func endsWith(remarks []protocol.Message, message *protocol.Message) bool {
	return message != nil && len(remarks) > 0 && hashWithID(&remarks[len(remarks)-1]) == hashWithID(message)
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

// addHistory takes in the remarks that have not been heard. If they line up with those that have, it also returns
// all the turn's remarks.
func (b *Builder) addHistory(remarks []protocol.Message, source TaskCopy) (unread []Unread, all []protocol.Message) {
	h := &b.Turn.Heard
	if len(remarks) == 0 {
		return nil, nil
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
		return b.addOtherHistory(remarks, source), nil
	}

	b.Turn.IsSampled = false
	return unread, filed
}

func (b *Builder) addEach(remarks []protocol.Message, at Position) (unread []Unread) {
	h := &b.Turn.Heard
	if h.FromHistory == nil && len(remarks) > 0 {
		h.FromHistory = map[uint64]bool{}
	}

	for i := range remarks {
		message := &remarks[i]
		from := &origin{Position: at, isCopy: true, isInHistory: true}
		from.read("", message)
		b.addFacts(&from.facts)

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
			if isTool && b.addTool(role, part, &origin{Position: source.Position, isCopy: true}) {
				unread = append(unread, Unread{Parts: []protocol.Part{part}})
			}
		}
	}

	status := source.Task.Status
	if status.Message != nil || !status.State.IsSettled() {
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

// IsSampled reports whether this turn's status messages came from polls, so that some may have been missed.
func (b *Builder) IsSampled() bool { return b.Turn.IsSampled }

// Remarks returns how many remarks this turn has had.
func (b *Builder) Remarks() int { return b.Turn.Heard.Count }
