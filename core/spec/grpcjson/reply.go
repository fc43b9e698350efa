package grpcjson

import (
	"encoding/base64"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"a2adesk/core/base/limit"
)

// Reply returns a message's JSON. It goes straight from the bytes: unmarshalling and marshalling takes
// several times as long, loses the order of the keys, and drops the fields that it does not know.
func (m *Method) Reply(message []byte) string {
	w := writer{out: m.out[:0]}
	w.message(m.reply, message, 0)
	m.out = w.out
	if w.broken {
		return fmt.Sprintf("Not a protobuf message of the expected type: %s", base64.StdEncoding.EncodeToString(message))
	}
	return string(w.out)
}

type writer struct {
	out    []byte
	broken bool
}

// item is one field as it is on the wire: a number, or some bytes.
type item struct {
	field   protowire.Number
	number  uint64
	bytes   []byte
	isBytes bool
}

// next takes the first field off a message. It reports false at the end, or at a flaw.
func (w *writer) next(message *[]byte, it *item) bool {
	if len(*message) == 0 || w.broken {
		return false
	}

	number, kind, tagSize := protowire.ConsumeTag(*message)
	rest := (*message)[max(tagSize, 0):]
	size := 0
	*it = (item{field: number})

	switch kind {
	case protowire.BytesType:
		it.bytes, size = protowire.ConsumeBytes(rest)
		it.isBytes = true
	case protowire.VarintType:
		it.number, size = protowire.ConsumeVarint(rest)
	case protowire.Fixed64Type:
		it.number, size = protowire.ConsumeFixed64(rest)
	default:
		size = protowire.ConsumeFieldValue(number, kind, rest)
	}

	*message = rest[max(size, 0):]
	w.broken = tagSize < 0 || size < 0
	return !w.broken
}

func (w *writer) add(text string) { w.out = append(w.out, text...) }

// start begins a member, or an item if the key is empty.
func (w *writer) start(key string) {
	if last := w.out[len(w.out)-1]; last != '{' && last != '[' {
		w.add(",")
	}
	w.add(key)
}

func (w *writer) message(l *layout, message []byte, depth int) {
	w.broken = w.broken || depth > 3*limit.Depth
	if l.wellKnown != "" { // Each level of JSON takes up to three of protobuf.
		w.wellKnown(l, message, depth)
		return
	}

	w.add("{")
	var listed uint64
	var it item

	for before := message; w.next(&message, &it); before = message {
		if int(it.field) >= len(l.fields) || l.fields[it.field].key == "" {
			w.start(fmt.Sprintf(`"unknownField%d":`, it.field))
			w.value(&field{kind: map[bool]protoreflect.Kind{true: protoreflect.BytesKind, false: protoreflect.Int64Kind}[it.isBytes]}, &it, depth)
		} else if f := &l.fields[it.field]; !f.repeated {
			w.start(f.key)
			w.value(f, &it, depth)
		} else if listed&(1<<it.field) == 0 {
			listed |= 1 << it.field
			w.start(f.key)
			w.list(f, it.field, before, depth)
		}
	}

	w.add("}")
}

// list gathers a repeated field, whose items need not be neighbours.
func (w *writer) list(f *field, number protowire.Number, message []byte, depth int) {
	w.add("[")
	for it := new(item); w.next(&message, it); {
		if it.field == number {
			w.start("")
			w.value(f, it, depth)
		}
	}

	w.add("]")
}

func (w *writer) value(f *field, it *item, depth int) {
	wantsBytes := f.kind == protoreflect.MessageKind || f.kind == protoreflect.StringKind || f.kind == protoreflect.BytesKind
	w.broken = w.broken || wantsBytes != it.isBytes
	switch f.kind {
	case protoreflect.MessageKind:
		w.message(f.message, it.bytes, depth+1)
	case protoreflect.StringKind:
		w.out, _ = jsontext.AppendQuote(w.out, it.bytes) // Bytes that are not UTF-8 become U+FFFD.
	case protoreflect.BytesKind:
		w.out = append(base64.StdEncoding.AppendEncode(append(w.out, '"'), it.bytes), '"')
	case protoreflect.BoolKind:
		w.out = strconv.AppendBool(w.out, it.number != 0)
	case protoreflect.DoubleKind:
		w.double(math.Float64frombits(it.number))
	default:
		if f.enum != nil {
			if named := f.enum.ByNumber(protoreflect.EnumNumber(it.number)); named != nil {
				w.out, _ = jsontext.AppendQuote(w.out, named.Name())
				return
			}
		}

		w.out = strconv.AppendInt(w.out, int64(it.number), 10)
	}
}

func (w *writer) double(number float64) {
	switch size := math.Abs(number); {
	case math.IsNaN(number) || math.IsInf(number, 0):
		w.add(fmt.Sprintf(`"%v"`, number))
	case size != 0 && (size < 1e-6 || size >= 1e21):
		w.out = strconv.AppendFloat(w.out, number, 'e', -1, 64)
	default:
		w.out = strconv.AppendFloat(w.out, number, 'f', -1, 64)
	}
}

// pair returns a message's fields 1 and 2.
func (w *writer) pair(message []byte) (first, second item) {
	for it := new(item); w.next(&message, it); {
		switch it.field {
		case 1:
			first = *it
		case 2:
			second = *it
		}
	}
	return first, second
}

func (w *writer) wellKnown(l *layout, message []byte, depth int) {
	var it item
	switch l.wellKnown {
	case "Timestamp":
		seconds, nanos := w.pair(message)
		w.out = append(time.Unix(int64(seconds.number), int64(nanos.number)).UTC().AppendFormat(append(w.out, '"'), time.RFC3339Nano), '"')
	case "ListValue":
		w.list(&l.fields[1], 1, message, depth)
	case "Value":
		if w.next(&message, &it) && it.field > 1 && int(it.field) < len(l.fields) {
			w.value(&l.fields[it.field], &it, depth)
		} else {
			w.add("null")
		}
	case "Struct":
		for w.add("{"); w.next(&message, &it); {
			key, value := w.pair(it.bytes)
			w.start("")
			w.out, _ = jsontext.AppendQuote(w.out, key.bytes)
			w.add(":")
			w.message(l.fields[1].message.fields[2].message, value.bytes, depth+2)
		}

		w.add("}")
	default:
		w.add("{}")
	}
}
