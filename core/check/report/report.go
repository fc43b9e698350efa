// Package report writes the results of checks as text, JSON, JUnit or HTML. Every format escapes an agent's text.
package report

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/check"
)

// Format is a way to write reports.
type Format struct {
	Name      string
	Title     string
	Extension string
	// Render renders the reports. A finding at least as severe as failOn counts as a failure.
	Render func(reports []check.Report, failOn finding.Severity) string
}

// Formats lists the supported formats.
var Formats = []Format{
	{Name: "html", Title: "Web page", Extension: ".html", Render: HTML},
	{Name: "junit", Title: "JUnit", Extension: ".xml", Render: JUnit},
	{Name: "json", Title: "JSON", Extension: ".json", Render: JSON},
	{Name: "text", Title: "Text", Extension: ".txt", Render: Text},
}

// oneLine makes an agent's text safe to print on one line.
func oneLine(text string) string {
	return human.Line(text, 2000)
}

// titleOf names the one card that was checked, or else counts the cards.
func titleOf(reports []check.Report) string {
	if len(reports) == 1 {
		return oneLine(cmp.Or(reports[0].Name, reports[0].Source))
	}
	return human.Count(len(reports), "card")
}

// ruleLabel is a finding's rule id, followed by its section of the specification if it has one.
func ruleLabel(found finding.Finding) string {
	return strings.TrimSpace(found.Rule + " " + found.Section)
}

// skipGroup is the trials that were skipped for one reason.
type skipGroup struct {
	Reason string
	Names  []string
	Count  int
}

// groupSkips groups the skipped trials by reason, in order of first appearance.
func groupSkips(reports ...check.Report) []skipGroup {
	var skipped []*check.Trial
	for i := range reports {
		skipped = append(skipped, reports[i].TrialsWithOutcome(check.Skipped)...)
	}

	var groups []skipGroup
	indexByReason := map[string]int{}
	for _, result := range skipped {
		index, found := indexByReason[result.Skipped]
		if !found {
			index = len(groups)
			indexByReason[result.Skipped] = index
			groups = append(groups, skipGroup{Reason: result.Skipped})
		}

		name := result.Title()
		if result.Group == check.Protocol {
			name = result.Rule.ID
		}

		group := &groups[index]
		group.Count++
		if !slices.Contains(group.Names, name) {
			group.Names = append(group.Names, name)
		}
	}

	return groups
}
