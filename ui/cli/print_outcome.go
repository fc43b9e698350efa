package cli

import (
	"fmt"
	"math"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
)

// finish prints how the run ended. Whatever the task's outcome, only our own failure is an error.
func (p *runPrinter) finish(r *run.Run) error {
	now := r.Snapshot()
	p.closeBlock()
	switch {
	case !p.in.json():
		p.printOutcome(r, now)
	case p.stream || now.Fault != nil:
	case p.bare:
		p.in.jsonLine(jsondoc.Indent(r.Outcome().BareJSON()))
	default:
		p.in.jsonLine(jsondoc.Indent(string(r.Outcome().AppendJSON(nil))))
	}

	for _, f := range r.Findings() {
		if f.Count > 1 {
			f.Message += fmt.Sprintf(" (the first of %s)", human.Count(f.Count, "frame"))
		}
		p.in.warnOf(f.Finding)
	}

	switch state := now.State.Task(); {
	case now.Fault != nil:
		return p.explain(now)
	case state == protocol.AuthRequired:
		p.in.warn(fmt.Sprintf("The task is %s. Sign in, or add --bearer, and carry on with: a2adesk send %s --task-id %s --text ...", state, p.agent.flags, human.ShellWord(now.TaskID)))
	case state.Waiting():
		flags := p.agent.flags + map[bool]string{true: " --record"}[p.in.record]
		p.in.warn(fmt.Sprintf("The task is %s. Answer with: a2adesk send %s --task-id %s --text ...", state, flags, human.ShellWord(now.TaskID)))
	case state.Terminal() && state != protocol.Completed:
		p.in.warn("The task ended as " + string(state) + ".")
	}

	if now.SaveFault != nil {
		return now.SaveFault
	}

	return nil
}

func (p *runPrinter) explain(now run.Snapshot) error {
	failure := *now.Fault
	if otherOrigin := p.agent.Target.AtCardOrigin(p.agent.Source.URL); failure.Code == fault.Unreachable && otherOrigin != "" {
		failure.Hint = "The card came from another origin. To send there, add --endpoint " + human.ShellWord(otherOrigin)
	}
	if failure.Code == client.NotA2ASocket {
		failure.Hint = "`a2adesk console` can send it frames of your own."
	}
	if now.Status.State != "" && failure.Transient() {
		p.in.warn(fmt.Sprintf("The task was last seen %s. Follow it with: a2adesk task get %s --wait -- %s", now.Status.State, p.agent.flags, human.ShellWord(now.TaskID)))
	}

	return &failure
}

func (p *runPrinter) printOutcome(r *run.Run, now run.Snapshot) {
	if !p.stream {
		for _, result := range r.Results(math.MaxInt) {
			if result.IsArtifact {
				p.in.field("Artifact", result.Title)
				p.printParts("Text", result.Parts)
			} else {
				p.printParts("Message", result.Parts)
			}
		}

		if said := now.Status.Message; said != nil && !now.Status.State.Terminal() {
			p.printParts("Message", said.Parts)
		}
	}

	if now.Events == 0 {
		return
	}

	p.in.field("Task", now.TaskID)
	p.in.field("Context", now.ContextID)
	p.in.field("State", string(now.State))
	if r.ID != 0 {
		p.in.field("Run", r.ID.String())
	}
}
