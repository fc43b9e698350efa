package contract

import (
	"cmp"
	"errors"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/run"
	"a2adesk/core/spec/schema"
)

// judge returns what is wrong with an answer to a case, or why that cannot be told. Blanket holds the
// outcomes of the valid inputs if none of those was accepted.
func judge(c Case, got answer, blanket map[outcome]bool) (findings []finding.Finding, skipped string) {
	found := func(rule finding.Rule) ([]finding.Finding, string) {
		stands := "passes"
		if c.Kind == Invalid {
			stands = "breaks"
		}

		flaw := rule.At(c.Pointer, "The input "+stands+" the schema ("+c.Title+"), and "+got.summary)
		flaw.Evidence = got.words
		return []finding.Finding{flaw}, ""
	}

	switch invalid := c.Kind == Invalid; {
	case got.outcome == unclear, got.outcome == skillBlocked, got.outcome == agentBlocked:
		return nil, got.reason()
	case got.outcome == crashed && invalid:
		return found(ruleInvalidCrashes)
	case got.outcome == crashed:
		return found(ruleValidCrashes)
	case invalid && got.outcome == completed:
		return found(c.rule())
	case invalid && blanket[got.outcome]:
		return nil, "The agent turned down every valid input in the same way, so this shows nothing"
	case invalid, got.outcome == completed, got.outcome == asked:
		return nil, ""
	case got.outcome == refused:
		return found(ruleValidRefused)
	case c.Kind == Boundary:
		return found(ruleBoundaryDeclined)
	}

	return found(ruleValidDeclined)
}

// resultRules gives our rule for each of a run's own findings about its results.
var resultRules = map[string]finding.Rule{"result-breaks-schema": ruleResultBreaks, "result-has-no-data": ruleResultMissing}

// maxResultFindings is enough to act on. A list with one mistake has it in every item.
const maxResultFindings = 5

// judgeResults compares a completed task with the output schema.
func judgeResults(r *run.Run) (findings []finding.Finding, skipped string) {
	unchecked := schema.Unchecked(errors.New("")).Message
	for _, flaw := range r.Findings() {
		switch rule, isOfResult := resultRules[flaw.Rule]; {
		case !isOfResult, len(findings) == maxResultFindings:
		case strings.Contains(flaw.Message, unchecked):
			skipped = flaw.Message
		case rule == ruleResultBreaks:
			findings = append(findings, rule.At(flaw.Pointer, "The result breaks the output schema at "+cmp.Or(flaw.Pointer, "its root")+" ("+flaw.Message+")"))
		default:
			findings = append(findings, rule.At(flaw.Pointer, flaw.Message))
		}
	}

	if len(findings) > 0 {
		return findings, ""
	}

	return nil, skipped
}
