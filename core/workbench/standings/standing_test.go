package standings_test

import (
	"errors"
	"testing"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/check"
	"a2adesk/core/workbench/standings"
)

var start = time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)

func trial(group check.Group, ruleID, subject string, messages ...string) check.Trial {
	rule := finding.Rule{ID: ruleID, Severity: finding.Error}

	made := check.Trial{Group: group, Trial: finding.Trial{Rule: rule, Subject: subject, SkillID: subject}}
	for _, message := range messages {
		made.Findings = append(made.Findings, rule.At("", message))
	}

	return made
}

func checkOn(day int, coverage check.Coverage, trials ...check.Trial) *check.Report {
	return &check.Report{Name: "Desk", Started: start.AddDate(0, 0, day), Coverage: coverage, Trials: trials}
}

var (
	readOnly = check.Coverage{}
	live     = check.Coverage{IsLive: true, WholeGroups: []check.Group{check.Protocol, check.Contract}}
)

func TestOnlyACheckThatLooksForAProblemClearsIt(t *testing.T) {
	var standing standings.Standing
	expect := func(errors int, report *check.Report) {
		t.Helper()

		standing = standing.With(report)
		if got := standing.Counts().Errors; got != errors {
			t.Fatalf("there are %d errors, not %d: %+v", got, errors, standing.Problems)
		}
	}

	expect(2, checkOn(0, live,
		trial(check.Protocol, "fields", "REST", "A task has no id"),
		trial(check.Protocol, "fields", "gRPC", "A task has no id"),
		trial(check.Contract, "accepts", "book", "It was accepted"),
	))
	expect(2, checkOn(1, readOnly, trial(check.Protocol, "fields", "REST"), trial(check.Protocol, "fields", "gRPC")))
	expect(2, checkOn(2, check.Coverage{IsLive: true}, trial(check.Protocol, "fields", "REST")))

	unreadable := check.UnreadableCardReport(check.Plan{}, errors.New("it is offline"))
	expect(3, &unreadable)

	// The card no longer has that skill.
	expect(0, checkOn(3, live, trial(check.Card, "any", ""), trial(check.Protocol, "fields", "gRPC")))
}

func TestAProblemIsNewForAWeekAfterItAppears(t *testing.T) {
	old := trial(check.Card, "old", "", "It listens on port 8080")
	moved := trial(check.Card, "old", "", "It listens on port 9090")
	added := trial(check.Card, "added", "", "tags is missing")

	standing := standings.Standing{}.
		With(checkOn(0, readOnly, old)).
		With(checkOn(1, readOnly, moved, added)).
		With(checkOn(2, readOnly, moved, added))

	for day, want := range map[int]string{2: "added", 7: "added", 9: ""} {
		got := ""
		for _, problem := range standing.Distinct() {
			if problem.IsNew(start.AddDate(0, 0, day)) {
				got += problem.Flaw.Rule
			}
		}

		if got != want {
			t.Errorf("on day %d, %q is new", day, got)
		}
	}
}

func TestTheTrendHasTheLatestChecksWithoutQuickRepeats(t *testing.T) {
	var standing standings.Standing
	for day := range 3 * standings.MaxTrend {
		standing = standing.With(checkOn(day/2, readOnly))
	}

	trend := standing.Trend
	if len(trend) != standings.MaxTrend || trend[1].At.Sub(trend[0].At) != 24*time.Hour ||
		!trend[len(trend)-1].At.Equal(standing.Checked) {
		t.Errorf("the trend is %v", trend)
	}
}
