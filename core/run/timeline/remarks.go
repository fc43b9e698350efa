package timeline

// A remark is a message from the agent, or a status message of a task that is still at work. Some agents
// send their answer as remarks, a token at a time, so none may be dropped or doubled.

import (
	"slices"

	"a2adesk/core/spec/protocol"
)

// evidence is how sure it is that a subscription replays the stream from its start.
type evidence uint8

const (
	noEvidence evidence = iota
	likelyReplay
	provenReplay
)

// minProvingRemarks is how many remarks, not all equal, are too many to come again in order by chance.
const minProvingRemarks = 64

// remarkMatch compares a subscription's remarks, by position, with those that were known before it.
type remarkMatch struct {
	evidence evidence
	// The replay began at position start of seenEvents.remarks. It has reached next, and is complete at end.
	start, next, end int
	// heard holds the hashes of the subscription's remarks.
	heard []uint64
	// varied is set once those are not all equal.
	varied bool
	// filledHole is set once a remark has come that belongs before others that are known.
	filledHole bool
	// held holds the remarks that match so far. If the match fails, they were new after all.
	held []heldRemark
}

type heldRemark struct {
	entry int
	event protocol.Event
}

func isRemark(event *protocol.Event) bool {
	message := messageOf(event)
	return message != nil && len(message.Parts) > 0 && !message.FromUser && !event.Status.State.IsSettled()
}

// absorbRemark records a remark, and reports whether it is a repeat, or is held until that is known.
func (t *Timeline) absorbRemark(operation protocol.Operation, index int, event *protocol.Event) bool {
	s := &t.seen
	hash := hashStatus(event)
	if !mayRedeliver(operation) {
		s.compareStamps(stampOf(event), hash)
		s.remarks = append(s.remarks, hash)
		return false
	}

	isIdentified := t.identifyRemark(event, hash)
	if operation == protocol.Subscribe && s.replaying && t.matchRemark(index, event, hash, isIdentified) {
		return true
	}
	if isIdentified {
		s.trustedStamp = true
		return true
	}

	if s.lastWasEqual && operation == protocol.Webhook {
		t.doubt |= doubtEqual
	}

	s.remarks = append(s.remarks, hash)
	return false
}

// identifyRemark records a remark that may be a repeat, and reports whether its stamp proves that it is.
func (t *Timeline) identifyRemark(event *protocol.Event, hash uint64) bool {
	s := &t.seen
	stamp := stampOf(event)

	s.lastWasEqual = s.record(hash)
	s.compareStamps(stamp, hash)
	if s.stampsShared && s.trustedStamp {
		s.trustedStamp = false
		t.doubt |= doubtEqual
	}

	return s.lastWasEqual && stamp.isPrecise() && !s.stampsShared
}

// compareStamps notices an agent that gives all its tokens one message id, or several of them one time.
func (s *seenEvents) compareStamps(next stamp, hash uint64) {
	if next == s.lastStamp && hash != s.lastHash && next.isPrecise() {
		s.stampsShared = true
	}

	s.lastStamp = next
	s.lastHash = hash
}

// isStaleRemark records the remark of a whole task, and reports whether the task has moved on from it.
func (t *Timeline) isStaleRemark(operation protocol.Operation, task *protocol.Event) bool {
	s := &t.seen
	hash := hashStatus(task)

	if mayRepeatStatus(operation) {
		isAtWork := !t.awaitingAgent && !t.Status.State.IsSettled()
		isKnown := t.identifyRemark(task, hash)
		if isAtWork && (isKnown || t.isOutdated(task.Status)) {
			return true
		}
	}
	if sameStatus(t.Status, task.Status) {
		return false
	}

	s.addHole()
	s.remarks = append(s.remarks, hash)
	if s.replaying {
		s.match.end = len(s.remarks)
	}

	return false
}

// startMatch prepares for a subscription, which may replay the stream or may carry on from where it is now.
func (s *seenEvents) startMatch() {
	s.addHole()
	s.index()

	s.replaying = true
	s.match = remarkMatch{end: len(s.remarks) - 1}
}

// matchRemark reports whether a remark is the next one of a replay, as far as can be told yet.
func (t *Timeline) matchRemark(index int, event *protocol.Event, hash uint64, isIdentified bool) bool {
	s := &t.seen
	m := &s.match

	replaysOnlyThisTurn := len(m.heard) == 0 && s.turnStart < m.end && s.remarks[s.turnStart] == hash
	if replaysOnlyThisTurn {
		m.start = s.turnStart
		m.next = s.turnStart
	}
	if m.next >= m.end {
		t.endMatch(false)
		return false
	}

	m.heard = append(m.heard, hash)
	m.varied = m.varied || hash != m.heard[0]

	position := m.next
	atHole := s.remarks[position] == hole
	if atHole {
		position++
	}

	if s.remarks[position] != hash {
		if atHole {
			m.filledHole = true
		} else {
			t.endMatch(false)
		}
		return false
	}

	if m.filledHole { // What filled it has been told after this remark.
		t.doubt |= doubtOrder
	}

	m.next = position + 1
	m.held = append(m.held, heldRemark{entry: index, event: *event})
	s.trustedStamp = s.trustedStamp || isIdentified

	isTooLongForChance := m.varied && len(m.held) >= minProvingRemarks
	if isIdentified || isTooLongForChance {
		m.evidence = provenReplay
		m.held = m.held[:0]
	}

	if m.next == m.end {
		t.completeMatch(event)
	}
	return true
}

// completeMatch ends a match that has reached the last known remark.
func (t *Timeline) completeMatch(last *protocol.Event) {
	s := &t.seen
	m := &s.match
	if !m.looksLikeReplay() {
		t.endMatch(false)
		return
	}

	if m.filledHole && last.Kind == protocol.StatusEvent {
		t.setStatus(last.Status, t.StatusEntry) // The remarks that were missed are older than this one.
	}
	if m.evidence == provenReplay {
		t.doubt &^= doubtGap
	}

	s.remarks = slices.Concat(s.remarks[:m.start], m.heard)
	s.indexed = len(s.remarks)
	t.endMatch(true)
}

func (m *remarkMatch) looksLikeReplay() bool { return m.varied || m.evidence != noEvidence }

// noteReplay takes note of a sign, other than its remarks, that a subscription replays the stream.
func (t *Timeline) noteReplay(sign evidence) {
	m := &t.seen.match
	if !t.seen.replaying {
		return
	}

	m.evidence = max(m.evidence, sign)
	if sign == provenReplay && m.end == 0 {
		t.doubt &^= doubtGap
	}
}

// abandonMatch ends the match of a subscription that broke off.
func (t *Timeline) abandonMatch() { t.endMatch(t.seen.match.looksLikeReplay()) }

// endMatch stops matching. Unless the held remarks were replayed, it folds them in, late.
func (t *Timeline) endMatch(wereReplayed bool) {
	s := &t.seen
	held := s.match.held

	s.replaying = false
	s.match = remarkMatch{}
	if wereReplayed {
		return
	}

	for _, remark := range held {
		s.remarks = append(s.remarks, hashStatus(&remark.event))
		isRow := t.applyStatusOrMessage(protocol.Subscribe, remark.entry, &remark.event)

		// Rows are only ever added at the end.
		if isRow && (t.Rows == 0 || t.rows.at(t.Rows-1) < remark.entry) {
			t.addRow(remark.entry)
		}
	}
}
