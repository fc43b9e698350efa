package workbench

import (
	"a2adesk/core/check"
	"a2adesk/core/check/suite"
	"a2adesk/core/workbench/requests"
	"a2adesk/core/workbench/workspace"
)

// RecordVerdicts keeps the verdicts of a job that went to its suite's own agent, for the tree of requests.
func (w *Workbench) RecordVerdicts(in *workspace.Environment, job SuiteJob, verdicts []suite.Verdict) error {
	results := map[int]requests.Result{}
	for _, verdict := range verdicts {
		result := requests.Result{Outcome: check.Passed, Took: verdict.Took, Findings: verdict.Findings, Runs: verdict.Runs}

		switch {
		case len(verdict.Findings) > 0:
			result.Outcome = check.Failed
		case verdict.Skipped != "":
			result.Outcome = check.Skipped
		}

		results[verdict.Index] = result
	}

	return w.Requests.Verdicts.Record(in, job.File, job.Suite, results)
}
