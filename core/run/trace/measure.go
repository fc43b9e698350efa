package trace

import (
	"cmp"
	"slices"
	"time"

	"a2adesk/core/base/critical"
)

// AgentTime is how long one agent spent on the calls of a trace.
type AgentTime struct {
	Agent string
	Calls int
	// OwnTime is the sum of those calls' own times.
	OwnTime time.Duration
}

// Duration returns the time from the call's start to its end.
func (c *Call) Duration() time.Duration { return c.End.Sub(c.Start) }

// AgentTimes returns the agents that were called, with the one that spent the most time first.
func (t *Trace) AgentTimes() []AgentTime {
	var times []AgentTime
	for _, call := range t.Calls {
		i := slices.IndexFunc(times, func(known AgentTime) bool { return known.Agent == call.Agent })
		if i < 0 {
			i = len(times)
			times = append(times, AgentTime{Agent: call.Agent})
		}

		times[i].Calls++
		times[i].OwnTime += call.OwnTime
	}

	slices.SortStableFunc(times, func(a, b AgentTime) int { return cmp.Compare(b.OwnTime, a.OwnTime) })
	return times
}

// measure sets the own times and the slowest path.
func (t *Trace) measure() {
	var heads []*Call
	for _, call := range t.Calls {
		call.OwnTime = t.ownTime(call)
		if call.Parent == nil {
			heads = append(heads, call)
		}
	}

	t.SlowestPath = t.appendSlowestPath(nil, heads)
}

// endOf takes a call that is open to have lasted until the trace's last news.
func (t *Trace) endOf(call *Call) time.Duration {
	if call.IsOpen {
		return t.End.Sub(t.Start)
	}

	return call.End.Sub(t.Start)
}

func (t *Trace) ownTime(call *Call) time.Duration {
	end := t.endOf(call)
	busyUntil := call.Start.Sub(t.Start)

	var own time.Duration
	for _, child := range call.Children {
		own += max(min(child.Start.Sub(t.Start), end)-busyUntil, 0)
		busyUntil = max(busyUntil, t.endOf(child))
	}

	return own + max(end-busyUntil, 0)
}

// appendSlowestPath takes the calls of one caller. Each is taken to have waited for the last to end before it began.
func (t *Trace) appendSlowestPath(path, calls []*Call) []*Call {
	byEnd := slices.Clone(calls)
	slices.SortStableFunc(byEnd, func(a, b *Call) int { return cmp.Compare(t.endOf(a), t.endOf(b)) })

	// The calls that are left get fewer with each step, so that none can wait for itself.
	left := byEnd
	waitedFor := func(call *Call) []*Call {
		for len(left) > 0 && (left[len(left)-1] == call || t.endOf(left[len(left)-1]) > call.Start.Sub(t.Start)) {
			left = left[:len(left)-1]
		}

		return lastOf(left)
	}

	for _, call := range critical.Path(lastOf(byEnd), t.endOf, waitedFor) {
		path = t.appendSlowestPath(append(path, call), t.awaitedChildren(call))
	}

	return path
}

// awaitedChildren leaves out the calls that went on after their caller had finished its work.
func (t *Trace) awaitedChildren(call *Call) []*Call {
	if call.HasFailed() || call.State.Active() {
		return call.Children
	}

	outlives := func(child *Call) bool { return t.endOf(child) > t.endOf(call) }
	return slices.DeleteFunc(slices.Clone(call.Children), outlives)
}

func lastOf(calls []*Call) []*Call { return calls[max(len(calls)-1, 0):] }
