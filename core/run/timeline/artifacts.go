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
	ruleOrphanChunk = finding.Rule{ID: "artifact-append-unknown", Severity: finding.Warning, Fix: "Send the first chunk with append false."}
	ruleReplaced    = finding.Rule{
		ID: "artifact-chunks-replaced", Severity: finding.Warning,
		Fix: "Set append on the last chunk too, unless it holds the whole text. The earlier chunks are still in their row.",
	}
)

// put makes an artifact the current one of its id.
func (r *results) put(artifact protocol.Artifact, index int) *output {
	o := &output{artifact: artifact, Result: Result{
		Title: cmp.Or(artifact.Name, human.ShortID(artifact.ID), "Artifact"),
		ID:    artifact.ID, Description: artifact.Description, IsArtifact: true, Entry: index,
	}}

	o.join(artifact.Parts, false)
	if r.byID == nil {
		r.byID = map[string]int{}
		r.grown = map[int]*output{}
	}

	if i, known := r.byID[artifact.ID]; known && artifact.ID != "" {
		r.outputs[i] = o
	} else {
		r.byID[artifact.ID], r.outputs = len(r.outputs), append(r.outputs, o)
		if artifact.ID == "" {
			r.unnamed = append(r.unnamed, len(r.outputs)-1)
		}
	}

	return o
}

func (r *results) find(id string) *output {
	if i, known := r.byID[id]; known {
		return r.outputs[i]
	}
	return nil
}

func (r *results) grow(o *output, index int, at time.Duration) {
	o.chunks.add(index)
	if o.Chunks == 1 {
		r.grown[o.Entry] = o
	}

	r.joined = r.joined || o.joined
	o.Chunks = o.Chunks + 1
	o.LastAt = max(at, o.LastAt)
}

// addSnapshot takes a task's artifacts, and returns the updates that would have had the same effect.
func (r *results) addSnapshot(task *protocol.Event, index int) (updates []protocol.Event) {
	unnamed := 0
	for i, artifact := range task.Artifacts {
		if artifact.ID == "" { // Only its place can tell which it is.
			artifact.ID = fmt.Sprintf("#%d", i+1)
			if unnamed < len(r.unnamed) {
				r.byID[artifact.ID] = r.unnamed[unnamed]
			}
			unnamed++
		}

		if update, changed := r.reconcile(artifact, index, task.Status.State.Terminal()); changed {
			updates = append(updates, update)
		}
	}

	if n := len(task.History); n > 0 && !task.History[n-1].FromUser && task.Status.Message == nil && task.Status.State.Terminal() {
		r.lastWords = Result{Title: "Message", Parts: task.History[n-1].Parts, Entry: index}
	}

	return updates
}

func (r *results) reconcile(artifact protocol.Artifact, index int, final bool) (update protocol.Event, changed bool) {
	update = protocol.Event{Kind: protocol.ArtifactEvent, Artifacts: []protocol.Artifact{artifact}}
	o := r.find(artifact.ID)
	if o == nil {
		r.put(artifact, index)
		return update, true
	}

	rest, extends := after(o.Parts, artifact.Parts)
	// A task at work may be stored a little behind its stream.
	if _, lags := after(artifact.Parts, o.Parts); lags && (extends || !final) {
		return update, false
	}
	if extends {
		update.Revise(rest, true)
	}

	if extends && o.Chunks > 0 {
		o.join(rest, true)
		r.grow(o, index, 0)
	} else {
		r.put(artifact, index)
	}

	return update, true
}

func (t *Timeline) addArtifact(entry Entry, index int, event *protocol.Event) (isRow, isNews bool) {
	r := &t.results
	o := r.find(event.Artifacts[0].ID)
	if o != nil && (entry.Operation == protocol.Subscribe || entry.Operation == protocol.Webhook) && o.replays(event) {
		return false, false
	}

	switch artifact := event.Artifacts[0]; {
	case event.Append && o != nil:
		o.join(artifact.Parts, true)
		isRow = o.Chunks == 0
		if isRow { // It began inside a task, whose row is about more than this.
			o.Entry, r.grown[index] = index, o
		}
	case event.Append:
		t.report(ruleOrphanChunk.At("/append", "A chunk appends to an artifact that was never started"), index)
		o = r.put(artifact, index)
		isRow = true
	default:
		if o != nil && artifact.ID != "" && (o.Chunks > 1 || o.Chunks == 1 && event.LastChunk && !o.ended) {
			t.report(ruleReplaced.At("/append", fmt.Sprintf("A frame without append replaced the %s of %s", human.Count(o.Chunks, "chunk"), o.Title)), index)
		}
		o = r.put(artifact, index)
		isRow = true
	}

	r.grow(o, index, entry.At)
	o.ended = event.LastChunk
	return isRow, true
}
