// Package work shows the work behind an answer: a model's thoughts and its tool calls. Its functions may run in a
// background job.
package work

import (
	"a2adesk/core/base/human"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
)

// Thought shows a thought: its first words, or all of it if it is open.
func Thought(thought answer.Thought, isOpen bool, toggle func()) kit.View {
	header := kit.Row(theme.Spacing, disclosure("Thought", isOpen, toggle))
	if !isOpen {
		return header.Add(kit.Grow(kit.NewLabel(thought.Text, theme.Caption)))
	}

	return kit.Column(4, header, kit.Column(0, content.Markdown(thought.Text)).PadEach(0, 0, 0, 16))
}

// ToolCall shows a call on one line and, if it is open, its arguments and its result.
func ToolCall(call answer.ToolCall, isOpen bool, toggle func()) kit.View {
	header := kit.Row(theme.Spacing,
		disclosure(call.Tool, isOpen, toggle),
		kit.Grow(kit.NewLabel(summariseArguments(call.Call), theme.ID)),
		kit.NewPill(badgeOf(call)),
	)
	if call.Took > 0 {
		header.Add(kit.NewLabel(human.Duration(call.Took), theme.Caption))
	}

	card := kit.Column(theme.Spacing, header).Pad(10, 5).Card()
	if isOpen {
		card.Add(labelledJSON("Arguments", call.Arguments), labelledJSON("Result", call.Result))
	}

	return card
}

func disclosure(label string, isOpen bool, toggle func()) kit.View {
	return kit.NewButton(kit.Plain, label, toggle).WithIcon(kit.DisclosureIcon(isOpen))
}

func summariseArguments(call framework.Call) string {
	if call.Arguments == "{}" {
		return ""
	}

	return answer.SummariseData(call.Arguments)
}

func badgeOf(call answer.ToolCall) kit.Badge {
	switch {
	case call.Approval == answer.Awaited:
		return kit.Badge{Icon: kit.IconQuestion, Label: "Awaits approval", Color: theme.NeedsInput}
	case call.Approval == answer.Rejected:
		return kit.Badge{Icon: kit.IconStopped, Label: "Rejected", Color: theme.Muted}
	case call.Result == "":
		return kit.Badge{Icon: kit.IconRing, Label: "No result", Color: theme.Muted}
	case call.HasFailed():
		return kit.Badge{Icon: kit.IconClose, Label: "Error", Color: theme.Error}
	default:
		return kit.Badge{Icon: kit.IconCheck, Label: "Returned", Color: theme.Success}
	}
}

// labelledJSON returns nil for no JSON.
func labelledJSON(label, text string) kit.View {
	if text == "" {
		return nil
	}

	return kit.Column(3, kit.NewLabel(label, theme.Caption), content.JSON(text)).PadEach(0, 0, 4, 0)
}

// Pause shows a call that waits for the user, with all of its arguments.
func Pause(pause framework.Pause) kit.View {
	column := kit.Column(4, kit.NewLabel(pause.Call.Tool, theme.Code.Bold()))
	if pause.Call.Arguments != "{}" {
		column.Add(content.JSON(pause.Call.Arguments))
	}

	return column
}

// Parts shows the parts of a message or an artifact, and says which of them are not meant for the user.
func Parts(parts []protocol.Part) kit.View {
	column := kit.Column(theme.Spacing)
	for _, result := range answer.SplitByRole(answer.Result{Parts: parts}) {
		if result.Title != "" {
			column.Add(kit.NewLabel(result.Title, theme.Caption))
		}
		column.Add(content.Parts(result.Parts, false))
	}

	return column
}
