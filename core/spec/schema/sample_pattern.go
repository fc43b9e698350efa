package schema

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

var (
	// A lookaround, with one level of groups inside it. Leaving it out widens the pattern, and
	// random proposals then meet it by chance.
	lookaround    = regexp.MustCompile(`\(\?<?[=!](?:\\.|\[(?:\\.|[^\]\\])*\]|\((?:\\.|[^()\\])*\)|[^()\\\[])*\)`)
	unicodeEscape = regexp.MustCompile(`\\u\{?([0-9a-fA-F]{4})\}?`)
	backReference = regexp.MustCompile(`(^|[^\\])\\([1-9])`)
)

// groupMark plus a group's number stands for a reference to it, which Go's syntax lacks.
const groupMark = 0x10fff0

// matching proposes a string that matches a pattern and has a length within the span.
func (g *sampler) matching(source string, length Span, at place) string {
	plain := unicodeEscape.ReplaceAllString(lookaround.ReplaceAllString(commonSpelling(source), ""), `\x{$1}`)
	tree, err := syntax.Parse(backReference.ReplaceAllString(plain, `$1\x{10fff$2}`), syntax.Perl)
	if err != nil {
		return ""
	}

	w := patternWriter{sampler: g, at: at}
	w.write(tree) // With nothing to spare, this finds the least length.
	want := min(max(length.Min, len(w.out)+3+g.pick(6, at)), length.Max)
	w = patternWriter{sampler: g, at: at, spare: want - len(w.out)}
	w.write(tree)
	padding := strings.Repeat("x", max(0, length.Min-len(w.out)))
	if strings.HasSuffix(source, "$") {
		return padding + string(w.out)
	}

	return string(w.out) + padding
}

type patternWriter struct {
	*sampler
	at     place
	out    []rune
	spare  int // Characters that repeats may add beyond their minimum.
	groups [10][]rune
}

func (w *patternWriter) write(re *syntax.Regexp) {
	if len(w.out) > maxSampleSize {
		return
	}

	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			if group := int(r - groupMark); group > 0 && group < len(w.groups) {
				w.out = append(w.out, w.groups[group]...)
			} else {
				w.out = append(w.out, r)
			}
		}
	case syntax.OpCharClass:
		w.character(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		w.character([]rune{'!', '~'})
	case syntax.OpConcat, syntax.OpCapture:
		start := len(w.out)
		for _, sub := range re.Sub {
			w.write(sub)
		}

		if re.Cap > 0 && re.Cap < len(w.groups) {
			w.groups[re.Cap] = slices.Clone(w.out[start:])
		}
	case syntax.OpAlternate:
		w.write(re.Sub[w.pick(len(re.Sub), w.at)])
	case syntax.OpStar:
		w.repeat(re.Sub[0], 0, -1)
	case syntax.OpPlus:
		w.repeat(re.Sub[0], 1, -1)
	case syntax.OpQuest:
		w.repeat(re.Sub[0], 0, 1)
	case syntax.OpRepeat:
		w.repeat(re.Sub[0], re.Min, re.Max)
	default: // Anchors take no characters.
	}
}

// repeat writes a piece at least least times, and at most most times unless that is negative.
func (w *patternWriter) repeat(piece *syntax.Regexp, least, most int) {
	for range least {
		w.write(piece)
	}

	for count := least; count != most && w.spare > 0; count++ {
		before := len(w.out)
		spare := w.spare
		w.spare = 0
		w.write(piece)
		added := len(w.out) - before
		if added == 0 || added > spare {
			w.out = w.out[:before]
			w.spare = spare
			return
		}

		w.spare = spare - added
	}
}

// character writes one from a class given as pairs of range ends, preferring those that read well.
func (w *patternWriter) character(ranges []rune) {
	var plain, printable []rune
	for i := 0; i < len(ranges); i += 2 {
		for r := max(ranges[i], ' '); r <= min(ranges[i+1], '~'); r++ {
			printable = append(printable, r)
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				plain = append(plain, r)
			}
		}
	}

	switch {
	case len(plain) > 0 && w.pick(4, w.at) < 3:
		w.out = append(w.out, plain[w.random.IntN(len(plain))])
	case len(printable) > 0:
		w.out = append(w.out, printable[w.random.IntN(len(printable))])
	case len(ranges) > 0:
		w.out = append(w.out, ranges[0]+w.random.Int32N(ranges[1]-ranges[0]+1))
	}
}
