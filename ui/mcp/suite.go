package mcp

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/check/suite"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/requests"
	"a2adesk/core/workbench/workspace"
)

type runSuiteArguments struct {
	agentArguments
	Path  string   `json:"path"`
	Cases []string `json:"cases"`
}

type suiteResult struct {
	Passed  bool        `json:"passed" jsonschema:"Every case ran, and went as expected"`
	Next    string      `json:"next,omitempty"`
	Summary suiteTally  `json:"summary"`
	NotRun  []suiteFlaw `json:"notRun,omitempty" jsonschema:"Files of which nothing was sent"`
	Failed  []caseEntry `json:"failedCases,omitempty"`
	Skipped []caseEntry `json:"skippedCases,omitempty"`
	Good    []caseEntry `json:"passedCases,omitempty"`
}

type suiteTally struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
}

type suiteFlaw struct {
	File  string       `json:"file"`
	Error *fault.Fault `json:"error"`
}

type caseEntry struct {
	File     string            `json:"file"`
	Name     string            `json:"name"`
	Findings []finding.Finding `json:"findings,omitempty"`
	Reason   string            `json:"reason,omitempty"`
	Runs     []string          `json:"runs,omitempty" jsonschema:"Ids for read_run"`
}

// suiteRun is one call of run_suite.
type suiteRun struct {
	*call
	runSuiteArguments
	in *workspace.Environment

	// found has the names in Cases that some file has.
	found    map[string]bool
	finished atomic.Int64
}

func runSuite(ctx context.Context, c *call, arguments runSuiteArguments) (*suiteResult, error) {
	c.readOn = `Call run_suite with fewer "cases" or a narrower "path", or call read_run for a case's run.`

	environment, err := c.environment(arguments.Environment)
	if err != nil {
		return nil, err
	}

	files, err := c.findSuites(environment.Workspace, cmp.Or(arguments.Path, requests.Root))
	if err != nil {
		return nil, err
	}

	s := &suiteRun{call: c, runSuiteArguments: arguments, in: environment, found: map[string]bool{}}
	c.watch(func() string { return human.Count(int(s.finished.Load()), "case") + " so far" })

	result := new(suiteResult)
	for _, name := range files {
		verdicts, err := s.runFile(ctx, name)
		if err != nil && len(files) == 1 {
			return nil, err
		}
		if err != nil {
			result.NotRun = append(result.NotRun, suiteFlaw{File: name, Error: explain(fault.From(err))})
		}

		for _, verdict := range verdicts {
			result.add(name, verdict)
		}
	}

	return s.conclude(ctx, result)
}

// findSuites returns the suites at a path, by their names in the assistant's folder.
func (c *call) findSuites(w *workspace.Workspace, path string) ([]string, error) {
	const hint = `Give "path" a suite's YAML file. The description of run_suite shows how to write one.`

	absolute, err := c.confine(w, path)
	if err != nil {
		return nil, err
	}

	info, err := os.Stat(absolute)
	if err != nil {
		return nil, fault.New(fault.Usage, "There is no file or folder %s", absolute).WithHint(hint)
	}

	resolved, _ := filepath.EvalSymlinks(absolute) // It has just been found.
	name, _ := folderOf(w).Relative(resolved)      // It has been confined.
	if !info.IsDir() {
		return []string{name}, nil
	}

	names, err := requests.SuitesIn(folderOf(w), name)
	if err == nil && len(names) == 0 {
		err = fault.New(fault.Usage, "%s has no suite", absolute).WithHint(hint)
	}

	return names, err
}

// runFile sends nothing if it returns an error.
func (s *suiteRun) runFile(ctx context.Context, name string) ([]suite.Verdict, error) {
	job, err := s.readJob(name)
	if err != nil || len(job.Cases) == 0 {
		return nil, err
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}

	agent, err := s.findAgentOf(ctx, job)
	if err != nil {
		return nil, err
	}

	if err := s.allowTests(agent); err != nil {
		return nil, err
	}

	agent, err = s.bench.ChooseTarget(ctx, agent)
	if err != nil {
		return nil, err
	}

	verdicts, err := s.bench.RunSuiteOn(ctx, agent, job)
	if err == nil && s.Agent == "" {
		s.keepVerdicts(job, verdicts)
	}

	return verdicts, err
}

func (s *suiteRun) readJob(name string) (workbench.SuiteJob, error) {
	job := workbench.SuiteJob{Record: true}
	job.Options.OnVerdict = func(suite.Verdict) { s.finished.Add(1) }

	var err error
	job.File, err = s.confine(s.in.Workspace, name) // It may be a link.
	if err != nil {
		return job, err
	}

	job.Suite, err = suite.ReadFile(job.File)
	for i, c := range job.Suite.Cases {
		if len(s.Cases) == 0 || slices.Contains(s.Cases, c.Name) {
			job.Cases = append(job.Cases, i)
			s.found[c.Name] = true
		}
	}

	return job, err
}

// findAgentOf returns the agent that the call names, or else the suite's own.
func (s *suiteRun) findAgentOf(ctx context.Context, job workbench.SuiteJob) (workbench.Agent, error) {
	if s.Agent != "" {
		return s.findAgentIn(ctx, s.in, s.agentArguments)
	}

	mention, err := job.Mention()
	if err != nil {
		return workbench.Agent{}, err
	}

	mention.Environment = s.in
	return s.find(ctx, mention, s.Binding)
}

// keepVerdicts has the window show them beside the requests.
func (s *suiteRun) keepVerdicts(job workbench.SuiteJob, verdicts []suite.Verdict) {
	if err := s.bench.RecordVerdicts(s.in, job, verdicts); err != nil {
		s.warn("The verdicts could not be stored: " + err.Error())
	}
}

func (r *suiteResult) add(file string, verdict suite.Verdict) {
	entry := caseEntry{File: file, Name: verdict.Name, Findings: verdict.Findings, Reason: verdict.Skipped}
	for _, id := range verdict.Runs {
		entry.Runs = append(entry.Runs, id.String())
	}

	switch {
	case verdict.Passed():
		r.Good = append(r.Good, entry)
	case len(verdict.Findings) > 0:
		r.Failed = append(r.Failed, entry)
	default:
		r.Skipped = append(r.Skipped, entry)
	}
}

// conclude fails if a case was misnamed or none ran, so that a test of nothing never passes.
func (s *suiteRun) conclude(ctx context.Context, result *suiteResult) (*suiteResult, error) {
	s.bench.Store.Flush() // A run's id is given out only once the run would survive a kill.

	result.Summary = suiteTally{Passed: len(result.Good), Failed: len(result.Failed), Skipped: len(result.Skipped)}
	if ctx.Err() != nil {
		result.Next = stoppedEarly
	}

	for _, name := range s.Cases {
		if !s.found[name] {
			return result, fault.New(fault.Usage, "There is no case %q", human.Line(name, 200))
		}
	}
	if result.Summary == (suiteTally{}) {
		return result, fault.New(fault.Usage, "No case was run")
	}

	result.Passed = len(result.NotRun)+len(result.Failed)+len(result.Skipped) == 0
	return result, nil
}
