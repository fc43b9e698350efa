package yamldoc

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// Write writes an object as people would. The library's writer is not used, since it respells numbers,
// and leaves unquoted some texts that it then cannot read. Whatever could steer a terminal comes out escaped.
func Write(doc *jsondoc.Value) string {
	var out strings.Builder
	writeBlock(&out, doc, "", "")
	return out.String()
}

// writeBlock writes a list or an object that is not empty. First indents its first line, which may follow a dash.
func writeBlock(out *strings.Builder, v *jsondoc.Value, first, indent string) {
	for _, item := range v.Items() {
		if line, fits := inline(item, indent); fits {
			out.WriteString(first + "- " + line + "\n")
		} else {
			writeBlock(out, item, first+"- ", indent+"  ")
		}
		first = indent
	}

	for _, m := range v.Members() {
		if line, fits := inline(m.Value, indent); fits {
			out.WriteString(first + spell(m.Key) + ": " + line + "\n")
		} else {
			out.WriteString(first + spell(m.Key) + ":\n")
			writeBlock(out, m.Value, indent+"  ", indent+"  ")
		}

		first = indent
	}
}

var (
	bare     = regexp.MustCompile(`^(?:\pL|\.{0,2}/|\d+(?:ms|[smhd])$)(?:[^:#]|:[^ :#])*$`)
	reserved = regexp.MustCompile(`(?i)^(?:null|true|false|yes|no|on|off|y|n)$`)
	oneWord  = regexp.MustCompile(`^\pL[\pL\pN_-]*$`)
)

// inline spells a value that starts on its key's line: a scalar, or a list of words.
func inline(v *jsondoc.Value, indent string) (line string, fits bool) {
	if lines := strings.Split(v.Str(), "\n"); len(lines) > 1 && !slices.ContainsFunc(lines, func(line string) bool { return line == "" || !isTidy(line) }) {
		return "|-\n" + indent + "  " + strings.Join(lines, "\n"+indent+"  "), true
	} else if v.Kind() == jsondoc.String {
		return spell(v.Str()), true
	} else if v.Len() == 0 {
		return v.String(), true
	}

	var words []string
	for _, item := range v.Items() {
		if !oneWord.MatchString(item.Str()) {
			return "", false
		}
		words = append(words, spell(item.Str()))
	}

	return "[" + strings.Join(words, ", ") + "]", words != nil
}

func isTidy(line string) bool {
	return line == strings.TrimSpace(line) && !strings.ContainsFunc(line, func(r rune) bool { return !strconv.IsPrint(r) })
}

// spell quotes a text unless every reader of YAML takes it for itself. Go's escapes are all YAML's too.
func spell(text string) string {
	if isTidy(text) && bare.MatchString(text) && !reserved.MatchString(text) && !strings.HasSuffix(text, "<<") {
		return text
	}
	return strconv.Quote(text)
}
