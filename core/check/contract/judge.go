package contract

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/run"
	"a2adesk/core/spec/schema"
)

// judgeResponse returns what is wrong with the response to a case, or the reason why that cannot be told.
// If no valid input was accepted, validRefusals holds the kinds of response that those got.
func judgeResponse(
	c Case,
	got response,
	validRefusals map[responseKind]bool,
) (findings []finding.Finding, skipReason string) {
	if got.kind == inconclusive || got.blocksOtherCases() {
		return nil, got.skipReason()
	}

	if rule, broken := brokenRule(c, got.kind); broken {
		return []finding.Finding{describeBreach(rule, c, got)}, ""
	}

	if c.Kind == Invalid && validRefusals[got.kind] {
		return nil, "The agent turned down every valid input in the same way, so this shows nothing"
	}

	return nil, ""
}

// brokenRule returns the rule that a conclusive kind of response to a case breaks, if any.
func brokenRule(c Case, got responseKind) (rule finding.Rule, broken bool) {
	if c.Kind == Invalid {
		switch got {
		case crashed:
			return ruleInvalidCrashes, true
		case completed:
			return c.rule(), true
		default:
			return finding.Rule{}, false
		}
	}

	switch {
	case got == crashed:
		return ruleValidCrashes, true
	case got == refused:
		return ruleValidRefused, true
	case got == declined && c.Kind == Boundary:
		return ruleBoundaryDeclined, true
	case got == declined:
		return ruleValidDeclined, true
	default:
		return finding.Rule{}, false
	}
}

func describeBreach(rule finding.Rule, c Case, got response) finding.Finding {
	verb := "passes"
	if c.Kind == Invalid {
		verb = "breaks"
	}

	found := rule.At(c.Pointer, fmt.Sprintf("The input %s the schema (%s), and %s", verb, c.Title, got.summary))
	found.Evidence = got.evidence

	return found
}

// resultRules maps the rules of a run's own findings about its results to ours.
var resultRules = map[string]finding.Rule{
	"result-breaks-schema": ruleResultBreaks,
	"result-has-no-data":   ruleResultMissing,
}

// maxResultFindings is enough to act on. A list with one mistake has it in every item.
const maxResultFindings = 5

// judgeResults compares a completed task's results with the output schema.
func judgeResults(r *run.Run) (findings []finding.Finding, skipReason string) {
	uncheckedText := schema.UncheckedProblem(errors.New("")).Message

	for _, found := range r.Findings() {
		rule, isAboutResult := resultRules[found.Rule]
		if !isAboutResult || len(findings) == maxResultFindings {
			continue
		}

		if strings.Contains(found.Message, uncheckedText) {
			skipReason = found.Message
			continue
		}

		message := found.Message
		if rule == ruleResultBreaks {
			where := cmp.Or(found.Pointer, "its root")
			message = fmt.Sprintf("The result breaks the output schema at %s (%s)", where, found.Message)
		}
		findings = append(findings, rule.At(found.Pointer, message))
	}

	if len(findings) > 0 {
		return findings, ""
	}

	return nil, skipReason
}
