// Package static checks a card from its bytes alone. It does no I/O.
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

// Rules lists every rule that Check may apply.
var Rules finding.Table = slices.Concat(card.Rules, lint.Rules)

var ruleOverlap = Rules.Add(finding.Rule{
	ID:       "card-overlapping-skills",
	Severity: finding.Warning,
	Demand:   "A request can tell any two skills apart",
	Fix:      "Merge them, or give each a name, tags and a description that say what only it does.",
})

// Check returns a trial for each rule that applies to a card, in the order of Rules. For an extended
// card it checks the extended bytes. To check the public ones, pass the card's Public.
func Check(c *card.Card) []finding.Trial {
	trials := c.Trials()
	if len(c.Skills) > 1 {
		trials = append(trials, finding.Trial{Rule: ruleOverlap, Findings: findOverlaps(c)})
	}
	return trials
}

// findOverlaps reports the pairs of skills that a request cannot tell apart.
func findOverlaps(c *card.Card) []finding.Finding {
	var findings []finding.Finding
	for _, pair := range route.FindSimilarSkills(c) {
		shared := "description"
		if pair.Words != nil {
			words := human.Line(strings.Join(pair.Words, ", "), 100)
			shared = "words in its name and tags (" + words + ")"
		}

		first := pair.First
		second := pair.Second
		message := fmt.Sprintf("%q has the same %s as %q", human.Line(second.ID, 60), shared, human.Line(first.ID, 60))

		found := ruleOverlap.At(second.Pointer, message)
		found.Evidence = fmt.Sprintf("%q and %q", human.Line(first.Name, 70), human.Line(second.Name, 70))
		findings = append(findings, found)
	}

	c.Locate(findings)
	return findings
}
