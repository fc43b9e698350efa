package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"a2adesk/core/fault"
	"a2adesk/core/human"
	"a2adesk/core/jsondoc"
	"a2adesk/core/protocol"
	"a2adesk/core/run"
	"a2adesk/core/timeline"
)

// runPrinter prints a run: each event as it comes if it streams, and the outcome at the end.
type runPrinter struct {
	in      *invocation
	streams bool
	// otherOrigin is the endpoint to suggest if the card's own cannot be reached.
	otherOrigin string
	// again is the start of the command that would answer a question.
	again string

	last protocol.Event
	line []byte
	// growing is the id of the artifact whose text block is still open, plus a mark that it is.
	growing string
}

func (p *runPrinter) follow(ctx context.Context, runs *run.Manager, setup run.Setup, out run.Outgoing) *run.Run {
	r := runs.Start(setup, out, p.receive)
	select {
	case <-r.Done():
	case <-ctx.Done():
		why := fault.From(context.Cause(ctx))
		if why.Code != fault.Timeout {
			why = fault.New(fault.Interrupted, "Stopped by a signal; the agent may still be working")
		}
		r.Stop(why)
		<-r.Done()
	}
	return r
}

func (p *runPrinter) receive(events []protocol.Event) {
	for i := range events {
		switch event := &events[i]; {
		case event.Kind == protocol.Unreadable || event.Kind == protocol.ErrorEvent: // Reported at the end.
		case !p.streams:
			p.last = *event
		case p.in.json():
			p.line = event.AppendJSON(p.line[:0])
			p.in.jsonLine(string(p.line))
		default:
			p.printEvent(event)
		}
	}
	_ = p.in.out.Flush() // Run reports the error.
}

func (p *runPrinter) printEvent(event *protocol.Event) {
	if event.Kind == protocol.ArtifactEvent {
		p.printChunk(event)
		return
	}
	p.closeBlock()
	if event.Kind == protocol.MessageEvent {
		p.printParts("Message", event.Message.Parts)
		return
	}
	if event.Kind == protocol.TaskEvent {
		p.in.field("Task", event.TaskID)
	}
	p.in.field("Status", string(event.Status.State))
	if event.Status.Message != nil {
		p.printParts("Message", event.Status.Message.Parts)
	}
	for _, artifact := range event.Artifacts {
		p.in.field("Artifact", cmp.Or(artifact.Name, artifact.ID))
		p.printParts("Text", timeline.Join(artifact.Parts))
	}
}

// printChunk runs the text of appended chunks together in one block.
func (p *runPrinter) printChunk(event *protocol.Event) {
	artifact := &event.Artifacts[0]
	if !event.Append || !strings.HasPrefix(p.growing, "+") || p.growing[1:] != artifact.ID {
		p.closeBlock()
		p.in.field("Artifact", cmp.Or(artifact.Name, artifact.ID))
	}
	for i, part := range artifact.Parts {
		if part.Kind != protocol.TextPart {
			p.closeBlock()
			p.printParts("Text", artifact.Parts[i:i+1])
			continue
		}
		if p.growing == "" {
			p.growing = "+" + artifact.ID
			p.in.write("Text:\n")
		}
		p.in.write(human.Visible(part.Content))
	}
}

func (p *runPrinter) closeBlock() {
	if p.growing != "" {
		p.growing = ""
		p.in.write("\n\n")
	}
}

func (p *runPrinter) printParts(textLabel string, parts []protocol.Part) {
	for _, part := range parts {
		switch {
		case part.Kind == protocol.DataPart:
			p.in.block("Data", jsondoc.Indent(part.Content))
		case part.Kind == protocol.LinkPart:
			p.in.field("URL", part.Content)
		case part.Kind == protocol.FilePart:
			p.in.field("File", fmt.Sprintf("%s (%s, %s)", cmp.Or(part.Filename, "unnamed"), cmp.Or(part.MediaType, "no media type"), human.Bytes(int64(len(part.Content)))))
		case textLabel == "Text" || strings.IndexByte(part.Content, '\n') >= 0:
			p.in.block(textLabel, part.Content)
		default:
			p.in.field(textLabel, part.Content)
		}
	}
}

// finish prints how the run ended. Whatever the task's outcome, only our own failure is an error.
func (p *runPrinter) finish(r *run.Run) error {
	now := r.Snapshot()
	p.closeBlock()
	switch {
	case !p.in.json():
		p.printOutcome(r, now)
	case p.streams || now.Fault != nil:
	case p.last.Kind == protocol.TaskEvent || p.last.Kind == protocol.MessageEvent:
		p.in.jsonLine(jsondoc.Indent(string(p.last.AppendJSON(nil))))
	default: // The agent streamed although it was not asked to.
		p.in.jsonLine(jsondoc.Indent(string(r.Task().AppendJSON(nil))))
	}
	for _, f := range r.Findings() {
		p.in.warn(strings.TrimSuffix(fmt.Sprintf("Finding: %s %s: %s at %s", f.Severity, f.Rule, f.Message, f.Pointer), " at "))
	}
	switch state := now.State.Task(); {
	case now.Fault != nil:
		return p.explain(now)
	case state.Waiting():
		p.in.warn(fmt.Sprintf("The task is %s. Answer with: %s --task-id %s --text ...", state, p.again, shellWord(now.TaskID)))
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
	if failure.Code == fault.Unreachable && p.otherOrigin != "" {
		failure.Hint = "The card came from another origin. To send there, add --endpoint " + shellWord(p.otherOrigin)
	}
	if now.TaskID != "" && p.in.json() {
		p.in.warn(fmt.Sprintf("Task %s was last seen %s.", now.TaskID, now.Status.State))
	}
	return &failure
}

func (p *runPrinter) printOutcome(r *run.Run, now run.Snapshot) {
	if !p.streams {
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
	if r.Setup.Delivery == run.Async && now.Fault == nil && now.TaskID != "" {
		now.State = timeline.State(now.Status.State)
	}
	p.in.field("State", string(now.State))
	if r.ID != 0 {
		p.in.field("Run", r.ID.String())
	}
}
