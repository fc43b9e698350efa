package workbench

import (
	"context"
	"crypto/rand"
	"path/filepath"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/check/suite"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
)

// SuiteJob asks for some cases of a suite to be run.
type SuiteJob struct {
	// File is the suite's absolute path, from which the files that it names are found.
	File  string
	Suite suite.Suite
	// Cases are indexes into the suite's. With none, all are run.
	Cases []int
	// Record makes each turn an ordinary run. It has no effect on a runner without a store.
	Record bool
	// Options has the functions that report progress. Its Topic is filled in.
	Options suite.Options
	// OnEnd gets the verdicts once the job has run. It may be nil.
	OnEnd func([]suite.Verdict)
}

// Mention returns the suite's agent.
func (j SuiteJob) Mention() (Mention, error) {
	if strings.TrimSpace(j.Suite.Agent) == "" {
		return Mention{}, fault.New(fault.Usage, "%s names no agent", filepath.Base(j.File)).
			WithHint(`Add a line such as agent: "@NAME" to it.`)
	}

	return Mention{Text: j.Suite.Agent, File: j.File}, nil
}

// PreparedSuite is a job for which all has been found and checked, and nothing has been sent.
type PreparedSuite struct {
	Job    SuiteJob
	Agent  Agent
	Script *suite.Script

	runner *Runner
}

// RunSuite fetches the card of a suite's agent, and runs the cases. If it returns an error, no message was sent.
func (r *Runner) RunSuite(ctx context.Context, job SuiteJob) ([]suite.Verdict, error) {
	mention, err := job.Mention()
	if err != nil {
		return nil, err
	}

	lookup, err := r.Locate(mention)
	if err != nil {
		return nil, err
	}

	agent, err := r.Find(ctx, lookup)
	if err != nil {
		return nil, err
	}

	agent, err = r.ChooseTarget(ctx, agent)
	if err != nil {
		return nil, err
	}

	return r.RunSuiteOn(ctx, agent, job)
}

// RunSuiteOn is RunSuite for an agent whose target has been chosen, whichever the suite names.
func (r *Runner) RunSuiteOn(ctx context.Context, agent Agent, job SuiteJob) ([]suite.Verdict, error) {
	agent, _ = r.LoadSchemas(ctx, agent) // A case that needs a missing schema fails.

	prepared, err := r.PrepareSuite(agent, job)
	if err != nil {
		return nil, err
	}

	return prepared.Run(ctx), nil
}

// PrepareSuite checks that a job has all its variables, secrets and files. It may open the keychain.
func (r *Runner) PrepareSuite(agent Agent, job SuiteJob) (*PreparedSuite, error) {
	confine := func(named string) (string, error) { return r.Workspaces.Confine(job.File, named) }

	script, err := job.Suite.Prepare(agent.Recipient(), confine, job.Cases)
	if err != nil {
		return nil, err
	}

	return &PreparedSuite{Job: job, Agent: agent, Script: script, runner: r}, nil
}

// Run sends the cases, and returns a verdict for each, even if the context ends first.
func (p *PreparedSuite) Run(ctx context.Context) []suite.Verdict { return p.run(ctx, p.Job.Options) }

// CountTrials implements check.PreparedSuite.
func (p *PreparedSuite) CountTrials() int { return p.Script.CountTrials() }

// Check implements check.PreparedSuite.
func (p *PreparedSuite) Check(ctx context.Context, report func(finding.Trial)) {
	options := p.Job.Options
	file := p.Agent.Environment.Workspace.Identify(client.Ref{File: p.Job.File})

	options.OnTrial = func(trial finding.Trial) {
		trial.CaseID = file.File + ": " + strings.TrimPrefix(trial.Subject, options.Prefix)
		trial.CaseFile = file.Anchor.File
		report(trial)
	}

	p.run(ctx, options)
}

func (p *PreparedSuite) run(ctx context.Context, options suite.Options) []suite.Verdict {
	runs := p.runner.Runs
	if !p.Job.Record {
		runs, _ = run.NewManager(p.runner.Client, nil) // It cannot fail without a journal.
		defer runs.Close()

		runs.Webhooks.Configure(p.runner.Runs.Webhooks.Settings())
		options.Topic = "suite-" + rand.Text()[:8] + "-"
	}

	verdicts := p.Script.Run(ctx, runs, options)
	if p.Job.OnEnd != nil {
		p.Job.OnEnd(verdicts)
	}

	return verdicts
}
