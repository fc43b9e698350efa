package live

import (
	"fmt"
	"slices"

	"a2adesk/core/base/finding"
	"a2adesk/core/spec/protocol"
)

// lifecycleProbes judge the ledger.
var lifecycleProbes = []probe{
	{
		Rule: finding.Rule{
			ID:       "live-state-order",
			Severity: finding.Error,
			Section:  "§3.5.2, §4.1.3",
			Legacy:   "§6.1",
			Demand:   "In a stream, a task never leaves a final state, and never goes from working back to submitted.",
			Fix:      "Send events in the order that they happened, and stop the work once the task is over.",
		},
		needsSend: true,
		stage:     stageReview,
		try:       reviewStreams(checkStateOrder),
	},
	{
		Rule: finding.Rule{
			ID:       "live-after-end",
			Severity: finding.Error,
			Section:  "§3.1.2, §4.2.2",
			Legacy:   "§7.2",
			Demand:   "No event follows a task's final state, and no chunk follows an artifact's last.",
			Fix:      "Send the final state last. Clients stop reading there.",
		},
		needsSend: true,
		stage:     stageReview,
		try:       reviewStreams(checkNothingAfterEnd),
	},
	{
		Rule: finding.Rule{
			ID:       "live-stream-ends",
			Severity: finding.Error,
			Section:  "§3.1.2",
			Legacy:   "§7.2",
			Demand:   "A stream goes on until it has said that its task is over or interrupted.",
			Fix:      "Send the last status before closing the stream, also when the work fails or is cancelled.",
		},
		needsSend: true,
		stage:     stageReview,
		try:       reviewStreams(checkStreamEnd),
	},
	{
		Rule: finding.Rule{
			ID:       "live-stable-ids",
			Severity: finding.Error,
			Section:  "§3.4.1, §3.4.2",
			Legacy:   "§6.1",
			Demand:   "A task has the same id and context in every reply, event and list.",
			Fix:      "Take both ids from the stored task.",
		},
		needsSend: true,
		stage:     stageReview,
		try:       reviewTasks(reasonNoTask, checkIDs),
	},
	{
		// A warning, since an agent only MAY generate a context, though it must name one that it has generated.
		Rule: finding.Rule{
			ID:       "live-task-context",
			Severity: finding.Warning,
			Section:  "§3.4.1",
			Demand:   "A task has a contextId, which is new if its message named none.",
			Fix:      "Generate one if the message has none. It keeps one conversation apart from the others.",
		},
		needsSend: true,
		stage:     stageReview,
		try:       reviewTasks(reasonNoTask, checkHasContext),
	},
	{
		Rule: finding.Rule{
			ID:       "live-same-state",
			Severity: finding.Error,
			Section:  "§3.1.3, §3.1.4",
			Legacy:   "§7.3",
			Demand:   "Once a task is over or needs input, every reply, stream and list says so.",
			Fix:      "Store each status before sending it, and never change a task that is over.",
		},
		needsSend: true,
		stage:     stageReview,
		try:       reviewTasks(reasonNoSecondRoute, checkSameState),
	},
	{
		Rule: finding.Rule{
			ID:       "live-same-artifacts",
			Severity: finding.Error,
			Section:  "§3.1.3, §3.2.2",
			Legacy:   "§7.3",
			Demand:   "A finished task has the same artifacts in its reply, its stream, GetTask and ListTasks.",
			Fix:      "Store each artifact and chunk as it is sent, and give them all with the task.",
		},
		needsSend: true,
		stage:     stageReview,
		try:       reviewTasks(reasonNoSecondRoute, checkSameArtifacts),
	},
	{
		// A warning, since an agent may purge a finished task, and the specification does not say how soon.
		Rule: finding.Rule{
			ID:       "live-task-kept",
			Severity: finding.Warning,
			Section:  "§3.1.3",
			Legacy:   "§7.3",
			Demand:   "GetTask gives a task that was started moments ago.",
			Fix:      "Keep tasks for a while, in a store that all instances share. A client that polls needs them.",
		},
		needsSend: true,
		stage:     stageReview,
		try:       reviewTasks(reasonNoTask, checkTaskKept),
	},
}

