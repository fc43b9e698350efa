package kit

import (
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
)

// NewMessageInput makes an input of many lines in which Enter sends and Shift+Enter starts a line.
func NewMessageInput(placeholder string, maxRows int, send func()) *Input {
	in := NewInput(placeholder).MultiLine(1, maxRows)
	in.OnKey = func(key *fyne.KeyEvent) bool {
		sends := isEnterKey(key) && !isShiftDown()
		if sends {
			send()
		}

		return sends
	}

	return in
}

// WithoutBorder is for an input that is part of a card.
func (in *Input) WithoutBorder() *Input {
	in.borderless = true
	return in
}

// MoveToEnd puts the cursor after the text of an input of many lines.
func (in *Input) MoveToEnd() {
	if in.hasBeenDrawn() {
		in.entry.Entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyPageDown})
		return
	}

	// An entry takes no keys until it is drawn.
	lines := strings.Split(in.Text(), "\n")
	in.entry.CursorRow = len(lines) - 1
	in.entry.CursorColumn = utf8.RuneCountInString(lines[len(lines)-1])
}
