// Package report writes the results of checks in each format. Every format escapes an agent's text.
package report

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/check"
)

// Batch is the reports of one command.
type Batch struct {
	Reports []check.Report
	// FailOn is the mildest severity that counts as a failure.
	FailOn finding.Severity
	// PassedOver lists what a folder held besides cards.
	PassedOver []PassedOver
	// Version is A2A Desk's. It may be empty.
	Version string
}

// PassedOver is a file or a folder that was not checked.
type PassedOver struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Passed reports whether every check ran to its end without a failure.
func (b Batch) Passed() bool {
	for i := range b.Reports {
		if b.verdictOn(&b.Reports[i]) != verdictPassed {
			return false
		}
	}

	return true
}

// The verdicts on a report.
const (
	verdictPassed  = "Passed"
	verdictFailed  = "Failed"
	verdictStopped = "Stopped"
)

func (b Batch) verdictOn(report *check.Report) string {
	switch {
	case check.Count(*report).HasAtLeast(b.FailOn):
		return verdictFailed
	case report.Stopped:
		return verdictStopped
	default:
		return verdictPassed
	}
}

// Format is a way to write reports.
type Format struct {
	Name      string
	Title     string
	Extension string
	Render    func(Batch) string
}

// Formats lists the supported formats.
var Formats = []Format{
	{Name: "html", Title: "Web page", Extension: ".html", Render: HTML},
	{Name: "markdown", Title: "Markdown", Extension: ".md", Render: Markdown},
	{Name: "junit", Title: "JUnit", Extension: ".xml", Render: JUnit},
	{Name: "sarif", Title: "SARIF", Extension: ".sarif", Render: SARIF},
	{Name: "json", Title: "JSON", Extension: ".json", Render: JSON},
	{Name: "text", Title: "Text", Extension: ".txt", Render: Text},
}

// FindFormat returns the format with a name.
func FindFormat(name string) (Format, bool) {
	if i := slices.IndexFunc(Formats, func(format Format) bool { return format.Name == name }); i >= 0 {
		return Formats[i], true
	}

	return Format{}, false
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

// nameOf is the name on a report's card, or else whatever else is known of it.
func nameOf(report *check.Report) string {
	return human.Line(cmp.Or(report.Name, report.Key()), 120)
}

// describeFlaw gives one line for a flaw that has been fixed.
func describeFlaw(flaw check.Flaw) string {
	text := flaw.Message + " [" + flaw.Rule + "]"
	if where := strings.TrimSpace(flaw.Subject + " " + flaw.Path); where != "" {
		text = where + ": " + text
	}

	return oneLine(text)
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