const (
	reasonNoTask        = "The agent made no task."
	reasonNoSecondRoute = "No task was seen to finish by two routes."
)

// taskCheck judges one task, and reports whether its rule applied to the task.
type taskCheck func(t *trial, task *taskRecord) bool

// reviewTasks returns a review of each task in the ledger. If the rule applies to none, it skips for skipReason.
func reviewTasks(skipReason string, checkTask taskCheck) func(*trial) {
	return func(t *trial) {
		applied := false
		for _, task := range t.finalLedger() {
			if checkTask(t, task) {
				applied = true
				t.linkTraffic(task.start)
			}
		}

		if !applied {
			t.skipFor(t.firstSend().failureReason())
			t.skipFor(skipReason)
		}
	}
}

// reviewStreams is reviewTasks for a rule about each stream of a task.
func reviewStreams(checkStream func(t *trial, stream *response, events []sighting)) func(*trial) {
	return reviewTasks("No task was streamed.", func(t *trial, task *taskRecord) bool {
		applied := false
		for _, resp := range task.responses {
			if !resp.Operation.IsStreaming() {
				continue
			}

			// A subscription that just missed the end may get the last events after the finished task.
			events := resp.sightings()
			if len(events) == 0 || resp.Operation == protocol.Subscribe && events[0].state().IsTerminal() {
				continue
			}

			applied = true
			checkStream(t, resp, events)
		}

		return applied
	})
}

func checkStateOrder(t *trial, stream *response, events []sighting) {
	var previous protocol.State
	for _, event := range events {
		state := event.state()
		if state == "" || state == previous {
			continue
		}

		// A subscription's snapshot may be newer than its first update.
		wentBack := previous == protocol.Working && state == protocol.Submitted && stream.Operation == protocol.Stream
		if previous.IsTerminal() || wentBack {
			t.reportAt(event.at, "A stream said that the task was %s, and then that it was %s", previous, state)
		}
		previous = state
	}
}

func checkNothingAfterEnd(t *trial, _ *response, events []sighting) {
	var end sighting
	isWhole := map[string]bool{}

	for _, event := range events {
		changesState := event.state() != "" && event.state() != end.state()
		// In 0.3, a finished task may be followed by the update that ends the stream.
		addsFinalFlag := t.isLegacy() && !end.Final && event.state() == end.state()
		if end.state().IsTerminal() && !changesState && !addsFinalFlag {
			t.reportAt(event.at, "A stream sent another %s after the task was %s",
				eventShapes[event.Kind].typ, end.state())
		}
		if event.state() != "" {
			end = event
		}

		if event.Kind == protocol.ArtifactEvent && len(event.Artifacts) > 0 {
			id := event.Artifacts[0].ID
			if event.Append && isWhole[id] {
				t.reportAt(event.at, "A stream appended to an artifact after its last chunk")
			}
			isWhole[id] = event.LastChunk
		}
	}
}

// checkStreamEnd leaves a subscription to the rule that compares it with the first stream.
func checkStreamEnd(t *trial, stream *response, events []sighting) {
	wasSettled := slices.ContainsFunc(events, func(event sighting) bool { return event.state().IsSettled() })
	if wasSettled || stream.Operation != protocol.Stream || stream.err != nil || stream.refused() {
		return
	}

	if state := stream.state(); state != "" {
		t.report(stream, "The stream closed while the task was %s", state)
	} else {
		t.report(stream, "The stream closed without giving the task's state")
	}
}

