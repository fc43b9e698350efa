package card

import (
	"slices"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// notes are what the reader leaves for the judge, so that reading stays cheap.
type notes struct {
	claim claim
	// moved holds the fields that were found elsewhere, by the pointer at which they belong.
	moved     map[string]place
	addresses []place
	schemes   place
	named     place
	entries   []skillEntry
	published []publishedSchema
	examples  []dataExample
}

// judge finds the flaws that reading does not come across.
type judge struct {
	*reader
	// modes holds every mode that the card lists, by modeKey.
	modes     map[string]bool
	usesNamed bool
	secrets   []string
}

// Trials tries each rule that applies to the card or its schemas. The first call does the work.
func (c *Card) Trials() []finding.Trial {
	if c.trials == nil {
		return nil
	}

	trials := slices.Clone(c.trials())
	for i := range trials {
		trial := &trials[i]
		trial.Findings = slices.Clone(trial.Findings)
		if trial.Rule.ID == ruleRemote.ID || trial.Rule.ID == ruleUnchecked.ID {
			var reasons []string
			for _, found := range trial.Findings {
				reasons = append(reasons, found.Message)
			}
			trial.Findings = nil
			trial.Skipped = strings.Join(reasons, "; ")
		}
	}

	return trials
}

// Findings lists the findings of the Trials, worst first, with a note on each schema that they skip.
func (c *Card) Findings() (findings []finding.Finding) {
	if c.trials != nil {
		for _, trial := range c.trials() {
			findings = append(findings, trial.Findings...)
		}
	}

	slices.SortStableFunc(findings, byPlace)
	finding.Sort(findings)
	return findings
}

func byPlace(a, b finding.Finding) int {
	return slices.Compare([]int{a.Line, a.Column}, []int{b.Line, b.Column})
}

// Locate gives findings the line and column of their pointers in the card as it was served.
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

func (r *reader) judge() []finding.Trial {
	j := &judge{reader: r, modes: map[string]bool{}}
	j.structure()
	j.versions()
	j.addressesUseTLS()
	j.skillIDs()
	j.requirementsAreDeclared()
	j.extensions()
	j.schemas()
	j.everyValue()
	return j.verdict()
}

const maxMessage = 400

// verdict completes the findings, and gives each rule its own.
func (j *judge) verdict() (trials []finding.Trial) {
	var all []finding.Finding
	mask := j.mask()
	for _, general := range slices.Concat(Rules, schema.Rules) {
		findings, tried := j.byRule[general.ID]
		if !tried {
			continue
		}

		rule := j.asItApplies(general)
		for _, found := range findings {
			if found.Section == general.Section {
				found.Section = rule.Section
			}
			found.Message, found.Fix = human.Line(mask(found.Message), maxMessage), human.Line(mask(found.Fix), maxMessage)
			found.Evidence = evidence(j.card.Doc, found.Pointer, mask)
			all = append(all, found)
		}

		trials = append(trials, finding.Trial{Rule: rule, Findings: findings})
	}

	j.card.Locate(all)
	for _, trial := range trials {
		all = all[copy(trial.Findings, all):]
		slices.SortStableFunc(trial.Findings, byPlace)
		if j.cut[trial.Rule.ID] {
			trial.Findings[maxPerRule-1].Message += " (more of this kind are not listed)"
		}
	}

	return trials
}

// asItApplies gives a rule the section of the version that the card claims.
func (j *judge) asItApplies(rule finding.Rule) finding.Rule {
	switch {
	case j.site && strings.HasPrefix(rule.Section, "§"):
		return under(siteSection, rule)
	case !j.site && !j.claim.current:
		return rule.InLegacy()
	}
	return rule
}
