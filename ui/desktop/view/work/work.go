// Package work shows an answer and the work behind it: a model's thoughts and tool calls, the verdict on a result, and
// why a run went wrong. Its functions may run in a background job.
package work

import (
	"fmt"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
)

// maxInlineArguments is the length up to which a waiting call's arguments are shown on its own line.
const maxInlineArguments = 160

// Seconds words a time as briefly as a conversation needs, such as "0.8 s".
func Seconds(d time.Duration) string {
	if d < 100*time.Millisecond || d >= time.Minute {
		return human.Duration(d)
	}

	return fmt.Sprintf("%.1f s", d.Seconds())
}

func thoughtLabel(thought *answer.Thought, isGrowing bool) string {
	switch {
	case isGrowing:
		return "Thinking…"
	case thought.Took >= time.Millisecond:
		return "Thought for " + Seconds(thought.Took)
	default:
		return "Thought"
	}
}

// thoughtView shows a thought's heading, above its text unless that is nil.
func thoughtView(label string, text kit.View, toggle func()) kit.View {
	heading := kit.Row(0, kit.NewButton(kit.Disclosure, label, toggle).WithIcon(kit.DisclosureIcon(text != nil)))
	if text == nil {
		return heading
	}

	return kit.Column(4, heading, kit.Column(0, text).PadEach(0, 0, 0, 16))
}

// toolCallView shows a call on one line and, if it is open, its arguments and its result.
func toolCallView(call *answer.ToolCall, isActive, isOpen bool, toggle func()) kit.View {
	header := kit.Row(6,
		kit.NewButton(kit.CodeDisclosure, call.Tool, toggle).WithIcon(kit.DisclosureIcon(isOpen)),
		kit.Grow(kit.NewLabel(summariseArguments(call.Call), theme.ID)),
		kit.NewPill(badgeOf(call, isActive)),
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

func summariseArguments(call framework.Call) string {
	if call.Arguments == "{}" {
		return ""
	}

	return answer.SummariseData(call.Arguments)
}

func badgeOf(call *answer.ToolCall, isActive bool) kit.Badge {
	switch {
	case call.Approval == answer.Awaited:
		return kit.Badge{Icon: kit.IconQuestion, Label: "Awaits approval", Color: theme.NeedsInput}
	case call.Approval == answer.Rejected:
		return kit.Badge{Icon: kit.IconStopped, Label: "Rejected", Color: theme.Muted}
	case call.Result == "" && isActive:
		return kit.Badge{Icon: kit.IconWorking, Label: "Running", Color: theme.Accent}
	case call.Result == "" && call.Approval == answer.Approved:
		return kit.Badge{Icon: kit.IconAlert, Label: "Approved, but may not have run", Color: theme.Warning}
	case call.Result == "":
		return kit.Badge{Icon: kit.IconRing, Label: "No result", Color: theme.Muted}
	case call.HasFailed():
		return kit.Badge{Icon: kit.IconClose, Label: "Error", Color: theme.Error}
	default:
		return kit.Badge{Icon: kit.IconCheck, Label: describeResult(call.Result), Color: theme.Success}
	}
}

// describeResult counts the items of a result that is a list, or an object with one list in it.
func describeResult(text string) string {
	result, _ := jsondoc.Parse(text)
	if result.Kind() == jsondoc.Array {
		return human.Count(result.Len(), "result")
	}

	var lengths []int
	for _, member := range result.EachMember {
		if member.Kind() == jsondoc.Array {
			lengths = append(lengths, member.Len())
		}
	}

	if len(lengths) != 1 {
		return "Returned"
	}

	return human.Count(lengths[0], "result")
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
	var line kit.RichText
	line.Add(pause.Call.Tool, theme.Code)

	arguments, _ := jsondoc.Parse(pause.Call.Arguments)
	if len(pause.Call.Arguments) > maxInlineArguments || arguments.Kind() != jsondoc.Object {
		return kit.Column(4, line.View(), labelledJSON("Arguments", pause.Call.Arguments))
	}

	separator := " "
	for name, value := range arguments.EachMember {
		line.Add(separator+name+": "+value.String(), theme.ID)
		separator = ", "
	}

	return line.View()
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
