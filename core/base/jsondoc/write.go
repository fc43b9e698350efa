package jsondoc

import (
	"github.com/go-json-experiment/json/jsontext"
)

// compact is the depth at which appendJSON writes no line breaks or indentation.
const compact = -1

// String returns compact JSON, or "" for an absent value.
func (v *Value) String() string { return string(v.appendJSON(nil, compact)) }

// Indented returns JSON laid out for reading.
func (v *Value) Indented() string { return string(v.appendJSON(nil, 0)) }

// MarshalJSON lets a Value be a field of a stored record.
func (v *Value) MarshalJSON() ([]byte, error) { return v.appendJSON(nil, compact), nil }

// AppendString appends text as a JSON string, escaping only what JSON requires.
func AppendString(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // Bytes that are not UTF-8 become U+FFFD.
	return out
}

// Indent lays out JSON text for reading. Anything else comes back as it is.
func Indent(text string) string {
	value, err := Parse(text)
	if err != nil {
		return text
	}
	return value.Indented()
}

// appendJSON appends the value, indented for the given depth of nesting.
func (v *Value) appendJSON(out []byte, depth int) []byte {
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
	if v.kind == Object {
		brackets = "{}"
	}

	childDepth := depth
	if depth != compact {
		childDepth++
	}

	out = append(out, brackets[0])
	for i := range v.Len() {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendLineBreak(out, childDepth)

		if v.kind == Array {
			out = v.items[i].appendJSON(out, childDepth)
			continue
		}

		out = AppendString(out, v.members[i].Key)
		out = append(out, ':')
		if depth != compact {
			out = append(out, ' ')
		}
		out = v.members[i].Value.appendJSON(out, childDepth)
	}

	if v.Len() > 0 {
		out = appendLineBreak(out, depth)
	}
	return append(out, brackets[1])
}

func appendLineBreak(out []byte, depth int) []byte {
	if depth == compact {
		return out
	}

	out = append(out, '\n')
	for range depth {
		out = append(out, "  "...)
	}
	return out
}
