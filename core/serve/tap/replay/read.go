package replay

import (
	"net/http"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/serve/tap/faults"
	"a2adesk/core/serve/tap/sent"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// taskReader folds a run's entries, and notes how the task stood before each message and cancel.
type taskReader struct {
	recorded *run.Run
	decoder  *protocol.Decoder
	fold     timeline.Timeline
	entries  []timeline.Entry

	// starts has the entry that each exchange begins with.
	starts []int
	// steps has a step for each exchange that begins one, by the exchange's index.
	steps   map[int]*step
	current *step
	// remarks are the agent's status messages, which a task that is read whole has in its history.
	remarks []protocol.Message
}

// readTask returns nil if the run holds no answer of the agent's. It takes the run's size from a budget.
func readTask(runs *run.Manager, id run.ID, budget *int) (*recordedTask, error) {
	recorded, err := runs.Open(id)
	if err != nil {
		return nil, err
	}

	r := &taskReader{recorded: recorded, decoder: recorded.NewDecoder(), steps: map[int]*step{}}
	err = recorded.EachEntry(func(entry timeline.Entry) error {
		*budget -= len(entry.Raw)
		if *budget < 0 {
			return errTooLarge
		}

		r.add(entry)
		return nil
	})
	if err != nil {
		return nil, err
	}

	r.endStep()
	return r.task(), nil
}

func (r *taskReader) add(entry timeline.Entry) {
	entry.Raw = strings.Clone(entry.Raw)

	// In a run of our own, a gap is a broken stream, and nothing is missing.
	if entry.Kind == timeline.Gap && r.current != nil && r.recorded.Setup.Tap != "" {
		r.current.hasHole = true
	}

	isRequest := entry.Kind == timeline.Sent && entry.Tap.Role != timeline.Copy
	if isRequest && (entry.Operation.SendsMessage() || entry.Operation == protocol.CancelTask) {
		r.endStep()
		r.current = new(step)
		r.steps[len(r.starts)] = r.current
	}

	event := timeline.Decode(r.decoder, entry)
	for _, news := range timeline.EventsOf(r.fold.Add(entry, &event)) {
		if news.Status.Message != nil {
			r.remarks = append(r.remarks, *news.Status.Message)
		}
	}

	if r.fold.Exchanges > len(r.starts) {
		r.starts = append(r.starts, len(r.entries))
	}
	r.entries = append(r.entries, entry)
}

func (r *taskReader) endStep() {
	if r.current == nil || r.fold.Events == 0 {
		return
	}

	outcome := r.fold.Outcome()
	if outcome.Kind == protocol.TaskEvent && outcome.Status.State == "" {
		return
	}

	if outcome.Kind == protocol.TaskEvent && outcome.History == nil {
		outcome = new(*outcome)
		outcome.History = slices.Clone(r.remarks)
		if outcome.Status.Message != nil && len(r.remarks) > 0 {
			outcome.History = outcome.History[:len(r.remarks)-1]
		}
	}

	r.current.outcome = outcome
	r.current.isSettled = r.fold.Settled() || r.fold.SettlesOnClose()
}

func (r *taskReader) task() *recordedTask {
	task := &recordedTask{
		run:       r.recorded.ID,
		taskID:    r.fold.TaskID,
		contextID: r.fold.ContextID,
		isSite:    r.recorded.Target().Binding == card.Site,
	}

	for i, start := range r.starts {
		answer := r.exchange(i)
		if answer == nil {
			continue
		}

		if begun := r.steps[i]; begun != nil {
			begun.answer = answer
			r.addStep(task, begun, r.entries[start])
		} else if last := len(task.steps) - 1; last >= 0 && !answer.isInjected {
			task.steps[last].addRead(answer)
		}
	}

	if task.steps == nil {
		return nil
	}
	return task
}

func (r *taskReader) addStep(task *recordedTask, begun *step, request timeline.Entry) {
	if request.Operation.SendsMessage() {
		begun.request = sent.Read(r.recorded.Target(), request.Raw)
		if begun.request == nil {
			return
		}
		begun.content = contentOf(begun.request, r.recorded.Started.Add(request.At))
	}

	// After an injected cut, the agent's answer is known only if the caller went on to read it.
	isUnknown := begun.answer.isInjected && !begun.isSettled
	if isUnknown || (task.steps == nil && begun.request == nil) {
		return
	}

	begun.task = task
	task.steps = append(task.steps, begun)
}

// addRead leaves out a poll that only repeats the last, since the caller would wait between them for nothing.
func (s *step) addRead(read *exchange) {
	if read.isPartial && read.frames == nil {
		return
	}

	if last := len(s.reads) - 1; last >= 0 && read.operation == protocol.GetTask && read.repeats(s.reads[last]) {
		return
	}
	s.reads = append(s.reads, read)
}

func (x *exchange) repeats(earlier *exchange) bool {
	isSame := func(a, b string) bool { return withoutEnvelope(a) == withoutEnvelope(b) }

	return x.operation == earlier.operation && x.failure == nil && earlier.failure == nil &&
		slices.EqualFunc(x.frames, earlier.frames, isSame)
}

// exchange returns one of the run's exchanges, or nil if the tap itself made up the response.
func (r *taskReader) exchange(index int) *exchange {
	recorded := r.fold.Exchange(index)
	request := r.entries[r.starts[index]]

	x := &exchange{
		operation: request.Operation,
		form:      formOf(r.recorded.Target()),
		status:    recorded.Status,
		header:    http.Header{},
	}
	if request.Tap.Framing != 0 { // It was on another interface, whose version is not recorded.
		x.form = protocol.ReplyForm{Framing: protocol.Framing(request.Tap.Framing - 1)}
	}

	cancel := r.nextCancel(index)
	for _, entry := range r.fold.EntriesOfFrames(index, 0, recorded.Frames) {
		x.frames = append(x.frames, r.entries[entry].Raw)
		if entry < cancel {
			x.beforeCancel++
		}
	}

	for _, name := range replayedHeaders {
		for _, value := range traffic.HeaderValues(recorded.ReplyHeaders, name) {
			x.header.Add(name, value)
		}
	}

	var relayed traffic.Relayed
	if recorded.Relayed != nil {
		relayed = *recorded.Relayed
	}

	effect := faults.EffectOf(relayed.Injected)
	hasHungUp := recorded.Fault != nil && recorded.Fault.Code == fault.Stopped
	wasCut := effect == faults.CutsAnswer && recorded.Fault != nil

	x.isPartial = hasHungUp || wasCut || (!recorded.Over && recorded.Status != 0)
	x.isInjected = x.isPartial && relayed.Injected != ""
	if !x.isPartial {
		x.failure = recorded.Fault
	}

	if effect == faults.ReplacesAnswer || (relayed.IsMocked && x.isRefusalOfMock(recorded.Page)) {
		return nil
	}
	return x
}

// nextCancel returns the entry of the first cancel after an exchange began, or else the number of entries.
func (r *taskReader) nextCancel(index int) int {
	for _, start := range r.starts[index+1:] {
		if operation := r.entries[start].Operation; operation == protocol.CancelTask {
			return start
		} else if operation.SendsMessage() {
			break
		}
	}

	return len(r.entries)
}

func (x *exchange) isRefusalOfMock(page string) bool {
	isRefusal := func(text string) bool { return strings.Contains(text, refusalPrefix) }

	return isRefusal(page) || slices.ContainsFunc(x.frames, isRefusal) ||
		(x.failure != nil && isRefusal(x.failure.Message))
}
