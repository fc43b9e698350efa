// Package check runs every kind of check on a card or an agent, and gathers how they go.
package check

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
)

// Group is a kind of check.
type Group string

// The groups.
const (
	Card     Group = "card"
	Schemas  Group = "schemas"
	Protocol Group = "protocol"
	Contract Group = "contract"
	Suite    Group = "suite"
)

// Groups lists them in the order of a report.
var Groups = []Group{Card, Schemas, Protocol, Contract, Suite}

// Outcome is how a trial went.
type Outcome string

// The outcomes. A trial has failed if it has any finding, however mild.
const (
	Passed  Outcome = "passed"
	Failed  Outcome = "failed"
	Skipped Outcome = "skipped"
)

// Result is a trial in its group.
type Result struct {
	finding.Trial
	Group Group
}

// Outcome says how it went.
func (r *Result) Outcome() Outcome {
	switch {
	case len(r.Findings) > 0:
		return Failed
	case r.Skipped != "":
		return Skipped
	}
	return Passed
}

// Title names it in a list.
func (r *Result) Title() string {
	switch {
	case r.Group == Suite || r.Group == Contract && r.Subject != "":
		return r.Subject
	case r.Subject != "":
		return r.Rule.ID + " on " + r.Subject
	}
	return r.Rule.ID
}

// Report is how the checks of one agent, or one card, have gone.
type Report struct {
	// Source is the card's URL or file, and Name the agent's.
	Name, Source string
	Started      time.Time
	Took         time.Duration
	Results      []Result
	// Stopped is set if it was cancelled, and so may lack results.
	Stopped bool
}

// Tally counts problems by their severity, and the trials without any by their outcome.
type Tally struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Infos    int `json:"infos"`
	Passed   int `json:"passed"`
	Skipped  int `json:"skipped"`
}

// Count adds up some reports.
func Count(reports ...Report) (t Tally) {
	severities := map[finding.Severity]*int{finding.Error: &t.Errors, finding.Warning: &t.Warnings, finding.Info: &t.Infos}
	outcomes := map[Outcome]*int{Passed: &t.Passed, Skipped: &t.Skipped, Failed: new(int)}
	for _, report := range reports {
		for i := range report.Results {
			*outcomes[report.Results[i].Outcome()]++
		}
		for _, problem := range report.Problems() {
			*severities[problem.Severity]++
		}
	}

	return t
}

// Reaches reports whether there is a finding at least as bad as a severity.
func (t Tally) Reaches(least finding.Severity) bool {
	return t.Errors > 0 || t.Warnings > 0 && finding.Warning.Reaches(least) || t.Infos > 0 && finding.Info.Reaches(least)
}

func (t Tally) String() string {
	return fmt.Sprintf("%s, %s, %s; %s passed, %s skipped",
		human.Count(t.Errors, "error"), human.Count(t.Warnings, "warning"), human.Count(t.Infos, "note"), human.Number(t.Passed), human.Number(t.Skipped))
}

// Problem is a finding with the trial that it came from.
type Problem struct {
	finding.Finding
	Result *Result
	// Also holds the other subjects that gave the very same finding.
	Also []string
}

// Problems lists the findings, worst first.
func (r *Report) Problems() (problems []Problem) {
	places := map[[3]string]int{}
	for _, severity := range []finding.Severity{finding.Error, finding.Warning, finding.Info} {
		for i := range r.Results {
			for _, found := range r.Results[i].Findings {
				key := [3]string{found.Rule, found.Pointer, found.Message}
				result := &r.Results[i]
				switch at, known := places[key]; {
				case found.Severity != severity:
				case known && result.Group != Suite:
					problems[at].Also = append(problems[at].Also, result.Subject)
				default:
					places[key] = len(problems)
					problems = append(problems, Problem{Finding: found, Result: result})
				}
			}
		}
	}

	return problems
}

// Subjects names what it was found on.
func (p Problem) Subjects() string {
	if p.Also == nil || p.Result.Subject == "" {
		return p.Result.Subject
	}
	if p.Result.Group == Protocol {
		return p.Result.Subject + ", " + strings.Join(p.Also, ", ")
	}
	return p.Result.Subject + ", and " + human.Count(len(p.Also), "more case")
}

// Place says where it is: in the card, or on which subject.
func (p Problem) Place() string {
	place := slices.DeleteFunc([]string{p.Subjects(), p.Pointer}, func(text string) bool { return text == "" })
	if p.Line > 0 {
		place = append(place, fmt.Sprintf("line %d, column %d", p.Line, p.Column))
	}
	return strings.Join(place, " · ")
}

// Having returns the results with an outcome.
func (r *Report) Having(outcome Outcome) (results []*Result) {
	for i := range r.Results {
		if r.Results[i].Outcome() == outcome {
			results = append(results, &r.Results[i])
		}
	}
	return results
}
