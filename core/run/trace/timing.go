package trace

import (
	"math"
	"time"
)

// clearLead is how many times likelier than an unrelated rival a parent must be.
const clearLead = 10

// chooseByTiming picks the candidate that best explains when the call began and ended.
func (q *inquiry) chooseByTiming(mayHead bool) verdict {
	if len(q.candidates) == 1 && !mayHead {
		return verdict{parent: q.candidates[0], isGuess: q.trace != nil}
	}

	var best *node
	var bestOdds float64
	for _, p := range q.candidates {
		if odds := q.oddsOf(p); best == nil || odds > bestOdds {
			best = p
			bestOdds = odds
		}
	}

	if mayHead && q.oddsOfHeading() > bestOdds {
		return verdict{isGuess: true, mayBeOutsiders: true}
	}

	// The wrong choice of a call's own ancestor leaves it in the right branch. The wrong choice of a branch does not.
	for _, rival := range q.candidates {
		isInLine := rival == best || best.descendsFrom(rival) || rival.descendsFrom(best)
		if !isInLine && q.oddsOf(rival)*clearLead > bestOdds {
			return q.ambiguous()
		}
	}

	return verdict{parent: best, isGuess: true}
}

func (q *inquiry) oddsOf(p *node) float64 {
	n := q.call
	odds := q.oddsOfStart(p.delivered(), &p.children) * q.oddsOfEnd(p)

	odds *= 1 + 4*float64(p.group.habits[[2]string{p.agent, n.agent}])
	if p.agent == n.agent {
		odds /= 50
	}

	return odds
}

func (q *inquiry) oddsOfHeading() float64 {
	return q.oddsOfStart(0, &q.trace.heads) / 30
}

func (q *inquiry) oddsOfStart(asked moment, children *family) float64 {
	n := q.call
	if children.last == nil {
		return (reaction(n.start-asked) + thinking(n.start-asked)) / 4
	}

	children.advanceTo(n.start)
	sinceReply := n.start - children.lastEnded
	sinceCall := n.start - children.last.start

	odds := reaction(sinceReply)/2 + burst(sinceCall)
	if len(children.pending) == 0 {
		odds += thinking(sinceReply) / 2
	} else {
		odds += thinking(min(sinceReply, sinceCall)) / 20
	}

	if children.last.binding == n.binding && children.last.UserAgent != n.UserAgent {
		odds /= 100
	}

	return odds
}

func (q *inquiry) oddsOfEnd(p *node) float64 {
	n := q.call

	switch {
	case p.end < n.end:
		return 0.02
	case p.end == never || p.children.latestEnd > n.end:
		return 1
	default:
		return min(0.3+reaction(p.end-n.end)/thinking(p.end-p.start), 8)
	}
}

func reaction(delay time.Duration) float64 { return logNormal(delay, 3*time.Millisecond, 1.2) }

func burst(delay time.Duration) float64 { return logNormal(delay, 400*time.Microsecond, 1.6) }

func thinking(delay time.Duration) float64 { return 0.1 / (delay + 5*time.Millisecond).Seconds() }

func logNormal(delay, median time.Duration, spread float64) float64 {
	seconds := max(delay, 10*time.Microsecond).Seconds()
	distance := math.Log(seconds/median.Seconds()) / spread

	return math.Exp(-distance*distance/2) / (seconds * spread * math.Sqrt(2*math.Pi))
}
