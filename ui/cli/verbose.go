package cli

import (
	"cmp"
	"fmt"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
)

// describeRun prints, for --verbose, each part of what a run sent and of what it ended with.
func (a *app) describeRun(r *run.Run) {
	if !a.verbose {
		return
	}

	if sent, ok := r.OriginalMessage(); ok {
		mask := r.Mask()
		frame := (&protocol.Event{Kind: protocol.MessageEvent, Message: &sent.Message}).JSON()
		masked := (&protocol.Decoder{Framing: protocol.Bare}).Decode(protocol.Send, mask.Apply(frame))

		var b breakdown
		b.line(0, "Sent")
		b.json(1, "Request metadata", mask.Data(sent.RequestMetadata))
		b.message("Message", masked.Message)
		a.printBreakdown(&b)
	}

	if r.Snapshot().Events > 0 {
		a.describeReceived(r.Outcome())
	}
}

// describeReceived prints, for --verbose, each part of a task or a message whose secrets are masked already.
func (a *app) describeReceived(event *protocol.Event) {
	if !a.verbose {
		return
	}

	var b breakdown
	if event.Kind == protocol.MessageEvent {
		b.line(0, "Received")
		b.message("Message", event.Message)
	} else {
		b.task(event)
	}

	a.printBreakdown(&b)
}

func (a *app) printBreakdown(b *breakdown) {
	_ = a.out.Flush() // This keeps the two streams in order on a terminal. Run reports the error.
	a.out.Note(b.text.String() + "\n")
}

// breakdown lays out messages and artifacts as an outline that is safe for a terminal.
type breakdown struct {
	text strings.Builder
}

func (b *breakdown) line(depth int, text string) {
	for line := range strings.SplitSeq(human.Visible(text), "\n") {
		b.text.WriteString(strings.Repeat("  ", depth) + line + "\n")
	}
}

func (b *breakdown) field(depth int, label, value string) {
	if value != "" {
		b.line(depth, label+": "+value)
	}
}

func (b *breakdown) json(depth int, label, text string) {
	if text != "" {
		b.field(depth, label, jsondoc.Indent(text))
	}
}

func (b *breakdown) task(task *protocol.Event) {
	b.line(0, "Received")
	b.field(1, "Task", task.TaskID)
	b.field(1, "State", string(task.Status.State))
	b.json(1, "Metadata", task.Metadata)

	for i := range task.History {
		sender := "History, from the agent"
		if task.History[i].FromUser {
			sender = "History, from the user"
		}
		b.message(sender, &task.History[i])
	}

	b.message("Status message", task.Status.Message)

	for _, artifact := range task.Artifacts {
		b.line(1, "Artifact: "+cmp.Or(artifact.Name, artifact.ID))
		b.field(2, "Description", artifact.Description)
		b.json(2, "Metadata", artifact.Metadata)
		b.parts(2, artifact.Parts)
	}
}

func (b *breakdown) message(label string, message *protocol.Message) {
	if message == nil {
		return
	}

	b.line(1, label)
	b.field(2, "Task", message.TaskID)
	b.field(2, "Context", message.ContextID)
	b.field(2, "Extensions", strings.Join(message.Extensions, ", "))
	b.field(2, "References", strings.Join(message.References, ", "))
	b.json(2, "Metadata", message.Metadata)
	b.parts(2, message.Parts)
}

func (b *breakdown) parts(depth int, parts []protocol.Part) {
	for i, part := range parts {
		b.line(depth, fmt.Sprint("Part ", i+1))
		b.field(depth+1, "Media type", part.MediaType)
		b.field(depth+1, "File name", part.Filename)
		b.json(depth+1, "Metadata", part.Metadata)

		switch part.Kind {
		case protocol.TextPart:
			b.line(depth+1, "Text: "+part.Content)
		case protocol.DataPart:
			b.json(depth+1, "Data", part.Content)
		case protocol.LinkPart:
			b.field(depth+1, "URL", part.Content)
		case protocol.FilePart:
			b.field(depth+1, "File", human.Bytes(int64(len(part.Content))))
		}
	}
}
