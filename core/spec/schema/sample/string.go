package sample

import (
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

const wordPattern = "^[a-z]+$"

// These come in several lengths, so that one of them is likely to fit a maxLength.
var (
	emailSuffixes = []string{"@example.com", "@a.test"}
	uriPrefixes   = []string{"https://example.com/", "https://a.test/", "urn:"}
)

func (g *Generator) proposeString(shape schema.Shape, at position) *jsondoc.Value {
	length := shape.Length()
	g.size += length.Min
	if g.overBudget() {
		return nil
	}

	patterns := shape.Patterns()
	example := schema.FormatExample(shape.Format())
	hasFormat := example != ""

	switch {
	case hasFormat && len(patterns) > 0 && !at.randomize:
		return g.firstSpelling(shape, g.formatText(shape.Format(), length, at))
	case len(patterns) > 0 && (!hasFormat || g.pick(4, at) > 0):
		return jsondoc.NewString(g.patternText(patterns, example, length, at))
	case hasFormat:
		return jsondoc.NewString(g.formatText(shape.Format(), length, at))
	case shape.Base64():
		return jsondoc.NewString(base64Text(length))
	default:
		return jsondoc.NewString(g.plainText(length, at))
	}
}

// firstSpelling returns a time in the first spelling that passes a shape, or else the text as it is.
func (g *Generator) firstSpelling(shape schema.Shape, text string) *jsondoc.Value {
	spellings, _ := schema.Spellings(strings.TrimSuffix(text, "Z"), shape.Format(), g.nextDate.UTC())
	for _, spelling := range spellings {
		if value := jsondoc.NewString(spelling); g.passes(shape, value) {
			return value
		}
	}
	return jsondoc.NewString(text)
}

// patternText proposes a string for some patterns. The example is of the string's format, or "".
func (g *Generator) patternText(patterns []string, example string, length schema.Span, at position) string {
	text := g.matchPattern(patterns[g.pick(len(patterns), at)], length, at)

	switch {
	case len(patterns) > 1 && g.pick(2, at) > 0: // One may constrain only the start, and another the end.
		second := patterns[g.pick(len(patterns), at)]
		return text + g.matchPattern(second, schema.Span{Min: 0, Max: length.Max}, at)
	case strings.HasPrefix(text, "@") && strings.Contains(example, "@"):
		return "user" + text
	case example != "" && g.pick(2, at) > 0:
		return example + "a" + text
	default:
		return text
	}
}

func base64Text(length schema.Span) string {
	const word = "sample"

	// Every 3 bytes take 4 characters.
	minBytes := (length.Min + 3) / 4 * 3
	maxBytes := length.Max / 4 * 3
	size := min(max(len(word), minBytes), maxBytes)

	content := strings.Repeat(word, size/len(word)+1)
	return base64.StdEncoding.EncodeToString([]byte(content[:size]))
}

func (g *Generator) plainText(length schema.Span, at position) string {
	var text []rune
	if at.randomize {
		text = []rune(g.matchPattern(wordPattern, length, at))
	} else {
		text = []rune("Sample " + strings.ToLower(human.Label(at.name)))
	}

	for len(text) < length.Min {
		text = append(text, 'x')
	}
	if len(text) > length.Max {
		text = text[:length.Max]
	}

	return string(text)
}

func (g *Generator) formatText(format string, length schema.Span, at position) string {
	example := schema.FormatExample(format)

	// A random word replaces part of the example, so that values differ and can meet a length.
	wordBetween := func(prefix, suffix string) string {
		fixed := len(prefix) + len(suffix)
		wordLength := schema.Span{Min: max(length.Min-fixed, 1), Max: length.Max - fixed}
		return prefix + g.matchPattern(wordPattern, wordLength, at) + suffix
	}

	switch {
	case format == "date" || format == "date-time":
		date := g.nextDate.AddDate(0, 0, g.pick(300, at)).Format(time.DateOnly)
		g.nextDate = g.nextDate.AddDate(0, 0, 3)
		return date + example[len(date):]
	case !at.randomize:
		return example
	case format == "uuid":
		return fmt.Sprintf("%08x%s", g.random.Uint32(), example[8:])
	case format == "time":
		return fmt.Sprintf("%02d:%02d:00Z", g.random.IntN(24), g.random.IntN(60))
	case strings.HasPrefix(format, "ipv"):
		return fmt.Sprint(example[:len(example)-1], g.random.IntN(255))
	case strings.HasSuffix(format, "email"):
		return wordBetween("", emailSuffixes[g.random.IntN(len(emailSuffixes))])
	case strings.HasSuffix(format, "hostname"):
		return wordBetween("", ".test")
	case strings.HasPrefix(example, "https://"):
		return wordBetween(uriPrefixes[g.random.IntN(len(uriPrefixes))], "")
	default:
		return example
	}
}
