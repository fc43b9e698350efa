package lint

import (
	"slices"

	"a2adesk/core/base/finding"
	"a2adesk/core/spec/schema"
)

// Rules lists every rule that Check may report: those of schema.Load, and then its own.
var Rules = slices.Clone(schema.LoadRules)

const ruleSection = "JSON Schema"

var (
	ruleMisspeltKeyword = Rules.Add(finding.Rule{
		ID:       "schema-misspelt-keyword",
		Severity: finding.Warning,
		Section:  ruleSection,
		Demand:   "No keyword is misspelt",
		Fix: "Correct the spelling: validators pass over a keyword that they do not know. " +
			"If it is one of your own, start it with x-.",
	})
	ruleIdleKeyword = Rules.Add(finding.Rule{
		ID:       "schema-idle-keyword",
		Severity: finding.Warning,
		Section:  ruleSection,
		Demand:   "Each constraint can apply to the type beside it",
		Fix: "Use the keyword for that type: minimum for numbers, minLength for text, minItems for lists. " +
			"Or correct the type.",
	})
	ruleMisspeltFormat = Rules.Add(finding.Rule{
		ID:       "schema-misspelt-format",
		Severity: finding.Info,
		Section:  ruleSection,
		Demand:   "No format is a near miss of a standard one",
		Fix:      "Use the standard name: validators pass over a format that they do not know.",
	})
	ruleRequiredUndefined = Rules.Add(finding.Rule{
		ID:       "schema-required-undefined",
		Severity: finding.Warning,
		Section:  ruleSection,
		Demand:   "Each required name is defined",
		Fix: "Define it under properties, or correct or remove the name. " +
			"Callers cannot tell what to send for it.",
	})
	ruleUnsatisfiable = Rules.Add(finding.Rule{
		ID:       "schema-unsatisfiable",
		Severity: finding.Error,
		Section:  ruleSection,
		Demand:   "Some value can meet each set of constraints",
		Fix:      "Loosen or remove one of the constraints that conflict.",
	})
	ruleBadDefault = Rules.Add(finding.Rule{
		ID:       "schema-bad-default",
		Severity: finding.Warning,
		Section:  ruleSection,
		Demand:   "Defaults pass their own schema",
		Fix: "Change the default or the schema. " +
			"For a field that has no default, leave the keyword out rather than write null.",
	})
	ruleBadExample = Rules.Add(finding.Rule{
		ID:       "schema-bad-example",
		Severity: finding.Warning,
		Section:  ruleSection,
		Demand:   "Examples pass their own schema",
		Fix:      "Change the example or the schema. People and models copy examples.",
	})
	ruleBadChoice = Rules.Add(finding.Rule{
		ID:       "schema-bad-choice",
		Severity: finding.Error,
		Section:  ruleSection,
		Demand:   "The values of enum and const pass their own schema",
		Fix:      "Remove the value, or widen the type and bounds beside it. As it stands it can never be sent.",
	})
)

// DisablesKeyword reports whether a finding means that a keyword does not do what its author meant.
func DisablesKeyword(found finding.Finding) bool {
	isRule := func(rule finding.Rule) bool { return rule.ID == found.Rule }
	misspellings := []finding.Rule{ruleMisspeltKeyword, ruleMisspeltFormat, ruleIdleKeyword}

	return slices.ContainsFunc(schema.LoadRules, isRule) || slices.ContainsFunc(misspellings, isRule)
}
