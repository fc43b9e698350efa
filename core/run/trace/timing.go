package trace

// When one process hosts several agents, only timing tells a fan-out from a chain. The calls of a fan-out begin in a
// burst. In a chain each begins when its caller has had the request, and that one ends soon after it. The figures
// here were fitted to agents in Node and Python on a busy machine.

import (
	"math"
	"time"
)

const (
	// An agent that acts at once takes about as long as its trace has shown it to, within these bounds.
	minPace = 100 * time.Microsecond
	maxPace = 5 * time.Millisecond

	// clearLead is how many times likelier a parent must be than a rival in another branch.
	clearLead = 10
	// maxLookAhead is how many later calls are searched for the last one that a candidate may have waited for.
	maxLookAhead = 64
)

// How many times likelier, or less likely, each circumstance makes a candidate.
const (
	ifHeading     = 1.0 / 100
	ifOutlived    = 1.0 / 50
	ifSelfCall    = 1.0 / 50
	ifOtherClient = 1.0 / 100
	ifOtherHabit  = 1.0 / 20
	ifSharedSpan  = 20
	// forEachCall counts for each call that the candidate's agent has made to the same agent in this trace.
	forEachCall = 4
	// ifAwaitsLater is the most that it counts if the candidate seems to have waited for a later call.
	ifAwaitsLater = 4
)

// chooseByTiming picks the candidate that best explains when the call began and ended.
func (q *inquiry) chooseByTiming(mayHead bool) verdict {
	if len(q.candidates) == 1 && !mayHead {
		return verdict{parent: q.candidates[0], isGuess: q.trace != nil}
	}

	q.pace = maxPace
	for _, p := range q.candidates {
		if p.parent != nil {
			q.pace = max(min(q.pace, p.start-p.parent.delivered()), minPace)
		}
	}

	best := q.candidates[0]
	for _, p := range q.candidates {
		p.odds = q.oddsOfStart(p) * q.oddsOfEnd(p) * q.oddsOfHabits(p)
		if p.odds > best.odds {
			best = p
		}
	}

	if mayHead && q.burst(q.call.start-best.group.heads.last.start)*ifHeading > best.odds {
		return verdict{mayBeOutsiders: true}
	}

	// The wrong choice of an ancestor still leaves the call in its own branch. The wrong choice of a branch does not.
	for _, rival := range q.candidates {
		isClose := rival != best && rival.odds*clearLead > best.odds
		if isClose && !best.descendsFrom(rival) && !rival.descendsFrom(best) {
			return q.ambiguous()
		}
	}

	return verdict{parent: best, isGuess: true}
}

// oddsOfStart weighs what may have set the call off: the request, the call before it, or the answer to one.
func (q *inquiry) oddsOfStart(p *node) float64 {
	start := q.call.start
	children := &p.children

	if children.last == nil {
		sinceRequest := start - p.delivered()
		return (q.reaction(sinceRequest) + thinking(sinceRequest)) / 2
	}

	children.advanceTo(start)
	sinceAnswer := start - children.lastEnded
	sinceCall := start - children.last.start

	odds := q.reaction(sinceAnswer)/2 + q.burst(sinceCall)
	if isWaiting := len(children.pending) > 0; isWaiting {
		return odds + thinking(min(sinceAnswer, sinceCall))/20
	}

	return odds + thinking(sinceAnswer)/2
}

// oddsOfEnd weighs whether the candidate seems to have waited for the call.
func (q *inquiry) oddsOfEnd(p *node) float64 {
	end := q.call.end

	switch {
	case p.end < end && !p.hasGoneWrong():
		return ifOutlived
	case p.end < end || p.end == never || p.children.latestEnd > end:
		return 1
	}

	odds := max(q.oddsOfWaiting(p, end), min(q.oddsOfWaiting(p, q.lastEndWithin(p)), ifAwaitsLater))
	if p.parent == nil || p.children.last != nil { // It is known to make calls, or is the one that would.
		return max(odds, 1)
	}

	return odds
}

// oddsOfWaiting compares ending because another call has ended with ending then by chance, or as that one's twin.
func (q *inquiry) oddsOfWaiting(p *node, end moment) float64 {
	lag := p.end - end
	asTwin := logNormal(lag, q.pace/30, 2)

	return (0.7*q.reaction(lag) + 0.1*thinking(lag)) / (thinking(p.end-p.start) + 0.15*asTwin)
}

// lastEndWithin returns the latest end among the calls that begin from now on, and that a candidate could wait for.
func (q *inquiry) lastEndWithin(p *node) moment {
	if p.lastEndWithin != 0 {
		return p.lastEndWithin
	}

	p.lastEndWithin = p.start
	for _, later := range q.later[:min(len(q.later), maxLookAhead)] {
		if later.end <= p.end && later.agent != p.agent && later.traceID() == q.call.traceID() {
			p.lastEndWithin = max(p.lastEndWithin, later.end)
		}
	}

	return p.lastEndWithin
}

// oddsOfHabits weighs whether the call is like the others that the candidate's agent has made.
func (q *inquiry) oddsOfHabits(p *node) float64 {
	n := q.call

	odds := 1 + forEachCall*float64(p.group.habits[edge{from: p.agent, to: n.agent}])
	if p.agent == n.agent {
		odds *= ifSelfCall
	}

	sibling := p.children.last
	if sibling == nil {
		return odds
	}

	if sibling.binding == n.binding && sibling.UserAgent != n.UserAgent {
		odds *= ifOtherClient
	}

	passesOn := sibling.spanID() == p.spanID()
	switch {
	case sibling.traceID() != n.traceID() && (sibling.traceID() == "" || n.traceID() == ""):
		odds *= ifOtherHabit
	case passesOn && n.spanID() != p.spanID():
		odds *= ifOtherHabit
	case !passesOn && n.spanID() != "" && n.spanID() == sibling.spanID():
		odds *= ifSharedSpan
	}

	return odds
}

// These are densities of the delay before an agent acts: on an event, between calls that it makes at once, and after
// work that may take any time.

func (q *inquiry) reaction(delay time.Duration) float64 { return logNormal(delay, q.pace, 1.3) }

func (q *inquiry) burst(delay time.Duration) float64 { return logNormal(delay, q.pace/8, 2) }

func thinking(delay time.Duration) float64 { return 0.1 / (delay + maxPace).Seconds() }

func logNormal(delay, median time.Duration, spread float64) float64 {
	seconds := max(delay, 10*time.Microsecond).Seconds()
	distance := math.Log(seconds/median.Seconds()) / spread

	return math.Exp(-distance*distance/2) / (seconds * spread * math.Sqrt(2*math.Pi))
}
