package jsondoc

import (
	"github.com/go-json-experiment/json/jsontext"
)

// String returns compact JSON, or "" for an absent value.
func (v *Value) String() string { return string(v.append(nil, -1)) }

// Indented returns JSON laid out for reading.
func (v *Value) Indented() string { return string(v.append(nil, 0)) }

// MarshalJSON lets a Value be a field of a stored record.
func (v *Value) MarshalJSON() ([]byte, error) { return v.append(nil, -1), nil }

// AppendString appends text as a JSON string, escaping only what JSON requires.
func AppendString(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // Bytes that are not UTF-8 become U+FFFD.
	return out
}

// Indent lays out JSON text for reading. Anything else comes back as it is.
func Indent(text string) string {
	if value, err := Parse(text); err == nil {
		return value.Indented()
	}
	return text
}

// append writes compactly when depth is negative.
func (v *Value) append(out []byte, depth int) []byte {
	switch {
	case v == nil:
		return out
	case v.kind == String && v.quoted != "":
		return append(out, v.quoted...)
	case v.kind == String:
		return AppendString(out, v.text)
	case v.kind != Array && v.kind != Object:
		return append(out, v.text...)
	}

	brackets := "[]"
	inner := depth
	if v.kind == Object {
		brackets = "{}"
	}
	if depth >= 0 {
		inner++
	}

	out = append(out, brackets[0])
	for i := range v.Len() {
		if i > 0 {
			out = append(out, ',')
		}

		out = newLine(out, inner)
		if v.kind == Array {
			out = v.items[i].append(out, inner)
			continue
		}

		out = append(AppendString(out, v.members[i].Key), ':')
		if depth >= 0 {
			out = append(out, ' ')
		}

		out = v.members[i].Value.append(out, inner)
	}

	if v.Len() > 0 {
		out = newLine(out, depth)
	}

	return append(out, brackets[1])
}

func newLine(out []byte, depth int) []byte {
	if depth >= 0 {
		out = append(out, '\n')
	}

	for range depth {
		out = append(out, "  "...)
	}
	return out
}
