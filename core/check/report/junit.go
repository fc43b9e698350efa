package report

import (
	"encoding/xml"
	"fmt"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/check"
)

type junitCounts struct {
	Name     string  `xml:"name,attr"`
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Skipped  int     `xml:"skipped,attr"`
	Seconds  float64 `xml:"time,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Seconds float64    `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Skipped *junitNote `xml:"skipped"`
	// Output holds the findings that are too mild to fail the case.
	Output string `xml:"system-out,omitempty"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// JUnit has a suite for each card, and a case for each trial.
func JUnit(reports []check.Report, failOn finding.Severity) string {
	all := junitSuites{junitCounts: junitCounts{Name: "a2adesk check"}}
	for _, r := range reports {
		suite := junitSuite{junitCounts: junitCounts{Name: line(r.Source), Seconds: float64(r.Took.Milliseconds()) / 1000}}
		for i := range r.Results {
			suite.Cases = append(suite.Cases, caseOf(&r, &r.Results[i], failOn))
		}

		if r.Stopped {
			suite.Cases = append(suite.Cases, junitCase{Name: "the check ran to its end", Class: line(r.Source), Failure: &junitNote{Message: "It was stopped"}})
		}

		for _, c := range suite.Cases {
			suite.Tests++
			if c.Failure != nil {
				suite.Failures++
			} else if c.Skipped != nil {
				suite.Skipped++
			}
		}

		all.Suites = append(all.Suites, suite)
		all.Tests = all.Tests + suite.Tests
		all.Failures = all.Failures + suite.Failures
		all.Skipped = all.Skipped + suite.Skipped
		all.Seconds = max(all.Seconds, suite.Seconds)
	}

	data, _ := xml.MarshalIndent(all, "", "  ") // All its types encode.
	return xml.Header + string(data) + "\n"
}

func caseOf(r *check.Report, result *check.Result, failOn finding.Severity) junitCase {
	c := junitCase{Name: line(result.Title()), Class: line(r.Source) + "." + string(result.Group), Seconds: float64(result.Took.Milliseconds()) / 1000}
	var lines []string
	for _, found := range result.Findings {
		if found.Severity.Reaches(failOn) && c.Failure == nil {
			c.Failure = &junitNote{Message: line(found.Message), Type: found.Rule}
		}

		lines = append(lines, fmt.Sprintf("%s: %s [%s]", found.Severity, line(found.Message), strings.TrimSpace(found.Rule+" "+found.Section)))
		for _, detail := range []string{check.Problem{Finding: found, Result: result}.Place(), result.Input.String(), found.Evidence, found.Fix} {
			if detail != "" {
				lines = append(lines, "  "+line(detail))
			}
		}
	}

	switch text := strings.Join(lines, "\n"); {
	case c.Failure != nil:
		c.Failure.Text = text
	case result.Outcome() == check.Skipped:
		c.Skipped = &junitNote{Message: line(result.Skipped)}
	default:
		c.Output = text
	}

	return c
}
