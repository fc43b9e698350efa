package output

import (
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
)

// PrintAnswer prints a task's answer and nothing else. A question, a failure and files are named on stderr.
func PrintAnswer(out *Printer, said answer.Answer) {
	if text := said.Plain(); text != "" {
		out.Print(human.Visible(strings.TrimSuffix(text, "\n")))
		out.Print("\n")
	}

	for _, part := range said.Parts() {
		switch part.Kind {
		case protocol.FilePart:
			out.Warn("The answer also has a file: " + describeFile(part))
		case protocol.LinkPart:
			out.Warn("The answer also has a link: " + part.Content)
		default:
		}
	}

	switch {
	case said.Question != nil:
		out.Warn("The agent asks: " + said.Line())
	case said.Failure != "":
		out.Warn("The agent says: " + said.Failure)
	}
}

// printWholeAnswer prints an answer with the work that led to it, and then how the task stands.
func printWholeAnswer(out *Printer, said answer.Answer, status protocol.Status) {
	for _, thought := range said.Thoughts {
		printText(out, thoughtLabel, thought.Text)
	}

	for _, call := range said.Tools {
		line := answer.SummariseCall(call.Call) + " → " + call.Outcome()
		if call.Took > 0 {
			line += " (" + human.Duration(call.Took) + ")"
		}
		out.Field("Tool", line)
	}

	for _, result := range said.Results {
		if result.IsArtifact() {
			out.Field("Artifact", result.Title)
			printParts(out, textLabel, result.Parts)
		} else {
			printParts(out, messageLabel, result.Parts)
		}
	}

	switch state := status.State; {
	case said.Question != nil:
		printParts(out, messageLabel, question.WordsOf(said.Question))
	case state.IsTerminal() && state != protocol.Completed:
		printFailure(out, said.Failure, status.Message)
	case !state.IsTerminal() && status.Message != nil && len(said.Results) == 0:
		printParts(out, messageLabel, status.Message.Parts)
	}
}

// printFailure prints why a task did not complete, with any data or files in its last status.
func printFailure(out *Printer, failure string, message *protocol.Message) {
	if message == nil || message.Text() != "" {
		printText(out, messageLabel, failure)
	}

	if message != nil {
		isText := func(part protocol.Part) bool { return part.Kind == protocol.TextPart }
		printParts(out, messageLabel, slices.DeleteFunc(slices.Clone(message.Parts), isText))
	}
}

// printPauses prints the tool calls that wait for the user. Their arguments are never cut short.
func printPauses(out *Printer, asked question.Question) {
	for _, pause := range asked.Pauses {
		label := "Waits for the result of"
		if pause.NeedsApproval {
			label = "Asks to run"
		}

		out.Field(label, pause.Call.Tool)
		printText(out, messageLabel, pause.Prompt)
		if hasArgumentsToShow(pause) {
			out.DataBlock("Arguments", pause.Call.Arguments)
		}
	}

	if len(asked.Pauses) > 1 && asked.Contract != nil || len(asked.Pauses) == 1 && asked.Contract.IsEnforced() {
		out.DataBlock("Schema", asked.Contract.Doc.String())
	}
}

// hasArgumentsToShow is false for a call that has none, or only the question that it asks.
func hasArgumentsToShow(pause framework.Pause) bool {
	arguments, _ := jsondoc.Parse(pause.Call.Arguments)
	members := arguments.Members()

	isOnlyPrompt := len(members) == 1 && pause.Prompt != "" && members[0].Value.Str() == pause.Prompt
	return pause.Call.Arguments != "{}" && (pause.NeedsApproval || !isOnlyPrompt)
}
