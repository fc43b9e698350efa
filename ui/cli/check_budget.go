package cli

import (
	"context"

	"github.com/spf13/pflag"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/check"
	"a2adesk/core/check/contract"
	"a2adesk/core/workbench"
)

// registerBudget adds the flags that limit what a live check may cost.
func (c *checkCommand) registerBudget(flags *pflag.FlagSet) {
	plan := &c.basePlan

	flags.IntVar(&plan.Budget.Calls, "max-calls", contract.DefaultMaxCalls,
		"send each agent at most this `number` of inputs in the contract tests")
	flags.DurationVar(&plan.Budget.Time, "max-time", contract.DefaultMaxTime,
		"send an agent no more inputs in the contract tests after this long")
	flags.DurationVar(&plan.TaskTimeout, "task-timeout", 0,
		"take a task to hang after this long (default: 30s, or more once the agent has been slow)")
	flags.BoolVar(&c.countCalls, "count-calls", false, "count the calls of the contract tests, and check nothing")
}

func validateBudget(plan check.Plan) error {
	switch {
	case plan.Budget.Calls < 1:
		return fault.New(fault.Usage, "--max-calls must be at least 1").
			WithHint("To leave the contract tests out, name the other groups with --only.")
	case plan.Budget.Time <= 0:
		return fault.New(fault.Usage, "--max-time must be a time such as 90s or 5m")
	case plan.TaskTimeout < 0:
		return fault.New(fault.Usage, "--task-timeout must be a time such as 90s or 5m")
	default:
		return nil
	}
}

// announceCalls says what an agent's contract tests will cost, before they send anything.
func (c *checker) announceCalls(ctx context.Context, agent workbench.Agent, session *check.Session) {
	if estimate := session.CountCalls(ctx); estimate.Skills > 0 {
		c.app.out.Warn(describeEstimate(agent, estimate))
	}
}

func describeEstimate(agent workbench.Agent, estimate contract.Estimate) string {
	return "Contract tests of " + human.Line(agent.Card.Name, 80) + ": " + estimate.String()
}

type callCount struct {
	Source   string `json:"source"`
	Skills   int    `json:"skills"`
	Calls    int    `json:"calls"`
	Valid    int    `json:"valid"`
	Invalid  int    `json:"invalid"`
	MaxCalls int    `json:"maxCalls"`
}

// printCallCounts reads each subject's card, and sends nothing.
func (c *checkCommand) printCallCounts(
	ctx context.Context,
	runner *workbench.Runner,
	subjects []subject,
	plan check.Plan,
) error {
	if len(subjects) == 0 {
		return errNothingToCheck
	}

	out := c.app.out
	counts := []callCount{}

	for _, s := range subjects {
		query := agentQuery{address: s.address, file: s.file, target: c.target}
		if len(subjects) == 1 {
			query.credentials = c.app.credentials(&c.signIn)
		}

		agent, err := c.app.findAgent(ctx, runner, query)
		if err != nil {
			return err
		}

		estimate, err := runner.CountCalls(ctx, agent, plan)
		if err != nil {
			return err
		}

		if !out.IsJSON() {
			out.Print(describeEstimate(agent, estimate) + "\n")
		}
		counts = append(counts, callCount{
			Source:   sourceName(s.address, agent.Ref),
			Skills:   estimate.Skills,
			Calls:    estimate.Calls(),
			Valid:    estimate.Valid,
			Invalid:  estimate.Invalid,
			MaxCalls: plan.Budget.Calls,
		})
	}

	if out.IsJSON() {
		return out.JSON(counts)
	}

	return nil
}
