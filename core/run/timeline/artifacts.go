package timeline

import (
	"cmp"
	"fmt"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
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
func (t *Timeline) addArtifact(entry Entry, index int, event *protocol.Event) (isRow, isNew bool) {
	r := &t.results
	o := r.find(event.Artifacts[0].ID)

	absorbed, cast := t.absorbChunk(entry.Operation, o, event)
	if absorbed {
		o.doubt |= cast
		return false, false
	}

	t.outcome = nil
	artifact := event.Artifacts[0] // Read only here, since absorbReplay may have revised it.
	if event.Append && o != nil {
		o.join(artifact.Parts, true)

		// An artifact that began inside a task has no row of its own until its first chunk.
		isRow = o.Chunks == 0
		if isRow {
			o.Entry = index
			r.chunked[index] = o
		}
	} else {
		t.checkArtifactStart(event, o, index)
		o = r.put(artifact, index)
		isRow = true
	}

	r.recordChunk(o, index, entry.At)
	o.ended = event.LastChunk
	o.doubt |= cast
	return isRow, true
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
func (t *Timeline) checkArtifactStart(event *protocol.Event, previous *output, index int) {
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
func (r *results) put(artifact protocol.Artifact, index int) *output {
	o := &output{
		artifact: artifact,
		Result: Result{
			ID:          artifact.ID,
			Title:       cmp.Or(artifact.Name, human.ShortID(artifact.ID), "Artifact"),
			Description: artifact.Description,
			IsArtifact:  true,
			Entry:       index,
		},
	}
	o.join(artifact.Parts, false)

	if r.byID == nil {
		r.byID = map[string]int{}
		r.chunked = map[int]*output{}
	}

	if i, known := r.byID[artifact.ID]; known && artifact.ID != "" {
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

// taskCopy says where a whole task came from, and so how far its artifacts can be trusted.
type taskCopy struct {
	entry   int
	isFinal bool
	// isSettled is set if the task has ended or asks, so that its artifacts hold all that has been produced.
	isSettled bool
	// isInStream is set for a frame of the stream that answers the message, in which nothing is missed.
	isInStream bool
}

// addSnapshot folds in a whole task's artifacts, and returns the updates that would have had the same effect.
func (r *results) addSnapshot(task *protocol.Event, source taskCopy) (updates []protocol.Event) {
	unnamedCount := 0
	for i, artifact := range task.Artifacts {
		if artifact.ID == "" { // Only its position can identify it.
			artifact.ID = fmt.Sprintf("#%d", i+1)
			if unnamedCount < len(r.unnamed) {
				r.byID[artifact.ID] = r.unnamed[unnamedCount]
			}
			unnamedCount++
		}

		if len(artifact.Parts) == 0 && r.find(artifact.ID) != nil { // The task only lists it.
			continue
		}

		if update, changed := r.reconcile(artifact, source); changed {
			updates = append(updates, update)
		}
	}

	if source.isFinal && task.Status.Message == nil && len(task.History) > 0 {
		last := task.History[len(task.History)-1]
		if !last.FromUser {
			r.lastMessage = Result{Title: "Message", Parts: last.Parts, Entry: source.entry}
		}
	}

	return updates
}

// reconcile merges one artifact of a whole task with what is known of it.
func (r *results) reconcile(artifact protocol.Artifact, source taskCopy) (update protocol.Event, changed bool) {
	update = protocol.Event{Kind: protocol.ArtifactEvent, Artifacts: []protocol.Artifact{artifact}}
	known := r.find(artifact.ID)
	if known == nil {
		r.put(artifact, source.entry).confirm(source)
		return update, true
	}

	added, extendsKnown := cutPrefix(artifact.Parts, known.Parts)
	_, isPrefixOfKnown := cutPrefix(known.Parts, artifact.Parts)
	if isPrefixOfKnown && extendsKnown {
		if source.isSettled {
			known.confirm(source)
		}
		return update, false
	}

	// The agent's stored copy of an unfinished task may lag a little behind its stream.
	overrules := source.isFinal || (source.isSettled && known.doubt != 0)
	if isPrefixOfKnown && !overrules {
		return update, false
	}

	if extendsKnown {
		update.ReplaceParts(added, true)
	}

	if extendsKnown && known.Chunks > 0 {
		known.join(added, true)
		r.recordChunk(known, source.entry, 0)
	} else {
		known = r.put(artifact, source.entry)
	}

	known.confirm(source)
	return update, true
}

// confirm notes that an artifact is now just as a whole task has it.
func (o *output) confirm(source taskCopy) {
	o.final = source.isFinal

	switch {
	case source.isSettled:
		o.doubt = 0
		o.replay = replay{}
	case !source.isInStream:
		o.doubt |= doubtPartial
	}
}
