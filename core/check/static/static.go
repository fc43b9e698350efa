// Package static judges a card from its bytes alone. It does no I/O.
package static

import (
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/route"
	"a2adesk/core/spec/schema/lint"
)

// Rules lists every rule that Check may try.
var Rules finding.Table = slices.Concat(card.Rules, lint.Rules)

var ruleOverlap = Rules.Add(finding.Rule{
	ID: "card-overlapping-skills", Severity: finding.Warning, Demand: "A request can tell any two skills apart",
	Fix: "Merge them, or give each a name, tags and a description that say what only it does.",
})

// Check returns a trial for each rule that applies to a card, in the order of Rules. Of an extended
// card it judges the extended bytes; pass its Public for the others.
func Check(c *card.Card) []finding.Trial {
	trials := c.Trials()
	if len(c.Skills) > 1 {
		trials = append(trials, finding.Trial{Rule: ruleOverlap, Findings: overlaps(c)})
	}
	return trials
}

func overlaps(c *card.Card) (findings []finding.Finding) {
	for _, twins := range route.TwinsOf(c) {
		same := "description"
		if twins.Words != nil {
			same = "words in its name and tags (" + human.Line(strings.Join(twins.Words, ", "), 100) + ")"
		}

		found := ruleOverlap.At(twins.Second.Pointer, fmt.Sprintf("%q has the same %s as %q", human.Line(twins.Second.ID, 60), same, human.Line(twins.First.ID, 60)))
		found.Evidence = fmt.Sprintf("%q and %q", human.Line(twins.First.Name, 70), human.Line(twins.Second.Name, 70))
		findings = append(findings, found)
	}

	c.Locate(findings)
	return findings
}
