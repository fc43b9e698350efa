package runs

import (
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/run/timeline"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// noEntry is the entry of a finding that only a trace shows.
const noEntry = -1

// findingsPane lists the flaws of a run's frames and results.
type findingsPane struct {
	*kit.Box
	findings []timeline.Finding
	// goToEntry shows an entry in the timeline.
	goToEntry func(entry int)
}

func newFindingsPane(goToEntry func(entry int)) *findingsPane {
	box := kit.Column(0, noFindingsView())

	return &findingsPane{Box: kit.Grow(box), goToEntry: goToEntry}
}

func noFindingsView() kit.View {
	return kit.EmptyState("No findings", "Malformed frames, and results that break the output schema, appear here.")
}

func (p *findingsPane) show(findings []timeline.Finding) {
	if slices.Equal(findings, p.findings) {
		return
	}

	p.findings = findings
	if len(findings) == 0 {
		p.Set(noFindingsView())
		return
	}

	cards := kit.Column(theme.Spacing).Pad(theme.Margin, 12)
	for _, finding := range findings {
		cards.Add(p.card(finding))
	}

	p.Set(kit.Grow(kit.NewScroll(cards)))
}

func (p *findingsPane) card(finding timeline.Finding) kit.View {
	if finding.Entry == noEntry {
		return kit.FindingCard(finding.Finding)
	}

	label := "Show in the timeline"
	if finding.Count > 1 {
		label = "Show the first of " + human.Count(finding.Count, "frame")
	}

	link := kit.NewButton(kit.SmallLink, label, func() { p.goToEntry(finding.Entry) })

	return kit.FindingCard(finding.Finding, link)
}
