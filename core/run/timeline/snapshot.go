package timeline

import (
	"fmt"

	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
)

// taskCopy says where a whole task came from, and so how far its artifacts can be trusted.
type taskCopy struct {
	answer.Position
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

	return updates
}

// reconcile merges one artifact of a whole task with what is known of it.
func (r *results) reconcile(artifact protocol.Artifact, source taskCopy) (update protocol.Event, changed bool) {
	update = protocol.Event{Kind: protocol.ArtifactEvent, Artifacts: []protocol.Artifact{artifact}}
	known := r.find(artifact.ID)
	if known == nil {
		r.put(artifact, source.Position).confirm(source)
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
		r.recordChunk(known, source.Entry, 0)
	} else {
		known = r.put(artifact, source.Position)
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
