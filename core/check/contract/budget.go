package contract

import (
	"cmp"
	"fmt"
	"time"

	"a2adesk/core/base/human"
)

// The defaults.
const (
	DefaultMaxCalls    = 500
	DefaultMaxTime     = 2 * time.Minute
	DefaultTaskTimeout = 30 * time.Second
)

// Budget limits what the contract tests of one agent may cost. A field that is zero has its default.
type Budget struct {
	// Calls counts every input that is sent, including those that shrink a failure.
	Calls int
	// Time is how long inputs go on being sent. Those that are under way are then waited for.
	Time time.Duration
}

func (b Budget) calls() int { return cmp.Or(b.Calls, DefaultMaxCalls) }

func (b Budget) time() time.Duration { return cmp.Or(b.Time, DefaultMaxTime) }

// String words the budget, as in "500 calls and 2 min".
func (b Budget) String() string {
	return human.Count(b.calls(), "call") + " and " + describeDuration(b.time())
}

func describeDuration(d time.Duration) string {
	switch {
	case d%time.Minute == 0:
		return human.Number(int(d/time.Minute)) + " min"
	case d%time.Second == 0:
		return human.Number(int(d/time.Second)) + " s"
	default:
		return human.Duration(d)
	}
}

// Estimate is what the contract tests would send to an agent in which nothing fails.
type Estimate struct {
	// Skills counts those that can be tested.
	Skills  int
	Valid   int
	Invalid int
	Budget  Budget
}

// Calls is how many inputs full coverage takes.
func (e Estimate) Calls() int { return e.Valid + e.Invalid }

// String words the estimate and how the budget bears on it, in a few sentences.
func (e Estimate) String() string {
	if e.Skills == 0 {
		return "0 calls, as no skill has an input schema that can be used."
	}

	count := fmt.Sprintf("%s to %s: %s valid and %s invalid inputs.",
		human.Count(e.Calls(), "call"),
		human.Count(e.Skills, "skill"),
		human.Number(e.Valid),
		human.Number(e.Invalid),
	)

	if e.Calls() > e.Budget.calls() {
		return count + " The budget is " + e.Budget.String() + ", so some will not be sent."
	}

	return count + " Failures add a few, within a budget of " + e.Budget.String() + "."
}
