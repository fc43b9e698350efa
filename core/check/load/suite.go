package load

import (
	"context"
	"sync/atomic"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/check/suite"
	"a2adesk/core/run"
)

// Cycle returns the script that goes through some scenarios in turn. One pass through a scenario's turns counts as
// one task, and must go as its case expects. There must be at least one scenario.
func Cycle(agentKey string, scenarios []*suite.Scenario, timeout time.Duration) Script {
	var started atomic.Int64

	do := func(ctx context.Context, runs *run.Manager) Outcome {
		scenario := scenarios[int(started.Add(1)-1)%len(scenarios)]

		// The load's own timeout comes first.
		attempt := scenario.Attempt(ctx, runs, suite.Options{Timeout: 2 * timeout})
		outcome := Outcome{Runs: attempt.Runs}

		switch {
		case attempt.IsStopped:
			outcome.Kind = kindTimeout
			outcome.Detail = scenario.Name + " had not ended"
		case attempt.Findings != nil:
			outcome.Kind = attempt.Findings[0].Rule
			outcome.Detail = human.Line(scenario.Name, 80) + ": " + attempt.Findings[0].Message
		}

		// A call that failed says more than the expectation that it broke.
		if outcome.Kind != "" && !attempt.IsStopped && attempt.Runs != nil {
			if failure := attempt.Runs[len(attempt.Runs)-1].Snapshot().Fault; failure != nil {
				outcome.Kind = kindOf(failure)
			}
		}

		return outcome
	}

	return Script{AgentKey: agentKey, Do: do}
}
