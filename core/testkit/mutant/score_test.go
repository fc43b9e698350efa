package mutant_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/check"
	"a2adesk/core/check/contract"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/mutant"
)

const (
	// fewCalls is enough for the contract tests to try each choice once, and the first invalid inputs.
	fewCalls = 64
	// patientTimeout is never reached, however slow the machine.
	patientTimeout = 5 * time.Minute
	// hangTimeout is for a bug that hangs. A slow machine can only add findings to that bug's own.
	hangTimeout = 200 * time.Millisecond
)

// tables gives each table of bugs the group of checks that must find them.
var tables = map[check.Group][]mutant.Bug{
	check.Contract: mutant.InputBugs,
	check.Protocol: mutant.BehaviourBugs,
}

func TestTheCorrectAgentIsClean(t *testing.T) {
	onEveryInterface(t, mutant.Bug{}, check.Groups, func(t *testing.T, report check.Report) {
		if check.Count(report).HasAtLeast(finding.Warning) {
			t.Errorf("false alarms:\n%s", describe(report))
		}
	})
}

func TestEveryBugIsFound(t *testing.T) {
	for group, bugs := range tables {
		for _, bug := range bugs {
			t.Run(bug.Name, func(t *testing.T) {
				t.Parallel()

				namesBug := func(problem check.Problem) bool { return slices.Contains(bug.Rules, problem.Rule) }
				onEveryInterface(t, bug, []check.Group{group}, func(t *testing.T, report check.Report) {
					if !slices.ContainsFunc(report.Problems(), namesBug) {
						t.Errorf("want one of %q, got:\n%s", bug.Rules, describe(report))
					}
				})
			})
		}
	}
}

// onEveryInterface runs a live check on each interface of an agent with a bug, each time with another seed.
func onEveryInterface(t *testing.T, bug mutant.Bug, groups []check.Group, judge func(*testing.T, check.Report)) {
	c := client.New("test")
	t.Cleanup(c.Close)

	found, err := c.FindCard(t.Context(), client.Ref{URL: mutant.Start(t, bug)})
	if err != nil {
		t.Fatal(err)
	}

	for i, target := range client.AllTargets(found.Card) {
		if bug.NeedsV1 && target.Dialect() != protocol.V10 {
			continue
		}

		plan := check.Plan{
			Found:       found,
			Groups:      groups,
			AllowCalls:  true,
			AllowSend:   true,
			Target:      target,
			Targets:     []client.Target{target},
			Seed:        uint64(i + 1),
			TaskTimeout: patientTimeout,
			Budget:      contract.Budget{Time: patientTimeout},
		}
		if bug.Hangs {
			plan.TaskTimeout = hangTimeout
		}

		if slices.Equal(groups, []check.Group{check.Contract}) && !bug.NeedsFullCoverage {
			plan.Budget.Calls = fewCalls
		}
		if bug.NeedsFullCoverage && i != len(bug.Name)%len(found.Card.Interfaces) {
			continue
		}

		t.Run(fmt.Sprint(target.Binding, " ", target.Version), func(t *testing.T) {
			judge(t, check.NewSession(c, plan).Run(t.Context()))
		})
	}
}

func describe(report check.Report) string {
	var lines []string
	for _, problem := range report.Problems() {
		lines = append(lines, fmt.Sprintf("%s %s: %s", problem.Severity, problem.Rule, problem.Message))
	}

	return strings.Join(lines, "\n")
}
