package history

import (
	"slices"
	"strings"
	"time"

	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// Filter selects runs. A zero field matches every run.
type Filter struct {
	// Agent is a saved agent's id, or the agent's name at the time of the run. Names ignore case.
	Agent string
	// Skill is a skill's id or name.
	Skill string
	State timeline.State
	// Since (inclusive) and Until (exclusive) bound the time at which a run started.
	Since  time.Time
	Until  time.Time
	Pinned bool
}

// States lists the states that a run can have, the most common first.
var States = []timeline.State{
	"completed",
	"failed",
	timeline.Error,
	timeline.Interrupted,
	"input-required",
	"auth-required",
	"canceled",
	"rejected",
	"working",
	"submitted",
	"unknown",
	timeline.Answered,
	timeline.Sending,
	timeline.Reconnecting,
	timeline.Connected,
	timeline.Disconnected,
}

// SelectAll is like Select, but also reads the tapped runs that are not listed. It must not run on the UI thread.
func (h *History) SelectAll(f Filter) ([]run.ID, error) {
	return h.runs.AllIDs(func(s *run.Summary) bool { return h.matches(&f, s) })
}

// Select returns the listed runs that match a filter, newest first.
func (h *History) Select(f Filter) []run.ID {
	return h.runs.IDs(func(s *run.Summary) bool { return h.matches(&f, s) })
}

// oldestFirst returns the summaries of some runs, each once, in the order in which they ran.
// A run that is not in the history has only its id.
func (h *History) oldestFirst(ids []run.ID) []*run.Summary {
	var summaries []*run.Summary
	for _, id := range sortedUnique(ids) {
		summary, _ := h.runs.Get(id)
		summary.ID = id
		summaries = append(summaries, &summary)
	}

	slices.SortFunc(summaries, (*run.Summary).CompareStart)
	return summaries
}

func (h *History) matches(f *Filter, s *run.Summary) bool {
	if !matchesIDOrName(f.Agent, s.AgentID, s.Agent) || !matchesIDOrName(f.Skill, s.SkillID, s.Skill) {
		return false
	}
	if f.State != "" && f.State != s.State {
		return false
	}
	if s.Started.Before(f.Since) {
		return false
	}
	if !f.Until.IsZero() && !s.Started.Before(f.Until) {
		return false
	}
	return !f.Pinned || h.Pinned(s.ID)
}

func matchesIDOrName(want, id, name string) bool {
	return want == "" || want == id || strings.EqualFold(want, name)
}

// Previous returns the latest earlier run that is worth comparing with one, or zero. It has the same agent and skill,
// and its task either completed, or stopped in the same state.
func (h *History) Previous(of run.Summary) run.ID {
	task := of.State.Task()
	hasStopped := task.IsTerminal() || task.IsWaiting()

	earlier, _ := h.runs.List(1, func(s *run.Summary) bool {
		isComparable := s.State.Task() == protocol.Completed || (hasStopped && s.State == of.State)
		return isComparable && !s.IsMocked && s.HasSameAgent(&of) && s.Skill == of.Skill && s.CompareStart(&of) < 0
	})
	if len(earlier) == 0 {
		return 0
	}
	return earlier[0].ID
}
