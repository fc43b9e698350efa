package trace

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/origin"
	"a2adesk/core/base/tracecontext"
)

// inquiry is the search for one call's parent. Facts narrow the candidates first, and timing chooses among the rest.
type inquiry struct {
	call *node
	// trace is the group of the earlier calls with the same trace id, if there are any.
	trace *group
	// original is the last call with the same message.
	original    *node
	earlierTurn *node
	// isMarkedSender is set if one of our teams made the call, rather than an agent that passed its headers on.
	isMarkedSender bool

	candidates []*node
	// hasMore is set if too many calls were open for all to be candidates.
	hasMore bool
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

	mayHead := q.mayHeadTrace()
	if len(q.candidates) == 1 && !mayHead && !q.hasMore && (q.trace != nil || q.isProvenBy(q.candidates[0])) {
		return verdict{parent: q.candidates[0]}
	}

	q.applyHints()
	if len(q.candidates) == 0 {
		return verdict{mayBeOutsiders: true}
	}

	// Timing cannot tell unrelated requests apart, since nothing ties the pace of one to the other.
	isElsewhere := func(candidate *node) bool { return candidate.group != q.candidates[0].group }
	if slices.ContainsFunc(q.candidates, isElsewhere) || (q.hasMore && q.trace == nil) {
		return q.ambiguous()
	}

	return q.chooseByTiming(mayHead)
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
	if q.isMarkedSender {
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
	case q.isMarkedSender:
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
		return p.traceID() == ""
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
	case q.isMarkedSender:
		return true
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
	if q.trace == nil || q.isMarkedSender {
		return false
	}

	head := q.trace.heads.last
	return head != nil && !head.isOurs() && head.traceID() == q.call.traceID() && head.hasCallerOf(q.call)
}

// applyHints narrows the candidates by what is nearly always so.
func (q *inquiry) applyHints() {
	n := q.call

	// A caller waits for its calls, unless it fails, or is known to have sent one and moved on.
	mayHaveWaited := func(p *node) bool { return p.end >= n.end || p.hasGoneWrong() || n.isUnfinished() }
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
