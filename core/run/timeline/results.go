package timeline

import (
	"slices"

	"a2adesk/core/run/answer"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
)

// results assembles the task's artifacts.
type results struct {
	outputs []*output
	// byID maps an artifact's id to its index in outputs.
	byID map[string]int
	// unnamed holds the indexes of the artifacts that came without an id.
	unnamed []int
	// chunked holds each artifact that came in chunks, even after it is replaced, and each row of tokens, by its first entry.
	chunked map[int]*output
	// joined is set once any of those has been appended to.
	joined bool
}

// Answer returns what the agent has answered so far. It takes time in proportion to the number of results.
func (t *Timeline) Answer() answer.Answer { return t.said.Answer(t.Status, t.Artifacts()) }

// Brief returns the part of the answer that is cheap to make.
func (t *Timeline) Brief() answer.Brief { return t.said.Brief(t.Status) }

// Artifacts returns the task's artifacts with all their parts, in the order they began.
func (t *Timeline) Artifacts() []answer.Result {
	artifacts := make([]answer.Result, len(t.results.outputs))
	for i, o := range t.results.outputs {
		artifacts[i] = o.snapshot()
	}
	return artifacts
}

// Counterpart returns this timeline's form of a result of another fold of the same entries, if it has one.
func (t *Timeline) Counterpart(other answer.Result) (answer.Result, bool) {
	matches := func(result answer.Result) bool {
		isSameArtifact := result.ID == other.ID || other.ID == "" || result.ID == ""
		return result.Entry == other.Entry && result.IsArtifact() == other.IsArtifact() && isSameArtifact
	}

	var candidates []answer.Result
	if o := t.results.find(other.ID); o != nil && other.ID != "" && !other.SpansArtifacts && matches(o.Result) {
		candidates = append(candidates, o.snapshot())
	} else {
		candidates = t.Answer().Results
	}
	if o := t.results.chunked[other.Entry]; o != nil {
		candidates = append(candidates, o.snapshot())
	}

	index := slices.IndexFunc(candidates, matches)
	if index < 0 || len(other.Parts) == 0 {
		return answer.Result{}, false
	}

	result := candidates[index]
	if parts := framework.WithRole(result.Parts, framework.RoleOf(other.Parts[0])); len(parts) < len(result.Parts) {
		result.Parts = answer.JoinTexts(parts)
	}

	return result, len(result.Parts) == len(other.Parts)
}

// ResultBytes returns the size of the results, including those that have been replaced.
func (t *Timeline) ResultBytes() int64 {
	var size int64
	for _, o := range t.results.chunked {
		size += o.Size()
	}

	for _, o := range t.results.outputs {
		counted := t.results.chunked[o.Entry] == o
		if !counted {
			size += o.Size()
		}
	}

	return size
}

// Outcome returns the last event if it was a whole task or a message. Otherwise it builds the task
// from the events so far.
func (t *Timeline) Outcome() *protocol.Event {
	if t.outcome != nil {
		return t.outcome
	}

	task := &protocol.Event{
		Kind:      protocol.TaskEvent,
		TaskID:    t.TaskID,
		ContextID: t.ContextID,
		Status:    t.Status,
	}
	for _, o := range t.results.outputs {
		artifact := o.artifact
		artifact.Parts = slices.Clone(o.Parts)
		task.Artifacts = append(task.Artifacts, artifact)
	}

	return task
}

// Chunked returns the artifact or the text whose chunks start at an entry, or nil.
func (t *Timeline) Chunked(entry int) *answer.Result {
	if o := t.results.chunked[entry]; o != nil {
		return new(o.snapshot())
	}
	return nil
}

// maxRemarksBeforeHistory is how many remarks show that an agent's words come in its events, not in its history.
const maxRemarksBeforeHistory = 100

// lacksWords reports whether the task has settled without an answer, a question or a reason, which its history may have.
func (t *Timeline) lacksWords() bool {
	message := t.Status.Message
	hasMessage := message != nil && len(message.Parts) > 0
	if hasMessage || t.hasReadHistory || t.said.Remarks() > maxRemarksBeforeHistory {
		return false
	}

	switch t.Status.State {
	case protocol.InputRequired, protocol.Failed, protocol.Rejected:
		return true
	case protocol.Completed:
		isAnswer := func(result answer.Result) bool { return result.IsArtifact() || result.Chunks > 0 }
		return !slices.ContainsFunc(t.Answer().Results, isAnswer)
	default:
		return false
	}
}

// AnswerOf returns the answer in a task that was read on its own.
func AnswerOf(task protocol.Event) answer.Answer {
	var t Timeline
	task.Kind = protocol.TaskEvent
	t.Add(Entry{Kind: Received, Operation: protocol.GetTask}, &task)

	return t.Answer()
}
