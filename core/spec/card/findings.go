package card

import (
	"fmt"

	"a2adesk/core/base/finding"
)

// maxPerRule keeps a card with ten thousand bad skills from burying its other findings.
const maxPerRule = 100

// findingSet records which rules were checked on a card, with the findings of each.
type findingSet struct {
	// byRule has a key for the id of each rule that was checked.
	byRule map[string][]finding.Finding
	// truncated has the ids of the rules that had more than maxPerRule findings.
	truncated map[string]bool
}

func newFindingSet() *findingSet {
	return &findingSet{byRule: map[string][]finding.Finding{}, truncated: map[string]bool{}}
}

// markChecked records that rules apply to the card. They pass unless they get a finding.
func (s *findingSet) markChecked(rules ...finding.Rule) {
	for _, rule := range rules {
		if _, ok := s.byRule[rule.ID]; !ok {
			s.byRule[rule.ID] = nil
		}
	}
}

// isTruncated reports whether further findings of a rule are dropped.
func (s *findingSet) isTruncated(rule finding.Rule) bool {
	return s.truncated[rule.ID]
}

func (s *findingSet) report(rule finding.Rule, pointer, format string, args ...any) {
	if !s.isTruncated(rule) {
		s.add(rule.At(pointer, fmt.Sprintf(format, args...)))
	}
}

// add records a finding, unless its rule has too many or it is a duplicate. Duplicates arise when a card is
// checked against two versions.
func (s *findingSet) add(found finding.Finding) {
	if s.truncated[found.Rule] {
		return
	}

	known := s.byRule[found.Rule]
	for i := range known {
		if known[i].Pointer == found.Pointer && known[i].Message == found.Message {
			return
		}
	}

	if len(known) == maxPerRule {
		s.truncated[found.Rule] = true
		return
	}
	s.byRule[found.Rule] = append(known, found)
}

// withFix returns a rule with advice for one particular case.
func withFix(rule finding.Rule, format string, args ...any) finding.Rule {
	rule.Fix = fmt.Sprintf(format, args...)
	return rule
}

// withSection returns a rule that cites another section.
func withSection(rule finding.Rule, section string) finding.Rule {
	rule.Section = section
	return rule
}
