// Package load sends a request or a suite's cases from many users at once, or at a fixed rate, and measures the agent.
package load

import (
	"context"
	"strconv"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run"
)

// The defaults and the limits of a plan.
const (
	DefaultUsers       = 10
	DefaultDuration    = 10 * time.Second
	DefaultTaskTimeout = time.Minute
	MaxUsers           = 10_000
	MaxRate            = 1_000_000
	// defaultUsersAtRate is how many tasks may be open at once at a fixed rate, unless the plan says.
	defaultUsersAtRate = 1000
)

// Plan says how hard to press.
type Plan struct {
	// Users is how many tasks are open at once. With a rate, it is the most that may be.
	Users int
	// Rate is how many tasks are due each second. If it is zero, each user starts a task as soon as its last has ended.
	Rate float64
	// The load ends after Duration or after Count tasks, whichever comes first. Either may be zero.
	Duration time.Duration
	Count    int
	// TaskTimeout is how long one task may take before it is cancelled, and counted as an error.
	TaskTimeout time.Duration
}

// Complete returns the plan with defaults for what it leaves out, unless it is past a limit.
func (p Plan) Complete() (Plan, error) {
	switch {
	case p.Users < 0 || p.Users > MaxUsers:
		return p, fault.New(fault.Usage, "The number of users is from 1 to %s", human.Number(MaxUsers))
	case !(p.Rate >= 0 && p.Rate <= MaxRate):
		return p, fault.New(fault.Usage, "The rate is above 0, and at most %s a second", human.Number(MaxRate))
	case p.Duration < 0 || p.Count < 0 || p.TaskTimeout < 0:
		return p, fault.New(fault.Usage, "The duration, the count and the timeout cannot be negative")
	}

	if p.Users == 0 {
		p.Users = DefaultUsers
		if p.Rate > 0 {
			p.Users = defaultUsersAtRate
		}
	}
	if p.Duration == 0 && p.Count == 0 {
		p.Duration = DefaultDuration
	}
	if p.TaskTimeout == 0 {
		p.TaskTimeout = DefaultTaskTimeout
	}

	return p, nil
}

// String describes the plan in a few words.
func (p Plan) String() string {
	pace := human.Count(p.Users, "user")
	if p.Rate > 0 {
		pace = strconv.FormatFloat(p.Rate, 'f', -1, 64) + " a second"
	}

	switch {
	case p.Count == 0:
		return pace + " for " + p.Duration.String()
	case p.Duration == 0:
		return human.Count(p.Count, "task") + " with " + pace
	default:
		return human.Count(p.Count, "task") + " with " + pace + ", for at most " + p.Duration.String()
	}
}

// Script is what the users do.
type Script struct {
	// AgentKey is the one that the agent's secrets are kept under.
	AgentKey string
	// Do carries out a user's next task on that user's runs. When the context ends, it cancels the task.
	Do func(ctx context.Context, runs *run.Manager) Outcome
}

// Outcome is how one task ended. None of it is masked.
type Outcome struct {
	// Runs has one run, or one for each turn of a case. It is empty if nothing could be sent.
	Runs []*run.Run
	// Kind names the error in a word or two, and is empty for a success. Detail describes it.
	Kind   string
	Detail string
}
