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
	if o != nil && mayRedeliver(entry.Operation) && o.absorbReplay(event) {
		return false, false
	}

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
	return isRow, true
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

// addSnapshot folds in a whole task's artifacts, and returns the updates that would have had the same effect.
func (r *results) addSnapshot(task *protocol.Event, index int) (updates []protocol.Event) {
	isFinal := task.Status.State.IsTerminal()
	unnamedCount := 0
	for i, artifact := range task.Artifacts {
		if artifact.ID == "" { // Only its position can identify it.
			artifact.ID = fmt.Sprintf("#%d", i+1)
			if unnamedCount < len(r.unnamed) {
				r.byID[artifact.ID] = r.unnamed[unnamedCount]
			}
			unnamedCount++
		}

		if update, changed := r.reconcile(artifact, index, isFinal); changed {
			updates = append(updates, update)
		}
	}

	if isFinal && task.Status.Message == nil && len(task.History) > 0 {
		last := task.History[len(task.History)-1]
		if !last.FromUser {
			r.lastMessage = Result{Title: "Message", Parts: last.Parts, Entry: index}
		}
	}

	return updates
}

// reconcile merges one artifact of a whole task with what is known of it.
func (r *results) reconcile(artifact protocol.Artifact, index int, isFinal bool) (update protocol.Event, changed bool) {
	update = protocol.Event{Kind: protocol.ArtifactEvent, Artifacts: []protocol.Artifact{artifact}}
	known := r.find(artifact.ID)
	if known == nil {
		r.put(artifact, index)
		return update, true
	}

	added, extendsKnown := cutPrefix(artifact.Parts, known.Parts)
	_, isPrefixOfKnown := cutPrefix(known.Parts, artifact.Parts)
	isSame := isPrefixOfKnown && extendsKnown
	// The agent's stored copy of an unfinished task may lag a little behind its stream.
	lags := isPrefixOfKnown && !isFinal
	if isSame || lags {
		return update, false
	}

	if extendsKnown {
		update.ReplaceParts(added, true)
	}

	if extendsKnown && known.Chunks > 0 {
		known.join(added, true)
		r.recordChunk(known, index, 0)
	} else {
		r.put(artifact, index)
	}

	return update, true
}
