package output

import (
	"hash/maphash"
	"slices"

	"a2adesk/core/run"
	"a2adesk/core/run/answer"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// holdback keeps chunks off stdout while they may be wrong, since what is printed cannot be taken back. Those of
// a webhook, and those that follow a gap, may be repeated or have others missing before them.
type holdback struct {
	// active is set once artifacts must wait for the end of the turn.
	active bool

	// headers holds each artifact that has been held back, without its parts, by its id.
	headers map[string]protocol.Artifact
	// ending holds the statuses that settled the task, since a reader may stop at the first of those.
	ending []timeline.News

	printed map[string]*printedContent
	// unnamed holds what has been printed of the artifacts that have no id.
	unnamed []*printedContent
}

// printedContent recognises what has been printed of an artifact, without keeping it.
type printedContent struct {
	length int
	hash   maphash.Hash
}

// hold reports whether an event must wait for release. If not, it takes the event as printed.
func (h *holdback) hold(news *timeline.News) bool {
	event := news.Event

	switch {
	case h.active && event.Kind == protocol.ArtifactEvent:
		h.keepHeader(event)
		return true

	case h.active && event.Status.State.IsSettled() && event.Kind == protocol.StatusEvent:
		held := *news
		held.Event = new(*event)
		h.ending = append(h.ending, held)
		return true
	}

	for i := range event.Artifacts {
		h.notePrinted(&event.Artifacts[i], event.Append)
	}
	return false
}

func (h *holdback) keepHeader(chunk *protocol.Event) {
	header := chunk.Artifacts[0]
	header.Parts = nil

	if h.headers == nil {
		h.headers = map[string]protocol.Artifact{}
	}
	if _, known := h.headers[header.ID]; !known || !chunk.Append {
		h.headers[header.ID] = header
	}
}

func (h *holdback) notePrinted(artifact *protocol.Artifact, appends bool) {
	if h.printed == nil {
		h.printed = map[string]*printedContent{}
	}

	printed := h.printed[artifact.ID]
	if printed == nil || !appends {
		printed = new(printedContent)
		h.printed[artifact.ID] = printed
		if artifact.ID == "" {
			h.unnamed = append(h.unnamed, printed)
		}
	}

	for i := range artifact.Parts {
		content := artifact.Parts[i].Content
		printed.length += len(content)
		_, _ = printed.hash.WriteString(content) // It never fails.
	}
}

// release returns the news that completes what has been printed: the rest of each artifact, and then the ending.
func (h *holdback) release(r *run.Run) (news []timeline.News) {
	if len(h.headers) == 0 {
		return h.ending
	}

	snapshot := r.Snapshot()
	for _, result := range r.Artifacts() {
		rest, continues := h.unprinted(result)
		if continues && len(rest) == 0 {
			continue
		}

		artifact := h.headers[result.ID]
		artifact.ID = result.ID
		artifact.Parts = rest

		chunk := &protocol.Event{
			Kind:      protocol.ArtifactEvent,
			TaskID:    snapshot.TaskID,
			ContextID: snapshot.ContextID,
			Artifacts: []protocol.Artifact{artifact},
			Append:    continues,
			LastChunk: snapshot.Status.State.IsTerminal(),
		}
		news = append(news, timeline.News{Event: chunk, Unread: rest, Continues: continues})
	}

	return append(news, h.ending...)
}

// unprinted returns the parts of an artifact that follow what has been printed. If it starts differently, as
// when the agent has replaced it, that is all of them.
func (h *holdback) unprinted(result answer.Result) (rest []protocol.Part, continues bool) {
	if printed := h.printed[result.ID]; printed != nil && result.ID != "" {
		return printed.cutFrom(result.Parts)
	}

	for i, printed := range h.unnamed {
		if rest, found := printed.cutFrom(result.Parts); found {
			h.unnamed = slices.Delete(h.unnamed, i, i+1)
			return rest, true
		}
	}

	return result.Parts, false
}

// cutFrom is strings.CutPrefix, with what has been printed as the prefix.
func (c *printedContent) cutFrom(parts []protocol.Part) (rest []protocol.Part, found bool) {
	var hash maphash.Hash
	hash.SetSeed(c.hash.Seed())

	left := c.length
	for _, part := range parts {
		length := min(left, len(part.Content))
		_, _ = hash.WriteString(part.Content[:length]) // It never fails.
		left -= length

		part.Content = part.Content[length:]
		if part.Content != "" {
			rest = append(rest, part)
		}
	}

	if left > 0 || hash.Sum64() != c.hash.Sum64() {
		return parts, false
	}
	return rest, true
}
