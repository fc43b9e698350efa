package timeline

// This file decides which statuses and pushed chunks are repeats. Equal content is never enough, since an
// agent may say the same thing twice. What cannot be told from a repeat is kept, and doubted.

import (
	"slices"

	"a2adesk/core/connect/traffic"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
)

// isRepeatedStatus records a status that is not a remark, and reports whether it repeats an earlier one.
func (t *Timeline) isRepeatedStatus(operation protocol.Operation, event *protocol.Event) bool {
	s := &t.seen
	hash := hashStatus(event)
	if !mayRedeliver(operation) {
		s.list = append(s.list, hash)
		return false
	}

	if isEqual := s.record(hash); !isEqual {
		return false
	}

	// A task ends only once, and cannot ask again before it is answered. But after an answer, it may
	// well ask the same question.
	changesNothing := !t.awaitingAgent && sameStatus(t.Status, event.Status)
	inReplay := operation == protocol.Subscribe && s.replaying && !event.Status.State.IsWaiting()
	return changesNothing || inReplay || stampOf(event) != stamp{}
}

// isRepeatedInTask records the status of a whole task, and reports whether it is an earlier one. A task that
// was read may well be back in an earlier state, so there only a remark counts.
func (t *Timeline) isRepeatedInTask(operation protocol.Operation, task *protocol.Event) bool {
	if isRemark(task) {
		return t.isStaleRemark(operation, task)
	}
	return t.isRepeatedStatus(operation, task) && operation == protocol.Webhook
}

// sameStatus reports whether a task that shows one status and then another has said nothing new.
func sameStatus(a, b protocol.Status) bool {
	if a.State != b.State {
		return false
	}
	if a.Message == nil || b.Message == nil {
		return a.Message == b.Message
	}

	return !isSaidAgain(a, b) && slices.EqualFunc(a.Message.Parts, b.Message.Parts, answer.SamePart)
}

// isSaidAgain reports whether the stamps of two statuses with messages show them to be two remarks. The
// id comes first, since some agents give a task the time at which it is read.
func isSaidAgain(a, b protocol.Status) bool {
	switch {
	case a.State.IsSettled():
		return false
	case a.Message.ID != "" && b.Message.ID != "":
		return a.Message.ID != b.Message.ID
	default:
		return a.Timestamp != "" && b.Timestamp != "" && a.Timestamp != b.Timestamp
	}
}

// absorbPushedChunk reports whether a pushed chunk adds nothing to its artifact, which is nil if it is new.
// It also returns the doubt that the chunk casts on the artifact. It may revise the chunk, as absorbReplay does.
func (t *Timeline) absorbPushedChunk(o *output, chunk *protocol.Event) (absorbed bool, cast doubt) {
	isEqual := t.seen.record(hashChunk(chunk))
	if chunk.Append {
		cast = doubtPushed
	}

	switch {
	case o == nil:
		return false, cast

	case !chunk.Append:
		return o.absorbPushedStart(chunk, isEqual)

	case isEqual && o.ended && o.doubt&doubtOrder == 0: // Nothing follows the last chunk.
		t.noteDuplicate()
		return true, cast

	case o.ended:
		return false, doubtOrder

	case isEqual:
		cast = doubtEqual
	}

	return o.absorbRetry(chunk), cast
}

// absorbPushedStart handles a pushed chunk that starts a known artifact again.
func (o *output) absorbPushedStart(chunk *protocol.Event, isEqual bool) (absorbed bool, cast doubt) {
	wasOvertakenByRead := o.doubt&doubtPartial != 0
	if !isEqual && !wasOvertakenByRead {
		return false, o.doubt // It may itself have been overtaken by the chunks that it replaces.
	}

	rest, isPrefix := cutPrefix(o.Parts, chunk.Artifacts[0].Parts)
	if isPrefix && len(rest) == 0 {
		return true, 0
	}
	if isEqual {
		cast = doubtEqual
	}

	return o.absorbReplay(chunk), cast | o.doubt
}

// absorbRetry is absorbReplay for a pushed chunk that appends. If what follows a repeated first chunk turns
// out to differ from the artifact, then only that one call was retried, and the rest is new.
func (o *output) absorbRetry(chunk *protocol.Event) bool {
	if len(o.replay.remaining) == 0 {
		return false
	}

	startLength := o.replay.startLength
	if o.absorbReplay(chunk) {
		return true
	}

	if !chunk.Append {
		chunk.ReplaceParts(chunk.Artifacts[0].Parts[startLength:], true)
	}
	return false
}

// noteDuplicate says in the traffic that the last call to the webhook was a repeat.
func (t *Timeline) noteDuplicate() {
	if call := t.exchanges.latest[protocol.Webhook]; call != nil {
		call.Note = traffic.DuplicateNote
	}
}
