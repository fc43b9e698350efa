package contract

import "a2adesk/core/base/finding"

// Rules lists what the contract tests can find.
var Rules finding.Table

var (
	ruleValidRefused = Rules.Add(finding.Rule{
		ID:       "contract-valid-refused",
		Severity: finding.Error,
		Demand:   "An input that passes the skill's schema is not refused as invalid.",
		Fix:      "Accept it, or state the rule that it breaks in the input schema.",
	})
	ruleValidCrashes = Rules.Add(finding.Rule{
		ID:       "contract-valid-crashes",
		Severity: finding.Error,
		Demand:   "An input that passes the skill's schema causes no internal error.",
		Fix: "Look in the agent's own log. " +
			"If the work cannot be done, end the task as rejected and say why.",
	})
	ruleValidDeclined = Rules.Add(finding.Rule{
		ID:       "contract-valid-declined",
		Severity: finding.Warning,
		Demand:   "An ordinary valid input does not end in a rejected or failed task.",
		Fix: "If a schema can state the reason, add it. " +
			"If the value was only implausible, give the field an example.",
	})
	ruleBoundaryDeclined = Rules.Add(finding.Rule{
		ID:       "contract-boundary-declined",
		Severity: finding.Info,
		Demand:   "A valid input with an extreme or made-up value is not turned down.",
		Fix: "Such values are seldom realistic. " +
			"If a schema can state the agent's reason, add it.",
	})
	ruleInvalidAccepted = Rules.Add(finding.Rule{
		ID:       "contract-invalid-accepted",
		Severity: finding.Error,
		Demand:   "An input that breaks the skill's schema does not end in a completed task.",
		Fix:      "Validate the input and refuse it with InvalidParamsError, or drop the rule from the schema.",
	})
	ruleFormatAccepted = Rules.Add(finding.Rule{
		ID:       "contract-format-accepted",
		Severity: finding.Warning,
		Section:  "JSON Schema",
		Demand:   "A string that breaks its format does not end in a completed task.",
		Fix:      "Most validators check formats only when told to. Turn that on, or check the value yourself.",
	})
	ruleNullAccepted = Rules.Add(finding.Rule{
		ID:       "contract-null-accepted",
		Severity: finding.Warning,
		Demand:   "A null in an optional field that cannot be null does not end in a completed task.",
		Fix:      "Refuse it, or allow null in the schema.",
	})
	ruleConversionAccepted = Rules.Add(finding.Rule{
		ID:       "contract-conversion-accepted",
		Severity: finding.Warning,
		Demand:   `A value in the wrong type or letter case, such as "5" for 5, does not end in a completed task.`,
		Fix: "Many frameworks convert such values unless told to be strict. " +
			"Turn that on, or allow them in the schema.",
	})
	ruleInvalidCrashes = Rules.Add(finding.Rule{
		ID:       "contract-invalid-crashes",
		Severity: finding.Error,
		Demand:   "An input that breaks the skill's schema causes no internal error.",
		Fix: "Validate the input first and refuse it with InvalidParamsError, " +
			"so that the caller knows not to retry.",
	})
	ruleResultBreaks = Rules.Add(finding.Rule{
		ID:       "contract-result-breaks-schema",
		Severity: finding.Error,
		Demand:   "A completed task's data passes the skill's output schema.",
		Fix:      "Correct the result, or the skill's output schema.",
	})
	ruleResultMissing = Rules.Add(finding.Rule{
		ID:       "contract-result-has-no-data",
		Severity: finding.Warning,
		Demand:   "A skill with an output schema completes its tasks with data.",
		Fix:      "Return the result as a data part.",
	})
	ruleNoAnswer = Rules.Add(finding.Rule{
		ID:       "contract-no-answer",
		Severity: finding.Error,
		Demand:   "Every input is answered in time, and the agent stays up.",
		Fix:      "Look in the agent's own log. If it is only slow, give it a longer task timeout.",
	})
	ruleStackTrace = Rules.Add(finding.Rule{
		ID:       "contract-stack-trace",
		Severity: finding.Error,
		Demand:   "No error holds a stack trace.",
		Fix:      "Log the trace, and tell the caller only what is wrong. A trace reveals paths and libraries.",
	})
	ruleNoResult = Rules.Add(finding.Rule{
		ID:       "contract-no-result",
		Severity: finding.Error,
		Demand:   "Some valid input gives a result.",
		Fix: "Give the skill an example of an input that works, as JSON. " +
			"If it always asks first, test it with a suite and ignore this rule.",
	})
	ruleNotTried = Rules.Add(finding.Rule{
		ID:       "contract-not-tried",
		Severity: finding.Error,
		Demand:   "Each skill with an input schema can be tested.",
		Fix:      "Remove what is in the way, or name another skill to check.",
	})
)
