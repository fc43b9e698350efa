package output

import (
	"cmp"
	"fmt"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/answer"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
)

// The labels of texts. An artifact's is printed as a block even if it is one line.
const (
	textLabel    = "Text"
	messageLabel = "Message"
	thoughtLabel = "Thought"
)

// PrintTask prints a task with its history and artifacts, and its findings to stderr.
func PrintTask(out *Printer, task protocol.Event) {
	for _, f := range task.Findings {
		out.warnOfFinding(f)
	}

	task.Kind = protocol.TaskEvent
	taskJSON := task.BareJSON()
	if secret.IsMasked(taskJSON) {
		out.Warn(MaskedNote)
	}

	if out.IsJSON() {
		out.IndentedJSON(taskJSON)
		return
	}
	if out.IsAnswer() {
		PrintAnswer(out, timeline.AnswerOf(task))
		return
	}

	for _, message := range task.History {
		sender := "Agent"
		if message.FromUser {
			sender = "User"
		}
		printParts(out, sender, message.Parts)
	}

	printContent(out, &task)
	out.Field("Task", task.TaskID)
	out.Field("Context", task.ContextID)
	out.Field("State", string(task.Status.State))
}

// printContent prints an event's status message and artifacts.
func printContent(out *Printer, event *protocol.Event) {
	if event.Status.Message != nil {
		printParts(out, messageLabel, event.Status.Message.Parts)
	}

	for _, artifact := range event.Artifacts {
		out.Field("Artifact", cmp.Or(artifact.Name, artifact.ID))
		printParts(out, textLabel, answer.JoinTexts(artifact.Parts))
	}
}

// printParts prints parts by their roles. The label is that of a text which is content.
func printParts(out *Printer, label string, parts []protocol.Part) {
	for i, part := range parts {
		switch role := framework.RoleOf(part); {
		case role == framework.Thought:
			printText(out, thoughtLabel, part.Content)
		case role == framework.ToolCall:
			out.Field("Tool call", answer.Summarise(parts[i:i+1]))
		case role == framework.ToolResult:
			out.Field("Tool result", answer.Summarise(parts[i:i+1]))
		case part.Kind == protocol.DataPart:
			out.DataBlock("Data", part.Content)
		case part.Kind == protocol.LinkPart:
			out.Field("URL", part.Content)
		case part.Kind == protocol.FilePart:
			out.Field("File", describeFile(part))
		default:
			printText(out, label, part.Content)
		}
	}
}

func printText(out *Printer, label, text string) {
	if label == textLabel || strings.Contains(text, "\n") {
		out.Block(label, text)
	} else {
		out.Field(label, text)
	}
}

func describeFile(part protocol.Part) string {
	name := cmp.Or(part.Filename, "unnamed")
	mediaType := cmp.Or(part.MediaType, "no media type")
	size := human.Bytes(int64(len(part.Content)))

	return fmt.Sprintf("%s (%s, %s)", name, mediaType, size)
}
