package trace

import (
	"cmp"
	"math"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/origin"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// never is the end of a call that is open.
const never = moment(math.MaxInt64)

// moment is a time in nanoseconds since 1970, which is cheaper to compare than a time.Time.
type moment = time.Duration

func momentOf(t time.Time) moment { return moment(t.UnixNano()) }

// source is the part of a run's summary that its calls are made from.
type source struct {
	id         run.ID
	started    moment
	spans      []timeline.Span
	state      timeline.State
	tap        string
	sender     string
	agent      string
	address    string
	skill      string
	title      string
	binding    string
	taskID     string
	contextID  string
	isImported bool
}

func sourceOf(summary *run.Summary) source {
	return source{
		id:         summary.ID,
		started:    momentOf(summary.Started),
		spans:      summary.Spans,
		state:      summary.State,
		tap:        summary.Tap,
		sender:     summary.Sender,
		agent:      summary.Agent,
		address:    summary.Address,
		skill:      cmp.Or(summary.Skill, summary.SkillID),
		title:      summary.Title,
		binding:    summary.Interface,
		taskID:     summary.TaskID,
		contextID:  summary.ContextID,
		isImported: !summary.Imported.IsZero(),
	}
}

// node is a call while it is being linked.
type node struct {
	*source
	*timeline.Span
	turn  int
	start moment
	// end is never for a call that is open.
	end moment
	// sentAs is our own record of a call that a tap recorded too.
	sentAs *node
	// sameAs is set for a second record of a call, which is left out of its trace.
	sameAs *node
	// earlierTurn is the previous call of the same run.
	earlierTurn *node

	verdict
	group    *group
	children family
	isRepeat bool
	// isMarkedSender is set if one of our teams made the call, rather than an agent that passed its headers on.
	isMarkedSender bool
	// odds and lastEndWithin are for while it is a candidate.
	odds          float64
	lastEndWithin moment
	// call is set once the node's trace has been made.
	call *Call
}

// verdict is what was decided about a call's parent.
type verdict struct {
	parent      *node
	isGuess     bool
	isAmbiguous bool
	// mayBeOutsiders is set if the call may be from a program that is not recorded.
	mayBeOutsiders bool
	// likelyCaller is the agent of an ambiguous call's possible parents, if they all have the same.
	likelyCaller string
}

// nodesOf returns the calls of some runs, in the order of their starts.
func nodesOf(sources []source) []*node {
	count := 0
	for i := range sources {
		count += len(sources[i].spans)
	}

	all := make([]node, 0, count)
	ordered := make([]*node, 0, count)

	for i := range sources {
		from := &sources[i]

		var earlier *node
		for turn := range from.spans {
			if from.wasTriedAgain(turn) {
				continue
			}

			all = append(all, newNode(from, turn))
			added := &all[len(all)-1]
			added.earlierTurn = earlier

			ordered = append(ordered, added)
			earlier = added
		}
	}

	slices.SortFunc(ordered, func(a, b *node) int {
		if a.start != b.start {
			return cmp.Compare(a.start, b.start)
		}
		return cmp.Or(cmp.Compare(a.id, b.id), cmp.Compare(a.turn, b.turn))
	})

	return ordered
}

// wasTriedAgain reports whether a message of our own could not leave, and went to another interface instead.
func (s *source) wasTriedAgain(turn int) bool {
	return s.tap == "" && turn+1 < len(s.spans) && s.spans[turn+1].MessageID == s.spans[turn].MessageID
}

func newNode(from *source, turn int) node {
	span := &from.spans[turn]
	n := node{source: from, Span: span, turn: turn, start: from.started + span.Start, end: from.started + span.End}

	if span.State == "" && span.IsFollowed && from.state.Active() {
		n.end = never
	}

	return n
}

func (n *node) callState() timeline.State { return cmp.Or(n.State, n.state) }

func (n *node) traceID() string { return n.Traceparent.TraceID }

func (n *node) spanID() string { return n.Traceparent.SpanID }

// isOurs reports whether this program is known to have made the call.
func (n *node) isOurs() bool { return n.tap == "" || n.sentAs != nil }

// isUnfinished reports whether the agent was still at work when it was last heard from.
func (n *node) isUnfinished() bool {
	state := n.callState()
	return state.Active() || state == timeline.Interrupted
}

// hasGoneWrong reports whether the call ended in a way that need not have waited for the agent's own calls.
func (n *node) hasGoneWrong() bool {
	return n.isUnfinished() || isFailure(n.callState())
}

// hasCallerOf reports whether nothing tells the callers of two calls apart.
func (n *node) hasCallerOf(other *node) bool {
	return n.UserAgent == other.UserAgent && !differ(n.Relayed.CallerProcess, other.Relayed.CallerProcess)
}

func (n *node) descendsFrom(ancestor *node) bool {
	for above := n.parent; above != nil && above.start >= ancestor.start; above = above.parent {
		if above == ancestor {
			return true
		}
	}

	return false
}

// differ and same compare process ids, either of which may be unknown.
func differ(a, b int) bool { return a != 0 && b != 0 && a != b }

func same(a, b int) bool { return a != 0 && a == b }

// delivered returns the earliest time at which the agent can have had the request.
func (n *node) delivered() moment { return n.start + n.Relayed.Held }

func (n *node) senderName() string {
	if n.sentAs != nil {
		return n.sentAs.sender
	}

	return n.sender
}

// mayCallTaps is false for a call of our own to an agent on the internet, which cannot reach this machine's loopback.
func (n *node) mayCallTaps() bool {
	if n.tap != "" {
		return true
	}

	address, err := url.Parse(n.address)
	if err != nil {
		return true
	}

	host := address.Hostname()
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsPrivate()
	}

	return origin.IsLoopback(host) || !strings.Contains(host, ".")
}
