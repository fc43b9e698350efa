// Package callers judges the programs that call tapped agents.
package callers

import (
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/serve/tap/sent"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// Judge is a recorder.Judge. It remembers only the latest calls, and nothing of what they say but hashes.
type Judge struct {
	repeats repeats
}

// NewJudge returns a judge that has seen no call.
func NewJudge() *Judge { return &Judge{repeats: newRepeats()} }

// verdict collects the flaws of one call.
type verdict struct {
	*relay.Call
	// request is nil unless the call has a message that can be read.
	request  *sent.Request
	findings []finding.Finding
}

func (v *verdict) report(rule finding.Rule, pointer, format string, args ...any) {
	v.findings = append(v.findings, ruleFor(v.Call, rule).At(pointer, fmt.Sprintf(format, args...)))
}

// ruleFor returns a rule with its section in the call's version, if that has one.
func ruleFor(call *relay.Call, rule finding.Rule) finding.Rule {
	if rule.Legacy != "" && call.Target.Dialect() == protocol.V03 {
		return rule.ForLegacy()
	}

	return rule
}

// Begin implements recorder.Judge.
func (j *Judge) Begin(call *relay.Call) (skillID string, findings []finding.Finding) {
	v := verdict{Call: call}
	if call.Operation.SendsMessage() {
		v.request = sent.Read(call.Target, call.Body)
	}

	v.checkForm()
	v.checkVersion()

	if v.request != nil {
		v.checkExtensions()
		skillID = v.checkSkill(j.repeats.continuesTask(call, v.request))
	}

	j.repeats.begin(&v)
	return skillID, v.findings
}

// Answered implements recorder.Judge.
func (j *Judge) Answered(call *relay.Call, response relay.Response) {
	j.repeats.answered(call, response)
}

// Ended implements recorder.Judge.
func (j *Judge) Ended(call *relay.Call, ending relay.Ending, lastFrame string) []finding.Finding {
	return j.repeats.ended(call, ending, lastFrame)
}

func (v *verdict) checkExtensions() {
	for _, extension := range v.Agent.Card.Extensions {
		if extension.Required && !slices.Contains(v.askedExtensions(), extension.URI) {
			const format = "The caller does not ask for the extension %s, which the card requires"
			v.report(ruleExtension, "", format, human.Line(extension.URI, 200))
		}
	}
}

func (v *verdict) askedExtensions() (uris []string) {
	for _, list := range slices.Concat(v.serviceParam("A2a-Extensions"), v.serviceParam("X-A2a-Extensions")) {
		for uri := range strings.SplitSeq(list, ",") {
			uris = append(uris, strings.TrimSpace(uri))
		}
	}

	return uris
}

// checkSkill judges a message against its skill, and returns that skill's id, or "".
func (v *verdict) checkSkill(continuesTask bool) string {
	c := v.Agent.Card
	skill := v.request.Skill(c, sent.NoRouter)

	if named := v.request.NamedSkill(); skill == nil && named != "" {
		if !c.Extended { // That card may have it.
			const format = "The caller names the skill %q, which the card does not have"
			v.report(ruleUnknownSkill, "", format, human.Line(named, 80))
		}
		return ""
	}

	// A later turn answers the task's question, which has a schema of its own.
	// The decoder takes a malformed part for data.
	if !continuesTask && v.request.Findings == nil {
		v.checkData(skill)
	}

	return idOf(skill)
}

func idOf(skill *card.Skill) string {
	if skill == nil {
		return ""
	}

	return skill.ID
}
