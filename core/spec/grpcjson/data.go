package grpcjson

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"

	"a2adesk/core/base/frozen"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// The field numbers of google.protobuf.Value, of the lists inside it, and of a map's entry.
const (
	nullField   = 1
	numberField = 2
	stringField = 3
	boolField   = 4
	structField = 5
	listField   = 6

	elementField = 1
	keyField     = 1
	valueField   = 2

	tagSize = 1
)

// dataEncoder encodes JSON as a google.protobuf.Value or Struct without building either. A length comes before
// what it measures, so one pass measures the arrays and objects, and a second one writes.
type dataEncoder struct {
	text     string
	isStruct bool
	size     int
	// contentSizes has the size of the elements of each array and object, in the order that they begin.
	contentSizes []uint32

	json jsondoc.Reader
	out  *bufio.Writer
	err  error
}

// newDataEncoder measures valid JSON. It fails if protobuf cannot carry it.
func newDataEncoder(text string, isStruct bool) (*dataEncoder, error) {
	e := &dataEncoder{text: text, isStruct: isStruct}
	e.contentSizes = make([]uint32, 0, strings.Count(text, "[")+strings.Count(text, "{")) // At most that many.

	e.json.Reset(text)
	e.size = e.measure()
	if isStruct {
		e.size = int(e.contentSizes[0])
	}
	return e, cmp.Or(e.err, e.json.Finish())
}

func fieldSize(contentSize int) int { return tagSize + protowire.SizeBytes(contentSize) }

// measure reads a value, and returns the size of its Value message.
func (e *dataEncoder) measure() int {
	kind := e.json.Peek()
	if kind != jsondoc.Array && kind != jsondoc.Object {
		return e.readWhole().size
	}

	index := len(e.contentSizes)
	e.contentSizes = append(e.contentSizes, 0)

	size := 0
	if kind == jsondoc.Array {
		for range e.json.Items {
			size += fieldSize(e.measure())
		}
	} else {
		for key := range e.json.Members {
			e.checkUTF8(key)
			size += fieldSize(fieldSize(len(key)) + fieldSize(e.measure()))
		}
	}

	e.contentSizes[index] = uint32(size)
	return fieldSize(size)
}

// element is a value whose size is known. Of an array or object, nothing has been read yet.
type element struct {
	kind jsondoc.Kind
	// size is that of its Value message.
	size   int
	text   string
	number float64
}

func (e *dataEncoder) readWhole() element {
	el := element{kind: e.json.Peek(), text: e.json.Raw()}

	switch el.kind {
	case jsondoc.Number:
		var err error
		el.size = tagSize + protowire.SizeFixed64()
		el.number, err = strconv.ParseFloat(el.text, 64)
		if err != nil {
			e.refuse("the number " + human.Line(el.text, 60))
		}
	case jsondoc.String:
		el.text = e.unquote(el.text)
		el.size = fieldSize(len(el.text))
	default:
		el.size = tagSize + 1
	}

	return el
}

// unquote refuses what is not Unicode, such as half of a surrogate pair.
func (e *dataEncoder) unquote(quoted string) string {
	e.checkUTF8(quoted)
	if strings.IndexByte(quoted, '\\') < 0 {
		return strings.Trim(quoted, `"`)
	}

	text, err := jsontext.AppendUnquote(make([]byte, 0, len(quoted)), quoted)
	if err != nil {
		e.refuse("the string " + human.Line(quoted, 60))
	}
	return frozen.String(text)
}

func (e *dataEncoder) checkUTF8(text string) {
	if !utf8.ValidString(text) {
		e.refuse("text that is not UTF-8")
	}
}

func (e *dataEncoder) refuse(what string) {
	if e.err == nil {
		e.err = errors.New("protobuf cannot hold " + what)
	}
}

// writeTo writes the message. The writer keeps its first error for Flush.
func (e *dataEncoder) writeTo(out *bufio.Writer) {
	w := dataEncoder{contentSizes: e.contentSizes, out: out}
	w.json.Reset(e.text)

	root := w.next()
	if e.isStruct {
		w.writeContent(root.kind)
	} else {
		w.writeValue(root)
	}
}

func (e *dataEncoder) next() element {
	kind := e.json.Peek()
	if kind != jsondoc.Array && kind != jsondoc.Object {
		return e.readWhole()
	}
	return element{kind: kind, size: fieldSize(int(e.contentSizes[0]))}
}

func (e *dataEncoder) writeValue(el element) {
	switch el.kind {
	case jsondoc.Array:
		e.writeHeader(listField, int(e.contentSizes[0]))
		e.writeContent(el.kind)
	case jsondoc.Object:
		e.writeHeader(structField, int(e.contentSizes[0]))
		e.writeContent(el.kind)
	case jsondoc.String:
		e.writeString(stringField, el.text)
	case jsondoc.Number:
		tag := protowire.AppendTag(e.out.AvailableBuffer(), numberField, protowire.Fixed64Type)
		_, _ = e.out.Write(binary.LittleEndian.AppendUint64(tag, math.Float64bits(el.number)))
	case jsondoc.Bool:
		e.writeVarint(boolField, protowire.VarintType, protowire.EncodeBool(el.text == "true"))
	default:
		e.writeVarint(nullField, protowire.VarintType, 0)
	}
}

// writeContent writes the elements of the next array or object.
func (e *dataEncoder) writeContent(kind jsondoc.Kind) {
	e.contentSizes = e.contentSizes[1:]

	if kind == jsondoc.Array {
		for range e.json.Items {
			item := e.next()
			e.writeHeader(elementField, item.size)
			e.writeValue(item)
		}
		return
	}

	for key := range e.json.Members {
		value := e.next()
		e.writeHeader(elementField, fieldSize(len(key))+fieldSize(value.size))
		e.writeString(keyField, key)
		e.writeHeader(valueField, value.size)
		e.writeValue(value)
	}
}

func (e *dataEncoder) writeString(number protowire.Number, text string) {
	e.writeHeader(number, len(text))
	_, _ = e.out.WriteString(text)
}

func (e *dataEncoder) writeHeader(number protowire.Number, size int) {
	e.writeVarint(number, protowire.BytesType, uint64(size))
}

func (e *dataEncoder) writeVarint(number protowire.Number, wireType protowire.Type, value uint64) {
	tag := protowire.AppendTag(e.out.AvailableBuffer(), number, wireType)
	_, _ = e.out.Write(protowire.AppendVarint(tag, value))
}

// findLossyInteger reads a value, and returns its first whole number that a double would change, and what that
// would become.
func findLossyInteger(json *jsondoc.Reader) (number, rounded string) {
	searchChild := func() {
		if number == "" {
			number, rounded = findLossyInteger(json)
		} else {
			json.Raw()
		}
	}

	switch json.Peek() {
	case jsondoc.Array:
		for range json.Items {
			searchChild()
		}
	case jsondoc.Object:
		for range json.Members {
			searchChild()
		}
	case jsondoc.Number:
		return roundInteger(json.Raw())
	default:
		json.Raw()
	}

	return number, rounded
}

// roundInteger returns a number and its nearest double if it is whole and they differ, and otherwise nothing.
func roundInteger(digits string) (number, rounded string) {
	const alwaysExactDigits = 15

	if len(digits) <= alwaysExactDigits {
		return "", ""
	}

	exact, isWhole := new(big.Int).SetString(digits, 10)
	if !isWhole {
		return "", ""
	}

	double, _ := exact.Float64()
	rounded = strconv.FormatFloat(double, 'f', -1, 64)
	if rounded == exact.String() {
		return "", ""
	}
	return digits, rounded
}
