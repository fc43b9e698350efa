package card

import (
	"fmt"

	"a2adesk/core/base/finding"
)

// maxPerRule keeps a card with ten thousand bad skills from burying its other findings.
const maxPerRule = 100

// ledger keeps the rules that apply to a card, with the findings of each.
type ledger struct {
	// byRule has a key for each rule that was tried.
	byRule map[string][]finding.Finding
	cut    map[string]bool
}

// try notes that rules apply, so that they have passed unless they get a finding.
func (l *ledger) try(rules ...finding.Rule) {
	if l.byRule == nil {
		l.byRule = map[string][]finding.Finding{}
		l.cut = map[string]bool{}
	}

	for _, rule := range rules {
		if _, tried := l.byRule[rule.ID]; !tried {
			l.byRule[rule.ID] = nil
		}
	}
}

func (l *ledger) report(rule finding.Rule, pointer, format string, args ...any) {
	if !l.cut[rule.ID] {
		l.add(rule.At(pointer, fmt.Sprintf(format, args...)))
	}
}

// add keeps a finding, unless it is one too many or the card's other version has led to it already.
func (l *ledger) add(found finding.Finding) {
	l.try()
	if l.cut[found.Rule] {
		return
	}

	known := l.byRule[found.Rule]
	for i := range known {
		if known[i].Pointer == found.Pointer && known[i].Message == found.Message {
			return
		}
	}

	l.cut[found.Rule] = len(known) == maxPerRule
	if !l.cut[found.Rule] {
		l.byRule[found.Rule] = append(known, found)
	}
}

// fixedBy returns a rule with advice for one case.
func fixedBy(rule finding.Rule, format string, args ...any) finding.Rule {
	rule.Fix = fmt.Sprintf(format, args...)
	return rule
}

// under returns a rule as another section states it.
func under(section string, rule finding.Rule) finding.Rule {
	rule.Section = section
	return rule
}
