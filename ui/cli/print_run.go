package cli

import (
	"cmp"
	"fmt"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// runPrinter prints a run: each event as it comes if it streams, and the outcome at the end.
type runPrinter struct {
	followFlags
	in    *invocation
	agent peer
	// bare is set if a task's JSON goes without the wrapper that names its kind.
	bare bool

	line []byte
	// growing is the id of the artifact whose text block is still open, plus a mark that it is.
	growing string
}

func (p *runPrinter) receive(events []*protocol.Event) {
	for _, event := range events {
		switch {
		case event.Kind == protocol.ErrorEvent:
			p.closeBlock()
			p.in.warn("Gap: " + event.Fault.Message)
		case event.Kind == protocol.Unreadable || !p.stream: // Reported at the end.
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
	p.printContent(event)
}

// printContent prints a task's status message and artifacts.
func (p *runPrinter) printContent(event *protocol.Event) {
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
