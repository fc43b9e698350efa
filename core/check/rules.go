package check

import (
	"errors"
	"slices"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/check/contract"
	"a2adesk/core/check/live"
	"a2adesk/core/check/static"
	"a2adesk/core/check/suite"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
)

var (
	ruleUnreadable = finding.Rule{
		ID: "card-unreadable", Severity: finding.Error, Section: "§8.1", Demand: "The card can be had, is JSON, and is an agent's card", Fix: "Correct it; nothing else can be checked until then.",
	}
	// These only ever stand for a whole group that was skipped.
	ruleCalled   = finding.Rule{ID: "protocol", Demand: "The agent keeps the protocol's rules"}
	ruleContract = finding.Rule{ID: "contract", Demand: "Each skill keeps to its schemas"}
)

// Rules returns a group's.
func Rules(group Group) []finding.Rule {
	if group == Card || group == Schemas {
		return slices.DeleteFunc(append([]finding.Rule{ruleUnreadable}, static.Rules...), func(r finding.Rule) bool { return groupOfStatic(r) != group })
	}
	return map[Group]finding.Table{Protocol: live.Rules, Contract: contract.Rules, Suite: suite.Rules}[group]
}

// IsRule reports whether there is a rule with an id.
func IsRule(id string) bool {
	return slices.ContainsFunc(Groups, func(group Group) bool {
		return slices.ContainsFunc(Rules(group), func(r finding.Rule) bool { return r.ID == id })
	})
}

// Unreadable is the report on a card that could not be read.
func Unreadable(source string, err error) Report {
	found := ruleUnreadable.At("", fault.From(err).Message)
	if syntax, ok := errors.AsType[*jsondoc.SyntaxError](err); ok {
		found.Line = syntax.Line
		found.Column = syntax.Column
	}
	return Report{Source: source, Started: time.Now(), Results: []Result{{finding.Trial{Rule: ruleUnreadable, Findings: []finding.Finding{found}}, Card}}}
}

// EveryTarget returns one for each interface that can be spoken or, if the user has chosen, that one.
func EveryTarget(c *card.Card, chosen client.Target, only bool) (targets []client.Target) {
	if only {
		return []client.Target{chosen}
	}

	for _, i := range c.Interfaces {
		alone := *c
		alone.Interfaces = []card.Interface{i}
		if target, err := client.Choose(&alone, client.Preference{}); err == nil {
			targets = append(targets, target)
		}
	}

	return targets
}
