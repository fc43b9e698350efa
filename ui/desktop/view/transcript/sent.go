package transcript

import (
	"cmp"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// maxBubbleParts is how many parts of a message its bubble shows. The timeline has all of them.
const maxBubbleParts = 20

// Sent is what the user sent, as a bubble shows it.
type Sent struct {
	parts   []kit.View
	hasData bool
	// AnswersTools is set for a decision or a tool's result, which belongs to one question only.
	AnswersTools bool
}

// ReadSent takes the question that the message answers, which may be nil.
func ReadSent(message, answered *protocol.Message) Sent {
	var sent Sent
	pauses := question.FromMessage(answered).Pauses

	for _, part := range message.Parts[:min(len(message.Parts), maxBubbleParts)] {
		decision := decisionView(part, pauses)

		switch {
		case decision != nil:
			sent.AnswersTools = true
			sent.parts = append(sent.parts, decision)
		case framework.RoleOf(part) == framework.ToolResult:
			sent.AnswersTools = true
			sent.parts = append(sent.parts, toolResultView(framework.ReadResult(part)))
		default:
			sent.hasData = sent.hasData || part.Kind == protocol.DataPart
			sent.parts = append(sent.parts, partView(part))
		}
	}

	if more := len(message.Parts) - maxBubbleParts; more > 0 {
		sent.parts = append(sent.parts, kit.NewLabel(human.Count(more, "more part"), theme.Caption))
	}

	return sent
}

// View names the skill above a form's values.
func (s Sent) View(skill string) kit.View {
	if !s.hasData || skill == "" {
		return Bubble(s.parts...)
	}

	return Bubble(append([]kit.View{kit.NewLabel(skill, theme.Strong)}, s.parts...)...)
}

// decisionView returns nil unless the part approves or rejects one of the calls.
func decisionView(part protocol.Part, pauses []framework.Pause) kit.View {
	if part.Kind != protocol.DataPart {
		return nil
	}

	for _, pause := range pauses {
		approved, decides := pause.DecisionIn(part)
		if !decides || !pause.NeedsApproval {
			continue
		}

		verb := "Rejected "
		if approved {
			verb = "Approved "
		}

		var text kit.RichText
		return text.Add(verb, theme.Body).Add(pause.Call.Tool, theme.Code).View()
	}

	return nil
}

func toolResultView(result framework.Result) kit.View {
	value, _ := jsondoc.Parse(result.Value)
	if words := value.Get(framework.ResultKey).Str(); words != "" && value.Len() == 1 {
		return Text(words)
	}

	return fields(result.Value)
}

func partView(part protocol.Part) kit.View {
	switch part.Kind {
	case protocol.DataPart:
		return fields(part.Content)
	case protocol.FilePart:
		name := cmp.Or(part.Filename, "File") + " · " + human.Bytes(int64(len(part.Content)))
		return kit.Row(0, kit.NewPill(kit.Badge{Icon: kit.IconArtifact, Label: name, Color: theme.Muted}))
	case protocol.LinkPart:
		return kit.NewText(human.Line(part.Content, 300), theme.ID)
	default:
		return Text(part.Content)
	}
}
