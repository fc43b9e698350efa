package runs

import (
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/run/timeline"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// findingsPane lists the flaws of a run's frames and results.
type findingsPane struct {
	*kit.Box
	findings []timeline.Finding
	goTo     func(entry int)
}

func newFindingsPane(goTo func(entry int)) *findingsPane {
	return &findingsPane{Box: kit.Grow(kit.Column(0, noFindings())), goTo: goTo}
}

func noFindings() kit.View {
	return kit.Blank("No findings", "Malformed frames, and results that break the output schema, appear here.")
}

func (p *findingsPane) show(findings []timeline.Finding) {
	if slices.Equal(findings, p.findings) {
		return
	}

	p.findings = findings
	if len(findings) == 0 {
		p.Set(noFindings())
		return
	}

	column := kit.Column(theme.Gap).Pad(theme.Margin, 12)
	for _, found := range findings {
		label := "Show in the timeline"
		if found.Count > 1 {
			label = "Show the first of " + human.Count(found.Count, "frame")
		}
		column.Add(kit.FindingCard(found.Finding, kit.NewButton(kit.SmallLink, label, func() { p.goTo(found.Entry) })))
	}

	p.Set(kit.Grow(kit.NewScroll(column)))
}
