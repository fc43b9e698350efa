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
	"a2adesk/core/run/answer"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
)

// defaultTimeout is for a turn that sets no time of its own.
const defaultTimeout = 5 * time.Minute

// Attempt is how one pass through a scenario's turns went.
type Attempt struct {
	// Findings are masked. It passed if there are none, and it was not stopped.
	Findings []finding.Finding
	// IsStopped is set if the context ended first. There are then no findings.
	IsStopped bool
	// Took is the time that the turns took.
	Took time.Duration
	// Runs has one for each task, oldest first. The last is the one that failed, unless its message could not be made.
	Runs []*run.Run
}

func (a Attempt) recordedIDs() (ids []run.ID) {
	for _, r := range a.Runs {
		if r.ID != 0 {
			ids = append(ids, r.ID)
		}
	}

	return ids
}

// attempter goes through a scenario's turns once.
type attempter struct {
	*Scenario
	runs    *run.Manager
	options Options
	result  Attempt
	kept    []variable.Variable

	// current is the run of the latest turn.
	current *run.Run
	// contextID and conversation are those that the next turn continues.
	contextID    string
	conversation string
}

// Attempt sends the scenario's turns once, in a context of their own, and judges each. It ignores the case's repeat
// and passRate. Of the options, it uses Topic, Timeout, KeepWaiting and OnRun.
func (s *Scenario) Attempt(ctx context.Context, runs *run.Manager, options Options) Attempt {
	a := attempter{Scenario: s, runs: runs, options: options}
	findings := a.run(ctx)

	if ctx.Err() != nil {
		a.result.IsStopped = true
	} else if findings != nil {
		a.result.Findings = finding.Trial{Findings: findings}.Masked(s.script.mask(runs)).Findings
	}

	return a.result
}

// run stops at the first turn that fails, since the later ones build on it.
func (a *attempter) run(ctx context.Context) []finding.Finding {
	if a.of.unfinished != "" {
		found := ruleCase.At("", "The request is unfinished, and was not sent: "+a.of.unfinished)
		return a.place(0, []failure{{Finding: found}})
	}

	defer a.finish()

	for i := 0; i < len(a.of.turns) && ctx.Err() == nil; i++ {
		if failures := a.runTurn(ctx, i); failures != nil {
			return a.place(i, failures)
		}
	}

	return nil
}

// place says which turn and line each failure is of.
func (a *attempter) place(turn int, failures []failure) []finding.Finding {
	findings := make([]finding.Finding, len(failures))
	for i, f := range failures {
		if len(a.of.turns) > 1 {
			f.Message = fmt.Sprintf("Turn %d: %s", turn+1, f.Message)
		}

		a.script.locator.place(&f.Finding, a.of.turnPointer(turn)+f.key)
		findings[i] = f.Finding
	}

	return findings
}

// finish leaves nothing running, except what was asked to be left.
func (a *attempter) finish() {
	if a.current == nil {
		return
	}

	isKept := a.options.KeepWaiting && a.isWaiting()
	if !isKept && a.current.Setup.Delivery != run.Async {
		a.current.CancelAndWait()
	}
}

func (a *attempter) isWaiting() bool {
	return a.current != nil && a.current.Snapshot().State.Task().IsWaiting()
}

func (a *attempter) readyTurn(index int) (*readyTurn, *flaw) {
	if index < len(a.ready) {
		return a.ready[index], nil
	}

	return a.resolver(a.kept).ready(&a.of.turns[index])
}

func (a *attempter) runTurn(ctx context.Context, index int) []failure {
	turn := &a.of.turns[index]
	isContinued := index+1 < len(a.of.turns) && !bool(a.of.turns[index+1].NewContext)

	ready, found := a.readyTurn(index)
	if found != nil {
		return []failure{{Finding: ruleCase.At("", found.reason), key: found.pointer}}
	}
	if ready.secrets != nil {
		a.runs.Client().Traffic.Secrets.Protect(a.script.agentKey(), ready.secrets...)
	}

	if turn.NewContext {
		a.leaveConversation()
	}

	// A task that something depends on has to be followed, and polling starts it in the same way.
	first := ready.request
	isDependedOn := isContinued || turn.Answers != nil || turn.Keep != nil
	if first.Delivery == run.Async && (isDependedOn || turn.Expect.needsEnd()) {
		first.Delivery = run.Poll
	}

	// Wait for twice the time allowed, so that the finding can say how late the agent was.
	timeout := cmp.Or(2*time.Duration(turn.Expect.Within), a.options.Timeout, defaultTimeout)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	var before answer.Answer
	if a.isWaiting() {
		before = a.current.UnmaskedAnswer()
	}

	started := time.Now()
	snapshot, unasked, err := a.exchange(ctx, first, ready.answers)
	took := time.Since(started)
	a.result.Took += took

	if err != nil {
		return []failure{{Finding: ruleCase.At("", err.Error())}}
	}
	if ctx.Err() != nil && snapshot.State.Active() {
		message := fmt.Sprintf("It was still %s after %s, and was cancelled", snapshot.State, human.Duration(timeout))
		return []failure{{Finding: ruleTime.At("", message), key: "/expect/within"}}
	}

	j := judge{observed: observe(a.current, snapshot, before), usualStates: usualStates(a.current, isContinued)}
	if !turn.Expect.leavesEndOpen() && !j.checkEnd(&ready.expected) {
		return j.failures // Its result does not matter.
	}

	if unasked > 0 {
		j.fail("/answers", ruleCase.At("", "The agent never asked for "+human.Count(unasked, "answer")), "")
	}

	j.checkResult(&ready.expected)
	j.checkAlternatives(ready.alternatives, turn.Expect.leavesEndOpen())
	j.checkTime(took, turn.Expect.Within)

	for _, k := range ready.keepers {
		a.kept = append(a.kept, j.keep(k))
	}

	return j.failures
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

func (a *attempter) leaveConversation() {
	if a.isWaiting() {
		a.current.CancelAndWait()
	}

	a.current = nil
	a.contextID = ""
	a.conversation = ""
}

// exchange sends a turn's message and answers, and counts the answers that were never asked for.
func (a *attempter) exchange(
	ctx context.Context,
	first request.Request,
	answers []request.Request,
) (snapshot run.Snapshot, unasked int, err error) {
	if err := a.send(first); err != nil {
		return snapshot, 0, err
	}
	snapshot = a.current.Await(ctx)

	for len(answers) > 0 && snapshot.State.Task().IsWaiting() && ctx.Err() == nil {
		if err := request.Reply(a.current, answers[0]); err != nil {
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
func (a *attempter) send(r request.Request) error {
	to := a.script.to

	switch {
	case r.Delivery != "" && !to.Offers(r.Delivery):
		return fault.New(fault.Usage, "The card does not offer the delivery %q", r.Delivery)
	case a.isWaiting():
		return request.Reply(a.current, r)
	case r.Decision != request.NoDecision:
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

	prepared.Setup.Topic = a.options.Topic
	a.current = a.runs.StartAwaited(prepared.Setup, prepared.Outgoing)
	a.result.Runs = append(a.result.Runs, a.current)

	if a.options.OnRun != nil {
		a.options.OnRun(a.of.index, a.current)
	}

	return nil
}
