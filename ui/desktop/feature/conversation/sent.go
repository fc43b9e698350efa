package conversation

import (
	"cmp"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// A bubble shows this much of a message. The timeline has all of it.
const (
	maxBubbleParts  = 20
	maxBubbleFields = 12
	// A longer text is folded.
	maxBubbleLines = 12
	maxBubbleRunes = 1200
)

// sentMessage is what the user sent, as a bubble shows it.
type sentMessage struct {
	parts   []kit.View
	hasData bool
	// answersTools is set for a decision or a tool's result, which belongs to one question only.
	answersTools bool
}

// readSent takes the question that the message answers, which may be nil.
func readSent(message, answered *protocol.Message) sentMessage {
	var sent sentMessage
	pauses := question.FromMessage(answered).Pauses

	for _, part := range message.Parts[:min(len(message.Parts), maxBubbleParts)] {
		decision := decisionView(part, pauses)

		switch {
		case decision != nil:
			sent.answersTools = true
			sent.parts = append(sent.parts, decision)
		case framework.RoleOf(part) == framework.ToolResult:
			sent.answersTools = true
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

// view names the skill above a form's values.
func (s sentMessage) view(skill string) kit.View {
	if !s.hasData || skill == "" {
		return bubble(s.parts...)
	}

	return bubble(append([]kit.View{kit.NewLabel(skill, theme.Strong)}, s.parts...)...)
}

func bubble(parts ...kit.View) kit.View {
	box := kit.Column(4, parts...).Pad(12, 6).WithBackground(theme.Selected).Rounded(8)

	return kit.Row(0, kit.Spacer(), box).PadEach(0, 0, 0, 48)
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
		return textView(words)
	}

	return fieldsView(result.Value)
}

func partView(part protocol.Part) kit.View {
	switch part.Kind {
	case protocol.DataPart:
		return fieldsView(part.Content)
	case protocol.FilePart:
		name := cmp.Or(part.Filename, "File") + " · " + human.Bytes(int64(len(part.Content)))
		return kit.Row(0, kit.NewPill(kit.Badge{Icon: kit.IconArtifact, Label: name, Color: theme.Muted}))
	case protocol.LinkPart:
		return kit.NewText(human.Line(part.Content, 300), theme.ID)
	default:
		return textView(part.Content)
	}
}

// fieldsView shows data compactly: the members of an object one after another, or any other value as it is.
func fieldsView(content string) kit.View {
	data, _ := jsondoc.Parse(content)
	if data.Kind() != jsondoc.Object || data.Len() == 0 {
		return kit.NewText(human.Line(content, answer.MaxSummaryLength), theme.Code)
	}

	var text kit.RichText
	count := 0
	for name, value := range data.EachMember {
		if count > 0 {
			text.Add(" · ", theme.MutedBody)
		}
		if count == maxBubbleFields {
			text.Add(human.Count(data.Len()-count, "more field"), theme.MutedBody)
			break
		}

		text.Add(human.Line(name, 60)+": ", theme.MutedBody)
		text.Add(human.Line(value.Text(), 120), theme.Body)
		count++
	}

	return text.View()
}

// textView shows a text as it was typed. A long one is folded.
func textView(text string) kit.View {
	if text == "" {
		return kit.NewLabel("Empty text", theme.MutedBody)
	}

	start := startOf(text)
	shown := &lines{Box: kit.Column(2, kit.NewText(start, theme.Body)), text: start}
	if start == text {
		return shown
	}

	showAll := kit.NewButton(kit.SmallLink, "Show all ("+human.Bytes(int64(len(text)))+")", func() {
		shown.Set(kit.NewText(text, theme.Body))
	})
	shown.Add(kit.Row(0, showAll))
	shown.minWidth = 200

	return shown
}

// startOf returns as much of a text as an unfolded bubble holds.
func startOf(text string) string {
	lineCount := 0
	runeCount := 0
	for i, r := range text {
		if r == '\n' {
			lineCount++
		}
		runeCount++

		if lineCount == maxBubbleLines || runeCount > maxBubbleRunes {
			return text[:i] + "…"
		}
	}

	return text
}

// lines is a text that is as wide as its longest line.
type lines struct {
	*kit.Box
	text     string
	minWidth float32
	// width is zero until it has been measured.
	width float32
}

// Width implements kit.View.
func (l *lines) Width() float32 {
	if l.width == 0 {
		l.width = l.minWidth
		for line := range strings.SplitSeq(l.text, "\n") {
			l.width = max(l.width, kit.NewText(line, theme.Body).Width())
		}
	}

	return l.width
}
