package recorder

// Several calls may bring the same news of a task at once: two subscriptions, or a stream and polls. So that no word
// is doubled, one stream leads, and only its frames are folded. The others' are set aside, for the traffic alone.
// If the leader ends too soon, another stream takes over from the very frame at which it left off.

import (
	"net/http"
	"slices"
	"time"

	"a2adesk/core/base/secret"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// maxLeaderLag is how long a leader may take to bring the task's end, once a read has shown it.
const maxLeaderLag = time.Second

// streams are those of a task's open calls that bring its events as they happen.
type streams struct {
	leader    *call
	followers []*follower
	// settled is a read that showed the task's end while the leader had not. Its Kind is zero if there is none.
	settled   timeline.Entry
	settledAt time.Time
}

// join adds a stream that has just begun.
func (s *streams) join(c *call) {
	if !c.isFolded {
		s.followers = append(s.followers, &follower{call: c})
		return
	}

	s.dropLeader()
	s.leader = c
}

// dropLeader makes a follower of the leader, if there is one.
func (s *streams) dropLeader() {
	if s.leader != nil {
		s.leader.isFolded = false
		s.followers = append(s.followers, &follower{call: s.leader})
	}

	s.leader = nil
	s.settled = timeline.Entry{}
}

func (s *streams) followerOf(c *call) *follower {
	return s.followers[slices.IndexFunc(s.followers, func(f *follower) bool { return f.call == c })]
}

// receive gives each of a call's masked frames its role, and records it.
func (t *task) receive(c *call, entries []timeline.Entry, isMasked bool) {
	isAlone := len(t.open) == 1 && c.isFolded && len(c.repeats) == 0 && t.streams.settled.Kind == 0
	if isAlone && c.status < http.StatusBadRequest {
		t.addMasked(entries, isMasked)
		return
	}

	for i := range entries {
		entries[i].Tap.Role = t.roleOf(c, entries[i])
		t.addMasked(entries[i:i+1], isMasked)
	}
}

func (t *task) roleOf(c *call, entry timeline.Entry) timeline.Role {
	if !c.Operation.BringsEvents() {
		return timeline.Aside
	}

	event := t.worker.decode(c, entry.Raw)

	var isNeeded bool
	switch {
	case event.Kind == protocol.ErrorEvent:
		isNeeded = c.isFolded
	case c.status >= http.StatusBadRequest: // Whatever its body looks like, it is not the task's.
		isNeeded = false
	case c == t.streams.leader:
		isNeeded = t.lead(c, &event)
	case c.Operation.IsStreaming():
		isNeeded = t.follow(c, entry, &event)
	default:
		isNeeded = t.read(c, entry, &event)
	}

	if isNeeded {
		return timeline.Ordinary
	}
	return timeline.Aside
}

// lead reports whether the leader's event is new. It is not while the leader catches up with the one before it.
func (t *task) lead(c *call, event *protocol.Event) bool {
	if event.Kind == protocol.TaskEvent {
		return len(c.repeats) == 0 || event.Status.State.IsSettled()
	}

	hash := hashOf(event)
	if i := slices.Index(c.repeats, hash); i >= 0 {
		c.repeats = c.repeats[i+1:]
		return false
	}

	if len(c.repeats) > 0 { // The two streams do not meet, so something may lie between them.
		c.repeats = nil
		c.isFolded = false
		c.beginFolding()
	}

	for _, f := range t.streams.followers {
		f.led = appendHash(f.led, hash)
	}

	return true
}

// follow reports whether a follower's event is needed, which it is only if there is no leader.
func (t *task) follow(c *call, entry timeline.Entry, event *protocol.Event) bool {
	f := t.streams.followerOf(c)

	if t.streams.leader == nil && t.isNews(event) {
		t.promote(f)
		return t.lead(c, event)
	}

	if event.Kind == protocol.TaskEvent {
		t.keepIfSettled(entry, event)
	} else {
		f.hear(entry, hashOf(event))
	}

	return false
}

// read reports whether the one frame of a call that is not a stream is needed.
func (t *task) read(c *call, entry timeline.Entry, event *protocol.Event) bool {
	if event.Kind != protocol.TaskEvent {
		return c.isFolded
	}

	if t.streams.leader != nil && !t.timeline.Settled() {
		t.keepIfSettled(entry, event)
		return false
	}

	isNeeded := t.isNews(event) || !t.isConfirmed()
	if isNeeded {
		c.beginFolding()
	}

	return isNeeded
}

// isNews is false for an event that leaves a settled task as it is.
func (t *task) isNews(event *protocol.Event) bool {
	if !t.timeline.Settled() {
		return true
	}

	state := t.timeline.Status.State
	return !state.IsTerminal() && event.Status.State != "" && event.Status.State != state
}

// keepIfSettled keeps a whole task that has ended, in case the leader never says so.
func (t *task) keepIfSettled(entry timeline.Entry, event *protocol.Event) {
	s := &t.streams

	// A task that asks may only be showing the question that has just been answered.
	mayBeStale := event.Status.State.IsWaiting() && t.timeline.Status.State.IsWaiting()
	if s.leader == nil || s.settled.Kind != 0 || !event.Status.State.IsSettled() || mayBeStale {
		return
	}

	s.settled = entry
	s.settled.Tap.Role = timeline.Copy
	s.settledAt = t.worker.clock.Now()
}

// foldSettled uses the read that was kept, unless the leader has made it needless.
func (t *task) foldSettled() {
	settled := t.streams.settled
	t.streams.settled = timeline.Entry{}

	if settled.Kind != 0 && !t.timeline.Settled() {
		t.add(settled)
	}
}

// releaseOverdue folds what has waited too long for a stream's next frame.
func (t *task) releaseOverdue(now time.Time) {
	for _, c := range t.open {
		if len(c.held) > 0 && now.Sub(c.heldAt) >= secret.MaxHold {
			c.flush()
		}
	}

	s := &t.streams
	if s.settled.Kind != 0 && !t.timeline.Settled() && now.Sub(s.settledAt) >= maxLeaderLag {
		t.foldSettled()
		t.leaveTurn()
	}
}

// leaveStreams takes out a call that has ended. If it led, another may take over.
func (t *task) leaveStreams(c *call) {
	s := &t.streams
	if c != s.leader {
		s.followers = slices.DeleteFunc(s.followers, func(f *follower) bool { return f.call == c })
		return
	}

	s.leader = nil
	if len(s.followers) > 0 && !t.timeline.Settled() {
		t.promote(s.followers[0])
	} else {
		t.foldSettled()
	}
}

// promote makes a follower the leader, and folds what it has heard beyond the last leader.
func (t *task) promote(f *follower) {
	s := &t.streams
	s.followers = slices.DeleteFunc(s.followers, func(other *follower) bool { return other == f })
	s.leader = f.call

	ahead, isAligned := f.lead()
	if isAligned && ahead <= len(f.spare) && t.timeline.TurnOpen() {
		f.call.isFolded = true
	} else {
		f.call.beginFolding() // As for any new subscription, the fold drops what it can tell to be a repeat.
	}

	f.call.repeats = f.led[len(f.led)-max(-ahead, 0):]
	if t.timeline.Settled() {
		return
	}

	for _, entry := range f.spare[len(f.spare)-min(max(ahead, 0), len(f.spare)):] {
		entry.Tap.Role = timeline.Copy
		event := t.worker.decode(f.call, entry.Raw)

		t.lead(f.call, &event)
		t.add(entry)
	}
}
