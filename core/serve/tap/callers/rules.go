package callers

import "a2adesk/core/base/finding"

// Rules lists the flaws that one call, or a few to one agent, can show.
var Rules finding.Table

var (
	ruleMalformed = Rules.Add(finding.Rule{
		ID:       "caller-malformed",
		Severity: finding.Error,
		Section:  "§5.7",
		Legacy:   "§6.11.1",
		Demand:   "A call is well-formed, and has its required fields.",
		Fix:      "Build the request with an A2A SDK, or compare it with one that A2A Desk sends.",
	})
	ruleVersion = Rules.Add(finding.Rule{
		ID:       "caller-wrong-version",
		Severity: finding.Error,
		Section:  "§3.6",
		Demand:   "A call's A2A-Version, its body and the card's interface are of one version.",
		Fix:      "Write the call in a version that the card offers, and name that version in A2A-Version.",
	})
	ruleExtension = Rules.Add(finding.Rule{
		ID:       "caller-required-extension",
		Severity: finding.Error,
		Section:  "§3.3.4",
		Legacy:   "§5.5.2",
		Demand:   "A message asks for each extension that the card requires.",
		Fix:      "List its URI in the A2A-Extensions header, which is X-A2A-Extensions in 0.3.",
	})
	ruleUnknownSkill = Rules.Add(finding.Rule{
		ID:       "caller-unknown-skill",
		Severity: finding.Warning,
		Demand:   "A skill that a message names is on the card.",
		Fix:      "Name one of the card's skills by its id.",
	})
	ruleInputSchema = Rules.Add(finding.Rule{
		ID:       "caller-input-schema",
		Severity: finding.Error,
		Section:  "JSON Schema",
		Demand:   "A message's data follows its skill's input schema.",
		Fix:      "Send data that the schema accepts, or correct the schema on the card.",
	})
	ruleSentTwice = Rules.Add(finding.Rule{
		ID:       "caller-sent-twice",
		Severity: finding.Warning,
		Section:  "§3.3.1",
		Demand:   "A message is sent again only if it was refused, or its answer was lost.",
		Fix:      "Send it once and follow its task: agents need not notice duplicates. Give each new message a new id.",
	})
	ruleRetryAfter = Rules.Add(finding.Rule{
		ID:       "caller-retry-after",
		Severity: finding.Warning,
		Section:  "RFC 9110 §10.2.3",
		Demand:   "A refused call is not repeated before its Retry-After has passed.",
		Fix:      "Wait for as long as Retry-After says before trying again.",
	})
)