func checkIDs(t *trial, task *taskRecord) bool {
	contextID := task.contextID()

	check := func(s sighting, typ objectType, gotTask, gotContext string) {
		if gotTask != "" && gotTask != task.id {
			t.reportAt(s.at, "The %s from %s has another id than the task that it is about", typ, s.source.Operation)
		}
		if gotContext != "" && gotContext != contextID {
			t.reportAt(s.at, "The %s from %s has another context than its task had before", typ, s.source.Operation)
		}
	}

	for _, s := range task.sightings {
		check(s, eventShapes[s.Kind].typ, s.TaskID, s.ContextID)
		if message := s.Status.Message; message != nil {
			check(s, "status message", message.TaskID, message.ContextID)
		}
	}

	return len(task.sightings) > 1
}

func checkHasContext(t *trial, task *taskRecord) bool {
	for _, s := range task.sightings {
		if s.Kind == protocol.TaskEvent && s.ContextID == "" {
			t.reportAt(s.at, "The task from %s has no contextId", s.source.Operation)
		}
	}

	isEarlierInContext := func(other *taskRecord) bool {
		return other.start.sent < task.start.sent && other.contextID() == task.contextID()
	}
	namedNone := task.start.Message.ContextID == "" && task.contextID() != ""
	if namedNone && slices.ContainsFunc(t.finalLedger(), isEarlierInContext) {
		t.report(task.start, "A message that named no context was put in that of an earlier task")
	}

	return true
}

func checkSameState(t *trial, task *taskRecord) bool {
	wasAsking := checkStillAsking(t, task)

	end, isOver := task.firstSighting(protocol.State.IsTerminal)
	if !isOver || end.state() == protocol.Canceled { // The rule about cancelling judges that.
		return wasAsking
	}

	return checkStaysOver(t, task, end) || wasAsking
}

// checkStaysOver compares a task's end with what the other routes said. It reports whether any said something.
func checkStaysOver(t *trial, task *taskRecord, end sighting) bool {
	compared := false
	for _, s := range task.sightings {
		isComparable := s.state().IsTerminal() || s.state() != "" && s.follows(end)
		if s.source == end.source || !isComparable {
			continue
		}

		compared = true
		if s.state() != end.state() {
			reportOtherState(t, end, s)
			break
		}
	}

	return compared
}

// checkStillAsking requires a task that needs input to wait for it. It reports whether it saw the task again.
func checkStillAsking(t *trial, task *taskRecord) bool {
	question, asked := task.firstSighting(func(state protocol.State) bool { return state == protocol.InputRequired })
	if !asked {
		return false
	}

	compared := false
	for _, s := range task.sightings {
		mayHaveChangedIt := func(resp *response) bool {
			return resp != task.start && !resp.isRead() && resp.sent < s.seen
		}
		if s.state() == "" || !s.follows(question) || slices.ContainsFunc(task.responses, mayHaveChangedIt) {
			continue
		}

		// An agent may give up waiting, and the check cancels what is left open.
		compared = true
		if !s.state().IsSettled() || s.state() == protocol.Completed {
			reportOtherState(t, question, s)
			break
		}
	}

	return compared
}

// reportOtherState names the first route only in the evidence. Which was first is luck, and a baseline needs the
// same message each time.
func reportOtherState(t *trial, first, second sighting) {
	at := second.at
	at.evidence = fmt.Sprintf("Task %s: %s from %s, and then %s from %s",
		excerpt(first.TaskID), first.state(), first.source.Operation, second.state(), second.source.Operation)

	t.reportAt(at, "%s gave a task as %s after it had been %s", second.source.Operation, second.state(), first.state())
}

// checkTaskKept leaves an internal error to the rule about those.
func checkTaskKept(t *trial, task *taskRecord) bool {
	wasRead := false
	for _, resp := range task.responses {
		if resp.Operation != protocol.GetTask || resp.skipReason != "" {
			continue
		}

		// A task that was cancelled has no result to lose.
		wasRead = true
		if resp.isClientError() && !task.wasEver(protocol.Canceled) {
			t.reportAt(resp.errorNode(), "Getting a task that the check had started gave %s", resp.outcome())
		}
	}

	return wasRead
}
