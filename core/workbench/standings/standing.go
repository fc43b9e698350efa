// Package standings keeps what checks have found of each agent, so that the window can show all agents at once.
package standings

import (
	"cmp"
	"slices"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/check"
)

const (
	// NewFor is how long a problem counts as new.
	NewFor = 7 * 24 * time.Hour
	// MaxTrend is how many points a trend has.
	MaxTrend = 20

	// samePointWithin is how soon after the last a check with the same counts adds no point to the trend.
	samePointWithin = time.Hour
	maxProblems     = 1000
	maxTextLength   = 400
)

// Agent says whose standing it is.
type Agent struct {
	// Mention is the text that stands for it.
	Mention string `json:"mention"`
	// Environment is set only for one of the workspace's agents.
	Environment string `json:"environment,omitempty"`
}

// Standing is what all of an agent's checks add up to. A problem stays in it until a check looks for it and does not
// find it, so a check that sends no message cannot clear what a live one found.
type Standing struct {
	Agent
	// Name is the one on its card.
	Name string `json:"name"`
	// Checked is the time of the last check, and LiveChecked of the last live one.
	Checked     time.Time `json:"checked"`
	LiveChecked time.Time `json:"liveChecked,omitzero"`
	// Passed and Skipped count the last check's trials.
	Passed  int `json:"passed"`
	Skipped int `json:"skipped"`
	// Problems has the errors and warnings, worst first. One that several interfaces have is there for each.
	Problems []Problem `json:"problems,omitempty"`
	// Trend has the counts after each check, oldest first.
	Trend []Point `json:"trend"`
}

// Problem is a finding that has yet to be fixed. Its secrets are masked.
type Problem struct {
	Flaw    check.Flaw      `json:"flaw"`
	Finding finding.Finding `json:"finding"`
	// Location is where it is, in words.
	Location string `json:"location,omitempty"`
	// IsKnown is set if the baseline has it.
	IsKnown bool `json:"known,omitempty"`
	// IsLive is set if only live checks have found it.
	IsLive bool `json:"live,omitempty"`
	// Appeared is when it was first found. It is zero if the agent's first check found it.
	Appeared time.Time `json:"appeared,omitzero"`
	// Seen is when it was last found.
	Seen time.Time `json:"seen"`
}

// IsNew reports whether a problem has appeared lately, and has not been accepted.
func (p Problem) IsNew(now time.Time) bool { return !p.IsKnown && now.Sub(p.Appeared) < NewFor }

// Point counts an agent's problems at one time.
type Point struct {
	At time.Time `json:"at"`
	Counts
}

// Counts counts problems. Those in the baseline are neither errors nor warnings.
type Counts struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Known    int `json:"known,omitempty"`
}

// Counts returns the latest.
func (s Standing) Counts() Counts {
	if len(s.Trend) == 0 {
		return Counts{}
	}

	return s.Trend[len(s.Trend)-1].Counts
}

// Distinct returns the problems as a report lists them: once, however many interfaces or cases have each.
func (s Standing) Distinct() []Problem {
	type identity struct {
		rule, pointer, message, suiteCase string
		isKnown                           bool
	}

	var distinct []Problem
	indexes := map[identity]int{}

	for _, problem := range s.Problems {
		found := problem.Finding
		key := identity{rule: found.Rule, pointer: found.Pointer, message: found.Message, isKnown: problem.IsKnown}
		if problem.Flaw.Group == check.Suite {
			key.suiteCase = problem.Flaw.Subject
		}

		index, isListed := indexes[key]
		switch {
		case !isListed:
			indexes[key] = len(distinct)
			distinct = append(distinct, problem)
		case problem.Appeared.After(distinct[index].Appeared):
			distinct[index] = problem
		}
	}

	return distinct
}

// With returns the standing after one more check, which ran to its end.
func (s Standing) With(report *check.Report) Standing {
	now := report.Started

	s.Problems = s.problemsAfter(report)
	s.Trend = extendTrend(s.Trend, Point{At: now, Counts: s.count()})
	s.Problems = s.Problems[:min(len(s.Problems), maxProblems)]

	s.Name = human.Line(cmp.Or(report.Name, s.Name), maxTextLength)
	s.Passed = len(report.TrialsWithOutcome(check.Passed))
	s.Skipped = len(report.TrialsWithOutcome(check.Skipped))

	s.Checked = now
	if report.IsLive {
		s.LiveChecked = now
	}

	return s
}

func (s Standing) problemsAfter(report *check.Report) []Problem {
	before := map[check.Flaw]Problem{}
	for _, problem := range s.Problems {
		before[problem.Flaw] = problem
	}

	var problems []Problem
	isFound := map[check.Flaw]bool{}

	for _, problem := range problemsOf(report) {
		if earlier, wasFound := before[problem.Flaw]; wasFound {
			problem.Appeared = earlier.Appeared
			problem.IsLive = problem.IsLive && earlier.IsLive
		} else if !s.Checked.IsZero() {
			problem.Appeared = report.Started
		}

		isFound[problem.Flaw] = true
		problems = append(problems, problem)
	}

	for _, earlier := range s.Problems {
		if !isFound[earlier.Flaw] && !report.LookedFor(earlier.Flaw, earlier.IsLive) {
			problems = append(problems, earlier)
		}
	}

	slices.SortStableFunc(problems, func(a, b Problem) int { return a.rank() - b.rank() })
	return problems
}

func (p Problem) rank() int {
	switch {
	case p.IsKnown:
		return 2
	case p.Finding.Severity == finding.Warning:
		return 1
	default:
		return 0
	}
}

func problemsOf(report *check.Report) []Problem {
	var problems []Problem
	for i := range report.Trials {
		trial := &report.Trials[i]

		for index, found := range trial.AllFindings() {
			if !found.Severity.IsAtLeast(finding.Warning) {
				continue
			}

			problem := Problem{
				Flaw:     trial.Flaw(found),
				Finding:  found,
				Location: human.Line(check.Problem{Finding: found, Trial: trial}.Location(), maxTextLength),
				IsKnown:  index < len(trial.Known),
				IsLive:   report.IsLive,
				Seen:     report.Started,
			}
			problem.Finding.Evidence = human.Line(found.Evidence, maxTextLength)
			problems = append(problems, problem)
		}
	}

	return problems
}

func (s Standing) count() Counts {
	var counts Counts
	for _, problem := range s.Distinct() {
		switch {
		case problem.IsKnown:
			counts.Known++
		case problem.Finding.Severity == finding.Error:
			counts.Errors++
		default:
			counts.Warnings++
		}
	}

	return counts
}

// extendTrend leaves out a repeat, so that looking at an agent often does not push its past out of the trend.
func extendTrend(trend []Point, point Point) []Point {
	if len(trend) > 0 {
		last := trend[len(trend)-1]
		if last.Counts == point.Counts && point.At.Sub(last.At) < samePointWithin {
			return trend
		}
	}

	kept := trend[max(len(trend)-MaxTrend+1, 0):]
	return slices.Concat(kept, []Point{point})
}
