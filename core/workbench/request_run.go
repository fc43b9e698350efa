package workbench

import (
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/check/suite"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/requests"
	"a2adesk/core/workbench/workspace"
)

// RequestsJob asks for some of a workspace's requests to be run and recorded, each on its own file's agent.
type RequestsJob struct {
	In *workspace.Environment
	// Targets are run in order. One with no id stands for all the cases of its file.
	Targets []requests.Ref
	// AllowsProduction is set once the user has agreed to that.
	AllowsProduction bool

	// OnStart is called as each target is read, and as each of its cases begins.
	OnStart func(requests.Ref)
}

// NotRun is a target of which nothing was sent.
type NotRun struct {
	Target requests.Ref
	Err    error
	// AgentID is empty if the agent was not found.
	AgentID string
}

// RequestsOutcome is how a job went.
type RequestsOutcome struct {
	// Passed, Failed and Skipped count cases.
	Passed  int
	Failed  int
	Skipped int
	NotRun  []NotRun

	// Held are the targets that are left, if the next one goes to production and that is not allowed.
	Held []requests.Ref
	// Production is the agent of the first that is held.
	Production Agent
	// Unstored is why a verdict could not be stored, if one could not.
	Unstored error
}

// RunRequests runs a job, keeps each verdict as it comes, and adds to the outcome of any job that was held.
// The agents are used as the list has them, and are added if need be, so that the runs are among their conversations.
func (w *Workbench) RunRequests(ctx context.Context, job RequestsJob, outcome RequestsOutcome) RequestsOutcome {
	outcome.Held = nil

	for i, target := range job.Targets {
		job.OnStart(target)

		suiteJob, agent, err := w.readTarget(ctx, job.In, target)
		hasCases := err == nil && len(suiteJob.Suite.Cases) > 0

		if hasCases && !job.AllowsProduction && agent.ReachesProduction() {
			outcome.Held = job.Targets[i:]
			outcome.Production = agent
			break
		}

		if hasCases {
			refs := requests.RefsOf(target.File, suiteJob.Suite)
			suiteJob.Options.OnCase = func(index int) { job.OnStart(refs[index]) }
			suiteJob.Options.OnVerdict = func(verdict suite.Verdict) {
				outcome.add(verdict, w.RecordVerdicts(job.In, suiteJob, []suite.Verdict{verdict}))
			}

			_, err = w.RunSuiteOn(ctx, agent, suiteJob)
		}

		if ctx.Err() != nil {
			break
		}
		if err != nil {
			outcome.NotRun = append(outcome.NotRun, NotRun{Target: target, Err: err, AgentID: agent.Saved.ID})
		}
	}

	return outcome
}

func (o *RequestsOutcome) add(verdict suite.Verdict, storeErr error) {
	switch {
	case verdict.Passed():
		o.Passed++
	case len(verdict.Findings) > 0:
		o.Failed++
	default:
		o.Skipped++
	}

	if storeErr != nil {
		o.Unstored = storeErr
	}
}

// readTarget finds no agent for a file that has no cases.
func (w *Workbench) readTarget(
	ctx context.Context,
	in *workspace.Environment,
	target requests.Ref,
) (job SuiteJob, agent Agent, err error) {
	folder := in.Workspace.Folder
	job = SuiteJob{File: folder.Path(target.File), Record: true}

	if target.ID == "" {
		job.Suite, err = requests.ReadSuite(folder, target.File)
	} else {
		var found requests.Located
		found, err = requests.ReadCase(folder, target)
		job.Suite = found.Suite
		job.Cases = []int{found.Index}
	}
	if err != nil || len(job.Suite.Cases) == 0 {
		return job, agent, err
	}

	saved, err := w.ensureAgentOf(ctx, in, job)
	if err != nil {
		return job, agent, err
	}

	found, err := saved.Card()
	if err != nil {
		return job, agent, err
	}

	agent, err = w.ResolveSaved(saved, found)
	if current := w.Workspaces.Current(); current.Name != in.Name || current.Workspace.Folder != folder {
		err = fault.New(fault.Usage, "It was not run, because another environment has been picked")
	}

	return job, agent, err
}

func (w *Workbench) ensureAgentOf(ctx context.Context, in *workspace.Environment, job SuiteJob) (agents.Agent, error) {
	mention, err := job.Mention()
	if err != nil {
		return agents.Agent{}, err
	}

	mention.Environment = in
	return w.EnsureAgent(ctx, mention)
}
