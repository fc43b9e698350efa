package check

import (
	"path"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// Policy is how a workspace wants its agents judged. It does not change once it is in use.
type Policy struct {
	Ignores []Ignore
	// Severities are applied in order, so the last one that selects a finding decides.
	Severities []SeverityChange
	HouseRules []HouseRule
	// Baseline may be nil.
	Baseline *Baseline
}

// Selector picks findings by patterns, in which * stands for any text. An empty pattern allows everything.
type Selector struct {
	Rule string
	// Agent is a name in the workspace, or on a card.
	Agent string
	// Path is a JSON Pointer, and File is the path of a card's file. Each also selects all that is under it, and in
	// each, ** stands for any number of levels.
	Path string
	File string
}

// Ignore drops findings.
type Ignore struct {
	Selector
	Reason string
}

// SeverityChange gives findings another severity.
type SeverityChange struct {
	Selector
	Severity finding.Severity
}

// ValidateRulePattern returns an error unless a pattern selects a built-in rule, or one of some house rules.
func ValidateRulePattern(pattern string, houseRuleIDs []string) error {
	ids := append(RuleIDs(), houseRuleIDs...)
	if slices.ContainsFunc(ids, func(id string) bool { return matches(pattern, id) }) {
		return nil
	}

	unknown := fault.New(fault.Usage, "There is no rule %q", human.Line(pattern, 80))
	if closest := human.ClosestWord(pattern, ids); closest != "" {
		unknown.Message += "; did you mean " + closest + "?"
	}

	return unknown
}

// HouseRuleIDs returns the id of each house rule.
func (p *Policy) HouseRuleIDs() []string {
	var ids []string
	for _, rule := range p.HouseRules {
		ids = append(ids, rule.ID)
	}

	return ids
}

// adjust applies the ignores and the severities to one of a report's trials.
// A trial with nothing left counts as skipped, since it has not passed.
func (p *Policy) adjust(report *Report, trial Trial) Trial {
	// A rule that is ignored everywhere in this card is skipped even if it has no finding.
	ignore, isIgnored := p.ignoreFor(report, finding.Finding{Rule: trial.Rule.ID})

	var kept []finding.Finding
	for _, found := range trial.Findings {
		if dropping, isDropped := p.ignoreFor(report, found); isDropped {
			ignore = dropping
			isIgnored = true
			trial.Ignored++
			continue
		}

		for _, change := range p.Severities {
			if change.selects(report, found) {
				found.Severity = change.Severity
			}
		}
		kept = append(kept, found)
	}

	trial.Findings = kept
	if isIgnored && len(kept) == 0 {
		trial.Skipped = strings.TrimSpace(reasonIgnored + " " + ignore.Reason)
	}

	return trial
}

const reasonIgnored = "Its rule is ignored."

func (p *Policy) ignoreFor(report *Report, found finding.Finding) (Ignore, bool) {
	for _, ignore := range p.Ignores {
		if ignore.selects(report, found) {
			return ignore, true
		}
	}

	return Ignore{}, false
}

func (s Selector) selects(report *Report, found finding.Finding) bool {
	return (s.Rule == "" || matches(s.Rule, found.Rule)) &&
		s.selectsAgent(report) &&
		s.selectsFile(report.File) &&
		(s.selectsPointer(found.Pointer) || s.selectsPointer(found.Path))
}

func (s Selector) selectsAgent(report *Report) bool {
	if alias, isAlias := strings.CutPrefix(s.Agent, "@"); isAlias {
		return report.Alias != "" && matches(alias, report.Alias)
	}

	return s.Agent == "" || matches(s.Agent, report.Alias) || matches(s.Agent, report.Name)
}

func (s Selector) selectsFile(file string) bool {
	if s.File == "" {
		return true
	}

	return file != "" && covers(strings.Split(path.Clean(s.File), "/"), strings.Split(file, "/"))
}

func (s Selector) selectsPointer(pointer string) bool {
	return covers(jsondoc.SplitPointer(strings.TrimSuffix(s.Path, "/")), jsondoc.SplitPointer(pointer))
}

// matches reports whether a whole text fits a pattern, in which only * is special.
func matches(pattern, text string) bool {
	return fits([]byte(pattern), []byte(text), '*', func(a, b byte) bool { return a == b })
}

// covers reports whether a path is at or under a pattern. Both are split into their levels.
func covers(pattern, levels []string) bool {
	const anyLevels = "**"
	return fits(append(pattern, anyLevels), levels, anyLevels, matches)
}

// fits matches items to a pattern in which a wildcard stands for any run of them. It only ever goes back to the last
// wildcard, so no pattern can make it slow.
func fits[T comparable](pattern, items []T, wildcard T, same func(wanted, item T) bool) bool {
	next := 0
	afterWildcard := -1
	retryFrom := 0

	for i := 0; i < len(items); {
		switch {
		case next < len(pattern) && pattern[next] == wildcard:
			next++
			afterWildcard = next
			retryFrom = i
		case next < len(pattern) && same(pattern[next], items[i]):
			next++
			i++
		case afterWildcard >= 0:
			retryFrom++
			next = afterWildcard
			i = retryFrom
		default:
			return false
		}
	}

	return !slices.ContainsFunc(pattern[next:], func(wanted T) bool { return wanted != wildcard })
}
