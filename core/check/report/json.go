package report

import (
	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/check"
)

type jsonReport struct {
	Passed     bool         `json:"passed"`
	Stopped    bool         `json:"stopped,omitempty"`
	Summary    check.Tally  `json:"summary"`
	Findings   []Finding    `json:"findings"`
	Known      []Finding    `json:"known,omitempty"`
	Fixed      []jsonFlaw   `json:"fixed,omitempty"`
	PassedOver []PassedOver `json:"passedOver,omitempty"`
	Checks     []jsonCheck  `json:"checks"`
}

type jsonFlaw struct {
	check.Flaw
	Source string `json:"source"`
}

// Finding is a finding as JSON has it, with the card and the subject that it was found on.
type Finding struct {
	finding.Finding
	Source  string         `json:"source"`
	Subject string         `json:"subject,omitempty"`
	AlsoOn  []string       `json:"alsoOn,omitempty"`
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

// Findings lists the findings of each report, worst first. It is never nil.
func Findings(reports ...check.Report) []Finding {
	findings := []Finding{}
	for _, report := range reports {
		findings = appendFindings(findings, report.Source, report.Problems())
	}

	return findings
}

func appendFindings(findings []Finding, source string, problems []check.Problem) []Finding {
	for _, problem := range problems {
		findings = append(findings, Finding{
			Finding: problem.Finding,
			Source:  source,
			Subject: problem.Trial.Subject,
			AlsoOn:  problem.OtherSubjects,
			Input:   problem.Trial.Input,
		})
	}

	return findings
}

// JSON renders one list of findings and one of checks, however many cards were checked.
func JSON(batch Batch) string {
	all := jsonReport{
		Passed:     batch.Passed(),
		Summary:    check.Count(batch.Reports...),
		Findings:   Findings(batch.Reports...),
		PassedOver: batch.PassedOver,
		Checks:     []jsonCheck{},
	}

	for _, report := range batch.Reports {
		all.Known = appendFindings(all.Known, report.Source, report.KnownProblems())
		for _, flaw := range report.Fixed {
			all.Fixed = append(all.Fixed, jsonFlaw{Flaw: flaw, Source: report.Source})
		}

		for _, result := range report.Trials {
			all.Checks = append(all.Checks, jsonCheck{
				Source:  report.Source,
				Group:   result.Group,
				Rule:    result.Rule.ID,
				Subject: result.Subject,
				Outcome: result.Outcome(),
				Reason:  result.Skipped,
				Ms:      result.Took.Milliseconds(),
			})
		}

		if report.Stopped {
			all.Stopped = true
		}
	}

	data, _ := kv.Marshal(all) // All its types encode.

	return jsondoc.Indent(string(data)) + "\n"
}
