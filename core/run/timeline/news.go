package timeline

import (
	"slices"

	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
)

// News is an event that repeats no earlier one, with what it adds for a reader.
type News struct {
	Event *protocol.Event
	// Unread are the parts that say something new. A closing copy of a text, for one, has none.
	Unread []protocol.Part
	// Continues is set if the first of them carries on the last text of its role.
	Continues bool
	// IsExcerpt is set if the parts come out of a whole task, and Event is not an event of its own.
	IsExcerpt bool
}

// EventsOf returns copies of the events in some news, without the excerpts.
func EventsOf(all []News) []protocol.Event {
	var events []protocol.Event
	for _, news := range all {
		if !news.IsExcerpt {
			events = append(events, *news.Event)
		}
	}

	return events
}

func (t *Timeline) tell(event *protocol.Event, unread answer.Unread) {
	t.news = append(t.news, News{Event: event, Unread: unread.Parts, Continues: unread.Continues})
}

func (t *Timeline) tellExcerpt(event *protocol.Event, unread answer.Unread) {
	t.tell(event, unread)
	t.news[len(t.news)-1].IsExcerpt = true
}

// newUpdate returns an event of our own making, with the task's ids.
func (t *Timeline) newUpdate(update protocol.Event) *protocol.Event {
	update.TaskID = t.TaskID
	update.ContextID = t.ContextID
	return &update
}

// tellTask tells what a whole task holds. Unless it is news as a whole, it is told as the updates that would have
// had the same effect.
func (t *Timeline) tellTask(source answer.TaskCopy, told answer.TaskNews, isNewAsWhole bool) {
	task := source.Task
	if isNewAsWhole {
		t.tell(task, answer.Unread{})
	}

	for _, unread := range told.History {
		t.tellExcerpt(task, unread)
	}

	for i, update := range source.Artifacts {
		unread := told.Artifacts[i]
		if t.results.isClosingCopy(t.results.find(update.Artifacts[0].ID)) {
			unread.Parts = nil
		}

		t.tell(t.newUpdate(update), unread)
		t.news[len(t.news)-1].IsExcerpt = isNewAsWhole
	}

	unread := told.Status
	if task.Status.State.IsTerminal() {
		unread = t.results.withoutCopies(unread)
	}

	if source.HasNewStatus {
		t.tell(t.newUpdate(protocol.Event{Kind: protocol.StatusEvent, Status: task.Status}), unread)
		t.news[len(t.news)-1].IsExcerpt = isNewAsWhole
	}
}

// withoutCopies drops the parts of a message that only repeat the last artifact.
func (r *results) withoutCopies(unread answer.Unread) answer.Unread {
	if len(r.outputs) == 0 || unread.Continues {
		return unread
	}

	last := r.outputs[len(r.outputs)-1]
	isCopy := func(part protocol.Part) bool { return answer.Holds(last.Parts, part) }
	unread.Parts = slices.DeleteFunc(slices.Clone(unread.Parts), isCopy)

	return unread
}
