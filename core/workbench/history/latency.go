package history

import (
	"cmp"
	"math"
	"slices"
	"time"

	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
)

// Latency is how long one skill of one agent has taken, without the time in which it waited for the user.
type Latency struct {
	AgentID, Agent, Skill string
	// Samples are its completed runs, oldest first. Others counts those that ended in any other way.
	Samples              []Sample
	Others               int
	Median, P95, Slowest time.Duration
}

// Sample is one run's latency.
type Sample struct {
	Run  run.ID
	Took time.Duration
}

// Latencies sums up some runs by skill, the most used first. A skill with no completed run is left out.
func (h *History) Latencies(ids []run.ID) (all []*Latency) {
	bySkill := map[[2]string]*Latency{}
	for _, id := range slices.Sorted(slices.Values(ids)) {
		s, _ := h.runs.Get(id)
		key := [2]string{cmp.Or(s.AgentID, s.Agent), s.Skill}
		if bySkill[key] == nil {
			bySkill[key] = &Latency{AgentID: s.AgentID, Agent: s.Agent, Skill: s.Skill}
			all = append(all, bySkill[key])
		}

		if l := bySkill[key]; s.State.Task() == protocol.Completed {
			l.Samples = append(l.Samples, Sample{id, s.Latency()})
		} else if !s.State.Active() && !s.State.Task().Waiting() {
			l.Others++
		}
	}

	all = slices.DeleteFunc(all, func(l *Latency) bool { return len(l.Samples) == 0 })
	for _, l := range all {
		sorted := slices.SortedFunc(slices.Values(l.Samples), func(a, b Sample) int { return cmp.Compare(a.Took, b.Took) })
		rank := func(share float64) time.Duration { return sorted[int(math.Ceil(share*float64(len(sorted))))-1].Took }
		l.Median = rank(0.5)
		l.P95 = rank(0.95)
		l.Slowest = rank(1)
	}

	slices.SortStableFunc(all, func(a, b *Latency) int { return len(b.Samples) - len(a.Samples) })
	return all
}
