package report

import (
	"cmp"
	"fmt"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/check"
	"a2adesk/core/connect/traffic"
)

// maxSkipNames is how many skipped trials the text names for each reason.
const maxSkipNames = 3

// Text starts each finding as a compiler would, so that editors and CI systems link to its location.
func Text(reports []check.Report, _ finding.Severity) string {
	var out strings.Builder
	for _, report := range reports {
		for _, problem := range report.Problems() {
			writeProblem(&out, report.Source, problem)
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
