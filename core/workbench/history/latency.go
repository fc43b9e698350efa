package history

import (
	"cmp"
	"math"
	"slices"
	"time"

	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
)

// Latency is how long one skill of one agent has taken, excluding the time spent waiting for the user.
type Latency struct {
	AgentID string
	Agent   string
	Skill   string
	// Samples holds the skill's completed runs, oldest first.
	Samples []Sample
	// NotCompleted counts the runs that ended in any other way.
	NotCompleted int
	Median       time.Duration
	P95          time.Duration
	Slowest      time.Duration
}

// Sample is one run's latency.
type Sample struct {
	Run      run.ID
	Duration time.Duration
}

// Latencies groups runs by skill, the most used first. A skill with no completed run is left out.
func (h *History) Latencies(ids []run.ID) []*Latency {
	all := h.groupBySkill(ids)
	all = slices.DeleteFunc(all, func(l *Latency) bool { return len(l.Samples) == 0 })
	for _, latency := range all {
		latency.setPercentiles()
	}

	slices.SortStableFunc(all, func(a, b *Latency) int { return len(b.Samples) - len(a.Samples) })
	return all
}

func (h *History) groupBySkill(ids []run.ID) []*Latency {
	type skillKey struct {
		agent string
		skill string
	}

	var all []*Latency
	bySkill := map[skillKey]*Latency{}
	for _, s := range h.oldestFirst(ids) {
		if s.IsMocked || s.Injected != "" { // Its time is not the agent's.
			continue
		}

		key := skillKey{agent: cmp.Or(s.AgentID, s.Address, s.Agent), skill: s.Skill}
		latency := bySkill[key]
		if latency == nil {
			latency = &Latency{AgentID: s.AgentID, Agent: s.Agent, Skill: s.Skill}
			bySkill[key] = latency
			all = append(all, latency)
		}

		switch {
		case s.State.Task() == protocol.Completed:
			latency.Samples = append(latency.Samples, Sample{Run: s.ID, Duration: s.Latency()})
		case !s.State.Active() && !s.State.Task().IsWaiting():
			latency.NotCompleted++
		}
	}

	return all
}

func (l *Latency) setPercentiles() {
	byDuration := func(a, b Sample) int { return cmp.Compare(a.Duration, b.Duration) }
	sorted := slices.SortedFunc(slices.Values(l.Samples), byDuration)

	l.Median = percentile(sorted, 0.5)
	l.P95 = percentile(sorted, 0.95)
	l.Slowest = percentile(sorted, 1)
}

// percentile uses the nearest-rank method.
func percentile(sorted []Sample, fraction float64) time.Duration {
	rank := int(math.Ceil(fraction * float64(len(sorted))))
	return sorted[rank-1].Duration
}
