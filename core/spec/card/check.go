package card

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema/lint"
)

// Trials checks each rule that applies to the card or its schemas. The first call does the work.
func (c *Card) Trials() []finding.Trial {
	if c.trials == nil {
		return nil
	}

	trials := slices.Clone(c.trials())
	for i := range trials {
		trial := &trials[i]

		// The findings of these two rules say that a schema could not be checked, which is not a failure.
		if trial.Rule.ID == ruleNotFetched.ID || trial.Rule.ID == ruleUnchecked.ID {
			trial.Skipped = joinMessages(trial.Findings)
			trial.Findings = nil
		} else {
			trial.Findings = slices.Clone(trial.Findings)
		}
	}

	return trials
}

func joinMessages(findings []finding.Finding) string {
	var messages []string
	for _, found := range findings {
		messages = append(messages, found.Message)
	}
	return strings.Join(messages, "; ")
}

// Findings lists the findings of the Trials, worst first, with a note on each schema that they skip.
func (c *Card) Findings() []finding.Finding {
	if c.trials == nil {
		return nil
	}

	var findings []finding.Finding
	for _, trial := range c.trials() {
		findings = append(findings, trial.Findings...)
	}

	slices.SortStableFunc(findings, comparePositions)
	finding.Sort(findings)
	return findings
}

func comparePositions(a, b finding.Finding) int {
	return cmp.Or(a.Line-b.Line, a.Column-b.Column)
}

// Locate sets the line and column of each finding's pointer in the card as it was served.
func (c *Card) Locate(findings []finding.Finding) {
	if len(findings) == 0 {
		return
	}

	pointers := make([]string, len(findings))
	for i := range findings {
		pointers[i] = findings[i].Pointer
	}

	for i, position := range jsondoc.Positions(c.text, pointers) {
		findings[i].Line = position.Line
		findings[i].Column = position.Column
	}
}

// checker finds the flaws that reading does not come across. It runs on demand, so that reading stays cheap.
type checker struct {
	*reader
	// modes holds every mode that the card lists, by ModeKey.
	modes            map[string]bool
	usesNamedSchemas bool
}

// check runs all the checks on a card that has been read.
func check(r *reader) []finding.Trial {
	c := &checker{reader: r, modes: map[string]bool{}}
	c.checkStructure() // It also collects the modes, which checkExtensions needs.
	c.checkVersions()
	c.checkAddresses()
	c.checkSkillIDs()
	c.checkRequirements()
	c.checkExtensions()
	c.checkSchemas()

	secrets := scanValues(c.findingSet, c.card.Doc)
	return c.buildTrials(newMask(secrets))
}

const (
	maxMessage = 400
	// maxFix has room for all the steps of an upgrade.
	maxFix = 1500
)

// buildTrials completes the findings, and makes a trial of each rule that was checked.
func (c *checker) buildTrials(mask func(string) string) []finding.Trial {
	var trials []finding.Trial
	var all []finding.Finding
	for _, general := range slices.Concat(Rules, lint.Rules) {
		findings, wasChecked := c.byRule[general.ID]
		if !wasChecked {
			continue
		}

		rule := c.forClaimedVersion(general)
		for _, found := range findings {
			if found.Section == general.Section {
				found.Section = rule.Section
			}
			found.Message = human.Line(mask(found.Message), maxMessage)
			found.Fix = human.Line(mask(found.Fix), maxFix)
			found.Evidence = evidenceAt(c.card.Doc, found.Pointer, mask)
			all = append(all, found)
		}

		trials = append(trials, finding.Trial{Rule: rule, Findings: findings})
	}

	// Locating takes a pass over the card, so locate all findings at once and then copy them back.
	c.card.Locate(all)
	for _, trial := range trials {
		copied := copy(trial.Findings, all)
		all = all[copied:]

		slices.SortStableFunc(trial.Findings, comparePositions)
		if c.isTruncated(trial.Rule) {
			trial.Findings[maxPerRule-1].Message += " (more of this kind are not listed)"
		}
	}

	return trials
}

// forClaimedVersion makes a rule cite the section of the version that the card claims.
func (c *checker) forClaimedVersion(rule finding.Rule) finding.Rule {
	switch {
	case c.isSite && citesSpecification(rule):
		return withSection(rule, siteSection)
	case !c.isSite && !c.claim.isCurrent:
		return rule.ForLegacy()
	default:
		return rule
	}
}

// citesSpecification reports whether a rule's section is one of the A2A specification.
func citesSpecification(rule finding.Rule) bool {
	return strings.HasPrefix(rule.Section, "§")
}
