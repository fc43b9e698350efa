package suite

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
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

const (
	// defaultTimeout is for a case that sets no time of its own.
	defaultTimeout = 5 * time.Minute

	maxEvidenceLength = 300
	// maxQuotedLength limits a value or a text that a finding's message quotes.
	maxQuotedLength = 120
)

// Check runs the cases in order, since one may rely on another, and reports a trial for each. A case's
// exchanges are logged under the topic followed by its index.
func (s Suite) Check(
	ctx context.Context,
	runs *run.Manager,
	to request.Recipient,
	topic string,
	reporter finding.Reporter,
) {
	reporter.Expect(len(s.Cases))

	for i, c := range s.Cases {
		trial := finding.Trial{
			Rule:    ruleCase,
			Subject: c.Name,
			Topic:   topic + strconv.Itoa(i),
			SkillID: c.Skill,
		}

		if ctx.Err() == nil {
			runner := caseRunner{Case: c, trial: &trial}
			runner.run(ctx, runs, to)
		}
		if ctx.Err() != nil { // Before or during the case.
			trial.Findings = nil
			trial.Skipped = "The check was stopped"
		}

		reporter.Report(trial)
	}
}

// caseRunner sends one case, and fills in its trial.
type caseRunner struct {
	Case
	trial *finding.Trial
}

func (c *caseRunner) run(ctx context.Context, runs *run.Manager, to request.Recipient) {
	prepared, err := c.prepare(to)
	if err != nil {
		c.fail(ruleCase, err.Error())
		return
	}

	prepared.Setup.Topic = c.trial.Topic
	c.trial.SkillID = prepared.Setup.SkillID

	passwords := request.PasswordsOf(to.Card, to.Card.Skill(c.trial.SkillID), nil)
	c.trial.Input = passwords.RemoveFrom(c.Data.Value)

	// Wait for twice the time allowed, so that the finding can say how late the agent was.
	started := time.Now()
	timeout := cmp.Or(2*time.Duration(c.Expect.Within), defaultTimeout)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	r, snapshot := runs.StartAndAwait(ctx, prepared.Setup, prepared.Outgoing)
	defer r.CancelAndWait()

	answers := c.Answers
	for len(answers) > 0 && snapshot.State.Task().IsWaiting() && ctx.Err() == nil {
		if err = answers[0].sendAsAnswer(r); err != nil {
			c.fail(ruleCase, err.Error())
			return
		}

		answers = answers[1:]
		snapshot = r.Await(ctx)
	}
	c.trial.Took = time.Since(started)

	if ctx.Err() != nil && snapshot.State.Active() {
		const format = "It was still %s after %s, and was cancelled"
		c.fail(ruleTime, fmt.Sprintf(format, snapshot.State, human.Duration(timeout)))
		return
	}

	// If the task did not end as expected, its result does not matter.
	if message, evidence := c.describeWrongEnd(snapshot); message != "" {
		c.failWithEvidence(ruleState.At("", message), evidence)
		return
	}

	if len(answers) > 0 {
		c.fail(ruleCase, "The agent never asked for "+human.Count(len(answers), "answer"))
	}

	output := outputOf(r.UnmaskedAnswer())
	c.checkValues(output.data)
	c.checkText(output.text)
	c.checkOutputSchema(r)
	c.checkTime()
}

// describeWrongEnd returns an empty message if the task ended in the expected state, or with the expected error.
func (c *caseRunner) describeWrongEnd(snapshot run.Snapshot) (message, evidence string) {
	if c.Expect.Error != "" {
		return describeWrongError(snapshot, c.Expect.Error)
	}

	want := cmp.Or(c.Expect.State, protocol.Completed)
	if err := snapshot.Fault; err != nil {
		return fmt.Sprintf("It should be %s, but: %s", want, err.Message), strings.Join(err.Details, " ")
	}
	if snapshot.State != timeline.State(want) {
		return fmt.Sprintf("It is %s, not %s", snapshot.State, want), snapshot.Said.Line()
	}

	return "", ""
}

