package jsondoc

import (
	"strings"

	"a2adesk/core/base/limit"
)

const (
	indentation = "  "
	// Indentation may add maxGrowth times a text's size, or minGrowthBytes if that is more.
	maxGrowth      = 2
	minGrowthBytes = 2 << 20
)

// deepestLineBreak is a line feed with the indentation of the deepest level.
var deepestLineBreak = "\n" + strings.Repeat(indentation, limit.Depth)

func lineBreak(depth int) string { return deepestLineBreak[:1+depth*len(indentation)] }

// Layout is a text as it is laid out for reading. It builds nothing until its pieces are asked for.
//
// Indenting a deep value could make it hundreds of times as large. So the levels that would make a large text
// more than three times its size stay on one line.
type Layout struct {
	text   string
	isJSON bool
	// levels is how many levels of arrays and objects have a line for each child.
	levels int
	// growth is how many bytes that adds, at most.
	growth int
}

// LayOut lays out JSON text. Anything else stays as it is.
func LayOut(text string) Layout {
	if Check(text) != nil {
		return Layout{text: text}
	}
	return layOutValid(text)
}

func layOutValid(text string) Layout {
	var growthAt [limit.Depth + 1]int
	depth := 0
	deepest := 0
	for at := 0; at < len(text); at++ {
		added := 0
		switch text[at] {
		case '"':
			at = stringEnd(text, at) - 1
		case '[', '{':
			depth++
			deepest = max(deepest, depth)
			added = 2 * (1 + depth*len(indentation))
		case ']', '}':
			depth--
		case ',':
			added = 1 + depth*len(indentation)
		case ':':
			added = 1
		}

		if added > 0 && depth <= limit.Depth {
			growthAt[depth] += added
		}
	}

	l := Layout{text: text, isJSON: true}
	allowed := max(maxGrowth*len(text), minGrowthBytes)
	for l.levels < min(deepest, limit.Depth) && l.growth+growthAt[l.levels+1] <= allowed {
		l.levels++
		l.growth += growthAt[l.levels]
	}
	return l
}

// Pieces yields the laid-out text in pieces, which share memory with the original. None ends inside a token.
func (l Layout) Pieces(yield func(piece string) bool) {
	if !l.isJSON {
		yield(l.text)
		return
	}

	text := l.text
	depth := 0
	written := 0
	goesOn := true

	// replace yields the text up to an offset, and then a replacement for the text from there to another.
	replace := func(start, end int, replacement string) {
		goesOn = goesOn && (start == written || yield(text[written:start]))
		goesOn = goesOn && (replacement == "" || yield(replacement))
		written = end
	}
	insert := func(at int, space string) {
		if depth <= l.levels {
			replace(at, at, space)
		}
	}

	for at := 0; at < len(text) && goesOn; at++ {
		switch text[at] {
		case '"':
			end := stringEnd(text, at)
			if quoted := text[at:end]; isEscapedKey(quoted, text[end:]) {
				replace(at, end, string(AppendString(nil, unquote(quoted))))
			}
			at = end - 1
		case '[', '{':
			if next := skipSeparators(text, at+1); isClosing(text[next]) {
				if next > at+1 {
					replace(at+1, next, "")
				}
				at = next
				continue
			}

			depth++
			insert(at+1, lineBreak(min(depth, l.levels)))
		case ']', '}':
			insert(at, lineBreak(min(depth-1, l.levels)))
			depth--
		case ',':
			insert(at+1, lineBreak(min(depth, l.levels)))
		case ':':
			insert(at+1, " ")
		case ' ', '\t', '\r', '\n':
			replace(at, at+1, "")
		}
	}

	replace(len(text), len(text), "")
}

// isEscapedKey reports whether a string is a key with escapes. A key is written with as few as possible.
func isEscapedKey(quoted, rest string) bool {
	return strings.IndexByte(quoted, '\\') >= 0 && strings.HasPrefix(strings.TrimLeft(rest, " \t\r\n"), ":")
}

// String returns the laid-out text. If that is the original, it is not copied.
func (l Layout) String() string {
	var out strings.Builder
	for piece := range l.Pieces {
		if out.Len() == 0 {
			if piece == l.text {
				continue
			}
			out.Grow(len(l.text) + l.growth)
		}
		out.WriteString(piece)
	}

	if out.Len() == 0 {
		return l.text
	}
	return out.String()
}

// Indent lays out JSON text for reading. Anything else comes back as it is.
func Indent(text string) string { return LayOut(text).String() }
