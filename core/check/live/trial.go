package live

import (
	"fmt"
	"slices"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
)

const (
	maxFindings       = 5
	maxEvidenceLength = 400
	// maxExcerptLength is how much of an agent's text a finding's message quotes.
	maxExcerptLength = 120

	reasonCancelled      = "The check was cancelled."
	reasonSendNotAllowed = "It needs more than reading, which only a live check does."
)

// trial is one probe running on one interface.
type trial struct {
	caller
	result finding.Trial
}

func runTrial(s *session, p probe) finding.Trial {
	start := time.Now()
	t := &trial{
		caller: s.newCaller(p.ID),
		result: finding.Trial{Rule: p.Rule, Subject: s.subject},
	}

	t.result.Skipped = cannotStartReason(s, p)
	if t.result.Skipped == "" {
		p.try(t)
	}

	switch {
	case len(t.result.Findings) > 0:
		t.result.Skipped = ""
	case t.result.Skipped != "" && s.ctx.Err() != nil:
		t.result.Skipped = reasonCancelled
	}

	t.result.Took = time.Since(start)

	return t.result
}

// cannotStartReason says why a probe cannot start. It is empty if the probe can.
func cannotStartReason(s *session, p probe) string {
	isCardSession := s.baseline == nil
	testsReach := p.ID == reachProbe.ID || p.ID == siteReachProbe.ID

	switch {
	case s.ctx.Err() != nil:
		return reasonCancelled
	case p.needsSend && !s.AllowSend:
		return reasonSendNotAllowed
	case isCardSession || testsReach || p.judgesSilence:
		return ""
	case s.baseline().needsSignIn && p.anonymous:
		return ""
	default:
		return unreachableReason(s)
	}
}

// skip records why some or all of the rule could not be tested. The first reason is kept, and any finding
// overrides it.
func (t *trial) skip(format string, args ...any) {
	if t.result.Skipped == "" {
		t.result.Skipped = fmt.Sprintf(format, args...)
	}
}

// skipFor skips the trial if reason is not empty, and reports whether it did.
func (t *trial) skipFor(reason string) bool {
	if reason == "" {
		return false
	}

	t.skip("%s", reason)
	return true
}

// linkTraffic links the trial to a response's exchange, unless it is already linked to a finding's.
// The trial's own exchanges take priority over those of shared steps.
func (t *trial) linkTraffic(resp *response) {
	if len(t.result.Findings) > 0 {
		return
	}
	if t.result.Topic == "" || resp.topic == t.topic {
		t.result.Topic = resp.topic
	}
}

// requireResponse reports whether a response can be judged, and skips the trial if not.
func (t *trial) requireResponse(resp *response) bool {
	t.linkTraffic(resp)
	return !t.skipFor(resp.skipReason)
}

// requireTask reports whether a send gave a task, and skips the trial if not.
func (t *trial) requireTask(resp *response) bool {
	t.linkTraffic(resp)
	return !t.skipFor(resp.noTaskReason())
}

// report adds a finding about a response as a whole.
func (t *trial) report(resp *response, format string, args ...any) {
	t.reportAt(resp.lastNode(), format, args...)
}

// reportAt adds a finding about one value in a frame. A repeated message is dropped.
func (t *trial) reportAt(at node, format string, args ...any) {
	found := t.result.Rule.At(at.pointer, fmt.Sprintf(format, args...))
	found.Evidence = human.Line(at.evidence, maxEvidenceLength)

	earlier := t.result.Findings
	if len(earlier) == 0 {
		t.result.Topic = at.topic
	}

	isRepeat := slices.ContainsFunc(earlier, func(f finding.Finding) bool { return f.Message == found.Message })
	if len(earlier) < maxFindings && !isRepeat {
		t.result.Findings = append(t.result.Findings, found)
	}
}

// expectError makes a call, which must fail with its wantError. The subject starts the finding's message.
func (t *trial) expectError(subject string, call testCall) {
	t.checkError(subject, t.do(call))
}

// checkError is expectError for a call that has already been made.
func (t *trial) checkError(subject string, resp *response) {
	if !t.requireResponse(resp) || resp.isError(resp.wantError) {
		return
	}

	wantCode := allowedCodes(t.target.Binding, resp.wantError)[0]
	t.reportAt(resp.errorNode(), "%s gave %s, not %s (%s)", subject, resp.outcome(), resp.wantError, wantCode)
}

// checkValidationError accepts any client error, since the specification gives only examples of codes for
// an invalid request.
func (t *trial) checkValidationError(subject string, resp *response) {
	if t.requireResponse(resp) && !resp.isClientError() {
		t.reportAt(resp.errorNode(), "%s gave %s, not a validation error", subject, resp.outcome())
	}
}

// review passes each response so far to judge, which reports whether the rule applied to it.
// If it applied to none, the trial is skipped for skipReason.
func (t *trial) review(skipReason string, judge func(*response) bool) {
	applied := false
	for _, resp := range t.reviewableResponses() {
		if judge(resp) {
			applied = true
			t.linkTraffic(resp)
		}
	}

	if !applied {
		t.skip("%s", skipReason)
	}
}

// reviewSends is review for a rule about the results of messages. If the agent accepted no message, that
// replaces skipReason.
func (t *trial) reviewSends(skipReason string, judge func(*response) bool) {
	if reason := t.firstSend().failureReason(); reason != "" {
		skipReason = reason
	}
	t.review(skipReason, judge)
}

func excerpt(text string) string {
	return human.Line(text, maxExcerptLength)
}
