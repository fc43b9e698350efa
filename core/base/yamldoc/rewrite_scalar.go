package yamldoc

import (
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// minFoldedWidth is the least width, after its indentation, at which a folded text is wrapped.
const minFoldedWidth = 72

// quoteLike writes a string on one line, in the quotes of a scalar that starts with the given character.
func (s style) quoteLike(first byte, text string, isInFlow bool) string {
	switch {
	case s.isJSON:
		return jsondoc.EscapeControls(jsondoc.NewString(text).String())
	case s.isCautious || first == '"':
		return strconv.Quote(text)
	case first == '\'' && isPrintable(text):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case isInFlow && strings.ContainsAny(text, ",[]{}:?"):
		return strconv.Quote(text)
	default:
		return quoteIfNeeded(text)
	}
}

// inlineLike is like inline, but writes a string in the way of the entry's old value.
func (d *document) inlineLike(c chunk, want *jsondoc.Value) (text string, ok bool) {
	column := c.column + d.step
	if c.isItem {
		column = c.column + len(dash)
	}
	if want.Kind() != jsondoc.String || d.isCautious {
		return d.inline(want, column)
	}

	switch c.form {
	case singleQuoted, doubleQuoted:
		return d.quoteLike(d.text[c.node.start], want.Str(), false), true
	case blockScalar:
		return d.blockScalarLike(c.node, want.Str(), column), true
	}

	if strings.Contains(want.Str(), "\n") {
		return writeBlockScalar("|", want.Str(), column), true
	}
	return quoteIfNeeded(want.Str()), true
}

// blockScalarLike writes a text with the indentation of an old block scalar, and folds it if that was folded.
func (d *document) blockScalarLike(old *node, text string, column int) string {
	_, body, _ := strings.Cut(d.text[old.start:old.end], "\n")
	body = strings.TrimLeft(body, "\n")
	if body != "" {
		column = indentOf(body)
	}

	paragraph, endsLine := strings.CutSuffix(text, "\n")
	isFoldable := paragraph != "" && isTrimmedAndPrintable(paragraph) && !strings.Contains(paragraph, "  ")
	if d.text[old.start] != '>' || !isFoldable {
		return writeBlockScalar("|", text, column)
	}

	width := minFoldedWidth
	for line := range strings.SplitSeq(body, "\n") {
		width = max(width, len(line)-column)
	}

	folded := wrap(paragraph, width)
	if endsLine {
		folded += "\n"
	}
	return writeBlockScalar(">", folded, column)
}

func wrap(paragraph string, width int) string {
	var lines []string
	for word := range strings.SplitSeq(paragraph, " ") {
		last := len(lines) - 1
		if last >= 0 && len(lines[last])+1+len(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}

// writeBlockScalar writes a text under an indicator, or in quotes if a block would not show all of it.
func writeBlockScalar(indicator, text string, column int) string {
	body, endsLine := strings.CutSuffix(text, "\n")
	lines := strings.Split(body, "\n")

	hides := func(line string) bool { return !isPrintable(line) || strings.HasSuffix(line, " ") }
	if lines[0] == "" || indentOf(lines[0]) > 0 || lines[len(lines)-1] == "" || slices.ContainsFunc(lines, hides) {
		return strconv.Quote(text)
	}

	if !endsLine {
		indicator += "-"
	}
	return indicator + "\n" + shift(body, column)
}
