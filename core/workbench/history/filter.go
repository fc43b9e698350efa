package history

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/base/typed"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// Filter picks runs. What is left zero picks any.
type Filter struct {
	// Agent is a saved agent's id or the name that a run was made under, and Skill a name. Case does not count.
	Agent, Skill string
	State        timeline.State
	// Runs that began at Since are in, and those that began at Until are out.
	Since, Until time.Time
	Pinned       bool
}

// Select returns the runs that pass a filter, newest first.
func (h *History) Select(f Filter) []run.ID {
	return h.runs.IDs(func(s *run.Summary) bool {
		return (f.Agent == "" || f.Agent == s.AgentID || strings.EqualFold(f.Agent, s.Agent)) &&
			(f.Skill == "" || strings.EqualFold(f.Skill, s.Skill) || f.Skill == s.SkillID) &&
			(f.State == "" || f.State == s.State) &&
			!s.Started.Before(f.Since) && (f.Until.IsZero() || s.Started.Before(f.Until)) &&
			(!f.Pinned || h.Pinned(s.ID))
	})
}

// States are those that a run can have, the commonest first.
var States = []timeline.State{
	"completed", "failed", timeline.Error, timeline.Interrupted, "input-required", "auth-required", "canceled", "rejected",
	"working", "submitted", "unknown", timeline.Sending, timeline.Reconnecting, timeline.Connected, timeline.Disconnected,
}

// Previous returns the run before another that has the same agent and skill, or zero.
func (h *History) Previous(of run.Summary) run.ID {
	earlier, _ := h.runs.List(1, func(s *run.Summary) bool {
		return s.ID < of.ID && s.AgentID == of.AgentID && (s.AgentID != "" || s.Agent == of.Agent) && s.Skill == of.Skill
	})
	if len(earlier) == 0 {
		return 0
	}
	return earlier[0].ID
}

var weeks = regexp.MustCompile(`^(\d{1,3}) ?(?:w|wks?|weeks?)$`)

// ParseAge reads how long ago something was, such as 30d or "2 weeks ago".
func ParseAge(text string) (yamldoc.Span, error) {
	text = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), " ago")
	if found := weeks.FindStringSubmatch(text); found != nil {
		count, _ := strconv.Atoi(found[1])
		text = strconv.Itoa(7*count) + "d"
	}
	return yamldoc.ParseSpan(text)
}

// ParseWhen reads an age, a day, or a day and a time of this machine's. A day has an end that is not its start.
func ParseWhen(text string, now time.Time) (start, end time.Time, err error) {
	if strings.TrimSpace(text) == "" {
		return start, end, nil
	}
	if age, err := ParseAge(text); err == nil {
		return now.Add(-time.Duration(age)), now.Add(-time.Duration(age)), nil
	}

	day, err := typed.Day(text)
	if back := slices.Index([]string{"today", "yesterday"}, strings.ToLower(strings.TrimSpace(text))); back >= 0 {
		day = now.AddDate(0, 0, -back)
		err = nil
	}

	if err != nil || strings.Contains(text, ":") {
		start, err = typed.Moment(text, now.Location())
		if err != nil && !strings.Contains(err.Error(), "could mean") {
			err = fmt.Errorf("%w, or an age of up to a year, like 2h or 30d", err)
		}
		return start, start, err
	}

	start = time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, now.Location())
	return start, start.AddDate(0, 0, 1), nil
}
