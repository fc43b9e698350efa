package workbench

import (
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/check/load"
	"a2adesk/core/check/suite"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
)

// PrepareLoad returns a load that sends one request again and again. The request has not been expanded.
// It validates, so it must not run on the UI thread.
func (r *Runner) PrepareLoad(ctx context.Context, agent Agent, req request.Request, plan load.Plan) (*load.Session, error) {
	plan, err := plan.Complete()
	if err != nil {
		return nil, err
	}

	req, err = req.Expand(agent.Variables())
	if err != nil {
		return nil, err
	}

	agent, err = r.LoadSkill(ctx, agent, req.Skill)
	if err != nil {
		return nil, err
	}

	prepared, err := r.prepare(agent, req)
	if err != nil {
		return nil, err
	}

	return load.NewSession(r.Runs, plan, load.Repeat(prepared)), nil
}

// PrepareSuiteLoad returns a load that goes through the cases of some suites, whichever agent they name.
func (r *Runner) PrepareSuiteLoad(ctx context.Context, agent Agent, jobs []SuiteJob, plan load.Plan) (*load.Session, error) {
	plan, err := plan.Complete()
	if err != nil {
		return nil, err
	}

	agent, _ = r.LoadSchemas(ctx, agent) // A case that needs a missing schema fails.

	var scenarios []*suite.Scenario
	for _, job := range jobs {
		prepared, err := r.PrepareSuite(agent, job)
		if err != nil {
			return nil, err
		}

		scenarios = append(scenarios, prepared.Script.Scenarios()...)
	}
	if scenarios == nil {
		return nil, fault.New(fault.Usage, "The suite has no cases")
	}

	setup := agent.Recipient().Setup(nil, run.Instant)
	return load.NewSession(r.Runs, plan, load.Cycle(setup.AgentKey(), scenarios, plan.TaskTimeout)), nil
}
