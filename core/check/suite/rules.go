package suite

import (
	"a2adesk/core/base/finding"
)

// Rules are the ways in which a case can fail.
var Rules finding.Table

var (
	ruleCase   = addRule("suite-case", "A case can be sent, and each of its answers is asked for")
	ruleState  = addRule("suite-state", "A case ends in the state, or with the error, that it expects")
	ruleValue  = addRule("suite-value", "The result has each value that a case expects")
	ruleText   = addRule("suite-text", "The result has each text that a case expects")
	ruleSchema = addRule("suite-output-schema", "The result matches the output schema, if a case expects that")
	ruleTime   = addRule("suite-time", "A case ends in the time that it allows")
)

func addRule(id, demand string) finding.Rule {
	return Rules.Add(finding.Rule{
		ID:       id,
		Severity: finding.Error,
		Demand:   demand,
		Fix:      "Correct the agent or, if it is right, the case.",
	})
}
