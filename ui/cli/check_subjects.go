package cli

import (
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/check/suite"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
)

// subject is a card to check, with the suites that go to its agent.
type subject struct {
	address string
	// file is the suite that has the address, unless the user typed it.
	file string
	jobs []workbench.SuiteJob
}

// subjects returns what to check: --agent-card and the arguments, each with all the suites, or else the suites'
// own agents.
func (c *checkCommand) subjects(runner *workbench.Runner, args []string) ([]subject, error) {
	args = c.suites.takePaths(args)

	var jobs []workbench.SuiteJob
	if c.suites.isGiven() {
		var err error
		jobs, err = c.suites.read(runner.Workspaces)
		if err != nil {
			return nil, err
		}
	}

	for i := range jobs {
		jobs[i].Record = c.record
	}

	// The agent in the environment is checked only if nothing else is.
	if c.app.agent != "" && (c.app.agentWasTyped || len(args)+len(jobs) == 0) {
		args = append([]string{c.app.agent}, args...)
	}
	if len(args) == 0 {
		for i, job := range jobs {
			if _, err := job.Mention(); err == nil {
				jobs[i].OnEnd = c.verdictKeeper(job)
			}
		}

		return c.app.groupByAgent(runner, jobs)
	}

	addresses, passedOver, err := expandFolders(args)
	c.passedOver = passedOver

	subjects := make([]subject, len(addresses))
	for i, address := range addresses {
		subjects[i] = subject{address: address, jobs: jobs}
	}

	return subjects, err
}

// groupByAgent returns a subject for each agent that the suites name, however they write it.
func (a *app) groupByAgent(runner *workbench.Runner, jobs []workbench.SuiteJob) ([]subject, error) {
	type identity struct {
		ref       client.Ref
		isForeign bool
	}

	var subjects []subject
	var identities []identity

	for _, job := range jobs {
		mention, err := job.Mention()
		switch {
		case err == nil:
		case a.agent != "":
			mention = workbench.Mention{Text: a.agent}
		default:
			return nil, fault.From(err).WithHint(`Add -a, or a line such as agent: "@NAME" to it.`)
		}

		lookup, err := runner.Locate(mention)
		if err != nil {
			return nil, job.Suite.ExplainAgent(err)
		}

		own := identity{ref: lookup.Ref, isForeign: lookup.IsForeign}
		if i := slices.Index(identities, own); i >= 0 {
			subjects[i].jobs = append(subjects[i].jobs, job)
			continue
		}

		identities = append(identities, own)
		subjects = append(subjects, subject{address: mention.Text, file: mention.File, jobs: []workbench.SuiteJob{job}})
	}

	return subjects, nil
}

// verdictKeeper returns the function that keeps a job's verdicts for the window, or nil if nothing is recorded.
func (c *checkCommand) verdictKeeper(job workbench.SuiteJob) func([]suite.Verdict) {
	if c.bench == nil || c.target.preference.Endpoint != "" {
		return nil
	}

	return func(verdicts []suite.Verdict) {
		if err := c.bench.RecordVerdicts(c.bench.Workspaces.Current(), job, verdicts); err != nil {
			c.app.out.Warn("Warning: the verdicts could not be stored: " + err.Error())
		}
	}
}
