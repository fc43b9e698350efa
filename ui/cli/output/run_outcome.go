package output

import (
	"fmt"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
)

// MaskedNote says that what was printed is not exactly what the agent sent.
const MaskedNote = "Note: secrets in what the agent sent are masked, so this copy differs from it."

// Finish prints how the run ended. It returns an error only if the run could not be followed:
// a task that failed is not one.
func (p *RunPrinter) Finish(r *run.Run) error {
	p.mu.Lock()
	p.finished = true
	p.mu.Unlock()

	snapshot := r.Snapshot()
	for _, news := range p.holdback.release(r) {
		p.print(&news)
	}
	p.stream.closeText()

	switch {
	case p.out.IsAnswer():
		PrintAnswer(p.out, r.Answer())
	case !p.out.IsJSON():
		p.printOutcome(r, snapshot)
	case !p.options.Stream && snapshot.Fault == nil:
		p.printOutcomeJSON(r.Outcome())
	}

	WarnOfFlaws(p.out, r)

	if snapshot.Fault != nil {
		p.suggestFollowing(snapshot)
		return p.withHint(*snapshot.Fault)
	}

	p.warnOfState(r, snapshot)
	return nil
}

// WarnOfFlaws prints a run's findings to stderr, and says if what is printed of it is masked.
func WarnOfFlaws(out *Printer, r *run.Run) {
	for _, f := range r.Findings() {
		if f.Count > 1 {
			f.Message += fmt.Sprintf(" (the first of %s)", human.Count(f.Count, "frame"))
		}
		out.warnOfFinding(f.Finding)
	}

	if r.Snapshot().Masked {
		out.Warn(MaskedNote)
	}
}

func (p *RunPrinter) printOutcome(r *run.Run, snapshot run.Snapshot) {
	if !p.options.Stream {
		printWholeAnswer(p.out, r.Answer(), snapshot.Status)
	}

	printPauses(p.out, question.FromMessage(snapshot.Said.Question))
	if snapshot.Events == 0 {
		return
	}

	p.out.Field("Author", snapshot.Said.Author)
	p.out.Field("Tokens", snapshot.Said.DescribeUsage())
	p.out.Field("Task", snapshot.TaskID)
	p.out.Field("Context", snapshot.ContextID)
	p.out.Field("State", string(snapshot.State))
	if r.ID != 0 {
		p.out.Field("Run", r.ID.String())
	}
}

func (p *RunPrinter) printOutcomeJSON(outcome *protocol.Event) {
	if p.options.BareTask {
		p.out.IndentedJSON(outcome.BareJSON())
		return
	}

	p.out.IndentedJSON(outcome.JSON())
}

// warnOfState says how to continue a task that is waiting, or that a task ended without completing.
func (p *RunPrinter) warnOfState(r *run.Run, snapshot run.Snapshot) {
	state := snapshot.State.Task()
	flags := p.options.AgentFlags
	if metadata := r.Setup.RequestMetadata; metadata != "" {
		flags += " --request-metadata " + human.ShellQuote(r.Mask().Data(metadata))
	}

	switch {
	case state == protocol.AuthRequired:
		command := answerCommand(flags, snapshot.TaskID, nil)
		p.out.Warn(fmt.Sprintf("The task is %s. Sign in, or add --bearer, and carry on with: %s", state, command))
	case state.IsWaiting():
		if p.options.Recorded {
			flags += " --record"
		}

		command := answerCommand(flags, snapshot.TaskID, snapshot.Said.Question)
		p.out.Warn(fmt.Sprintf("The task is %s. Answer with: %s", state, command))
	case state.IsTerminal() && state != protocol.Completed:
		p.out.Warn("The task ended as " + string(state) + ".")
	case snapshot.Said.Failure != "" && !p.out.IsAnswer():
		p.out.Warn("The agent reported an error: " + snapshot.Said.Failure)
	}
}

// answerCommand returns the command line that answers a task's question, which may be nil.
func answerCommand(agentFlags, taskID string, asked *protocol.Message) string {
	input := "--text ..."

	switch q := question.FromMessage(asked); {
	case q.IsApproval():
		input = "--approve (or --reject)"
	case len(q.Pauses) > 1 || (len(q.Pauses) == 1 && q.Pauses[0].Schema != nil):
		input = "--data ..."
	}

	return fmt.Sprintf("a2adesk send %s --task-id %s %s", agentFlags, human.ShellQuote(taskID), input)
}

// suggestFollowing says how to pick up a task that may outlive the run's fault.
func (p *RunPrinter) suggestFollowing(snapshot run.Snapshot) {
	state := snapshot.Status.State
	if state == "" || !snapshot.Fault.Transient() {
		return
	}

	command := fmt.Sprintf("a2adesk task get %s --wait -- %s", p.options.AgentFlags, human.ShellQuote(snapshot.TaskID))
	p.out.Warn(fmt.Sprintf("The task was last seen %s. Follow it with: %s", state, command))
}

// withHint returns a copy of the run's fault, with the command line's own hint if it has one.
func (p *RunPrinter) withHint(failure fault.Fault) *fault.Fault {
	switch failure.Code {
	case fault.Unreachable:
		agent := p.options.Agent
		if endpoint := agent.Target.AtCardOrigin(agent.Source.URL); endpoint != "" {
			failure.Hint = "The card came from another origin. To send there, add --endpoint " +
				human.ShellQuote(endpoint)
		}
	case client.NotA2ASocket:
		failure.Hint = "`a2adesk console` can send it frames of your own."
	}

	return &failure
}
