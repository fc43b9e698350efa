package suite

import (
	"a2adesk/core/base/finding"
)

// Rules are the ways in which a case can fail.
var Rules finding.Table

var (
	ruleCase  = addRule("suite-case", "A case can be sent, and each of its answers is asked for")
	ruleState = addRule("suite-state", "A case ends in the state, or with the error, that it expects")
	ruleValue = addRule("suite-value",
		"The result has each value that a case expects, and each number is in its range")
	ruleText = addRule("suite-text",
		"The answer has each text and pattern that a case expects, and none that it forbids")
	ruleSchema       = addRule("suite-schema", "The result matches the schema that a case gives")
	ruleOutputSchema = addRule("suite-output-schema", "The result matches the output schema, if a case expects that")
	ruleFile         = addRule("suite-file", "The result has each file that a case expects")
	ruleTools        = addRule("suite-tools", "The agent calls the tools that a case expects, and none that it forbids")
	ruleTokens       = addRule("suite-tokens", "A turn uses as many tokens as its case allows")
	ruleAnyOf        = addRule("suite-any-of", "One of a case's alternatives holds")
	ruleKeep         = addRule("suite-keep", "The result has each value that a case keeps for a later turn")
	ruleTime         = addRule("suite-time", "A case ends in the time that it allows")
	ruleRate         = addRule("suite-pass-rate", "Enough of a case's repeats pass")
)

func addRule(id, demand string) finding.Rule {
	return Rules.Add(finding.Rule{
		ID:       id,
		Severity: finding.Error,
		Demand:   demand,
		Fix:      "Correct the agent or, if it is right, the case.",
	})
}
