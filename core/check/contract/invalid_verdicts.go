package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// invalidVerdict is how an invalid input went.
type invalidVerdict struct {
	invalidCase
	got response
	// broken is the rule that the response breaks. It is nil if the input passed.
	broken *finding.Rule
}

// rule returns the rule that a case tests.
func (c invalidCase) rule() finding.Rule {
	switch {
	case c.keyword == "format":
		return ruleFormatAccepted
	case c.isOptionalNull:
		return ruleNullAccepted
	case c.isConvertible:
		return ruleConversionAccepted
	default:
		return ruleInvalidAccepted
	}
}

// tryInvalid sends the invalid inputs. A refusal only means something if the input would otherwise have worked, so
// they are made from one that did.
func (t *tester) tryInvalid() {
	if !t.wasReached() {
		return
	}

	worked := func(e exchange) bool { return e.got.kind == completed && !e.got.result.lacksData() }
	if i := slices.IndexFunc(t.exchanges, worked); i > 0 {
		t.invalid, t.unbroken = t.model.invalidCases(t.exchanges[i].row, t.rows)
	}

	unanswered := 0
	cases := t.invalid
	for len(cases) > 0 && unanswered < maxUnanswered && t.sender.room() > 0 {
		batch := firstN(cases, max(t.sender.room(), 1))
		cases = cases[len(batch):]

		inputs := make([]*jsondoc.Value, len(batch))
		for i, c := range batch {
			inputs[i] = c.input
		}

		for i, got := range t.sender.send(t.sender.timeout(), inputs...) {
			t.recordInvalid(batch[i], got)

			unanswered++
			if got.kind != hung {
				unanswered = 0
			}
		}
	}

	reason := t.sender.stopReason()
	if reason == "" {
		reason = "Not sent, since the agent does not answer invalid inputs"
	}
	for _, c := range cases {
		t.skip(c.rule(), c.title, reason)
	}
}

func (t *tester) recordInvalid(c invalidCase, got response) {
	t.watchForStackTrace(c.input, got)

	broken, skipReason := t.judgeInvalid(c, got)
	if skipReason == "" {
		t.invalidVerdicts = append(t.invalidVerdicts, invalidVerdict{invalidCase: c, got: got, broken: broken})
	}
	if broken != nil {
		t.progress.drop()
		return
	}

	trial := t.trial(c.rule(), c.title, c.input, got)
	trial.Skipped = skipReason
	t.report(trial)
}

// judgeInvalid returns the rule that the response to an invalid input breaks, or the reason why that cannot be told.
func (t *tester) judgeInvalid(c invalidCase, got response) (broken *finding.Rule, skipReason string) {
	switch {
	case !got.isConclusive():
		return nil, got.sentence()
	case got.kind != completed && t.validInputGets(c.base, got.kind):
		return nil, "The agent does the same with a valid input, so this shows nothing"
	case got.kind == crashed:
		return &ruleInvalidCrashes, ""
	case got.kind == hung || got.kind == dropped:
		return &ruleNoAnswer, ""
	case got.kind != completed:
		return nil, ""
	}

	switch t.usual.read(c.input, got.result) {
	case tookIt:
		return new(c.rule()), ""
	case turnedItDown:
		return nil, ""
	default:
		return nil, "The agent's answer does not show whether it took the input"
	}
}

// validInputGets reports whether a valid row is known to get a kind of response.
func (t *tester) validInputGets(r row, kind responseKind) bool {
	if got, isKnown := t.responses[r.input().String()]; isKnown {
		return got.kind == kind
	}
	if !t.hasResult() {
		return slices.ContainsFunc(t.exchanges, func(e exchange) bool { return e.got.kind == kind })
	}

	return t.findDiagnosis(symptom{kind: kind}, func(d *diagnosis) bool { return isAvoided(r, d.causes) }) != nil
}

// invalidGroup is the invalid inputs that one mistake explains.
type invalidGroup struct {
	// scope says what they have in common. It is empty if that is only their field.
	scope    string
	verdicts []invalidVerdict
}

