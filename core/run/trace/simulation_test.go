package trace

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"a2adesk/core/run"
)

// passing is what the simulated agents do with a traceparent.
type passing string

const (
	dropsIt     passing = "no traceparent"
	passesItOn  passing = "passed on"
	makesItsOwn passing = "own span ids"
)

// hosting is what the tap can learn of their processes.
type hosting string

const (
	ownProcesses hosting = "a process each"
	oneProcess   hosting = "one process"
	unknownHosts hosting = "unknown processes"
)

// simulation makes random trees of calls, and remembers each call's true parent.
type simulation struct {
	*rand.Rand
	passing passing
	hosting hosting
	// spacing is the mean time between requests, in milliseconds. With zero, each waits for the last.
	spacing float64

	calls   []run.Summary
	parents map[run.ID]run.ID
}

// simulatedCaller is a call that is under way, or the program outside.
type simulatedCaller struct {
	run     run.ID
	agent   int
	depth   int
	trace   int
	span    int
	process int
}

// around returns a time that varies about a median, as those of a busy machine do.
func (s *simulation) around(median float64) float64 { return median * math.Exp(0.8*s.NormFloat64()) }

// work is the time that an agent takes for a step: half of them have a model to ask.
func (s *simulation) work() float64 {
	if s.IntN(2) == 0 {
		return s.around(300)
	}

	return s.around(3)
}

func (s *simulation) run(requests int) {
	s.parents = map[run.ID]run.ID{}

	start := 0.0
	for request := range requests {
		end := s.call(simulatedCaller{trace: request + 1, span: 1, process: 1}, 1, start)
		if s.spacing == 0 {
			start = end + 100
		} else {
			start += s.spacing * s.ExpFloat64()
		}
	}
}

// call simulates a call to an agent and all that follows from it. Agent n calls the agents 3n-1, 3n and 3n+1.
func (s *simulation) call(from simulatedCaller, agent int, start float64) (end float64) {
	index := len(s.calls)
	s.calls = append(s.calls, run.Summary{})

	own := simulatedCaller{run: run.ID(index + 1), agent: agent, depth: from.depth + 1, trace: from.trace, span: from.span}
	own.process = 100
	if s.hosting == ownProcesses {
		own.process += agent
	}
	if s.passing == makesItsOwn {
		own.span = index + 2
	}

	end = s.callOthers(own, start+s.work())

	options := []option{saying(fmt.Sprint("m", index))}
	if from.run == 0 {
		options = append(options, curl)
	}
	if s.passing != dropsIt {
		options = append(options, carrying(own.trace, own.span))
	}
	if s.hosting != unknownHosts {
		options = append(options, between(from.process, own.process))
	}

	s.calls[index] = tapped(fmt.Sprint("Agent ", agent), start, end, options...)
	s.calls[index].ID = own.run
	s.parents[own.run] = from.run

	return end
}

func (s *simulation) callOthers(from simulatedCaller, now float64) (end float64) {
	isLeaf := from.depth == 3 || (from.depth == 2 && s.IntN(3) > 0)
	if isLeaf {
		return now + s.around(20)
	}

	isParallel := s.IntN(2) == 0
	for i := range 1 + s.IntN(3) {
		end = max(end, s.call(from, 3*from.agent-1+i, now))
		if isParallel {
			now += s.around(0.4)
		} else {
			now = end + s.work()
		}
	}

	return end + s.work()
}

// score has the shares of the calls that have a true parent, in percent.
type score struct {
	right    float64
	unlinked float64
	wrong    float64
}

func (s *simulation) score(t *testing.T) score {
	traces, _ := FromSummaries(s.calls, Filter{})

	var counts score
	for _, each := range traces {
		for _, call := range each.Calls {
			truth := s.parents[call.Run]

			switch {
			case call.Parent != nil && call.Parent.Run != truth && (call.IsCertain() || truth == 0):
				t.Errorf("run %s is shown under %s, and is a child of %s", call.Run, call.Parent.Run, truth)
			case truth == 0:
			case call.Parent == nil:
				counts.unlinked++
			case call.Parent.Run == truth:
				counts.right++
			default:
				counts.wrong++
			}
		}
	}

	percent := (counts.right + counts.unlinked + counts.wrong) / 100
	return score{right: counts.right / percent, unlinked: counts.unlinked / percent, wrong: counts.wrong / percent}
}

// With -v it prints the table in docs/performance.md.
func TestLinkingSimulatedTrees(t *testing.T) {
	for _, c := range []struct {
		passing  passing
		hosting  hosting
		spacing  float64
		minRight float64
		maxWrong float64
	}{
		{passing: passesItOn, hosting: ownProcesses, spacing: 100, minRight: 100},
		{passing: makesItsOwn, hosting: ownProcesses, spacing: 100, minRight: 100},
		{passing: dropsIt, hosting: ownProcesses, minRight: 100},
		{passing: dropsIt, hosting: ownProcesses, spacing: 1000, minRight: 50},
		{passing: passesItOn, hosting: oneProcess, spacing: 100, minRight: 82, maxWrong: 14},
		{passing: makesItsOwn, hosting: oneProcess, spacing: 100, minRight: 82, maxWrong: 14},
		{passing: makesItsOwn, hosting: unknownHosts, spacing: 100, minRight: 82, maxWrong: 14},
		{passing: dropsIt, hosting: oneProcess, minRight: 82, maxWrong: 14},
		{passing: dropsIt, hosting: unknownHosts, minRight: 82, maxWrong: 14},
		{passing: dropsIt, hosting: oneProcess, spacing: 1000, minRight: 30, maxWrong: 4},
	} {
		s := simulation{Rand: rand.New(rand.NewPCG(1, 2)), passing: c.passing, hosting: c.hosting, spacing: c.spacing}
		s.run(1000)

		got := s.score(t)
		line := fmt.Sprintf("%s, %s, a request every %v ms: %.1f", c.passing, c.hosting, c.spacing, got)
		t.Log(line)

		if got.right < c.minRight-1e-9 || got.wrong > c.maxWrong {
			t.Error("too poor: " + line)
		}
	}
}

func BenchmarkLink(b *testing.B) {
	users := func(passing passing, count int) []run.Summary {
		s := simulation{Rand: rand.New(rand.NewPCG(1, 2)), passing: passing, hosting: oneProcess, spacing: 70}
		s.run(count / 3)

		return s.calls[:count]
	}

	// Twenty calls are open at a time, to three agents in the orchestrator's process.
	oneTrace := func(count int) []run.Summary {
		calls := []run.Summary{tapped("A", 0, float64(count)+100, curl, carrying(1, 1))}
		for i := 1; i < count; i++ {
			calls = append(calls, tapped(fmt.Sprint("B", i%3), float64(i), float64(i)+19.5, carrying(1, 1)))
		}
		for i := range calls {
			calls[i].ID = run.ID(i + 1)
		}

		return calls
	}

	for _, c := range []struct {
		name  string
		calls []run.Summary
	}{
		{name: "20 callers/traceparent/2000", calls: users(passesItOn, 2000)},
		{name: "20 callers/traceparent/20000", calls: users(passesItOn, 20_000)},
		{name: "20 callers/none/2000", calls: users(dropsIt, 2000)},
		{name: "20 callers/none/20000", calls: users(dropsIt, 20_000)},
		{name: "one trace/1000", calls: oneTrace(1000)},
		{name: "one trace/10000", calls: oneTrace(10_000)},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				FromSummaries(c.calls, Filter{Limit: 100})
			}
		})
	}
}
