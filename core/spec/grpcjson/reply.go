package grpcjson

import (
	"encoding/base64"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"a2adesk/core/base/frozen"
	"a2adesk/core/base/limit"
)

// maxDepth allows for each level of JSON taking up to three levels of protobuf.
const maxDepth = 3 * limit.Depth

const pieceBytes = 64 << 10

// DecodeReply returns a message's JSON. It converts the bytes directly, because unmarshalling and marshalling takes
// several times as long, loses the order of the keys, and drops unknown fields.
func (m *Method) DecodeReply(message []byte) string { return m.decode(m.reply, message) }

func (m *Method) decode(l *layout, message []byte) string {
	w := writer{out: m.out[:0]}
	w.writeMessage(l, message, 0)

	if w.malformed {
		return "Not a protobuf message of the expected type: " + base64.StdEncoding.EncodeToString(message)
	}
	if len(w.earlier) > 0 || cap(w.out) > limit.KeptBuffer {
		return strings.Join(append(w.earlier, frozen.String(w.out)), "")
	}

	m.out = w.out
	return string(w.out)
}

// writer converts protobuf to JSON.
type writer struct {
	// earlier holds the JSON that comes before out. One large buffer would be copied each time it grew.
	earlier   []string
	out       []byte
	malformed bool
}

// wireField is one field as it is on the wire. Its value is a scalar, or some bytes.
type wireField struct {
	number  protowire.Number
	scalar  uint64
	bytes   []byte
	isBytes bool
}

// readField moves the first field of a message into wire. It returns false at the end, or if the input is malformed.
func (w *writer) readField(message *[]byte, wire *wireField) bool {
	if len(*message) == 0 || w.malformed {
		return false
	}

	number, wireType, tagSize := protowire.ConsumeTag(*message)
	if tagSize < 0 {
		w.malformed = true
		return false
	}
	rest := (*message)[tagSize:]

	*wire = wireField{number: number}
	var size int
	switch wireType {
	case protowire.BytesType:
		wire.bytes, size = protowire.ConsumeBytes(rest)
		wire.isBytes = true
	case protowire.VarintType:
		wire.scalar, size = protowire.ConsumeVarint(rest)
	case protowire.Fixed64Type:
		wire.scalar, size = protowire.ConsumeFixed64(rest)
	default:
		size = protowire.ConsumeFieldValue(number, wireType, rest)
	}
	if size < 0 {
		w.malformed = true
		return false
	}

	*message = rest[size:]
	return true
}

func (w *writer) write(text string) {
	w.out = append(w.out, text...)
}

// beginValue starts a member, or an array item if the key is empty.
func (w *writer) beginValue(key string) {
	if last := w.out[len(w.out)-1]; last != '{' && last != '[' {
		w.write(",")
	}

	if len(w.out) > pieceBytes {
		w.earlier = append(w.earlier, string(w.out))
		w.out = w.out[:0]
	}
	w.write(key)
}

func (w *writer) writeMessage(l *layout, message []byte, depth int) {
	if depth > maxDepth {
		w.malformed = true
	}
	if l.wellKnown != "" {
		w.writeWellKnown(l, message, depth)
		return
	}

	var listsWritten uint64 // A bit for each field number.
	var wire wireField

	w.write("{")
	for {
		fromThisField := message
		if !w.readField(&message, &wire) {
			break
		}

		if int(wire.number) >= len(l.fields) || l.fields[wire.number].key == "" {
			w.writeUnknownField(&wire, depth)
			continue
		}

		f := &l.fields[wire.number]
		switch {
		case !f.repeated:
			w.beginValue(f.key)
			w.writeValue(f, &wire, depth)
		case listsWritten&(1<<wire.number) == 0:
			listsWritten |= 1 << wire.number
			w.beginValue(f.key)
			w.writeList(f, wire.number, fromThisField, depth)
		}
	}
	w.write("}")
}

func (w *writer) writeUnknownField(wire *wireField, depth int) {
	f := field{kind: protoreflect.Int64Kind}
	if wire.isBytes {
		f.kind = protoreflect.BytesKind
	}

	w.beginValue(fmt.Sprintf(`"unknownField%d":`, wire.number))
	w.writeValue(&f, wire, depth)
}

