package kit

import (
	"strings"

	"a2adesk/ui/desktop/theme"
)

// maxColoured is the most JSON that is worth a span for each token.
const maxColoured = 2 << 20

// NewJSON shows JSON text, valid or not, in colour.
func NewJSON(text string) *Text {
	if len(text) > maxColoured {
		return NewText(text, theme.Code)
	}

	var rich Rich
	for text != "" {
		length, ink := jsonToken(text)
		rich.Add(text[:length], theme.Code.In(ink))
		text = text[length:]
	}

	return rich.View()
}

// JSON draws one line of JSON in colour, as far as it fits.
func (p *Pen) JSON(r Rect, line string) {
	for line != "" && r.W > 12 {
		length, ink := jsonToken(line)
		r.CutLeft(p.Text(r, line[:length], theme.Code.In(ink)))
		line = line[length:]
	}
}

func jsonToken(text string) (length int, ink theme.Color) {
	const punctuation = "{}[],: \t\r\n"
	switch {
	case text[0] == '"':
		for length = 1; length < len(text) && text[length] != '"'; length++ {
			if text[length] == '\\' {
				length++
			}
		}

		length = min(length+1, len(text))
		if strings.HasPrefix(text[length:], ":") {
			return length, theme.Ink
		}

		return length, theme.OK
	case strings.IndexByte(punctuation, text[0]) >= 0:
		return len(text) - len(strings.TrimLeft(text, punctuation)), theme.Muted
	}

	length = strings.IndexAny(text, punctuation+`"`)
	if length < 0 {
		length = len(text)
	}
	if text[0] == '-' || text[0] >= '0' && text[0] <= '9' {
		return length, theme.Accent
	}

	return length, theme.Asks
}
