package check

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
)

func TestAMessageIsTheSameWhateverItsPortsIDsAndTimes(t *testing.T) {
	uuid := rapid.StringMatching(`[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}`)

	message := func(t *rapid.T) string {
		host := rapid.SampledFrom([]string{"localhost", "127.0.0.1", "agent.example", "[::1]"}).Draw(t, "host")
		address := fmt.Sprintf("%s:%d", host, rapid.IntRange(1, 65535).Draw(t, "port"))
		took := time.Duration(rapid.Int64Range(0, int64(time.Hour)).Draw(t, "took"))

		return fmt.Sprintf("The task %s of http://%s/a was %s after %s, in context %q, with %s items, so %[2]s is slow",
			uuid.Draw(t, "task"),
			address,
			rapid.SampledFrom([]string{"submitted", "working"}).Draw(t, "state"),
			human.Duration(took),
			rapid.String().Draw(t, "context"),
			human.Number(rapid.IntRange(0, 1e7).Draw(t, "count")),
		)
	}

	rapid.Check(t, func(t *rapid.T) {
		const want = "The task … of … was … after …, in context …, with … items, so … is slow"
		if got := generalize(message(t)); got != want {
			t.Errorf("got %s", got)
		}
	})
}

func TestAPatternMatchesAsItsRegularExpressionDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.StringMatching(`[ab*]{0,7}`).Draw(t, "pattern")
		text := rapid.StringMatching(`[ab]{0,7}`).Draw(t, "text")

		want := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*") + "$").MatchString(text)
		if matches(pattern, text) != want {
			t.Errorf("it is not %v", want)
		}
	})
}

func TestAWrittenBaselineAcceptsItsReportInAnyOrderAndNothingMore(t *testing.T) {
	anyTrial := rapid.Custom(func(t *rapid.T) Trial {
		text := rapid.SampledFrom([]string{"a", "b", `"<é>\`, "line\nbreak"})
		rule := finding.Rule{ID: text.Draw(t, "rule"), Severity: finding.Error}

		found := rule.At("", text.Draw(t, "message"))
		found.Path = text.Draw(t, "path")

		trial := finding.Trial{Rule: rule, Subject: text.Draw(t, "subject"), Findings: []finding.Finding{found}}
		return Trial{Trial: trial, Group: rapid.SampledFrom(Groups).Draw(t, "group")}
	})

	rapid.Check(t, func(t *rapid.T) {
		report := Report{Name: `An "agent"`, Trials: rapid.SliceOfN(anyTrial, 1, 12).Draw(t, "trials")}
		written := (*Baseline)(nil).Updated([]Report{report}).Encode()

		baseline, err := ParseBaseline(written)
		if err != nil {
			t.Fatal(err)
		}

		report.Trials = rapid.Permutation(report.Trials).Draw(t, "order")
		if tally := Count(baseline.Apply(report)); tally.Errors+tally.Fixed+tally.Passed > 0 {
			t.Errorf("it gives %s", tally)
		}
		if again := baseline.Updated([]Report{report}).Encode(); string(again) != string(written) {
			t.Errorf("it changed from\n%s\nto\n%s", written, again)
		}

		repeat := report.Trials[0]
		report.Trials = append(report.Trials, repeat)
		if tally := Count(baseline.Apply(report)); (tally.Errors > 0) != repeat.Flaw(repeat.Findings[0]).isCountable() {
			t.Errorf("one more of the same in %s gives %s", repeat.Group, tally)
		}
	})
}