// writeList writes all the items of a repeated field, which need not be adjacent in the message.
func (w *writer) writeList(f *field, number protowire.Number, message []byte, depth int) {
	var wire wireField

	w.write("[")
	for w.readField(&message, &wire) {
		if wire.number == number {
			w.beginValue("")
			w.writeValue(f, &wire, depth)
		}
	}
	w.write("]")
}

func (w *writer) writeValue(f *field, wire *wireField, depth int) {
	wantsBytes := f.kind == protoreflect.MessageKind ||
		f.kind == protoreflect.StringKind ||
		f.kind == protoreflect.BytesKind
	if wantsBytes != wire.isBytes {
		w.malformed = true
	}

	switch f.kind {
	case protoreflect.MessageKind:
		w.writeMessage(f.message, wire.bytes, depth+1)
	case protoreflect.StringKind:
		w.out, _ = jsontext.AppendQuote(w.out, wire.bytes) // Bytes that are not UTF-8 become U+FFFD.
	case protoreflect.BytesKind:
		w.write(`"`)
		w.out = base64.StdEncoding.AppendEncode(w.out, wire.bytes)
		w.write(`"`)
	case protoreflect.BoolKind:
		w.out = strconv.AppendBool(w.out, wire.scalar != 0)
	case protoreflect.DoubleKind:
		w.writeDouble(math.Float64frombits(wire.scalar))
	default:
		w.writeEnumOrInt(f, wire.scalar)
	}
}

func (w *writer) writeEnumOrInt(f *field, scalar uint64) {
	if f.enum != nil {
		if value := f.enum.ByNumber(protoreflect.EnumNumber(scalar)); value != nil {
			w.out, _ = jsontext.AppendQuote(w.out, value.Name())
			return
		}
	}

	w.out = strconv.AppendInt(w.out, int64(scalar), 10)
}

func (w *writer) writeDouble(number float64) {
	magnitude := math.Abs(number)
	switch {
	case math.IsNaN(number) || math.IsInf(number, 0):
		w.write(fmt.Sprintf(`"%v"`, number))
	case magnitude != 0 && (magnitude < 1e-6 || magnitude >= 1e21):
		w.out = strconv.AppendFloat(w.out, number, 'e', -1, 64)
	default:
		w.out = strconv.AppendFloat(w.out, number, 'f', -1, 64)
	}
}

// readPair returns a message's fields 1 and 2.
func (w *writer) readPair(message []byte) (first, second wireField) {
	var wire wireField
	for w.readField(&message, &wire) {
		switch wire.number {
		case 1:
			first = wire
		case 2:
			second = wire
		}
	}
	return first, second
}

func (w *writer) writeWellKnown(l *layout, message []byte, depth int) {
	switch l.wellKnown {
	case "Timestamp":
		w.writeTimestamp(message)
	case "ListValue":
		w.writeList(&l.fields[1], 1, message, depth)
	case "Value":
		w.writeDynamicValue(l, message, depth)
	case "Struct":
		w.writeStruct(l, message, depth)
	default:
		w.write("{}")
	}
}

func (w *writer) writeTimestamp(message []byte) {
	seconds, nanos := w.readPair(message)
	timestamp := time.Unix(int64(seconds.scalar), int64(nanos.scalar)).UTC()

	w.write(`"`)
	w.out = timestamp.AppendFormat(w.out, time.RFC3339Nano)
	w.write(`"`)
}

// writeDynamicValue writes a google.protobuf.Value.
func (w *writer) writeDynamicValue(l *layout, message []byte, depth int) {
	var wire wireField
	isSet := w.readField(&message, &wire)
	if !isSet || wire.number <= nullField || int(wire.number) >= len(l.fields) {
		w.write("null")
		return
	}
	w.writeValue(&l.fields[wire.number], &wire, depth)
}

// writeStruct writes a google.protobuf.Struct. Its only field is a map, which on the wire is a list of pairs.
func (w *writer) writeStruct(l *layout, message []byte, depth int) {
	entryLayout := l.fields[1].message
	valueLayout := entryLayout.fields[2].message
	var entry wireField

	w.write("{")
	for w.readField(&message, &entry) {
		key, value := w.readPair(entry.bytes)
		w.beginValue("")
		w.out, _ = jsontext.AppendQuote(w.out, key.bytes)
		w.write(":")
		w.writeMessage(valueLayout, value.bytes, depth+2)
	}
	w.write("}")
}
