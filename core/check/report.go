// Package check runs every kind of check on a card or an agent, and gathers the outcomes in a report.
//
// The check packages use three words in one way. A trial is one rule tried on one subject, and is what
// a report lists. A case is an input that a contract test or a suite sends, and gives one trial. A result
// is something that an agent's task produced.
package check

import (
	"fmt"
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

// Groups lists the groups in the order of a report.
var Groups = []Group{Card, Schemas, Protocol, Contract, Suite}

// isAboutCard reports whether the pointers of a group's findings are into the card.
func (g Group) isAboutCard() bool { return g == Card || g == Schemas }

// Outcome is how a trial went.
type Outcome string

// The outcomes. A trial has failed if it has any finding, however mild.
const (
	Passed  Outcome = "passed"
	Failed  Outcome = "failed"
	Skipped Outcome = "skipped"
)

// Trial is a trial with the group that it belongs to.
type Trial struct {
	finding.Trial
	Group Group
	// Known holds the findings that the baseline has. They are not among the Findings.
	Known []finding.Finding
	// Ignored counts the findings that were dropped.
	Ignored int
}

// Outcome returns how the trial went.
func (t *Trial) Outcome() Outcome {
	switch {
	case len(t.Findings) > 0:
		return Failed
	case t.Skipped != "":
		return Skipped
	default:
		return Passed
	}
}

// Title names the trial in a list.
func (t *Trial) Title() string {
	isCase := t.Group == Suite || t.Group == Contract && t.Subject != ""

	switch {
	case isCase:
		return t.Subject
	case t.Subject != "":
		return t.Rule.ID + " on " + t.Subject
	default:
		return t.Rule.ID
	}
}

// Report holds the trials of one agent, or one card.
type Report struct {
	// Name is the agent's name.
	Name string
	// Source is the card's URL or file.
	Source string
	Identity
	Coverage
	Started time.Time
	Took    time.Duration
	Trials  []Trial
	// Stopped is set if the check was cancelled, so that trials may be missing.
	Stopped bool
	// Fixed holds the flaws of the baseline that were looked for, and not found.
	Fixed []Flaw
}

// TrialsWithOutcome returns the trials that have an outcome.
func (r *Report) TrialsWithOutcome(outcome Outcome) []*Trial {
	var trials []*Trial
	for i := range r.Trials {
		if trial := &r.Trials[i]; trial.Outcome() == outcome {
			trials = append(trials, trial)
		}
	}

	return trials
}

// Tally counts problems by their severity, and the trials without any by their outcome.
type Tally struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Infos    int `json:"infos"`
	Passed   int `json:"passed"`
	Skipped  int `json:"skipped"`
	// Known counts the problems that the baseline has, and Fixed those of it that are gone.
	Known   int `json:"known,omitempty"`
	Fixed   int `json:"fixed,omitempty"`
	Ignored int `json:"ignored,omitempty"`
}

// Count adds up some reports.
func Count(reports ...Report) Tally {
	var tally Tally
	for i := range reports {
		tally.add(&reports[i])
	}

	return tally
}

func (t *Tally) add(report *Report) {
	t.Known += len(report.KnownProblems())
	t.Fixed += len(report.Fixed)

	for i := range report.Trials {
		t.Ignored += report.Trials[i].Ignored

		switch report.Trials[i].Outcome() {
		case Passed:
			t.Passed++
		case Skipped:
			t.Skipped++
		case Failed: // Its problems are counted instead.
		}
	}

	for _, problem := range report.Problems() {
		switch problem.Severity {
		case finding.Error:
			t.Errors++
		case finding.Warning:
			t.Warnings++
		case finding.Info:
			t.Infos++
		}
	}
}

// HasAtLeast reports whether there is a finding that is at least as severe as a threshold.
func (t Tally) HasAtLeast(threshold finding.Severity) bool {
	return t.Errors > 0 ||
		t.Warnings > 0 && finding.Warning.IsAtLeast(threshold) ||
		t.Infos > 0 && finding.Info.IsAtLeast(threshold)
}

func (t Tally) String() string {
	text := fmt.Sprintf("%s, %s, %s; %s passed, %s skipped",
		human.Count(t.Errors, "error"),
		human.Count(t.Warnings, "warning"),
		human.Count(t.Infos, "note"),
		human.Number(t.Passed),
		human.Number(t.Skipped),
	)

	if t.Ignored > 0 {
		text += "; " + human.Number(t.Ignored) + " ignored"
	}
	if t.Known > 0 {
		text += "; " + human.Number(t.Known) + " in the baseline"
	}
	if t.Fixed > 0 {
		text += "; " + human.Number(t.Fixed) + " fixed"
	}

	return text
}
