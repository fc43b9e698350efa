package report

import (
	"cmp"
	"fmt"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/check"
	"a2adesk/core/connect/traffic"
)

const (
	// maxSkipNames is how many skipped trials the text names for each reason.
	maxSkipNames = 3
	// maxPassedOver is how many files that are not cards it names.
	maxPassedOver = 20
)

// Text starts each finding as a compiler would, so that editors and CI systems link to its location.
func Text(batch Batch) string {
	reports := batch.Reports

	var out strings.Builder
	for _, report := range reports {
		for _, problem := range report.Problems() {
			writeProblem(&out, report.Source, problem)
		}
		for _, flaw := range report.Fixed {
			fmt.Fprintf(&out, "%s: fixed: %s\n", oneLine(report.Source), describeFlaw(flaw))
		}
		if report.Stopped {
			fmt.Fprintf(&out, "%s: stopped before the end\n", oneLine(report.Source))
		}
	}

	if out.Len() > 0 {
		out.WriteString("\n")
	}

	for _, group := range groupSkips(reports...) {
		writeSkips(&out, group)
	}

	out.WriteString(DescribePassedOver(batch.PassedOver))
	fmt.Fprintf(&out, "%s: %s\n", titleOf(reports), check.Count(reports...).String())

	return out.String()
}

func writeProblem(out *strings.Builder, source string, problem check.Problem) {
	out.WriteString(oneLine(cmp.Or(problem.File, source)))
	if problem.Line > 0 {
		fmt.Fprintf(out, ":%d:%d", problem.Line, problem.Column)
	}
	fmt.Fprintf(out, ": %s: %s [%s]\n", problem.Severity, oneLine(problem.Message), ruleLabel(problem.Finding))

	writeDetail(out, "on:", problem.Subjects())
	writeDetail(out, "at:", problem.Pointer)
	writeDetail(out, "sent:", problem.Trial.Input.String())
	writeDetail(out, "seen:", human.Line(traffic.TrimEnvelope(problem.Evidence), 200))
	writeDetail(out, "fix:", problem.Fix)
}

func writeDetail(out *strings.Builder, label, text string) {
	if text != "" {
		fmt.Fprintf(out, "  %-5s %s\n", label, human.Line(text, 600))
	}
}

func writeSkips(out *strings.Builder, group skipGroup) {
	names := group.Names
	if extra := len(names) - maxSkipNames; extra > 0 {
		names = append(names[:maxSkipNames], human.Number(extra)+" more")
	}

	nameList := oneLine(strings.Join(names, ", "))
	fmt.Fprintf(out, "Skipped %s: %s [%s]\n", human.Number(group.Count), oneLine(group.Reason), nameList)
}

// DescribePassedOver returns a line for each of the first few files, and one that counts the rest.
func DescribePassedOver(files []PassedOver) string {
	var out strings.Builder
	for _, file := range files[:min(len(files), maxPassedOver)] {
		fmt.Fprintf(&out, "Passed over %s: %s\n", oneLine(file.Path), file.Reason)
	}

	if extra := len(files) - maxPassedOver; extra > 0 {
		fmt.Fprintf(&out, "Passed over %s more, which -o json lists\n", human.Number(extra))
	}

	return out.String()
}
