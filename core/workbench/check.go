package workbench

import (
	"cmp"
	"context"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/check"
	"a2adesk/core/check/contract"
	"a2adesk/core/connect/client"
	"a2adesk/core/run/request"
	"a2adesk/core/workbench/agents"
)

// CheckPlan fills in the agent's part of a plan. Every interface is tried, unless the user chose one.
func (a Agent) CheckPlan(plan check.Plan) check.Plan {
	plan.Found = a.Found
	plan.Source = cmp.Or(a.Source.URL, plan.Source, a.Ref.String())
	plan.AgentID = a.Saved.ID
	plan.Target = a.Target
	plan.Environment = a.Environment.Name
	plan.Variables = a.Variables()
	plan.Targets = check.TargetsToCheck(a.Card, a.Target, a.overridden || a.Preference.Endpoint != "")

	// An agent whose card is a file is not called unless messages are to be sent.
	plan.AllowCalls = a.Ref.URL != "" || plan.AllowSend || len(plan.Suites) > 0

	return plan
}

// SuiteError says that a check's suite lacks a variable, a secret or a file. It is no fault of the agent.
type SuiteError struct{ Cause error }

func (e *SuiteError) Error() string { return e.Cause.Error() }

// Unwrap returns the fault to show to the user.
func (e *SuiteError) Unwrap() error { return e.Cause }

// WithWorkspace fills in the workspace's part of a plan for the agent at an address: what the agent is called, and the
// policy unless the plan has one. It reads files.
func (r *Runner) WithWorkspace(plan check.Plan, ref client.Ref) (check.Plan, error) {
	current := r.Workspaces.Current().Workspace
	plan.Identity = current.Identify(ref)

	var err error
	if plan.Policy == nil {
		plan.Policy, err = current.CheckPolicy()
	}

	return plan, err
}

// PrepareCheck completes the card of an agent that has just been found, and returns a check that is ready to run.
// The jobs are its suites.
func (r *Runner) PrepareCheck(
	ctx context.Context,
	agent Agent,
	plan check.Plan,
	jobs ...SuiteJob,
) (*check.Session, error) {
	plan, err := r.WithWorkspace(plan, agent.Ref)
	if err != nil {
		return nil, err
	}

	agent, _ = r.LoadSchemas(ctx, agent) // A schema that is missing is a finding.
	agent.Found = r.Client.VerifyCard(ctx, agent.Found)

	if plan.Skill != "" {
		if _, err := request.FindSkill(agent.Card, plan.Skill); err != nil {
			return nil, err
		}
	}

	if agent.CheckPlan(plan).AllowCalls || len(jobs) > 0 {
		agent, err = r.ChooseTarget(ctx, agent)

		// A card with no usable interface is a finding, unless the user asked for something that needs one.
		needsTarget := agent.overridden || agent.Target.URL != "" || len(jobs) > 0
		if err != nil && (needsTarget || agent.Mismatch() != nil) {
			return nil, err
		}
	}

	for _, job := range jobs {
		prepared, err := r.PrepareSuite(agent, job)
		if err != nil {
			return nil, &SuiteError{Cause: err}
		}
		plan.Suites = append(plan.Suites, prepared)
	}

	return check.NewSession(r.Client, agent.CheckPlan(plan)), nil
}

// CountCalls says what a plan's contract tests would send to an agent that has just been found.
func (r *Runner) CountCalls(ctx context.Context, agent Agent, plan check.Plan) (contract.Estimate, error) {
	agent, _ = r.LoadSchemas(ctx, agent) // A skill whose schema is missing gets no calls.
	if plan.Skill != "" {
		if _, err := request.FindSkill(agent.Card, plan.Skill); err != nil {
			return contract.Estimate{}, err
		}
	}

	plan = agent.CheckPlan(plan)
	return plan.CountCalls(ctx), ctx.Err()
}

// SavedCheck is a check of an agent of the list that is ready to run, even if it has errors.
type SavedCheck struct {
	Plan    check.Plan
	Session *check.Session
	// FetchErr is set if the card could not be fetched again, so that its last one is checked.
	FetchErr error
	// PolicyErr is set if the workspace's rules cannot be used.
	PolicyErr error

	keep func(check.Report) error
}

// PrepareSavedCheck fetches an agent's card and reads the workspace's rules again, since the user may have just
// corrected either.
func (w *Workbench) PrepareSavedCheck(ctx context.Context, agent agents.Agent, plan check.Plan) SavedCheck {
	folder := w.Workspaces.Current().Workspace.Folder
	owner := w.StandingOwnerOf(agent)

	plan, fetchErr := w.refreshPlan(ctx, plan)
	plan, policyErr := w.WithWorkspace(plan, agent.Ref)

	prepared := SavedCheck{
		Plan:     plan,
		Session:  check.NewSession(w.Client, plan),
		FetchErr: fetchErr,
		keep:     func(report check.Report) error { return w.Standings.Record(folder, owner, report) },
	}
	if policyErr != nil {
		prepared.PolicyErr = fault.From(policyErr).
			WithHint("These results leave out the workspace's rules, and are not kept.")
	}

	return prepared
}

// Run checks the agent, and keeps the results. The error is about keeping them.
func (c SavedCheck) Run(ctx context.Context) error {
	report := c.Session.Run(ctx)

	switch {
	case c.PolicyErr != nil || report.Stopped:
		return nil
	case c.FetchErr != nil: // Its last card says nothing of how it is now.
		return c.keep(check.UnreadableCardReport(c.Plan, c.FetchErr))
	default:
		return c.keep(report)
	}
}

// refreshPlan fetches a saved agent's card again, and returns the plan for that card.
// If the card cannot be fetched, the plan stays as it was and the error says so.
func (w *Workbench) refreshPlan(ctx context.Context, plan check.Plan) (check.Plan, error) {
	w.Agents.Refresh(ctx, plan.AgentID, false)

	saved, listed := w.Agents.Get(plan.AgentID)
	if !listed {
		return plan, nil
	}

	if saved.Fault != nil {
		stale := *saved.Fault
		return plan, stale.WithHint("These checks are of its last card. " + stale.Hint)
	}

	found, err := saved.Card()
	if err != nil {
		return plan, err
	}

	agent, _ := w.ResolveSaved(saved, found) // The card's own findings say why there is no target.
	return agent.CheckPlan(plan), nil
}

// ReachesProduction reports whether calls to the agent, on any of its interfaces, may go to production.
// The first call for an environment looks at the disk.
func (a Agent) ReachesProduction() bool {
	preferred, _ := client.ChooseTarget(a.Card, a.Preference) // Whoever calls the agent reports a card with none.

	origins := []string{a.Ref.Origin(), preferred.Origin()}
	for _, target := range client.AllTargets(a.Card) {
		origins = append(origins, target.Origin())
	}

	return slices.ContainsFunc(origins, a.Environment.IsProductionAt)
}
