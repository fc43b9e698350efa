package sample

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"a2adesk/core/spec/schema"
)

var (
	// lookaround matches a lookahead or lookbehind with at most one level of groups inside it.
	lookaround    = regexp.MustCompile(`\(\?<?[=!](?:\\.|\[(?:\\.|[^\]\\])*\]|\((?:\\.|[^()\\])*\)|[^()\\\[])*\)`)
	unicodeEscape = regexp.MustCompile(`\\u\{?([0-9a-fA-F]{4})\}?`)
	backReference = regexp.MustCompile(`(^|[^\\])\\([1-9])`)
)

// backReferenceBase plus a group's number is the rune that stands for a back-reference, which Go's syntax lacks.
const backReferenceBase = 0x10fff0

// noMaximum is how regexp/syntax marks a repeat without an upper limit.
const noMaximum = -1

// parsePattern reads an ECMAScript pattern with Go's parser. It drops lookarounds, which widens the
// pattern, so random proposals must meet them by chance.
func parsePattern(source string) (*syntax.Regexp, error) {
	source = schema.NormalizePattern(source)
	source = lookaround.ReplaceAllString(source, "")
	source = unicodeEscape.ReplaceAllString(source, `\x{$1}`)
	source = backReference.ReplaceAllString(source, `$1\x{10fff$2}`)
	return syntax.Parse(source, syntax.Perl)
}

// matchPattern proposes a string that matches a pattern and has a length within the span.
func (g *Generator) matchPattern(source string, length schema.Span, at position) string {
	tree, err := parsePattern(source)
	if err != nil {
		return ""
	}

	shortest := patternWriter{generator: g, at: at}
	shortest.write(tree)

	preferred := len(shortest.out) + 3 + g.pick(6, at)
	wanted := min(max(length.Min, preferred), length.Max)
	w := patternWriter{generator: g, at: at, spare: wanted - len(shortest.out)}
	w.write(tree)

	padding := strings.Repeat("x", max(0, length.Min-len(w.out)))
	if strings.HasSuffix(source, "$") {
		return padding + string(w.out)
	}
	return string(w.out) + padding
}

// patternWriter writes one string that matches a parsed pattern.
type patternWriter struct {
	generator *Generator
	at        position
	out       []rune
	// spare is how many characters repeats may still add beyond their minimum.
	spare int
	// groups holds what each capturing group wrote, for back-references.
	groups [10][]rune
}

func (w *patternWriter) write(re *syntax.Regexp) {
	if len(w.out) > maxSize {
		return
	}

	switch re.Op {
	case syntax.OpLiteral:
		w.writeLiteral(re.Rune)
	case syntax.OpCharClass:
		w.writeCharacter(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		w.writeCharacter([]rune{'!', '~'})
	case syntax.OpConcat, syntax.OpCapture:
		w.writeGroup(re)
	case syntax.OpAlternate:
		w.write(re.Sub[w.generator.pick(len(re.Sub), w.at)])
	case syntax.OpStar:
		w.repeat(re.Sub[0], 0, noMaximum)
	case syntax.OpPlus:
		w.repeat(re.Sub[0], 1, noMaximum)
	case syntax.OpQuest:
		w.repeat(re.Sub[0], 0, 1)
	case syntax.OpRepeat:
		w.repeat(re.Sub[0], re.Min, re.Max)
	default: // Anchors take no characters.
	}
}

func (w *patternWriter) writeLiteral(runes []rune) {
	for _, r := range runes {
		if group := int(r - backReferenceBase); group > 0 && group < len(w.groups) {
			w.out = append(w.out, w.groups[group]...)
		} else {
			w.out = append(w.out, r)
		}
	}
}

func (w *patternWriter) writeGroup(re *syntax.Regexp) {
	start := len(w.out)
	for _, sub := range re.Sub {
		w.write(sub)
	}

	if re.Cap > 0 && re.Cap < len(w.groups) {
		w.groups[re.Cap] = slices.Clone(w.out[start:])
	}
}

// repeat writes an expression minCount times, and then up to maxCount times while characters are spare.
func (w *patternWriter) repeat(re *syntax.Regexp, minCount, maxCount int) {
	for range minCount {
		w.write(re)
	}

	for count := minCount; count != maxCount && w.spare > 0; count++ {
		before := len(w.out)
		spare := w.spare
		w.spare = 0
		w.write(re)

		added := len(w.out) - before
		if added == 0 || added > spare {
			w.out = w.out[:before]
			w.spare = spare
			return
		}

		w.spare = spare - added
	}
}

// writeCharacter writes one character of a class, which is given as pairs of range ends. It prefers
// ASCII letters and digits, and then other printable ASCII.
func (w *patternWriter) writeCharacter(ranges []rune) {
	var alphanumeric, printable []rune
	for i := 0; i < len(ranges); i += 2 {
		first := max(ranges[i], ' ')
		last := min(ranges[i+1], '~')
		for r := first; r <= last; r++ {
			printable = append(printable, r)
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				alphanumeric = append(alphanumeric, r)
			}
		}
	}

	random := w.generator.random
	switch {
	case len(alphanumeric) > 0 && w.generator.pick(4, w.at) < 3:
		w.out = append(w.out, alphanumeric[random.IntN(len(alphanumeric))])
	case len(printable) > 0:
		w.out = append(w.out, printable[random.IntN(len(printable))])
	case len(ranges) > 0:
		w.out = append(w.out, ranges[0]+random.Int32N(ranges[1]-ranges[0]+1))
	}
}
