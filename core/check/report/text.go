// Package report writes what checks have found as text, JSON, JUnit or a page. In each, an agent's text stays text.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/check"
	"a2adesk/core/connect/traffic"
)

// Format is a way to write reports.
type Format struct {
	Name, Title, Extension string
	// Write takes the severity from which a finding is a failure.
	Write func(reports []check.Report, failOn finding.Severity) string
}

// Formats lists them.
var Formats = []Format{{"html", "Web page", ".html", HTML}, {"junit", "JUnit", ".xml", JUnit}, {"json", "JSON", ".json", JSON}, {"text", "Text", ".txt", Text}}

func line(text string) string { return human.Line(text, 2000) }

// Text starts each finding as a compiler would, so that editors and CI systems link to its place.
func Text(reports []check.Report, _ finding.Severity) string {
	var out strings.Builder
	for _, r := range reports {
		for _, p := range r.Problems() {
			out.WriteString(line(r.Source))
			if p.Line > 0 {
				fmt.Fprintf(&out, ":%d:%d", p.Line, p.Column)
			}

			fmt.Fprintf(&out, ": %s: %s [%s]\n", p.Severity, line(p.Message), strings.TrimSpace(p.Rule+" "+p.Section))
			for _, detail := range [][2]string{{"on", p.Subjects()}, {"at", p.Pointer}, {"sent", p.Result.Input.String()}, {"seen", human.Line(traffic.Gist(p.Evidence), 200)}, {"fix", p.Fix}} {
				if detail[1] != "" {
					fmt.Fprintf(&out, "  %-5s %s\n", detail[0]+":", human.Line(detail[1], 600))
				}
			}
		}

		if r.Stopped {
			fmt.Fprintf(&out, "%s: stopped before the end\n", line(r.Source))
		}
	}

	if out.Len() > 0 {
		out.WriteString("\n")
	}

	for _, skip := range skipsOf(reports...) {
		if len(skip.Names) > namedSkips {
			skip.Names = append(skip.Names[:namedSkips], human.Number(len(skip.Names)-namedSkips)+" more")
		}
		fmt.Fprintf(&out, "Skipped %s: %s [%s]\n", human.Number(skip.Count), line(skip.Reason), line(strings.Join(skip.Names, ", ")))
	}

	return out.String() + subjectOf(reports) + ": " + check.Count(reports...).String() + "\n"
}

func subjectOf(reports []check.Report) string {
	if len(reports) == 1 {
		return line(cmp.Or(reports[0].Name, reports[0].Source))
	}
	return human.Count(len(reports), "card")
}

// skip is the trials that were skipped for one reason.
type skip struct {
	Reason string
	Names  []string
	Count  int
}

// namedSkips is how many of them the text names.
const namedSkips = 3

func skipsOf(reports ...check.Report) (skips []skip) {
	places := map[string]int{}
	var results []*check.Result
	for i := range reports {
		results = append(results, reports[i].Having(check.Skipped)...)
	}

	for _, result := range results {
		if _, known := places[result.Skipped]; !known {
			places[result.Skipped] = len(skips)
			skips = append(skips, skip{Reason: result.Skipped})
		}

		name := result.Title()
		s := &skips[places[result.Skipped]]
		if result.Group == check.Protocol {
			name = result.Rule.ID
		}

		s.Count++
		if !slices.Contains(s.Names, name) {
			s.Names = append(s.Names, name)
		}
	}

	return skips
}
