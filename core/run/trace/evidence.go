package trace

import (
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/tracecontext"
)

// clockSlack is how late a busy tap may note the time of an answer that it has passed on.
const clockSlack = 10 * time.Millisecond

// inquiry is the search for one call's parent. Facts narrow the candidates first, and timing chooses among the rest.
type inquiry struct {
	call *node
	// trace is the group of the earlier calls with the same trace id, if there are any.
	trace *group
	// original is the last call with the same message.
	original    *node
	earlierTurn *node
	// later has the calls that begin after it.
	later []*node

	candidates []*node
	// crowded names the agents that had too many open calls for all to be candidates.
	crowded []string
	// pace is how quickly the agents of the trace act.
	pace time.Duration
}

func (q *inquiry) decide() verdict {
	if q.isKnownToHead() {
		return verdict{mayBeOutsiders: true}
	}

	hasOutsidePeer := slices.ContainsFunc(q.candidates, q.isOutsidePeer)
	q.applyFacts()

	switch {
	case len(q.candidates) == 0:
		return verdict{mayBeOutsiders: true}
	case hasOutsidePeer && q.trace == nil:
		return verdict{isAmbiguous: true, mayBeOutsiders: true}
	}

	if len(q.candidates) == 1 && q.trace != nil && !q.isCrowded() && !q.mayHeadTrace() {
		return verdict{parent: q.candidates[0]}
	}

	q.applyHints()

	switch {
	case len(q.candidates) == 0:
		return verdict{mayBeOutsiders: true}
	case q.spansTraces(): // Timing cannot tell unrelated requests apart, since nothing ties their paces together.
		return q.ambiguous()
	default:
		return q.chooseByTiming(q.mayHeadTrace())
	}
}

// isCrowded reports whether there may be more candidates like those that are left.
func (q *inquiry) isCrowded() bool {
	return slices.ContainsFunc(q.candidates, func(p *node) bool { return slices.Contains(q.crowded, p.agent) })
}

// spansTraces reports whether the candidates may be in more than one trace.
func (q *inquiry) spansTraces() bool {
	isElsewhere := func(p *node) bool { return p.group != q.candidates[0].group }
	return q.trace == nil && (q.isCrowded() || slices.ContainsFunc(q.candidates, isElsewhere))
}

func (q *inquiry) ambiguous() verdict {
	agent := q.candidates[0].agent
	if slices.ContainsFunc(q.candidates, func(p *node) bool { return p.agent != agent }) {
		agent = ""
	}

	return verdict{isAmbiguous: true, likelyCaller: agent}
}

// isKnownToHead reports whether we made the call ourselves, other than for a call that we were serving.
func (q *inquiry) isKnownToHead() bool {
	if q.call.isMarkedSender {
		return q.call.Mark.For == ""
	}

	return q.call.isOurs()
}

// isOutsidePeer reports whether another call shows that someone outside is calling this one's agent in the same way.
func (q *inquiry) isOutsidePeer(other *node) bool {
	return other.mayBeOutsiders && other.agent == q.call.agent && other.hasCallerOf(q.call)
}

// isRetry reports whether the call sends again a message that had gone wrong.
func (q *inquiry) isRetry() bool {
	return q.original != nil && q.original.hasGoneWrong() && q.original.end <= q.call.start
}

// require drops the candidates that fail a test.
func (q *inquiry) require(test func(*node) bool) {
	q.candidates = slices.DeleteFunc(q.candidates, func(candidate *node) bool { return !test(candidate) })
}

// prefer drops the candidates that fail a test, unless all do.
func (q *inquiry) prefer(test func(*node) bool) {
	if slices.ContainsFunc(q.candidates, test) {
		q.require(test)
	}
}