func describeWrongError(snapshot run.Snapshot, want string) (message, evidence string) {
	err := snapshot.Fault
	if err == nil {
		message = fmt.Sprintf("It is %s, and should have been refused with %s", snapshot.State, want)
		return message, snapshot.Said.Line()
	}

	if protocol.ErrorHasName(err.Code, want) || strconv.Itoa(err.WireCode) == want {
		return "", ""
	}

	return fmt.Sprintf("It got %s, not %s", err.Code, want), err.Message
}

func (c *caseRunner) checkValues(data []*jsondoc.Value) {
	for _, expected := range c.Expect.Values.Members() {
		pointer := expected.Key
		want := expected.Value
		got := lastValueAt(data, pointer)

		shownWant := shorten(maskedAt(pointer, want))
		shownGot := maskedAt(pointer, got)

		switch {
		case got == nil:
			message := fmt.Sprintf("The result has nothing at %s, where %s is expected", pointer, shownWant)
			c.failWithEvidence(ruleValue.At(pointer, message), fmt.Sprint(data))
		case !jsondoc.Equal(got, want):
			message := fmt.Sprintf("%s is %s, not %s", pointer, shorten(shownGot), shownWant)
			c.failWithEvidence(ruleValue.At(pointer, message), shownGot.String())
		}
	}
}

// lastValueAt returns the value at a pointer in the last document that has one there, or nil.
func lastValueAt(documents []*jsondoc.Value, pointer string) *jsondoc.Value {
	var last *jsondoc.Value
	for _, document := range documents {
		if value := document.At(pointer); value != nil {
			last = value
		}
	}

	return last
}

// maskedAt masks a value whose pointer ends with the name of a credential. The session masks all other secrets.
func maskedAt(pointer string, value *jsondoc.Value) *jsondoc.Value {
	name := path.Base(pointer)
	return secret.Mask(nil).Value(jsondoc.NewObject(jsondoc.Pair(name, value))).Get(name)
}

func shorten(value *jsondoc.Value) string {
	return human.Line(value.String(), maxQuotedLength)
}

func (c *caseRunner) checkText(text string) {
	for _, want := range c.Expect.Text {
		if !strings.Contains(foldText(text), foldText(want)) {
			message := fmt.Sprintf("The result's text does not have %q", human.Line(want, maxQuotedLength))
			c.failWithEvidence(ruleText.At("", message), text)
		}
	}
}

// foldText removes differences of letter case and spacing.
func foldText(text string) string {
	words := strings.Fields(text)
	return strings.ToLower(strings.Join(words, " "))
}

func (c *caseRunner) checkOutputSchema(r *run.Run) {
	if !c.Expect.OutputSchema {
		return
	}

	if len(r.Setup.Outputs) == 0 {
		c.fail(ruleSchema, "The skill has no output schema to match")
	}

	for _, found := range r.Findings() {
		if strings.HasPrefix(found.Rule, "result-") {
			c.trial.Findings = append(c.trial.Findings, ruleSchema.At(found.Pointer, found.Message))
		}
	}
}

func (c *caseRunner) checkTime() {
	allowed := time.Duration(c.Expect.Within)
	if allowed > 0 && c.trial.Took > allowed {
		c.fail(ruleTime, fmt.Sprintf("It took %s, and may take %s", human.Duration(c.trial.Took), c.Expect.Within))
	}
}

func (c *caseRunner) fail(rule finding.Rule, message string) {
	c.trial.Findings = append(c.trial.Findings, rule.At("", message))
}

func (c *caseRunner) failWithEvidence(found finding.Finding, evidence string) {
	found.Evidence = human.Line(evidence, maxEvidenceLength)
	c.trial.Findings = append(c.trial.Findings, found)
}
