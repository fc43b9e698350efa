package trace

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"a2adesk/core/base/tracecontext"
)

// maxUnfollowedWork is how long an agent is taken to go on with a task after its caller has stopped asking.
const maxUnfollowedWork = 2 * time.Minute

// group is the calls of one trace, while they are being linked.
type group struct {
	nodes []*node
	// heads are the calls that have no parent, as the children of whoever made them.
	heads family
	// habits counts the calls that each agent has made to each other.
	habits map[edge]int
}

type edge struct {
	from string
	to   string
}

// message tells one message to an agent from another.
type message struct {
	id string
	to string
}

// id depends only on the first call, so that it stays the same while the trace grows.
func (g *group) id() ID {
	first := g.nodes[0]
	if first.traceID() != "" {
		return ID(first.traceID())
	}

	sum := sha256.Sum256(fmt.Append(nil, int64(first.start), " ", first.agent))
	return ID(hex.EncodeToString(sum[:tracecontext.TraceIDLength/2]))
}

// carriers are the calls that carry one W3C trace id.
type carriers struct {
	group *group
	open  openCalls
	// hasAgentsSocket is set once an agent has used the id to open a WebSocket.
	hasAgentsSocket bool
}

// linker decides on each call in the order of their starts, from the calls that began before it.
type linker struct {
	groups  []*group
	byTrace map[string]*carriers
	// local and imported are kept apart, since calls on different machines have only trace ids in common.
	local    openCalls
	imported openCalls
	// messages has the last call with each message.
	messages map[message]*node
	// marked holds the span ids of the marked calls that have been seen. Later calls with one only pass it on.
	marked map[string]bool
	// inquiry is used again for each call, with its buffers.
	inquiry inquiry
}

// link returns the groups in the order of their starts.
func link(nodes []*node) []*group {
	l := linker{
		byTrace:  map[string]*carriers{},
		messages: make(map[message]*node, len(nodes)),
		marked:   map[string]bool{},
	}

	nodes = mergeRecords(nodes)
	for i, n := range nodes {
		l.add(n, nodes[i+1:])
	}

	return l.groups
}

func (l *linker) add(n *node, later []*node) {
	l.dropStaleHandshake(n)

	sent := message{id: n.MessageID, to: n.agent}
	q := &l.inquiry
	*q = inquiry{call: n, later: later, original: l.messages[sent], candidates: q.candidates[:0], crowded: q.crowded[:0]}

	if n.earlierTurn != nil {
		q.earlierTurn = n.earlierTurn.record()
	}
	if n.Mark.Span != "" && n.Mark.Span == n.spanID() && (n.isOurs() || !l.marked[n.spanID()]) {
		n.isMarkedSender = true
		l.marked[n.spanID()] = true
	}

	l.gather(q)
	n.verdict = q.decide()

	n.group = l.groupFor(q)
	n.group.add(n)
	n.isRepeat = q.original != nil && q.original.group == n.group

	if n.MessageID != "" {
		l.messages[sent] = n
	}
	l.open(n)
}

// dropStaleHandshake ignores the traceparent of a WebSocket that an agent has kept open for later requests.
func (l *linker) dropStaleHandshake(n *node) {
	if !n.IsFromHandshake {
		return
	}

	known := l.byTrace[n.traceID()]
	if known == nil || !known.hasAgentsSocket || known.group.heads.latestEnd > n.start {
		return
	}

	span := *n.Span
	span.Traceparent = tracecontext.Parent{}
	span.Mark = tracecontext.Mark{}
	n.Span = &span
}

// gather finds the calls that were open when one began: those with its trace id, or else all.
func (l *linker) gather(q *inquiry) {
	n := q.call

	// An agent that nobody is following may still be at work. With its trace id, that can be for any time.
	if known := l.byTrace[n.traceID()]; known != nil {
		q.trace = known.group
		known.open.offer(q, func(other *node) bool { return other.end > n.start || other.isUnfinished() })
		return
	}

	l.openBeside(n).offer(q, func(other *node) bool {
		return other.end > n.start || (other.isUnfinished() && other.end > n.start-maxUnfollowedWork)
	})
}

func (l *linker) openBeside(n *node) *openCalls {
	if n.isImported {
		return &l.imported
	}

	return &l.local
}

func (l *linker) groupFor(q *inquiry) *group {
	n := q.call

	switch {
	case q.trace != nil:
		return q.trace
	case n.parent != nil:
		return n.parent.group
	case n.traceID() != "":
	case q.earlierTurn != nil && q.earlierTurn.group != nil:
		return q.earlierTurn.group
	case q.isRetry():
		return q.original.group
	case n.isAmbiguous && !n.mayBeOutsiders && !q.spansTraces():
		return q.candidates[0].group
	}

	l.groups = append(l.groups, new(group))
	return l.groups[len(l.groups)-1]
}

func (g *group) add(n *node) {
	g.nodes = append(g.nodes, n)

	if n.parent == nil {
		if !n.isAmbiguous {
			g.heads.add(n)
		}
		return
	}

	n.parent.children.add(n)
	if g.habits == nil {
		g.habits = map[edge]int{}
	}
	g.habits[edge{from: n.parent.agent, to: n.agent}]++
}

// open makes a call a candidate for those that follow.
func (l *linker) open(n *node) {
	if n.mayCallTaps() {
		l.openBeside(n).add(n)
	}
	if n.traceID() == "" {
		return
	}

	known := l.byTrace[n.traceID()]
	if known == nil {
		known = &carriers{group: n.group}
		l.byTrace[n.traceID()] = known

		if n.parent != nil { // Its agent began the trace id, and may use it again.
			known.open.add(n.parent)
		}
	}

	known.open.add(n)
	known.hasAgentsSocket = known.hasAgentsSocket || (n.IsFromHandshake && n.parent != nil)
}
