package yamldoc

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/jsondoc"
)

var (
	plainScalar  = regexp.MustCompile(`^(?:\pL|\.{0,2}/|\d+(?:ms|[smhd])$)(?:[^:#]|:[^ :#])*$`)
	reservedWord = regexp.MustCompile(`(?i)^(?:null|true|false|yes|no|on|off|y|n)$`)
	singleWord   = regexp.MustCompile(`^\pL[\pL\pN_-]*$`)
)

// Write formats an object as a person would write it, and escapes anything that could control a terminal.
// It does not use the library's encoder, which changes the digits of numbers and leaves some strings unquoted
// that it then cannot read.
func Write(doc *jsondoc.Value) string { return defaultStyle.block(doc, 0) }

// style is how new values are written.
type style struct {
	// step is the number of spaces from a key to the keys under it, and dashStep to the dashes under it.
	step     int
	dashStep int
	// isJSON is set for a file that must stay JSON.
	isJSON bool
	// isCautious prefers what means the same wherever it stands, such as double quotes, to what looks best.
	isCautious bool
	// verbatim has the text of the list items that already have one, with their dashes in the first column.
	verbatim map[*jsondoc.Value]string
}

var defaultStyle = style{step: 2, dashStep: 2}

const dash = "- "

func spaces(count int) string { return strings.Repeat(" ", count) }

// block writes the lines of a list or an object, whose dashes or keys are in a column.
func (s style) block(v *jsondoc.Value, column int) string {
	var out strings.Builder
	for _, item := range v.Items() {
		out.WriteString(s.item(item, column))
	}
	for _, m := range v.Members() {
		out.WriteString(s.member(m, column))
	}
	return out.String()
}

func (s style) item(v *jsondoc.Value, column int) string {
	if text, ok := s.verbatim[v]; ok {
		return shift(text, column)
	}

	inner := column + len(dash)
	if text, ok := s.inline(v, inner); ok {
		return spaces(column) + dash + text + "\n"
	}
	return overlay(s.block(v, inner), spaces(column)+dash)
}

func (s style) member(m jsondoc.Member, column int) string {
	head := spaces(column) + quoteIfNeeded(m.Key) + ":"
	if text, ok := s.inline(m.Value, column+s.step); ok {
		return head + " " + text + "\n"
	}
	return head + "\n" + s.block(m.Value, s.columnUnder(column, m.Value))
}

// columnUnder returns the column of a list or an object that is under a key.
func (s style) columnUnder(keyColumn int, v *jsondoc.Value) int {
	if v.Kind() == jsondoc.Array {
		return keyColumn + s.dashStep
	}
	return keyColumn + s.step
}

// inline formats a value that can start on its key's line: a scalar, an empty container or a list of words.
// Any further lines start in the column.
func (s style) inline(v *jsondoc.Value, column int) (text string, ok bool) {
	switch {
	case v.Kind() == jsondoc.String && s.isCautious:
		return strconv.Quote(v.Str()), true
	case v.Kind() == jsondoc.String:
		return formatString(v.Str(), spaces(column)), true
	case v.Len() == 0:
		return v.String(), true
	case v.Kind() == jsondoc.Object:
		return "", false
	}

	var words []string
	for _, item := range v.Items() {
		if s.verbatim[item] != "" || !singleWord.MatchString(item.Str()) {
			return "", false
		}
		words = append(words, quoteIfNeeded(item.Str()))
	}
	return "[" + strings.Join(words, ", ") + "]", true
}

// formatString writes several lines as a literal block, if every line survives that unchanged.
func formatString(text, indent string) string {
	lines := strings.Split(text, "\n")
	needsQuotes := func(line string) bool { return line == "" || !isTrimmedAndPrintable(line) }
	if len(lines) == 1 || slices.ContainsFunc(lines, needsQuotes) {
		return quoteIfNeeded(text)
	}
	return "|-\n" + indent + strings.Join(lines, "\n"+indent)
}

func isTrimmedAndPrintable(line string) bool {
	return line == strings.TrimSpace(line) && isPrintable(line)
}

func isPrintable(line string) bool {
	return !strings.ContainsFunc(line, func(r rune) bool { return !strconv.IsPrint(r) })
}

// quoteIfNeeded quotes text unless every YAML parser reads it as that same string.
// All of Go's escapes are valid in YAML.
func quoteIfNeeded(text string) string {
	isPlain := isTrimmedAndPrintable(text) && plainScalar.MatchString(text)
	isSpecial := reservedWord.MatchString(text) || strings.HasSuffix(text, "<<")
	if isPlain && !isSpecial {
		return text
	}
	return strconv.Quote(text)
}
