package transcript

import (
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// maxMessageRows is how tall a message's text may grow before it scrolls.
const maxMessageRows = 8

// NewInput makes the input for the next message, which goes in a MessageCard.
func NewInput(send func()) *kit.Input {
	return kit.NewMessageInput("", maxMessageRows, send).WithoutBorder()
}

// MessageCard frames a message's text, with its controls under it.
func MessageCard(text, controls kit.View) kit.View {
	return kit.Column(4, text, kit.Column(0, controls).Pad(8, 0)).PadEach(4, 2, 9, 2).Card()
}

// MessageBox lays out what goes under a transcript, of which the last is the MessageCard.
func MessageBox(views ...kit.View) *kit.Box {
	return kit.Column(theme.Spacing, views...).PadEach(6, theme.Margin, 12, theme.Margin)
}

// WaitingRow shows a message that waits for the end of a turn, with what can be done about it. An action may be nil.
func WaitingRow(summary string, actions ...kit.View) kit.View {
	row := kit.Row(10, kit.NewLabel("Sends next", theme.Caption), kit.Grow(kit.NewLabel(summary, theme.Body)))

	return row.Add(actions...).Pad(10, 4).Outlined()
}
