package timeline

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
)

var (
	ruleOrphanChunk = finding.Rule{
		ID:       "artifact-append-unknown",
		Severity: finding.Warning,
		Fix:      "Send the first chunk with append false.",
	}
	ruleChunksReplaced = finding.Rule{
		ID:       "artifact-chunks-replaced",
		Severity: finding.Warning,
		Fix: "Set append on the last chunk too, unless it holds the whole text. " +
			"The earlier chunks are still in their row.",
	}
)

// addArtifact folds in an artifact update.
func (t *Timeline) addArtifact(entry Entry, index int, event *protocol.Event) (isRow bool) {
	r := &t.results
	o := r.find(event.Artifacts[0].ID)

	absorbed, cast := t.absorbChunk(entry.Operation, o, event)
	if absorbed {
		o.doubt |= cast
		return false
	}

	t.outcome = nil
	artifact := event.Artifacts[0] // Read only here, since absorbReplay may have revised it.
	facts := answer.FactsOf(event)
	added, extends := o.addedBy(event)

	switch {
	case !extends:
		t.checkArtifactStart(event, facts, o, index)
		o = r.put(artifact, t.position(index))
		isRow = true
	case event.Append:
		o.noteContent(added, entry.At)
		o.join(added, true)
	default:
		o.restate(artifact)
	}

	// An artifact that began inside a task has no row of its own until its first chunk.
	if extends && o.Chunks == 0 {
		isRow = true
		o.Entry = index
		r.chunked[index] = o
	}

	r.recordChunk(o, index, entry.At)
	o.ended = event.LastChunk
	o.isDraft = facts.IsPartial
	o.doubt |= cast
	if facts.Author != "" && facts.Author != o.Author {
		o.Author = strings.Clone(facts.Author)
	}

	unread := t.said.AddArtifact(t.position(index), facts, added, extends)
	if !extends && r.isClosingCopy(o) {
		unread.Parts = nil
	}

	t.tell(event, unread)
	return isRow
}

// isClosingCopy reports whether an artifact only repeats the one before it.
func (r *results) isClosingCopy(o *output) bool {
	last := len(r.outputs) - 1
	return last > 0 && r.outputs[last] == o && o.Repeats(r.outputs[last-1].Result)
}

// absorbChunk reports whether a chunk adds nothing to its artifact, which is nil if it is new. It also returns
// the doubt that the chunk casts on the artifact.
func (t *Timeline) absorbChunk(
	operation protocol.Operation, o *output, chunk *protocol.Event,
) (absorbed bool, cast doubt) {
	switch {
	case !mayRedeliver(operation):
		return false, 0
	case o != nil && o.final: // The finished task already held this chunk.
		return true, 0
	case operation == protocol.Webhook:
		return t.absorbPushedChunk(o, chunk)
	case o == nil && chunk.Append:
		return false, doubtGap
	case o == nil:
		return false, 0
	}

	wasReplaying := !chunk.Append || len(o.replay.remaining) > 0
	absorbed = o.absorbReplay(chunk)

	// The subscription has then brought the whole artifact, from its start.
	if caughtUp := wasReplaying && len(o.replay.remaining) == 0; caughtUp {
		o.doubt = 0
		if absorbed || chunk.Append {
			t.noteReplay(provenReplay)
		}
	}

	return absorbed, 0
}

// checkArtifactStart adds a finding if an update that starts an artifact has the wrong append flag.
// Previous is the artifact that the update replaces, or nil.
func (t *Timeline) checkArtifactStart(event *protocol.Event, facts framework.Facts, previous *output, index int) {
	if t.IsStaged {
		return
	}
	if facts.IsPartial || (previous != nil && previous.isDraft) { // The framework replaces these by design.
		return
	}
	if event.Append {
		t.addFinding(ruleOrphanChunk.At("/append", "A chunk appends to an artifact that was never started"), index)
		return
	}
	if previous == nil || event.Artifacts[0].ID == "" {
		return
	}

	endsUnfinished := previous.Chunks == 1 && event.LastChunk && !previous.ended
	if previous.Chunks > 1 || endsUnfinished {
		chunks := human.Count(previous.Chunks, "chunk")
		message := fmt.Sprintf("A frame without append replaced the %s of %s", chunks, previous.Title)
		t.addFinding(ruleChunksReplaced.At("/append", message), index)
	}
}

// put adds an artifact, or replaces the one that has its id.
func (r *results) put(artifact protocol.Artifact, at answer.Position) *output {
	var facts framework.Facts
	facts.Read(artifact.Metadata)

	o := &output{
		artifact: artifact,
		Result: answer.Result{
			Source:      answer.FromArtifact,
			ID:          artifact.ID,
			Title:       cmp.Or(artifact.Name, human.ShortID(artifact.ID), "Artifact"),
			Description: artifact.Description,
			Author:      facts.Author,
			IsNamed:     artifact.Name != "",
			Entry:       at.Entry,
			At:          at.At,
		},
	}
	o.join(artifact.Parts, false)

	if r.byID == nil {
		r.byID = map[string]int{}
	}
	if r.chunked == nil {
		r.chunked = map[int]*output{}
	}

	if i, known := r.byID[artifact.ID]; known && artifact.ID != "" {
		o.Author = cmp.Or(o.Author, r.outputs[i].Author)
		r.outputs[i] = o
		return o
	}

	position := len(r.outputs)
	r.outputs = append(r.outputs, o)
	r.byID[artifact.ID] = position
	if artifact.ID == "" {
		r.unnamed = append(r.unnamed, position)
	}

	return o
}

func (r *results) find(id string) *output {
	if i, known := r.byID[id]; known {
		return r.outputs[i]
	}
	return nil
}

// recordChunk counts an entry as a chunk of an artifact.
func (r *results) recordChunk(o *output, index int, at time.Duration) {
	o.chunks.add(index)
	o.Chunks++
	o.LastAt = max(at, o.LastAt)

	if o.Chunks == 2 {
		r.chunked[o.Entry] = o
	}
	if o.joined {
		r.joined = true
	}
}
