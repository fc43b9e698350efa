package schema

import "a2adesk/core/base/finding"

// Rules lists what Load and Flaws hold a schema to.
var Rules finding.Table

func rule(id string, severity finding.Severity, demand, fix string) finding.Rule {
	return Rules.Add(finding.Rule{ID: id, Severity: severity, Section: "JSON Schema", Demand: demand, Fix: fix})
}

var (
	ruleKeyword = rule("schema-invalid-keyword", finding.Error, "Each keyword's value is valid for the schema's draft",
		"Give the keyword a value that its draft allows, or remove it. It is ignored here, but other validators reject the whole schema.")
	ruleRespelt = rule("schema-misspelt-value", finding.Error, "Types, numbers and booleans are spelt as JSON Schema spells them",
		"Write the value as it is read here. Other validators reject the whole schema.")
	ruleRef = rule("schema-unresolved-ref", finding.Error, "Each reference leads to a schema",
		"Correct the reference, or put its target under $defs. Until then any value is accepted there.")
	ruleExternalRef = rule("schema-external-ref", finding.Warning, "A schema refers to no other document",
		"Copy the target under $defs and refer to it there. Few clients fetch references, and the rest accept any value or refuse the schema.")
	rulePattern = rule("schema-bad-pattern", finding.Error, "Patterns compile",
		"Write an ECMAScript regular expression, with each backslash doubled for JSON. Until then it is ignored.")
	ruleDraft = rule("schema-unknown-draft", finding.Warning, "$schema names a known draft",
		"Name a draft from 4 to 2020-12, such as https://json-schema.org/draft/2020-12/schema.")
	ruleDialect = rule("schema-foreign-keyword", finding.Warning, "Keywords belong to the schema's draft",
		"Say it in the way of the schema's draft, or name another draft in $schema.")
	ruleMisspelt = rule("schema-misspelt-keyword", finding.Warning, "No keyword is misspelt",
		"Correct the spelling: validators pass over a keyword that they do not know. If it is one of your own, start it with x-.")
	ruleIdle = rule("schema-idle-keyword", finding.Warning, "Each constraint can apply to the type beside it",
		"Use the keyword for that type: minimum for numbers, minLength for text, minItems for lists. Or correct the type.")
	ruleFormat = rule("schema-misspelt-format", finding.Info, "No format is a near miss of a standard one",
		"Use the standard name: validators pass over a format that they do not know.")
	ruleUndefined = rule("schema-required-undefined", finding.Warning, "Each required name is defined",
		"Define it under properties, or correct or remove the name. Callers cannot tell what to send for it.")
	ruleImpossible = rule("schema-unsatisfiable", finding.Error, "Some value can meet each set of constraints",
		"Loosen or remove one of the constraints that conflict.")
	ruleDefault = rule("schema-bad-default", finding.Warning, "Defaults pass their own schema",
		"Change the default or the schema. For a field that has no default, leave the keyword out rather than write null.")
	ruleExample = rule("schema-bad-example", finding.Warning, "Examples pass their own schema",
		"Change the example or the schema. People and models copy examples.")
	ruleChoice = rule("schema-bad-choice", finding.Error, "The values of enum and const pass their own schema",
		"Remove the value, or widen the type and bounds beside it. As it stands it can never be sent.")
)
