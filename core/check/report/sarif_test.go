package report_test

import (
	"strings"
	"testing"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/check"
	"a2adesk/core/check/report"
)

func sarifOf(source, message string, line int) *jsondoc.Value {
	rule, _ := check.FindRule("card-upgrade")
	found := rule.At("", message)
	found.Line = line

	trial := check.Trial{Group: check.Card, Trial: finding.Trial{Rule: rule, Findings: []finding.Finding{found}}}
	reports := []check.Report{{Name: "Desk", Source: source, Trials: []check.Trial{trial}}}

	return jsondoc.MustParse(report.SARIF(batchOf(reports, finding.Error))).At("/runs/0")
}

func TestASARIFResultHasItsRuleAndItsPlaceAndNoLink(t *testing.T) {
	run := sarifOf("http://localhost:1/my card.json", `[Click](https://a.example) {0} \`, 0)

	for pointer, want := range map[string]string{
		"/tool/driver/rules/0/id": "card-upgrade",
		"/results/0/ruleIndex":    "0",
		"/results/0/level":        "note",
		"/results/0/locations/0/physicalLocation/artifactLocation/uri": "http://localhost:1/my%20card.json",
		"/results/0/locations/0/physicalLocation/region":               `{"startLine":1}`,
	} {
		if got := run.At(pointer); got.Str() != want && got.SortedString() != want {
			t.Errorf("%s is %s", pointer, got)
		}
	}

	got := run.At("/results/0/message/text").Str()
	if !strings.HasPrefix(got, `\[Click\](https://a.example) {{0}} \\`) {
		t.Errorf("the message is %s", got)
	}
}

func TestASARIFFingerprintOutlastsAPortAndALine(t *testing.T) {
	fingerprint := func(source, message string, line int) string {
		return sarifOf(source, message, line).At("/results/0/partialFingerprints").SortedString()
	}

	first := fingerprint("http://localhost:1", "url is old", 3)
	if fingerprint("http://localhost:2", "url is old", 9) != first {
		t.Error("it changed")
	}
	if fingerprint("http://localhost:1", "security is old", 3) == first {
		t.Error("another flaw has it too")
	}
}
