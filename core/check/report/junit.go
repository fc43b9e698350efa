package report

import (
	"encoding/xml"
	"fmt"
	"strings"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/check"
)

type junitCounts struct {
	Name     string  `xml:"name,attr"`
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Seconds  float64 `xml:"time,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	// Skipped is not on the root, where Jenkins' schema does not allow it.
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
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

// JUnit renders a test suite for each card, and a test case for each trial. Its names have no host or port,
// so that a CI system can follow a test from one build to the next.
func JUnit(batch Batch) string {
	all := junitSuites{junitCounts: junitCounts{Name: "a2adesk check"}}

	suiteNames := uniqueNames{}
	for i := range batch.Reports {
		report := &batch.Reports[i]
		suite := newJUnitSuite(suiteNames.claim(oneLine(report.Key())), report, batch.FailOn)
		all.Suites = append(all.Suites, suite)
		all.Tests += suite.Tests
		all.Failures += suite.Failures
		all.Seconds = max(all.Seconds, suite.Seconds)
	}

	data, _ := xml.MarshalIndent(all, "", "  ") // All its types encode.

	return xml.Header + string(data) + "\n"
}

// uniqueNames numbers the names that repeat, since CI systems merge the tests that share one.
type uniqueNames map[string]int

func (u uniqueNames) claim(name string) string {
	u[name]++
	if u[name] == 1 {
		return name
	}

	return fmt.Sprintf("%s (%d)", name, u[name])
}

func newJUnitSuite(name string, report *check.Report, failOn finding.Severity) junitSuite {
	suite := junitSuite{junitCounts: junitCounts{Name: name, Seconds: seconds(report.Took)}}

	// Jenkins takes each dot in a class name for a level of packages.
	packageName := strings.ReplaceAll(name, ".", "_")

	caseNames := uniqueNames{}
	for i := range report.Trials {
		testCase := newJUnitCase(packageName, &report.Trials[i], failOn)
		testCase.Name = caseNames.claim(testCase.Name)
		suite.Cases = append(suite.Cases, testCase)
	}

	if report.Stopped {
		suite.Cases = append(suite.Cases, junitCase{
			Name:    "the check ran to its end",
			Class:   packageName + ".check",
			Failure: &junitNote{Message: "It was stopped"},
		})
	}

	suite.Tests = len(suite.Cases)
	for _, testCase := range suite.Cases {
		if testCase.Failure != nil {
			suite.Failures++
		} else if testCase.Skipped != nil {
			suite.Skipped++
		}
	}

	return suite
}

func newJUnitCase(packageName string, result *check.Trial, failOn finding.Severity) junitCase {
	testCase := junitCase{
		Name:    oneLine(result.Title()),
		Class:   packageName + "." + string(result.Group),
		Seconds: seconds(result.Took),
	}

	text := describeFindings(result)
	for _, found := range result.Findings {
		if found.Severity.IsAtLeast(failOn) {
			testCase.Failure = &junitNote{Message: oneLine(found.Message), Type: found.Rule, Text: text}
			return testCase
		}
	}

	if result.Outcome() == check.Skipped {
		testCase.Skipped = &junitNote{Message: oneLine(result.Skipped)}
	} else {
		testCase.Output = text
	}

	return testCase
}

// describeFindings gives a line for each finding, with its details indented below it.
func describeFindings(result *check.Trial) string {
	var lines []string
	for _, found := range result.Findings {
		lines = append(lines, fmt.Sprintf("%s: %s [%s]", found.Severity, oneLine(found.Message), ruleLabel(found)))

		problem := check.Problem{Finding: found, Trial: result}
		details := []string{problem.Location(), result.Input.String(), found.Evidence, found.Fix}
		for _, detail := range details {
			if detail != "" {
				lines = append(lines, "  "+oneLine(detail))
			}
		}
	}

	return strings.Join(lines, "\n")
}

// seconds has a precision of one millisecond.
func seconds(d time.Duration) float64 {
	return float64(d.Milliseconds()) / 1000
}
