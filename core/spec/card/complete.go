package card

import (
	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
)

// CompleteFindings does for findings of other rules what Trials does for its own: it adds their evidence and their
// lines, and masks any credential that the card holds.
func (c *Card) CompleteFindings(findings []finding.Finding) {
	if len(findings) == 0 {
		return
	}

	mask := newMask(scanValues(newFindingSet(), c.Doc))
	for i := range findings {
		found := &findings[i]
		found.Message = human.Line(mask(found.Message), maxMessage)
		found.Evidence = evidenceAt(c.Doc, found.Pointer, mask)
	}

	c.Locate(findings)
}