func (q *inquiry) applyFacts() {
	n := q.call
	q.require(q.isPossible)

	switch {
	case q.call.isMarkedSender:
		q.require(q.isServedCall)
		q.prefer(func(p *node) bool { return p.agent == n.senderName() })
		return
	case n.Mark.Span != "":
		q.prefer(func(p *node) bool { return p.Mark.Span == n.Mark.Span })
	}

	// A span id that is shared was either passed on unchanged, or used for all the calls of one agent.
	if q.trace != nil {
		q.prefer(func(p *node) bool {
			return p.spanID() == n.spanID() || (p.children.last != nil && p.children.last.spanID() == n.spanID())
		})
	}

	q.prefer(q.runsInCallersProcess)
}

func (q *inquiry) isServedCall(p *node) bool {
	if q.call.Mark.For == tracecontext.UnknownSpan {
		return p.traceID() == "" && strings.HasPrefix(p.agent, q.call.senderName())
	}

	return p.spanID() == q.call.Mark.For
}

// isPossible reports whether a candidate's agent could have made the call.
func (q *inquiry) isPossible(p *node) bool {
	n := q.call
	caller := n.Relayed.CallerProcess
	sharesTrace := q.trace != nil && p.traceID() == n.traceID()

	switch {
	case p.Relayed.IsWithheld || p.id == n.id || n.start <= p.delivered():
		return false
	case p.end <= n.start && !sharesTrace && !q.isProvenBy(p):
		return false
	case n.isMarkedSender:
		return sharesTrace || !differ(caller, p.Relayed.AgentProcess)
	case p.children.last != nil && p.children.last.isMarkedSender: // Our teams mark all their calls.
		return false
	case p.agent == n.agent && (p.hasCallerOf(n) || (!sharesTrace && !q.isProvenBy(p))):
		return false
	case same(caller, p.Relayed.CallerProcess) && !same(caller, p.Relayed.AgentProcess):
		return false
	case sharesTrace: // An agent may have workers or child processes, so a process that differs is not enough.
		return true
	case n.traceID() != "" && p.traceID() != "":
		return q.isProvenBy(p)
	default:
		return !differ(caller, p.Relayed.AgentProcess)
	}
}

// isProvenBy reports whether the call came from the process that serves a candidate, and not from that one's caller.
func (q *inquiry) isProvenBy(p *node) bool {
	caller := q.call.Relayed.CallerProcess
	return same(caller, p.Relayed.AgentProcess) && differ(caller, p.Relayed.CallerProcess)
}

func (q *inquiry) runsInCallersProcess(p *node) bool {
	caller := q.call.Relayed.CallerProcess
	sibling := p.children.last

	return same(caller, p.Relayed.AgentProcess) || (sibling != nil && same(caller, sibling.Relayed.CallerProcess))
}

// mayHeadTrace reports whether the call may be from whoever made the calls that head its trace.
func (q *inquiry) mayHeadTrace() bool {
	head := q.candidates[0].group.heads.last
	if head == nil || head.isOurs() || q.call.isMarkedSender {
		return false
	}

	return head.traceID() == q.call.traceID() && head.hasCallerOf(q.call)
}

// applyHints narrows the candidates by what is nearly always so.
func (q *inquiry) applyHints() {
	n := q.call

	q.prefer(func(p *node) bool { return p.end > n.start })

	// A caller waits for its calls, unless it fails, or is known to have sent one and moved on.
	mayHaveWaited := func(p *node) bool { return p.end >= n.end-clockSlack || p.hasGoneWrong() || n.isUnfinished() }
	if q.trace == nil && !slices.ContainsFunc(q.candidates, q.isProvenBy) {
		q.require(mayHaveWaited)
	}
	q.prefer(mayHaveWaited)

	if q.isRetry() && q.original.parent != nil {
		q.prefer(func(p *node) bool { return p == q.original.parent })
	}
	if q.earlierTurn != nil && q.earlierTurn.parent != nil {
		q.prefer(func(p *node) bool { return p.id == q.earlierTurn.parent.id })
	}
}
