package live

import (
	"cmp"
	"slices"

	"a2adesk/core/spec/protocol"
)

// moment orders what a check sends and receives. It is a count, since a clock may give two things the same time.
type moment int64

// sighting is one thing that the agent said about a task.
type sighting struct {
	protocol.Event
	at     node
	source *response
	seen   moment
}

func (s sighting) state() protocol.State { return s.Status.State }

// follows reports whether the agent was asked for this only after the other had arrived. Otherwise either may
// be the older news.
func (s sighting) follows(other sighting) bool { return s.source.sent > other.seen }

// taskRecord is all that the agent said about one of the check's tasks, by any route.
type taskRecord struct {
	id string
	// start is the response to the message that started the task.
	start *response
	// responses are those about this task alone, in the order that they were asked for.
	responses []*response
	// sightings also come from lists, and are in the order that they arrived.
	sightings []sighting
}

// ledger holds the tasks that the check started on an interface, oldest first.
type ledger []*taskRecord

// newLedger sorts responses by the tasks that they are about.
func newLedger(responses []*response) ledger {
	responses = slices.SortedFunc(slices.Values(responses), func(a, b *response) int {
		return cmp.Compare(a.sent, b.sent)
	})

	var tasks ledger
	for _, resp := range responses {
		if id := resp.taskID(); id != "" && resp.Operation.SendsMessage() && tasks.find(id) == nil {
			tasks = append(tasks, &taskRecord{id: id, start: resp})
		}
	}

	for _, resp := range responses {
		for _, listed := range resp.listedTasks() {
			if task := tasks.find(listed.TaskID); task != nil {
				task.sightings = append(task.sightings, listed)
			}
		}

		if task := tasks.find(cmp.Or(resp.TaskID, resp.Message.TaskID, resp.taskID())); task != nil {
			task.responses = append(task.responses, resp)
			task.sightings = append(task.sightings, resp.sightings()...)
		}
	}

	for _, task := range tasks {
		slices.SortStableFunc(task.sightings, func(a, b sighting) int { return cmp.Compare(a.seen, b.seen) })
	}

	return tasks
}

func (l ledger) find(id string) *taskRecord {
	for _, task := range l {
		if task.id == id {
			return task
		}
	}
	return nil
}

// judgeable leaves out what an agent made of a call that it should have refused. Another rule reports that call.
func (l ledger) judgeable() ledger {
	var tasks ledger
	for _, task := range l {
		if task.start.isNewMessage() {
			tasks = append(tasks, task.untilMishandled())
		}
	}
	return tasks
}

// untilMishandled returns the record up to the first change that the agent should have refused.
func (r *taskRecord) untilMishandled() *taskRecord {
	kept := &taskRecord{id: r.id, start: r.start}

	var mishandled *response
	for _, resp := range r.responses {
		if !resp.isValid() && !resp.isRead() && resp.succeeded() {
			mishandled = resp
			break
		}
		if resp.isValid() {
			kept.responses = append(kept.responses, resp)
		}
	}

	for _, s := range r.sightings {
		if s.source.isValid() && (mishandled == nil || s.seen < mishandled.sent) {
			kept.sightings = append(kept.sightings, s)
		}
	}

	return kept
}

// firstSighting returns the earliest sighting in a state that matches. It passes over subscriptions, which an agent
// may tell before it has stored the change.
func (r *taskRecord) firstSighting(matches func(protocol.State) bool) (first sighting, ok bool) {
	for _, s := range r.sightings {
		if matches(s.state()) && s.source.Operation != protocol.Subscribe {
			return s, true
		}
	}
	return sighting{}, false
}

func (r *taskRecord) wasEver(state protocol.State) bool {
	return slices.ContainsFunc(r.sightings, func(s sighting) bool { return s.state() == state })
}

func (r *taskRecord) isOver() bool {
	return slices.ContainsFunc(r.sightings, func(s sighting) bool { return s.state().IsTerminal() })
}

// contextID is the first context that the agent named for the task.
func (r *taskRecord) contextID() string {
	for _, s := range r.sightings {
		if s.ContextID != "" {
			return s.ContextID
		}
	}
	return ""
}

// taskID is the first task that the response names.
func (r *response) taskID() string {
	for _, f := range r.frames {
		if f.event.TaskID != "" && f.event.Kind != protocol.MessageEvent {
			return f.event.TaskID
		}
	}
	return ""
}

// sightings returns the events of a response about one task.
func (r *response) sightings() []sighting {
	isAboutTask := r.Operation.SendsMessage() || r.Operation.IsStreaming() ||
		r.Operation == protocol.GetTask || r.Operation == protocol.CancelTask
	if !isAboutTask {
		return nil
	}

	var sightings []sighting
	for _, f := range r.frames {
		if f.event.Kind != protocol.ErrorEvent && f.event.Kind != protocol.Unreadable {
			sightings = append(sightings, sighting{Event: f.event, at: r.frameNode(f), source: r, seen: f.seen})
		}
	}

	return sightings
}

// listedTasks returns the tasks on a page of ListTasks.
func (r *response) listedTasks() []sighting {
	if r.Operation != protocol.ListTasks || !r.succeeded() || len(r.frames) == 0 {
		return nil
	}

	items := r.result().child("tasks").items()
	events := r.page().Tasks

	var listed []sighting
	for i := range min(len(items), len(events)) {
		// A place in the list would differ from one check to the next, and the whole page would bury the task.
		at := node{Value: items[i].Value, evidence: items[i].String(), topic: r.topic}
		at.evidence = r.mask.Apply(at.evidence)

		listed = append(listed, sighting{Event: events[i], at: at, source: r, seen: r.frames[0].seen})
	}

	return listed
}

func (r *response) page() protocol.TaskPage {
	return r.session.target.Decoder().ReadTaskPage(r.result().Value)
}
