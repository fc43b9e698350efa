package check

import (
	"fmt"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
)

// Problem is a finding with the trial that it came from.
type Problem struct {
	finding.Finding
	Result *Result
	// Also holds the other subjects that gave the same finding.
	Also []string
}

var severitiesWorstFirst = []finding.Severity{finding.Error, finding.Warning, finding.Info}

// problemKey is what findings must share to be listed as one problem.
type problemKey struct {
	rule    string
	pointer string
	message string
}

// Problems lists the findings, worst first. Identical findings are merged, except those of a suite.
func (r *Report) Problems() []Problem {
	var problems []Problem
	indexes := map[problemKey]int{}

	for _, severity := range severitiesWorstFirst {
		for i := range r.Results {
			trial := &r.Results[i]
			for _, found := range trial.Findings {
				if found.Severity != severity {
					continue
				}

				key := problemKey{rule: found.Rule, pointer: found.Pointer, message: found.Message}
				if index, listed := indexes[key]; listed && trial.Group != Suite {
					problems[index].Also = append(problems[index].Also, trial.Subject)
					continue
				}

				indexes[key] = len(problems)
				problems = append(problems, Problem{Finding: found, Result: trial})
			}
		}
	}

	return problems
}

// Subjects names what the problem was found on.
func (p Problem) Subjects() string {
	first := p.Result.Subject

	switch {
	case p.Also == nil || first == "":
		return first
	case p.Result.Group == Protocol:
		return first + ", " + strings.Join(p.Also, ", ")
	default:
		return first + ", and " + human.Count(len(p.Also), "more case")
	}
}

// Place says where the problem is: on which subjects, or where in the card.
func (p Problem) Place() string {
	var parts []string
	if subjects := p.Subjects(); subjects != "" {
		parts = append(parts, subjects)
	}
	if p.Pointer != "" {
		parts = append(parts, p.Pointer)
	}
	if p.Line > 0 {
		parts = append(parts, fmt.Sprintf("line %d, column %d", p.Line, p.Column))
	}

	return strings.Join(parts, " · ")
}
