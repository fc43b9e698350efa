package report_test

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/check"
	"a2adesk/core/check/report"
)

func reportOf(text string) []check.Report {
	found := finding.Finding{Rule: "r", Severity: finding.Warning, Pointer: text, Message: text, Evidence: text, Line: 3, Column: 5}
	return []check.Report{{Name: text, Source: text, Trials: []check.Trial{
		{Group: check.Contract, Trial: finding.Trial{Subject: "a" + text, Findings: []finding.Finding{found}, Input: jsondoc.NewString(text)}},
		{Group: check.Contract, Trial: finding.Trial{Subject: "b" + text, Findings: []finding.Finding{found}}},
		{Group: check.Suite, Trial: finding.Trial{Subject: text, Skipped: "why " + text}},
		{Group: check.Suite, Trial: finding.Trial{Subject: text}},
	}}}
}

func batchOf(reports []check.Report, failOn finding.Severity) report.Batch {
	return report.Batch{Reports: reports, FailOn: failOn}
}

func tagsOf(page string) (tags []string) {
	for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
		if token := tokens.Token(); token.Type != html.TextToken {
			tags = append(tags, token.String())
		}
	}
	return tags
}

func TestAnAgentsTextStaysTextInEveryFormat(t *testing.T) {
	harmless := batchOf(reportOf("x"), finding.Error)
	rapid.Check(t, func(t *rapid.T) {
		pieces := []string{"<script>", "</pre>", "<img src=x>", `"`, "&", "]]>", "\x00", "\x1b[2J", "\n::error::", "\r", "\u202e", "\xff", "é"}
		reports := reportOf("x" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8).Draw(t, "text"), ""))
		batch := batchOf(reports, finding.Error)

		if got := tagsOf(report.HTML(batch)); !slices.Equal(got, tagsOf(report.HTML(harmless))) {
			t.Errorf("the page has the tags %q", got)
		}

		text := report.Text(batch)
		wantLines := strings.Count(report.Text(harmless), "\n")
		hasControl := strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' })
		if strings.Count(text, "\n") != wantLines || hasControl {
			t.Errorf("the text is %q", text)
		}
		if err := xml.Unmarshal([]byte(report.JUnit(batch)), new(struct{})); err != nil {
			t.Error(err)
		}
		if doc, err := jsondoc.Parse(report.JSON(batch)); err != nil || doc.Get("findings").Len() != 1 {
			t.Errorf("the JSON is %s: %v", doc, err)
		}
	})
}

func TestAWarningFailsOnlyIfThatIsAskedFor(t *testing.T) {
	for failOn, want := range map[finding.Severity]string{
		finding.Error:   `tests="4" failures="0" errors="0" time="0" skipped="1"`,
		finding.Warning: `tests="4" failures="2" errors="0" time="0" skipped="1"`,
	} {
		if got := report.JUnit(batchOf(reportOf("x"), failOn)); !strings.Contains(got, want) {
			t.Errorf("on %s:\n%s", failOn, got)
		}

		passed := jsondoc.MustParse(report.JSON(batchOf(reportOf("x"), failOn))).Get("passed")
		if passed.IsTrue() != (failOn == finding.Error) {
			t.Errorf("on %s it passed: %s", failOn, passed)
		}
	}

	text := report.Text(batchOf(reportOf("x"), finding.Error))
	if !strings.HasPrefix(text, "x:3:5: warning: x [r]\n  on:   ax, and 1 more case\n") {
		t.Errorf("the text is\n%s", text)
	}
}
