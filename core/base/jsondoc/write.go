package jsondoc

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"a2adesk/core/base/frozen"
)

// String returns compact JSON, or "" for an absent value.
func (v *Value) String() string {
	switch {
	case v == nil:
		return ""
	case v.source != nil:
		return v.source.compact().String()
	case v.quoted != "":
		return v.quoted
	case v.kind < String:
		return v.text
	default:
		return frozen.String(v.appendJSON(nil))
	}
}

func (s *source) compact() Layout { return Layout{text: s.text, isJSON: true} }

// Indented returns JSON laid out for reading.
func (v *Value) Indented() string { return layOutValid(v.String()).String() }

// MarshalJSON lets a Value be a field of a stored record.
func (v *Value) MarshalJSON() ([]byte, error) { return v.appendJSON(nil), nil }

// AppendString appends text as a JSON string, escaping only what JSON requires.
func AppendString(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // Bytes that are not UTF-8 become U+FFFD.
	return out
}

func (v *Value) appendJSON(out []byte) []byte {
	switch {
	case v == nil:
		return out
	case v.source != nil:
		out = slices.Grow(out, len(v.source.text)+LargeBytes) // What follows should not move it again.
		for piece := range v.source.compact().Pieces {
			out = append(out, piece...)
		}
		return out
	case v.kind == String && v.quoted != "":
		return append(out, v.quoted...)
	case v.kind == String:
		return AppendString(out, v.text)
	case v.kind == Array:
		out = append(out, '[')
		for _, item := range v.items {
			out = item.appendJSON(appendComma(out))
		}
		return append(out, ']')
	case v.kind == Object:
		out = append(out, '{')
		for _, m := range v.members {
			out = m.Value.appendJSON(appendKey(out, m.Key))
		}
		return append(out, '}')
	default:
		return append(out, v.text...)
	}
}

// appendComma appends a comma, unless an array or object has just begun.
func appendComma(out []byte) []byte {
	if isOpening(out[len(out)-1]) {
		return out
	}
	return append(out, ',')
}

func appendKey(out []byte, key string) []byte {
	return append(AppendString(appendComma(out), key), ':')
}

// SortedString returns compact JSON in which the keys of every object are sorted.
func (v *Value) SortedString() string {
	var out []byte
	if v != nil && v.source != nil {
		out = make([]byte, 0, len(v.source.text))
	}
	return frozen.String(v.appendSorted(out))
}

func (v *Value) appendSorted(out []byte) []byte {
	switch v.Kind() {
	case Array:
		out = append(out, '[')
		for _, item := range v.EachItem {
			out = item.appendSorted(appendComma(out))
		}
		return append(out, ']')
	case Object:
		out = append(out, '{')
		for key, value := range v.sortedMembers {
			out = value.appendSorted(appendKey(out, key))
		}
		return append(out, '}')
	default:
		return v.appendJSON(out)
	}
}

// sortedMembers yields an object's members by key. The loop must not stop early.
func (v *Value) sortedMembers(yield func(key string, value *Value) bool) {
	s := v.source
	if s == nil {
		byKey := func(a, b Member) int { return strings.Compare(a.Key, b.Key) }
		for _, m := range slices.SortedStableFunc(slices.Values(v.members), byKey) {
			yield(m.Key, m.Value)
		}
		return
	}

	starts := make([]uint32, s.length)
	for i, p := range s.places {
		starts[i] = uint32(p.start)
	}

	slices.SortFunc(starts, func(a, b uint32) int {
		if order := strings.Compare(s.keyAt(int(a)), s.keyAt(int(b))); order != 0 {
			return order
		}
		return int(a) - int(b)
	})

	for _, start := range starts {
		yield(s.keyAt(int(start)), s.child(s.placeAt(int(start))))
	}
}
