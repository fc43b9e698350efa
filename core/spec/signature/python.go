package signature

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"a2adesk/core/base/jsondoc"
)

// appendPythonJSON writes a value as Python's json.dumps does, with sorted keys and no spaces. Unlike RFC 8785, that
// escapes all but printable ASCII, sorts keys by code point, and tells a float from an integer.
func (f form) appendPythonJSON(out []byte, v *jsondoc.Value) []byte {
	switch v.Kind() {
	case jsondoc.Object:
		members := slices.Clone(v.Members())
		slices.SortFunc(members, func(a, b jsondoc.Member) int { return strings.Compare(a.Key, b.Key) })

		out = append(out, '{')
		for i, m := range members {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendPythonString(out, m.Key)
			out = append(out, ':')
			out = f.appendPythonJSON(out, m.Value)
		}
		return append(out, '}')
	case jsondoc.Array:
		out = append(out, '[')
		for i, item := range v.Items() {
			if i > 0 {
				out = append(out, ',')
			}
			out = f.appendPythonJSON(out, item)
		}
		return append(out, ']')
	case jsondoc.String:
		return appendPythonString(out, v.Str())
	case jsondoc.Number:
		return append(out, f.pythonNumber(v.Text())...)
	default:
		return append(out, v.String()...)
	}
}

var shortEscapes = map[rune]string{
	'"': `\"`, '\\': `\\`, '\b': `\b`, '\f': `\f`, '\n': `\n`, '\r': `\r`, '\t': `\t`,
}

func appendPythonString(out []byte, text string) []byte {
	out = append(out, '"')
	for _, char := range text {
		switch {
		case char >= ' ' && char <= '~' && char != '"' && char != '\\':
			out = append(out, byte(char))
		case shortEscapes[char] != "":
			out = append(out, shortEscapes[char]...)
		default:
			for _, unit := range utf16.AppendRune(nil, char) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		}
	}

	return append(out, '"')
}

// pythonNumber spells a number as Python's repr does.
func (f form) pythonNumber(digits string) string {
	isInteger := !strings.ContainsAny(digits, ".eE")
	if isInteger && !f.onlyFloats {
		return digits
	}

	number, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return digits // Python cannot have written it, so no signature will match.
	}

	if size := math.Abs(number); size != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.FormatFloat(number, 'e', -1, 64)
	}

	text := strconv.FormatFloat(number, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}

	return text
}

// isFalseOrZero reports whether a value that is not empty is still false in a Python condition.
func isFalseOrZero(v *jsondoc.Value) bool {
	return v.IsFalse() || jsondoc.Equal(v, jsondoc.NewInt(0))
}

// withoutModelDefaults removes, from a pruned 0.3 card, the fields that hold the default of the Python SDK's model.
// Any other value stays in the payload, so the signature does vouch for these fields.
func (p *pruner) withoutModelDefaults(card *jsondoc.Value) *jsondoc.Value {
	if card.Get("supportedInterfaces") != nil {
		return card // In a 1.0 card, these fields are no defaults: they add an older version.
	}

	card = withoutDefault(card, "preferredTransport", "JSONRPC")
	card = withoutDefault(card, "protocolVersion", "0.3.0")

	const schemesKey = "securitySchemes"
	if card.Get(schemesKey).Kind() != jsondoc.Object {
		return card
	}

	at := &location{key: schemesKey}
	schemes := card.Get(schemesKey).MapChildren(func(name string, scheme *jsondoc.Value) *jsondoc.Value {
		return p.dropIfEmpty(at.child(name), true, func() *jsondoc.Value {
			return withoutDefault(scheme, "type", impliedType(scheme))
		})
	})
	if schemes.Len() == 0 {
		schemes = nil
	}

	return card.With(schemesKey, schemes)
}

func withoutDefault(object *jsondoc.Value, key, value string) *jsondoc.Value {
	if object.Get(key).Str() != value {
		return object
	}

	return object.With(key, nil)
}

// impliedType returns the only type that a 0.3 scheme with these fields can have.
func impliedType(scheme *jsondoc.Value) string {
	switch {
	case scheme.Get("in") != nil:
		return "apiKey"
	case scheme.Get("scheme") != nil:
		return "http"
	case scheme.Get("flows") != nil:
		return "oauth2"
	case scheme.Get("openIdConnectUrl") != nil:
		return "openIdConnect"
	default:
		return "mutualTLS"
	}
}
