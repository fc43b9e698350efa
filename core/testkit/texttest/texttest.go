// Package texttest generates text that is hard to quote.
package texttest

import (
	"strings"

	"pgregory.net/rapid"
)

// fragments each mean something to a shell, a compiler, a template or a terminal.
var fragments = []string{
	`"`, `'`, "`", `\`, `"""`, `\n`, `\u0041`, "\n", "\r\n", "\t", " ", "-", "--help", "@", "!!", "~", "*", ";", "#",
	"$HOME", "${x}", "$(echo)", "%s", "%", "{", "}", "{{", "}}", "{{name}}", `\{{name}}`, "<%.%>", "*/", "//", "__proto__",
	"\x1b[31m", "\x7f", "\u0085", "\u00a0", "\u2028", "\u202e", "\ufeff", "\ufffd", "\U000e0041",
	"é", "日本", "👩\u200d💻",
}

// Awkward generates valid UTF-8, which may be empty.
func Awkward() *rapid.Generator[string] {
	piece := rapid.OneOf(rapid.SampledFrom(fragments), rapid.SampledFrom(fragments), rapid.StringN(0, 4, -1))

	return rapid.Map(rapid.SliceOfN(piece, 0, 10), func(pieces []string) string { return strings.Join(pieces, "") })
}
