package contract

import (
	"cmp"
	"fmt"
	"slices"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

const (
	// maxCallsWithoutResult is how many valid inputs a skill gets to give its first result.
	maxCallsWithoutResult = 12
	// maxUnanswered inputs in a row end a skill's tests, since each takes the whole timeout.
	maxUnanswered = 2 * maxConcurrentCalls
)

// exchange is a valid input with its response.
type exchange struct {
	row   row
	title string
	got   response
}

// tester tests one skill.
type tester struct {
	skillPlan
	sender   *sender
	progress *progress
	coverage *coverage

	// exchanges holds every valid input that the coverage asked for.
	exchanges []exchange
	// responses holds the response to each valid input, by its text, so that shrinking repeats none.
	responses map[string]response
	usual     *usualResults

	// unexplained holds the failures that wait for a working input to be compared with.
	unexplained []failure
	diagnoses   []*diagnosis
	// invalidVerdicts holds the verdicts on the invalid inputs that were sent.
	invalidVerdicts []invalidVerdict
	// stackTrace is the trial for the first response that had one.
	stackTrace *finding.Trial
	// hasError is set once a finding of that severity has been reported.
	hasError bool
}

func newTester(plan skillPlan, sender *sender, progress *progress) *tester {
	return &tester{
		skillPlan: plan,
		sender:    sender,
		progress:  progress,
		coverage:  newCoverage(plan.model),
		responses: map[string]response{},
		usual:     newUsualResults(),
	}
}

// run sends what matters most first, in case the budget ends: each choice once, the invalid inputs, and then the
// remaining pairs and fillers. The invalid inputs must follow some valid ones, whose responses theirs are compared
// with.
func (t *tester) run() {
	halfway := (t.sender.calls + t.sender.callLimit) / 2

	for _, r := range t.model.openingRows() { // Each goes alone, in case nothing gets through.
		if t.sender.room() > 0 {
			t.coverage.add(r)
			t.tryRows([]row{r})
		}
	}

	wasAnswered := func(e exchange) bool { return e.got.kind != hung }
	if len(t.exchanges) > 0 && !slices.ContainsFunc(t.exchanges, wasAnswered) {
		t.sender.skillBlock = "the agent did not answer valid inputs"
	}

	t.cover(func() bool { return t.coverage.hasDueChoice() && t.sender.calls < halfway })
	t.tryInvalid()
	t.cover(func() bool { return true })

	t.reportFailures()
	t.reportInvalid()
	if t.stackTrace != nil {
		t.report(*t.stackTrace)
	}
	t.reportUntried()
}

// cover sends further valid inputs for as long as they are wanted and there are any.
func (t *tester) cover(isWanted func() bool) {
	for isWanted() && !t.hasGivenUp() {
		var rows []row
		for len(rows) < t.sender.room() {
			r := t.coverage.next()
			if r == nil {
				break
			}
			rows = append(rows, r)
		}

		if len(rows) == 0 {
			return
		}
		t.tryRows(rows)
	}
}

func (t *tester) hasResult() bool {
	return slices.ContainsFunc(t.exchanges, func(e exchange) bool { return e.got.isResult() })
}

func (t *tester) hasGivenUp() bool {
	return len(t.exchanges) >= maxCallsWithoutResult && !t.hasResult()
}

func (t *tester) tryRows(rows []row) {
	inputs := make([]*jsondoc.Value, len(rows))
	for i, r := range rows {
		inputs[i] = r.input()
	}

	for i, got := range t.sender.send(t.sender.timeout(), inputs...) {
		t.record(exchange{row: rows[i], title: t.nextTitle(), got: t.observeValid(inputs[i], got)})
	}

	t.explainFailures()
}

func (t *tester) nextTitle() string {
	switch number := len(t.exchanges) + 1; {
	case number == 1 && t.model.minimal[0].value.Kind() != jsondoc.Object:
		return "a sample"
	case number == 1:
		return "only what is required"
	case number == len(t.model.openingRows()):
		return "with the optional fields"
	default:
		return fmt.Sprintf("valid input %d", number)
	}
}

// observeValid remembers the response to a valid input, and returns it as it is to be judged.
func (t *tester) observeValid(input *jsondoc.Value, got response) response {
	switch {
	case got.kind == failed && got.hasException:
		got.kind = crashed
		got.summary = "the task failed with an exception"
	case got.kind != completed || !got.result.lacksData():
	case got.hasException:
		got.kind = crashed
		got.summary = "the task was completed with an exception in place of its data"
	case got.result.asks():
		got.kind = askedForMore
		got.summary = "the agent replied with a question"
	}

	t.responses[input.String()] = got
	t.watchForStackTrace(input, got)

	return got
}

func (t *tester) watchForStackTrace(input *jsondoc.Value, got response) {
	if got.stackTrace == "" || t.stackTrace != nil {
		return
	}

	found := ruleStackTrace.At("", "An error holds a stack trace")
	found.Evidence = human.Line(got.stackTrace, maxEvidenceLength)

	trial := t.trial(ruleStackTrace, "errors", input, got)
	trial.Findings = []finding.Finding{found}
	t.stackTrace = &trial
}

// record reports a valid input that passed or showed nothing, and keeps one that failed to be explained.
func (t *tester) record(e exchange) {
	t.exchanges = append(t.exchanges, e)

	input := e.row.input()
	if e.got.kind == completed {
		t.usual.add(input, e.got.result)
	}

	symptoms := symptomsOf(e.got)
	for _, s := range symptoms {
		t.unexplained = append(t.unexplained, failure{exchange: e, symptom: s})
	}
	if len(symptoms) > 0 {
		t.progress.drop()
		return
	}

	trial := t.trial(ruleValidRefused, e.title, input, e.got)
	trial.Skipped = e.got.result.uncheckedReason
	if !e.got.isConclusive() {
		trial.Skipped = e.got.sentence()
	}
	t.report(trial)
}

func (t *tester) trial(rule finding.Rule, title string, input *jsondoc.Value, got response) finding.Trial {
	trial := skillTrial(t.skill, rule)
	trial.Subject += " · " + title
	trial.Input = t.model.schema.WithoutSecrets(input)
	trial.Topic = got.topic
	trial.Took = got.took

	return trial
}

func (t *tester) report(trial finding.Trial) {
	for _, found := range trial.Findings {
		t.hasError = t.hasError || found.Severity == finding.Error
	}

	t.progress.report(trial)
}

func (t *tester) skip(rule finding.Rule, title, reason string) {
	trial := t.trial(rule, title, nil, response{})
	trial.Skipped = reason
	trial.IsCutShort = t.sender.stopReason() != "" || t.hasGivenUp()
	t.report(trial)
}

// wasReached reports whether any input got through to the skill.
func (t *tester) wasReached() bool {
	return slices.ContainsFunc(t.exchanges, func(e exchange) bool { return e.got.isConclusive() })
}

// reportUntried names each limit and value that no input had, and counts the pairs.
func (t *tester) reportUntried() {
	if !t.wasReached() {
		return
	}

	for _, omitted := range slices.Concat(t.model.omissions, t.unbroken) {
		t.skip(ruleNotTried, omitted.title, omitted.reason)
	}

	for _, e := range t.exchanges {
		if !e.got.isConclusive() {
			t.coverage.remove(e.row)
		}
	}

	reason := t.sender.stopReason()
	switch {
	case t.hasGivenUp():
		reason = "Not sent, since no valid input gave a result"
	case t.model.err() != nil:
		reason = cmp.Or(reason, "Not sent, since "+t.model.err().Error())
	case reason == "":
		reason = "The inputs that had it got no answer to judge"
	}

	for _, c := range t.model.choices {
		switch {
		case c.isExtra && c.kind != listed || t.coverage.wasTried(c):
		case t.coverage.isUntried(c):
			t.skip(ruleValidRefused, c.describe(), reason)
		case !t.isPartOfCause(c):
			t.skip(ruleValidRefused, c.describe(), "It cannot be sent without what fails already")
		}
	}

	for _, s := range t.model.slots {
		left := slices.DeleteFunc(slices.Clone(s.choices), func(c *choice) bool {
			return !c.isFiller || !t.coverage.isUntried(c)
		})
		if len(left) > 0 {
			t.skip(ruleValidRefused, human.Count(len(left), "more value")+" of "+describePointer(s.pointer), reason)
		}
	}

	if tried, left := t.coverage.tally(); left > 0 {
		title := fmt.Sprintf("%s of %s of choices", human.Number(left), human.Count(tried+left, "pair"))
		t.skip(ruleValidRefused, title, reason)
	}
}

func (t *tester) isPartOfCause(c *choice) bool {
	return slices.ContainsFunc(t.coverage.avoided, func(known cause) bool {
		return slices.ContainsFunc(known, func(each term) bool { return each.covers(c) })
	})
}

// gap returns the finding for a skill that gave no result, unless an error has already said why.
func (t *tester) gap() (found gap, ok bool) {
	if t.hasResult() || t.hasError {
		return found, false
	}

	if !t.wasReached() {
		if len(t.exchanges) == 0 {
			return notTried(t.skill, t.sender.stopReason()), true
		}

		first := t.exchanges[0].got
		found = notTried(t.skill, first.sentence())
		found.trial.Topic = first.topic

		return found, true
	}

	first := t.exchanges[slices.IndexFunc(t.exchanges, func(e exchange) bool { return e.got.isConclusive() })]
	noResult := ruleNoResult.At("", "No valid input gave a result. With the first, "+first.got.summary)
	noResult.Evidence = first.got.evidence

	trial := t.trial(ruleNoResult, "every valid input", first.row.input(), first.got)
	trial.Findings = []finding.Finding{noResult}

	return gap{trial: trial, mayBeByDesign: first.got.kind != failed}, true
}
