package transcript

import (
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run/answer"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// A bubble shows this much of a message. The timeline has all of it.
const (
	maxBubbleFields = 12
	// A longer text is folded.
	maxBubbleLines = 12
	maxBubbleRunes = 1200
)

// Bubble frames what the user sent.
func Bubble(parts ...kit.View) kit.View {
	box := kit.Column(4, parts...).Pad(12, 6).WithBackground(theme.Selected).Rounded(8)

	return kit.Row(0, kit.Spacer(), box).PadEach(0, 0, 0, 48)
}

// fields shows data compactly: the members of an object one after another, or any other value as it is.
func fields(content string) kit.View {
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

// Text shows a text as it was typed. A long one is folded.
func Text(text string) kit.View {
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
