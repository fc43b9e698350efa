package schema

import "a2adesk/core/base/finding"

// LoadRules lists the rules behind Schema.Findings. For every rule on schemas, see lint.Rules.
var LoadRules finding.Table

const ruleSection = "JSON Schema"

var (
	ruleInvalidKeyword = LoadRules.Add(finding.Rule{
		ID:       "schema-invalid-keyword",
		Severity: finding.Error,
		Section:  ruleSection,
		Demand:   "Each keyword's value is valid for the schema's draft",
		Fix: "Give the keyword a value that its draft allows, or remove it. " +
			"It is ignored here, but other validators reject the whole schema.",
	})
	ruleMisspeltValue = LoadRules.Add(finding.Rule{
		ID:       "schema-misspelt-value",
		Severity: finding.Error,
		Section:  ruleSection,
		Demand:   "Types, numbers and booleans are spelt as JSON Schema spells them",
		Fix:      "Write the value as it is read here. Other validators reject the whole schema.",
	})
	ruleUnresolvedRef = LoadRules.Add(finding.Rule{
		ID:       "schema-unresolved-ref",
		Severity: finding.Error,
		Section:  ruleSection,
		Demand:   "Each reference leads to a schema",
		Fix:      "Correct the reference, or put its target under $defs. Until then any value is accepted there.",
	})
	ruleExternalRef = LoadRules.Add(finding.Rule{
		ID:       "schema-external-ref",
		Severity: finding.Warning,
		Section:  ruleSection,
		Demand:   "A schema refers to no other document",
		Fix: "Copy the target under $defs and refer to it there. " +
			"Few clients fetch references, and the rest accept any value or refuse the schema.",
	})
	ruleBadPattern = LoadRules.Add(finding.Rule{
		ID:       "schema-bad-pattern",
		Severity: finding.Error,
		Section:  ruleSection,
		Demand:   "Patterns compile",
		Fix: "Write an ECMAScript regular expression, with each backslash doubled for JSON. " +
			"Until then it is ignored.",
	})
	ruleUnknownDraft = LoadRules.Add(finding.Rule{
		ID:       "schema-unknown-draft",
		Severity: finding.Warning,
		Section:  ruleSection,
		Demand:   "$schema names a known draft",
		Fix:      "Name a draft from 4 to 2020-12, such as https://json-schema.org/draft/2020-12/schema.",
	})
	// RuleForeignKeyword is exported because package lint reports it too.
	RuleForeignKeyword = LoadRules.Add(finding.Rule{
		ID:       "schema-foreign-keyword",
		Severity: finding.Warning,
		Section:  ruleSection,
		Demand:   "Keywords belong to the schema's draft",
		Fix:      "Say it in the way of the schema's draft, or name another draft in $schema.",
	})
)
