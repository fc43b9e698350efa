package report

import (
	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/check"
)

type jsonReport struct {
	Passed   bool          `json:"passed"`
	Stopped  bool          `json:"stopped,omitempty"`
	Summary  check.Tally   `json:"summary"`
	Findings []jsonFinding `json:"findings"`
	Checks   []jsonCheck   `json:"checks"`
}

type jsonFinding struct {
	finding.Finding
	Source  string         `json:"source"`
	Subject string         `json:"subject,omitempty"`
	Also    []string       `json:"alsoOn,omitempty"`
	Input   *jsondoc.Value `json:"input,omitempty"`
}

type jsonCheck struct {
	Source  string        `json:"source"`
	Group   check.Group   `json:"group"`
	Rule    string        `json:"rule"`
	Subject string        `json:"subject,omitempty"`
	Outcome check.Outcome `json:"outcome"`
	Reason  string        `json:"reason,omitempty"`
	Ms      int64         `json:"ms,omitempty"`
}

// JSON has one list of findings and one of checks, whatever the number of cards.
func JSON(reports []check.Report, failOn finding.Severity) string {
	all := jsonReport{Summary: check.Count(reports...), Findings: []jsonFinding{}, Checks: []jsonCheck{}}
	for _, r := range reports {
		for _, p := range r.Problems() {
			all.Findings = append(all.Findings, jsonFinding{p.Finding, r.Source, p.Result.Subject, p.Also, p.Result.Input})
		}

		for _, result := range r.Results {
			all.Checks = append(all.Checks, jsonCheck{r.Source, result.Group, result.Rule.ID, result.Subject, result.Outcome(), result.Skipped, result.Took.Milliseconds()})
		}

		all.Stopped = all.Stopped || r.Stopped
	}

	all.Passed = !all.Summary.Reaches(failOn) && !all.Stopped
	data, _ := kv.Marshal(all) // All its types encode.
	return jsondoc.Indent(string(data)) + "\n"
}
