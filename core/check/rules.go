package check

import (
	"errors"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/check/contract"
	"a2adesk/core/check/live"
	"a2adesk/core/check/static"
	"a2adesk/core/check/suite"
)

var ruleUnreadable = finding.Rule{
	ID:       "card-unreadable",
	Severity: finding.Error,
	Section:  "§8.1",
	Demand:   "The card can be had, is JSON, and is an agent's card",
	Fix:      "Correct it; nothing else can be checked until then.",
}

var ruleNothingTried = finding.Rule{
	ID:       "check-nothing-tried",
	Severity: finding.Error,
	Demand:   "At least one of the checks that were asked for could be tried.",
	Fix:      "Remove the reason for skipping, or ask for other checks.",
}

// These rules only stand for a whole group that was skipped.
var (
	ruleProtocolGroup = finding.Rule{ID: "protocol", Demand: "The agent keeps the protocol's rules"}
	ruleContractGroup = finding.Rule{ID: "contract", Demand: "Each skill keeps to its schemas"}
)

// Rules returns a group's rules.
func Rules(group Group) []finding.Rule {
	switch group {
	case Card, Schemas:
		all := append([]finding.Rule{ruleUnreadable}, static.Rules...)
		return slices.DeleteFunc(all, func(rule finding.Rule) bool { return groupOfStaticRule(rule) != group })
	case Protocol:
		return append([]finding.Rule{ruleNothingTried}, live.Rules...)
	case Contract:
		return contract.Rules
	case Suite:
		return suite.Rules
	default:
		return nil
	}
}

func groupOfStaticRule(rule finding.Rule) Group {
	if strings.HasPrefix(rule.ID, "schema-") {
		return Schemas
	}

	return Card
}

// FindRule returns the built-in rule with an id.
func FindRule(id string) (finding.Rule, bool) {
	for _, group := range Groups {
		for _, rule := range Rules(group) {
			if rule.ID == id {
				return rule, true
			}
		}
	}

	return finding.Rule{}, false
}

// RuleIDs returns the id of each built-in rule.
func RuleIDs() []string {
	var ids []string
	for _, group := range Groups {
		for _, rule := range Rules(group) {
			ids = append(ids, rule.ID)
		}
	}

	return ids
}

// UnreadableCardReport returns the report on a plan whose card could not be read.
func UnreadableCardReport(plan Plan, err error) Report {
	found := ruleUnreadable.At("", fault.From(err).Message)
	if syntaxErr, ok := errors.AsType[*jsondoc.SyntaxError](err); ok {
		found.Line = syntaxErr.Line
		found.Column = syntaxErr.Column
	}

	trial := finding.Trial{Rule: ruleUnreadable, Findings: []finding.Finding{found}}
	report := Report{Source: plan.Source, Identity: plan.Identity, Started: time.Now()}

	policy := plan.policy()
	report.Trials = []Trial{policy.adjust(&report, Trial{Trial: trial, Group: Card})}

	return report
}
