package suite

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// Rules are the ways in which a case can fail.
var Rules finding.Table

func rule(id, demand string) finding.Rule {
	return Rules.Add(finding.Rule{ID: id, Severity: finding.Error, Demand: demand, Fix: "Correct the agent or, if it is right, the case."})
}

var (
	ruleCase   = rule("suite-case", "A case can be sent, and each of its answers is asked for")
	ruleState  = rule("suite-state", "A case ends in the state, or with the error, that it expects")
	ruleValue  = rule("suite-value", "The result has each value that a case expects")
	ruleText   = rule("suite-text", "The result has each text that a case expects")
	ruleSchema = rule("suite-output-schema", "The result matches the output schema, if a case expects that")
	ruleTime   = rule("suite-time", "A case ends in the time that it allows")
)

// usualPatience is how long a case gets that sets no time.
const usualPatience = 5 * time.Minute

// Check runs the cases in order, since one may rely on another. Each case's exchanges are
// logged under the topic followed by its index.
func (s Suite) Check(ctx context.Context, runs *run.Manager, to request.Recipient, topic string, reporter finding.Reporter) {
	reporter.Expect(len(s.Cases))
	for i, one := range s.Cases {
		t := trial{Trial: finding.Trial{Rule: ruleCase, Subject: one.Name, Topic: fmt.Sprint(topic, i), SkillID: one.Skill}, Case: one}
		if ctx.Err() == nil {
			t.try(ctx, runs, to)
		}

		if ctx.Err() != nil {
			t.Findings = nil
			t.Skipped = "The check was stopped"
		}

		reporter.Report(t.Trial)
	}
}

type trial struct {
	finding.Trial
	Case
}

func (t *trial) fail(r finding.Rule, pointer, evidence, format string, args ...any) {
	found := r.At(pointer, fmt.Sprintf(format, args...))
	found.Evidence = human.Line(evidence, 300)
	t.Findings = append(t.Findings, found)
}

// request returns the message as a request. Its data is not validated, since a case may be meant to break the schema.
func (m Message) request() (request.Request, error) {
	r := request.Request{SkipValidation: true}
	if m.Text != "" {
		r.Parts = append(r.Parts, request.TextPart(m.Text))
	}
	if m.Data.Value != nil {
		r.Parts = append(r.Parts, request.DataPart(m.Data.Value))
	}

	for _, address := range m.URLs {
		part, err := request.LinkPart(address)
		if err != nil {
			return r, err
		}
		r.Parts = append(r.Parts, part)
	}

	if m.Metadata.Len() > 0 {
		r.Metadata = m.Metadata.String()
	}

	return r, nil
}

// prepare makes the case's first message.
func (c Case) prepare(to request.Recipient) (request.Prepared, error) {
	if c.Delivery != "" && !to.Offers(c.Delivery) {
		return request.Prepared{}, fault.New(fault.Usage, "The card does not offer the delivery %q", c.Delivery)
	}

	r, err := c.request()
	if err != nil {
		return request.Prepared{}, err
	}

	r.Skill = c.Skill
	r.Delivery = c.Delivery

	return request.Prepare(to, r)
}

// answer sends a message as the answer to a run's question.
func (m Message) answer(waiting *run.Run) error {
	r, err := m.request()
	if err != nil {
		return err
	}

	return request.Reply(waiting, r)
}

func (t *trial) try(ctx context.Context, runs *run.Manager, to request.Recipient) {
	prepared, err := t.prepare(to)
	if err != nil {
		t.fail(ruleCase, "", "", "%v", err)
		return
	}

	prepared.Setup.Topic = t.Topic
	t.SkillID = prepared.Setup.SkillID
	t.Input = request.PasswordsOf(to.Card, to.Card.Skill(t.SkillID), nil).RemoveFrom(t.Data.Value)

	// A late answer is waited for a little, since how late it is says more than that it is.
	began := time.Now()
	patience := cmp.Or(2*time.Duration(t.Expect.Within), usualPatience)
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()

	r, now := runs.Await(ctx, prepared.Setup, prepared.Outgoing)
	defer r.Discard()

	answers := t.Answers
	for ; len(answers) > 0 && now.State.Task().Waiting() && ctx.Err() == nil; answers = answers[1:] {
		if err := answers[0].answer(r); err != nil {
			t.fail(ruleCase, "", "", "%v", err)
			return
		}

		now = r.Await(ctx)
	}

	t.Took = time.Since(began)
	if ctx.Err() != nil && now.State.Active() {
		t.fail(ruleTime, "", "", "It was still %s after %s, and was cancelled", now.State, human.Duration(patience))
	} else if t.judgeEnd(now) {
		if len(answers) > 0 {
			t.fail(ruleCase, "", "", "The agent never asked for %s", human.Count(len(answers), "answer"))
		}
		t.judgeResult(r)
	}
}

// judgeEnd reports whether the task ended as expected. If it did not, its result is beside the point.
func (t *trial) judgeEnd(now run.Snapshot) bool {
	want := cmp.Or(t.Expect.State, protocol.Completed)
	why := cmp.Or(now.Fault, new(fault.Fault))
	switch {
	case t.Expect.Error != "" && now.Fault == nil:
		t.fail(ruleState, "", now.Status.Message.Text(), "It is %s, and should have been refused with %s", now.State, t.Expect.Error)
	case t.Expect.Error != "" && !protocol.IsNamed(why.Code, t.Expect.Error) && strconv.Itoa(why.WireCode) != t.Expect.Error:
		t.fail(ruleState, "", why.Message, "It got %s, not %s", why.Code, t.Expect.Error)
	case t.Expect.Error == "" && now.Fault != nil:
		t.fail(ruleState, "", strings.Join(why.Details, " "), "It should be %s, but: %s", want, why.Message)
	case t.Expect.Error == "" && now.State != timeline.State(want):
		t.fail(ruleState, "", now.Status.Message.Text(), "It is %s, not %s", now.State, want)
	}

	return t.Findings == nil
}

func (t *trial) judgeResult(r *run.Run) {
	got := outcomeOf(r)
	for _, want := range t.Expect.Values.Members() {
		var found *jsondoc.Value
		for _, data := range got.data {
			found = cmp.Or(data.At(want.Key), found)
		}

		if found == nil {
			t.fail(ruleValue, want.Key, fmt.Sprint(got.data), "The result has nothing at %s, where %s is expected", want.Key, human.Line(want.Value.String(), 120))
		} else if !jsondoc.Equal(found, want.Value) {
			t.fail(ruleValue, want.Key, found.String(), "%s is %s, not %s", want.Key, human.Line(found.String(), 120), human.Line(want.Value.String(), 120))
		}
	}

	plain := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }
	for _, want := range t.Expect.Text {
		if !strings.Contains(plain(got.text), plain(want)) {
			t.fail(ruleText, "", got.text, "The result's text does not have %q", human.Line(want, 120))
		}
	}

	if t.Expect.OutputSchema {
		t.judgeSchema(r)
	}
	if within := time.Duration(t.Expect.Within); within > 0 && t.Took > within {
		t.fail(ruleTime, "", "", "It took %s, and may take %s", human.Duration(t.Took), t.Expect.Within)
	}
}

func (t *trial) judgeSchema(r *run.Run) {
	if len(r.Setup.Outputs) == 0 {
		t.fail(ruleSchema, "", "", "The skill has no output schema to match")
	}
	for _, found := range slices.DeleteFunc(r.Findings(), func(f timeline.Finding) bool { return !strings.HasPrefix(f.Rule, "result-") }) {
		t.fail(ruleSchema, found.Pointer, "", "%s", found.Message)
	}
}