// reportInvalid reports one finding for each mistake: a lack of any validation, a keyword that is never enforced, or
// else a field that is not checked.
func (t *tester) reportInvalid() {
	var groups []*invalidGroup
	groupsByKey := map[string]*invalidGroup{}

	for _, v := range t.invalidVerdicts {
		if v.broken == nil || t.isPartOfWorse(v) {
			continue
		}

		scope := t.scopeOf(v)
		key := v.broken.ID + " " + scope
		switch {
		case scope == everyInput && v.got.kind == completed:
			key = scope // A format or a null that gets through has the same cause.
		case scope == "":
			key += v.pointer
		}

		if groupsByKey[key] == nil {
			groupsByKey[key] = &invalidGroup{scope: scope}
			groups = append(groups, groupsByKey[key])
		}
		groupsByKey[key].verdicts = append(groupsByKey[key].verdicts, v)
	}

	for _, group := range groups {
		t.report(t.groupTrial(group))
	}
}

// isPartOfWorse reports whether a convertible value got through because the field takes plainly wrong ones too.
func (t *tester) isPartOfWorse(v invalidVerdict) bool {
	return v.isConvertible && slices.ContainsFunc(t.invalidVerdicts, func(other invalidVerdict) bool {
		isWorse := other.broken != nil && other.rule().ID == ruleInvalidAccepted.ID
		return isWorse && other.pointer == v.pointer && other.got.kind == v.got.kind
	})
}

const (
	everyInput = "No invalid input was turned down"
	// minForEveryInput is how many invalid inputs must all fail before the agent is said to validate nothing.
	minForEveryInput = 3
)

func (t *tester) scopeOf(v invalidVerdict) string {
	hasPassed := func(other invalidVerdict) bool { return other.broken == nil }
	if len(t.invalidVerdicts) >= minForEveryInput && !slices.ContainsFunc(t.invalidVerdicts, hasPassed) {
		return everyInput
	}

	if v.broken.ID == ruleConversionAccepted.ID { // One setting of a framework does this for every field.
		return "It converts values that the schema does not allow"
	}

	alike := slices.DeleteFunc(slices.Clone(t.invalidVerdicts), func(other invalidVerdict) bool {
		return other.keyword != v.keyword || other.rule().ID != v.rule().ID
	})
	isElsewhere := func(other invalidVerdict) bool { return other.pointer != v.pointer }

	switch {
	case slices.ContainsFunc(alike, hasPassed) || !slices.ContainsFunc(alike, isElsewhere):
		return ""
	case v.isOptionalNull:
		return "No null in an optional field was turned down"
	default:
		return fmt.Sprintf("No input that breaks %q was turned down", v.keyword)
	}
}

func (t *tester) groupTrial(group *invalidGroup) finding.Trial {
	worst := group.verdicts[0]
	for _, v := range group.verdicts {
		if !worst.broken.Severity.IsAtLeast(v.broken.Severity) {
			worst = v
		}
	}

	message := fmt.Sprintf("The input breaks the schema (%s), and %s", worst.title, worst.got.summary)
	switch others := len(group.verdicts) - 1; {
	case group.scope != "":
		message += ". " + group.scope
	case others > 0:
		message += ". The same happens with " + human.Count(others, "other wrong value") + " there"
	}

	found := worst.broken.At(worst.pointer, message)
	found.Cause = group.cause()
	found.Evidence = worst.got.evidence

	trial := t.trial(*worst.broken, worst.title, worst.input, worst.got)
	trial.Findings = []finding.Finding{found}

	return trial
}

func (g *invalidGroup) cause() string {
	if g.scope != "" {
		return g.scope
	}

	var keywords []string
	for _, v := range g.verdicts {
		keywords = append(keywords, v.keyword)
	}
	slices.Sort(keywords)

	field := inAnyItem(g.verdicts[0].pointer)
	return "Inputs that break " + strings.Join(slices.Compact(keywords), ", ") + " at " + cmp.Or(field, "the root")
}
