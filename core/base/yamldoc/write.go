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
func Write(doc *jsondoc.Value) string {
	var out strings.Builder
	writeBlock(&out, doc, "", "")
	return out.String()
}

// writeBlock writes a list or an object that is not empty. Its first line starts with prefix, which may end in
// a dash. The other lines start with indent.
func writeBlock(out *strings.Builder, v *jsondoc.Value, prefix, indent string) {
	childIndent := indent + "  "

	for _, item := range v.Items() {
		if text, ok := formatInline(item, childIndent); ok {
			out.WriteString(prefix + "- " + text + "\n")
		} else {
			writeBlock(out, item, prefix+"- ", childIndent)
		}
		prefix = indent
	}

	for _, m := range v.Members() {
		key := quoteIfNeeded(m.Key)
		if text, ok := formatInline(m.Value, childIndent); ok {
			out.WriteString(prefix + key + ": " + text + "\n")
		} else {
			out.WriteString(prefix + key + ":\n")
			writeBlock(out, m.Value, childIndent, childIndent)
		}
		prefix = indent
	}
}

// formatInline formats a value that can start on its key's line: a scalar, an empty container or a list of words.
func formatInline(v *jsondoc.Value, indent string) (text string, ok bool) {
	switch {
	case v.Kind() == jsondoc.String:
		return formatString(v.Str(), indent), true
	case v.Len() == 0:
		return v.String(), true
	case v.Kind() == jsondoc.Object:
		return "", false
	}

	var words []string
	for _, item := range v.Items() {
		if !singleWord.MatchString(item.Str()) {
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
	isUnprintable := func(r rune) bool { return !strconv.IsPrint(r) }
	return line == strings.TrimSpace(line) && !strings.ContainsFunc(line, isUnprintable)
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
