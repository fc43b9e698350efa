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
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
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

// Check runs the cases in order, since one may rely on another. The setup names the agent and its
// target, and its topic starts each case's.
func (s Suite) Check(ctx context.Context, runs *run.Manager, c *card.Card, base run.Setup, reporter finding.Reporter) {
	reporter.Expect(len(s.Cases))
	for i, one := range s.Cases {
		t := trial{Trial: finding.Trial{Rule: ruleCase, Subject: one.Name, Topic: fmt.Sprint(base.Topic, i), SkillID: one.Skill}, Case: one}
		if ctx.Err() == nil {
			t.try(ctx, runs, c, base)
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

// outgoing wraps data as an answer to a question, or to a skill's contract. Either may be nil.
func (m Message) outgoing(asked *question.Question) (out run.Outgoing, err error) {
	if m.Text != "" {
		out.Add(protocol.Part{Content: m.Text})
	}

	asked = cmp.Or(asked, new(question.Question))
	if m.Data.Value != nil {
		loaded, _ := asked.Contract.Schema() // One that cannot be used is a finding on the card.
		out.Protect(loaded, m.Data.Value)
		out.Add(asked.Answer(m.Data.Value, false))
	}

	for _, address := range m.URLs {
		part, err := run.LinkPart(address)
		if err != nil {
			return out, err
		}
		out.Add(part)
	}

	if m.Metadata.Len() > 0 {
		out.Message.Metadata = m.Metadata.String()
	}

	return out, nil
}

func (t *trial) try(ctx context.Context, runs *run.Manager, c *card.Card, base run.Setup) {
	skill := c.Skill(t.Skill)
	if t.Skill == "" && len(c.Skills) == 1 && t.Data.Value != nil {
		skill = &c.Skills[0]
	} else if skill == nil && t.Skill != "" {
		t.fail(ruleCase, "", "", "The card has no skill %q", t.Skill)
		return
	}

	if t.Delivery != "" && !run.Offers(c, base.Target, t.Delivery) {
		t.fail(ruleCase, "", "", "The card does not offer the delivery %q", t.Delivery)
		return
	}

	setup := run.NewSetup(c, base.Target, skill, cmp.Or(t.Delivery, run.Stream))
	setup.AgentID = base.AgentID
	setup.Agent = base.Agent
	setup.Topic = t.Topic
	first := question.Question{Contract: cmp.Or(skill, new(card.Skill)).Input}
	out, _ := t.outgoing(&first) // It was read before.
	out.ForSkill(setup.SkillID)
	t.SkillID = setup.SkillID
	t.Input = t.Data.Value
	if out.Secrets != nil {
		loaded, _ := first.Contract.Schema()
		t.Input = loaded.WithoutSecrets(t.Input)
	}

	// A late answer is waited for a little, since how late it is says more than that it is.
	began := time.Now()
	patience := cmp.Or(2*time.Duration(t.Expect.Within), usualPatience)
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()

	r, now := runs.Await(ctx, setup, out)
	defer r.Discard()

	answers := t.Answers
	for ; len(answers) > 0 && now.State.Task().Waiting() && ctx.Err() == nil; answers = answers[1:] {
		out, _ := answers[0].outgoing(new(question.Of(now.Status.Message)))
		r.Reply(out)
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
