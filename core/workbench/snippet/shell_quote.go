package snippet

import (
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/variable"
)

// maxArgumentBytes is a little under the 128 KiB that Linux allows.
const maxArgumentBytes = 120 << 10

// shellWords quotes arguments for a POSIX shell. It keeps its first error.
//
// A secret goes in as {{NAME}} wherever the command expands that, so it is in no argument and needs no escaping.
type shellWords struct {
	// secrets names the variables that are used in that way.
	secrets []string
	// hasEscapes is set if some text has \{{name}}, which loses its backslash only while there are variables.
	hasEscapes bool
	err        error
}

// plain quotes text that the command takes as it is. The shell puts in its markers' values.
func (w *shellWords) plain(text string) string {
	const hint = "Choose another language."

	switch {
	case strings.Contains(text, "\x00"):
		w.err = fault.New(fault.Usage, "A command line cannot hold a NUL character").WithHint(hint)
	case len(text) > maxArgumentBytes:
		w.err = fault.New(fault.Usage, "A part is too long for a command line").WithHint(hint)
	}

	var word strings.Builder
	for _, p := range split(text) {
		if p.kind == literal {
			word.WriteString(quoteShell(p.text))
		} else {
			word.WriteString(`"${` + p.text + `:?is not set}"`)
		}
	}

	return word.String()
}

// expanded quotes text into which the command puts variables.
func (w *shellWords) expanded(text string) string { return w.plain(w.withVariables(text)) }

func (w *shellWords) withVariables(text string) string {
	var out strings.Builder
	backslashes := 0

	for _, p := range split(text) {
		if p.kind == literal {
			escaped := variable.Escape(p.text)
			w.hasEscapes = w.hasEscapes || escaped != p.text
			backslashes = len(escaped) - len(strings.TrimRight(escaped, `\`))
			out.WriteString(escaped)

			continue
		}

		if !slices.Contains(w.secrets, p.text) {
			w.secrets = append(w.secrets, p.text)
		}

		// Before a variable, two backslashes stand for one.
		out.WriteString(strings.Repeat(`\`, backslashes) + "{{" + p.text + "}}")
		backslashes = 0
	}

	return out.String()
}

// json quotes JSON text, into whose strings the command puts variables.
func (w *shellWords) json(text string) string {
	value, _ := jsondoc.ParseTree(text) // It has been parsed before.
	return w.plain(w.encode(value))
}

func (w *shellWords) encode(value *jsondoc.Value) string {
	var items []string

	switch {
	case value.Kind() == jsondoc.Object:
		for key, member := range value.EachMember {
			items = append(items, quoteJSON(key)+":"+w.encode(member))
		}
		return "{" + strings.Join(items, ",") + "}"

	case value.Kind() == jsondoc.Array:
		for _, item := range value.EachItem {
			items = append(items, w.encode(item))
		}
		return "[" + strings.Join(items, ",") + "]"

	case value.Kind() != jsondoc.String:
		return value.String()

	case split(value.Str())[0].kind == numberRead:
		return value.Str()

	default:
		return quoteJSON(w.withVariables(value.Str()))
	}
}

// quoteShell has printf make the characters that a terminal would act on, or that a paste would lose.
func quoteShell(text string) string {
	if text == "" {
		return "''"
	}

	needsPrintf := func(r rune) bool { return !isVisible(r) && r != '\n' }

	var word strings.Builder
	for text != "" {
		plain := lengthBefore(text, needsPrintf)
		if plain > 0 {
			word.WriteString(human.ShellQuote(string([]rune(text[:plain]))))
		}
		text = text[plain:]

		hidden := lengthBefore(text, func(r rune) bool { return !needsPrintf(r) })
		if hidden > 0 {
			word.WriteString(`"$(printf '` + octal(text[:hidden]) + `')"`)
		}
		text = text[hidden:]
	}

	return word.String()
}

func lengthBefore(text string, stops func(rune) bool) int {
	if at := strings.IndexFunc(text, stops); at >= 0 {
		return at
	}

	return len(text)
}

func octal(text string) string {
	var out strings.Builder
	for _, c := range []byte(text) {
		fmt.Fprintf(&out, `\%03o`, c)
	}

	return out.String()
}
