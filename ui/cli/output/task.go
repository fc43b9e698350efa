package output

import (
	"cmp"
	"fmt"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// artifactText is the label of an artifact's text, which is printed as a block even if it is one line.
const artifactText = "Text"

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
		printParts(out, "Message", event.Status.Message.Parts)
	}

	for _, artifact := range event.Artifacts {
		out.Field("Artifact", cmp.Or(artifact.Name, artifact.ID))
		printParts(out, artifactText, timeline.JoinParts(artifact.Parts))
	}
}

func printParts(out *Printer, textLabel string, parts []protocol.Part) {
	for _, part := range parts {
		switch {
		case part.Kind == protocol.DataPart:
			out.DataBlock("Data", part.Content)
		case part.Kind == protocol.LinkPart:
			out.Field("URL", part.Content)
		case part.Kind == protocol.FilePart:
			out.Field("File", describeFile(part))
		case textLabel == artifactText || strings.Contains(part.Content, "\n"):
			out.Block(textLabel, part.Content)
		default:
			out.Field(textLabel, part.Content)
		}
	}
}

func describeFile(part protocol.Part) string {
	name := cmp.Or(part.Filename, "unnamed")
	mediaType := cmp.Or(part.MediaType, "no media type")
	size := human.Bytes(int64(len(part.Content)))

	return fmt.Sprintf("%s (%s, %s)", name, mediaType, size)
}
