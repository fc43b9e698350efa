package live

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
)

const (
	maxFindings    = 5
	evidenceLength = 400
	// quoteLength is how much of an agent's text goes into a sentence of ours.
	quoteLength = 120

	stopped = "The check was cancelled."
	sendOff = "It needs a message to be sent, which a real agent may act on."
)

// trial is one probe under way on one interface.
type trial struct {
	asker
	result finding.Trial
}

func (s *session) try(p probe) finding.Trial {
	began := time.Now()
	t := &trial{s.under(p.ID), finding.Trial{Rule: p.Rule, Subject: s.subject}}
	t.result.Skipped = s.hindrance(p)
	if t.result.Skipped == "" {
		p.try(t)
	}

	switch {
	case len(t.result.Findings) > 0:
		t.result.Skipped = ""
	case t.result.Skipped != "" && s.ctx.Err() != nil:
		t.result.Skipped = stopped
	}

	t.result.Took = time.Since(began)
	return t.result
}

// hindrance says why a probe cannot begin, if it cannot.
func (s *session) hindrance(p probe) string {
	switch {
	case s.ctx.Err() != nil:
		return stopped
	case p.sends && !s.Send:
		return sendOff
	case s.reached == nil || p.ID == reachProbe.ID || p.ID == siteReachProbe.ID:
		return ""
	case s.reached().signIn && p.unsigned:
		return ""
	}

	return s.outOfReach()
}

// skip gives the reason why some or all of the rule could not be tried. A finding outweighs it.
func (t *trial) skip(format string, args ...any) {
	t.result.Skipped = cmp.Or(t.result.Skipped, fmt.Sprintf(format, args...))
}

// needs skips the trial for a reason, if there is one, and reports whether there was none.
func (t *trial) needs(lack string) bool {
	if lack != "" {
		t.skip("%s", lack)
	}
	return lack == ""
}

// cite makes an answer's exchange the one that the trial leads to, unless a finding's is.
func (t *trial) cite(a *answer) {
	if len(t.result.Findings) == 0 && (t.result.Topic == "" || a.topic == t.topic) {
		t.result.Topic = a.topic
	}
}

// heard reports whether an answer can be judged, and skips the trial if not.
func (t *trial) heard(a *answer) bool {
	t.cite(a)
	if a.obstacle != "" {
		t.skip("%s", a.obstacle)
	}
	return a.obstacle == ""
}

// flag reports a flaw in an answer as a whole.
func (t *trial) flag(a *answer, format string, args ...any) { t.flagAt(a.last(), format, args...) }

// flagAt reports a flaw at a place in a frame. The same words are said only once.
func (t *trial) flagAt(at place, format string, args ...any) {
	found := t.result.Rule.At(at.pointer, fmt.Sprintf(format, args...))
	found.Evidence = human.Line(at.evidence, evidenceLength)
	known := t.result.Findings
	if len(known) == 0 {
		t.result.Topic = at.topic
	}
	if len(known) < maxFindings && !slices.ContainsFunc(known, func(f finding.Finding) bool { return f.Message == found.Message }) {
		t.result.Findings = append(t.result.Findings, found)
	}
}

// expect asks a question that must be refused with the error that it wants.
func (t *trial) expect(what string, q question) { t.judge(what, t.ask(q)) }

func (t *trial) judge(what string, a *answer) {
	if t.heard(a) && !a.is(a.wants) {
		t.flagAt(a.errorPlace(), "%s gave %s, not %s", what, a.outcome(), t.nameOf(a.wants))
	}
}

// review judges each answer so far. The judge reports whether the rule had any bearing on it.
func (t *trial) review(otherwise string, judge func(*answer) bool) {
	bore := false
	for _, a := range t.heardSoFar() {
		if judge(a) {
			bore = true
			t.cite(a)
		}
	}

	if !bore {
		t.skip("%s", otherwise)
	}
}

func quote(text string) string { return human.Line(text, quoteLength) }
