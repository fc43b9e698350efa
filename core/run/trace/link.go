package trace

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"a2adesk/core/base/tracecontext"
)

// group is the calls of one trace, while they are being linked.
type group struct {
	nodes []*node
	// heads are the calls that have no parent, as the children of whoever made them.
	heads family
	// habits counts the calls that each agent has made to each other.
	habits map[[2]string]int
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
	// candidates is a buffer.
	candidates []*node
}

// link returns the groups in the order of their starts.
func link(nodes []*node) []*group {
	l := linker{
		byTrace:  map[string]*carriers{},
		messages: make(map[message]*node, len(nodes)),
		marked:   map[string]bool{},
	}

	for _, n := range mergeRecords(nodes) {
		l.add(n)
	}

	return l.groups
}

func (l *linker) add(n *node) {
	l.dropStaleHandshake(n)

	sent := message{id: n.MessageID, to: n.agent}
	inquiry := inquiry{call: n, original: l.messages[sent]}
	if n.earlierTurn != nil {
		inquiry.earlierTurn = n.earlierTurn.record()
	}
	if n.Mark.Span != "" && n.Mark.Span == n.spanID() && !l.marked[n.spanID()] {
		inquiry.isMarkedSender = true
		l.marked[n.spanID()] = true
	}

	l.gather(&inquiry)
	n.verdict = inquiry.decide()
	l.candidates = inquiry.candidates

	n.group = l.groupFor(&inquiry)
	n.group.add(n)
	n.isRepeat = inquiry.original != nil && inquiry.original.group == n.group

	if n.MessageID != "" {
		l.messages[sent] = n
	}
	l.open(n)
}

// dropStaleHandshake ignores a WebSocket's traceparent once its trace is over, since the socket serves later requests.
func (l *linker) dropStaleHandshake(n *node) {
	known := l.byTrace[n.traceID()]
	if !n.IsFromHandshake || known == nil || known.group.heads.latestEnd > n.start {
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
	q.candidates = l.candidates[:0]

	if known := l.byTrace[n.traceID()]; known != nil {
		// An agent that nobody is following may still be at work, and the trace id says that it is.
		mayBeAtWork := func(other *node) bool { return other.end > n.start || other.isUnfinished() }

		q.trace = known.group
		q.candidates, q.hasMore = known.open.appendOpen(q.candidates, mayBeAtWork)
		return
	}

	isOpen := func(other *node) bool { return other.end > n.start }
	q.candidates, q.hasMore = l.openBeside(n).appendOpen(q.candidates, isOpen)
}

func (l *linker) openBeside(n *node) *openCalls {
	if n.isImported {
		return &l.imported
	}

	return &l.local
}

func (l *linker) groupFor(q *inquiry) *group {
	n := q.call
	isElsewhere := func(candidate *node) bool { return candidate.group != q.candidates[0].group }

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
	case n.isAmbiguous && !n.mayBeOutsiders && !q.hasMore && !slices.ContainsFunc(q.candidates, isElsewhere):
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
		g.habits = map[[2]string]int{}
	}
	g.habits[[2]string{n.parent.agent, n.agent}]++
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
}
