package suite

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/variable"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
)

// defaultTimeout is for a turn that sets no time of its own.
const defaultTimeout = 5 * time.Minute

// attempt goes through a case's turns once.
type attempt struct {
	scriptedCase
	script  *Script
	runs    *run.Manager
	options Options
	// trial gets the time, the skill and the input.
	trial     *finding.Trial
	variables *variable.Set

	// current is the run of the latest turn.
	current *run.Run
	// contextID and conversation are those that the next turn continues.
	contextID    string
	conversation string
	recorded     []run.ID
}

// run stops at the first turn that fails, since the later ones build on it.
func (a *attempt) run(ctx context.Context) []finding.Finding {
	if reason := a.describeUnfinished(); reason != "" {
		return []finding.Finding{ruleCase.At("", "The request is unfinished, and was not sent: "+reason)}
	}

	defer a.finish()

	for i := range a.turns {
		findings := a.runTurn(ctx, i)
		for j := range findings {
			if len(a.turns) > 1 {
				findings[j].Message = fmt.Sprintf("Turn %d: %s", i+1, findings[j].Message)
			}
		}

		if len(findings) > 0 || ctx.Err() != nil {
			return findings
		}
	}

	return nil
}

// finish leaves nothing running, except what was asked to be left.
func (a *attempt) finish() {
	if a.current == nil {
		return
	}

	isKept := a.options.KeepWaiting && a.isWaiting()
	if !isKept && a.current.Setup.Delivery != run.Async {
		a.current.CancelAndWait()
	}
}

func (a *attempt) isWaiting() bool {
	return a.current != nil && a.current.Snapshot().State.Task().IsWaiting()
}

func (a *attempt) runTurn(ctx context.Context, index int) []finding.Finding {
	turn := a.turns[index]
	isContinued := index+1 < len(a.turns) && !bool(a.turns[index+1].NewContext)
	j := judge{expect: turn.Expect}

	if turn.NewContext {
		a.leaveConversation()
	}

	// A task that something depends on has to be followed, and polling starts it in the same way.
	if turn.Delivery == run.Async && (isContinued || turn.Answers != nil || turn.Expect.needsEnd()) {
		turn.Delivery = run.Poll
	}

	// Wait for twice the time allowed, so that the finding can say how late the agent was.
	timeout := cmp.Or(2*time.Duration(turn.Expect.Within), defaultTimeout)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	started := time.Now()
	snapshot, unasked, err := a.exchange(ctx, turn)
	took := time.Since(started)
	a.trial.Took += took

	switch {
	case err != nil:
		j.fail(ruleCase, err.Error())
	case ctx.Err() != nil && snapshot.State.Active():
		j.fail(ruleTime, fmt.Sprintf("It was still %s after %s, and was cancelled", snapshot.State, human.Duration(timeout)))
	case j.checkEnd(snapshot, usualStates(a.current, isContinued)...): // Otherwise its result does not matter.
		if unasked > 0 {
			j.fail(ruleCase, "The agent never asked for "+human.Count(unasked, "answer"))
		}

		output := outputOf(a.current.UnmaskedAnswer())
		j.checkValues(output.data)
		j.checkText(output.text)
		j.checkOutputSchema(a.current)
		j.checkTime(took)
	}

	return j.findings
}

// usualStates returns those in which a turn may end if it expects none.
func usualStates(r *run.Run, isContinued bool) []protocol.State {
	switch {
	case r.Setup.Delivery == run.Async:
		return []protocol.State{protocol.Completed, protocol.Submitted, protocol.Working, protocol.InputRequired}
	case isContinued:
		return []protocol.State{protocol.Completed, protocol.InputRequired}
	default:
		return []protocol.State{protocol.Completed}
	}
}

func (a *attempt) leaveConversation() {
	if a.isWaiting() {
		a.current.CancelAndWait()
	}

	a.current = nil
	a.contextID = ""
	a.conversation = ""
}

// exchange sends a turn's message and answers, and counts the answers that were never asked for.
func (a *attempt) exchange(ctx context.Context, turn Turn) (snapshot run.Snapshot, unasked int, err error) {
	if err := a.send(turn); err != nil {
		return snapshot, 0, err
	}
	snapshot = a.current.Await(ctx)

	answers := turn.Answers
	for len(answers) > 0 && snapshot.State.Task().IsWaiting() && ctx.Err() == nil {
		r, err := answers[0].toAnswer(a.variables, a.script.files)
		if err != nil {
			return snapshot, 0, err
		}
		if err := request.Reply(a.current, r); err != nil {
			return snapshot, 0, err
		}

		answers = answers[1:]
		snapshot = a.current.Await(ctx)
	}

	a.contextID = cmp.Or(a.current.UnmaskedTotals().ContextID, a.contextID)
	a.conversation = a.current.ConversationKey()

	return snapshot, len(answers), nil
}

// send answers the task if it waits, and otherwise starts a run.
func (a *attempt) send(turn Turn) error {
	to := a.script.to
	if turn.Delivery != "" && !to.Offers(turn.Delivery) {
		return fault.New(fault.Usage, "The card does not offer the delivery %q", turn.Delivery)
	}

	r, err := turn.toRequest(a.variables, a.script.files)
	if err != nil {
		return err
	}

	if a.isWaiting() {
		return request.Reply(a.current, r)
	}
	if turn.Approve != nil {
		return fault.New(fault.Usage, "The agent never asked for an approval")
	}

	r.ContextID = a.contextID
	r.Conversation = a.conversation
	if r.Metadata == request.NoMetadata {
		r.Metadata = ""
	}

	prepared, err := request.Prepare(to, r)
	if err != nil {
		return err
	}

	prepared.Setup.Topic = a.trial.Topic
	a.current = a.runs.StartAwaited(prepared.Setup, prepared.Outgoing)
	a.noteStart(turn)

	return nil
}

func (a *attempt) noteStart(turn Turn) {
	if a.current.ID != 0 {
		a.recorded = append(a.recorded, a.current.ID)
	}
	if a.options.OnRun != nil {
		a.options.OnRun(a.index, a.current)
	}

	// Only a case of one turn can be opened in the form.
	if len(a.turns) == 1 {
		c := a.script.to.Card
		a.trial.SkillID = a.current.Setup.SkillID
		a.trial.Input = request.PasswordsOf(c, c.Skill(a.trial.SkillID), nil).RemoveFrom(turn.Data.Value)
	}
}
