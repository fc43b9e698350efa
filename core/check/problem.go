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
	Trial *Trial
	// OtherSubjects holds the other subjects that gave the same finding.
	OtherSubjects []string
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
	return r.merge(func(trial *Trial) []finding.Finding { return trial.Findings })
}

// KnownProblems is Problems for the findings that the baseline has.
func (r *Report) KnownProblems() []Problem {
	return r.merge(func(trial *Trial) []finding.Finding { return trial.Known })
}

func (r *Report) merge(findingsOf func(*Trial) []finding.Finding) []Problem {
	var problems []Problem
	indexes := map[problemKey]int{}

	for _, severity := range severitiesWorstFirst {
		for i := range r.Trials {
			trial := &r.Trials[i]
			for _, found := range findingsOf(trial) {
				if found.Severity != severity {
					continue
				}

				key := problemKey{rule: found.Rule, pointer: found.Pointer, message: found.Message}
				if index, listed := indexes[key]; listed && trial.Group != Suite {
					problems[index].OtherSubjects = append(problems[index].OtherSubjects, trial.Subject)
					continue
				}

				indexes[key] = len(problems)
				problems = append(problems, Problem{Finding: found, Trial: trial})
			}
		}
	}

	return problems
}

// Subjects names what the problem was found on.
func (p Problem) Subjects() string {
	first := p.Trial.Subject

	switch {
	case p.OtherSubjects == nil || first == "":
		return first
	case p.Trial.Group == Protocol:
		return first + ", " + strings.Join(p.OtherSubjects, ", ")
	default:
		return first + ", and " + human.Count(len(p.OtherSubjects), "more case")
	}
}

// Location says where the problem is: on which subjects, or where in the card.
func (p Problem) Location() string {
	var parts []string
	if subjects := p.Subjects(); subjects != "" {
		parts = append(parts, subjects)
	}
	if p.Pointer != "" {
		parts = append(parts, p.Pointer)
	}
	if p.File != "" {
		parts = append(parts, fmt.Sprintf("%s, line %d", p.File, p.Line))
	} else if p.Line > 0 {
		parts = append(parts, fmt.Sprintf("line %d, column %d", p.Line, p.Column))
	}

	return strings.Join(parts, " · ")
}
