package suite

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/secret"
	"a2adesk/core/run"
)

// Options say how a script is run. Each function may be nil, and is called on the goroutine of Run.
type Options struct {
	// Topic is for runs that are not recorded. A trial's exchanges are logged under it, followed by a number.
	Topic string
	// Prefix goes before each case's name in its trials, to tell several suites apart.
	Prefix string
	// KeepWaiting leaves a case's last task open if it waits for the user. Otherwise it is cancelled.
	KeepWaiting bool

	// Timeout is for a turn that sets no time of its own. Zero means five minutes.
	Timeout time.Duration

	// OnCase is called as the case with an index in the suite begins.
	OnCase func(index int)
	// OnRun is called as one of that case's runs starts.
	OnRun func(index int, started *run.Run)
	// OnTrial is called as each of a verdict's trials ends.
	OnTrial   func(finding.Trial)
	OnVerdict func(Verdict)
}

// Verdict is how one case went. Its secrets are masked.
type Verdict struct {
	// Index is the case's place in its suite.
	Index int
	Name  string
	// Findings are those of all its trials.
	Findings []finding.Finding
	// Skipped is the reason why it was not run to its end, if it was not.
	Skipped string
	Took    time.Duration
	// Runs are the recorded runs, oldest first.
	Runs []run.ID
	// Trials has one for each row, unless the case has none or its pass rate counts them.
	Trials []finding.Trial
}

// Passed reports whether the case was run to its end, and went as expected.
func (v Verdict) Passed() bool { return len(v.Findings) == 0 && v.Skipped == "" }

// Run runs the cases in order, since one may rely on another. They are recorded if the manager has a journal.
func (s *Script) Run(ctx context.Context, runs *run.Manager, options Options) []Verdict {
	var verdicts []Verdict
	for _, c := range s.cases {
		if options.OnCase != nil && ctx.Err() == nil {
			options.OnCase(c.index)
		}

		verdict := s.runCase(ctx, runs, options, c)
		if options.OnVerdict != nil {
			options.OnVerdict(verdict)
		}
		verdicts = append(verdicts, verdict)
	}

	return verdicts
}

func (s *Script) runCase(ctx context.Context, runs *run.Manager, options Options, c *scriptedCase) Verdict {
	verdict := Verdict{Index: c.index, Name: c.Name}

	for i, scenarios := range c.trials() {
		ofTrial := options
		if options.Topic != "" {
			ofTrial.Topic = fmt.Sprintf("%s%d-%d-", options.Topic, c.index, i)
		}

		trial, recorded := s.runTrial(ctx, runs, ofTrial, scenarios)
		if options.OnTrial != nil {
			options.OnTrial(trial)
		}

		for _, found := range trial.Findings {
			if len(scenarios) == 1 {
				found.Message = scenarios[0].inRow(found.Message)
			}
			verdict.Findings = append(verdict.Findings, found)
		}

		verdict.Runs = append(verdict.Runs, recorded...)
		verdict.Skipped = cmp.Or(verdict.Skipped, trial.Skipped)
		verdict.Took += trial.Took
		verdict.Trials = append(verdict.Trials, trial)
	}

	return verdict
}

func (s *Script) agentKey() string { return cmp.Or(s.to.ID, s.to.Name, s.to.Card.Name) }

func (s *Script) mask(runs *run.Manager) secret.Mask {
	return runs.Client().Traffic.Secrets.MaskFor(s.agentKey())
}
