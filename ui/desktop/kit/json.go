package kit

import (
	"strings"

	"a2adesk/ui/desktop/theme"
)

// maxColouredTokens is how many tokens of a line are coloured. Each is drawn by itself, and a screen full of
// digits would take over 100 MB.
const maxColouredTokens = 16

const jsonPunctuation = "{}[],: \t\r\n"

// NewJSON shows JSON text in colour, whether or not it is valid. Each token takes memory, so page a long text.
func NewJSON(text string) *Text {
	var rich RichText
	for line := range strings.Lines(text) {
		for tokens := 0; line != "" && tokens < maxColouredTokens; tokens++ {
			length, color := nextJSONToken(line)
			rich.Add(line[:length], theme.Code.WithColor(color))
			line = line[length:]
		}

		if line != "" {
			rich.Add(line, theme.Code)
		}
	}

	return rich.View()
}

// JSON draws as much of one line of JSON as fits, in colour.
func (p *Pen) JSON(r Rect, line string) {
	const minWidth = 12

	for line != "" && r.W > minWidth {
		length, color := nextJSONToken(line)
		width := p.Text(r, line[:length], theme.Code.WithColor(color))
		r.CutLeft(width)
		line = line[length:]
	}
}

// nextJSONToken returns the length and colour of the token that starts text, which must not be empty.
func nextJSONToken(text string) (length int, color theme.Color) {
	first := text[0]

	if first == '"' {
		length = jsonStringLength(text)
		isKey := strings.HasPrefix(text[length:], ":")
		if isKey {
			return length, theme.Foreground
		}
		return length, theme.Success
	}

	if strings.IndexByte(jsonPunctuation, first) >= 0 {
		rest := strings.TrimLeft(text, jsonPunctuation)
		return len(text) - len(rest), theme.Muted
	}

	length = strings.IndexAny(text, jsonPunctuation+`"`)
	if length < 0 {
		length = len(text)
	}

	isNumber := first == '-' || (first >= '0' && first <= '9')
	if isNumber {
		return length, theme.Accent
	}
	return length, theme.NeedsInput
}

// jsonStringLength returns the length of the string that starts text, with its quotes. A string
// that is never closed runs to the end.
func jsonStringLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '"':
			return i + 1
		case '\\':
			i++
		}
	}
	return len(text)
}
