package protocol

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// encoder appends JSON members in order and leaves out empty ones. It inserts raw JSON exactly as it was
// written, which marshalling a struct would not. Its methods write an array item when their key is empty.
type encoder struct {
	out     []byte
	version Version
	// partsKey is the key of a message's parts.
	partsKey string
}

// beginValue writes the comma and the key that come before a value.
func (e *encoder) beginValue(key string) {
	if n := len(e.out); n > 0 && e.out[n-1] != '{' && e.out[n-1] != '[' {
		e.out = append(e.out, ',')
	}

	if key != "" {
		e.out = append(e.out, '"')
		e.out = append(e.out, key...)
		e.out = append(e.out, `":`...)
	}
}

func (e *encoder) beginObject(key string) {
	e.beginValue(key)
	e.out = append(e.out, '{')
}

func (e *encoder) endObject() {
	e.out = append(e.out, '}')
}

// writeRequiredString writes a string even if it is empty.
func (e *encoder) writeRequiredString(key, text string) {
	e.beginValue(key)
	e.out = jsondoc.AppendString(e.out, text)
}

func (e *encoder) writeString(key, text string) {
	if text != "" {
		e.writeRequiredString(key, text)
	}
}

func (e *encoder) writeBase64(key, data string) {
	e.beginValue(key)
	e.out = append(e.out, '"')
	e.out = base64.StdEncoding.AppendEncode(e.out, []byte(data))
	e.out = append(e.out, '"')
}

// writeKind writes the member that names an object's type, in the versions that have one.
func (e *encoder) writeKind(kind string) {
	switch {
	case e.version == V03:
		e.writeString("kind", kind)
	case e.version == V01 && kind != "message":
		e.writeString("type", kind)
	}
}

func (e *encoder) writeInt(key string, n *int) {
	if n != nil {
		e.writeRaw(key, strconv.Itoa(*n))
	}
}

func (e *encoder) writeFlag(key string, set bool) {
	if set {
		e.writeRaw(key, "true")
	}
}

// Valid JSON has line breaks only between tokens, so they can be dropped without parsing it.
var dropLineBreaks = strings.NewReplacer("\n", "", "\r", "")

func (e *encoder) writeRaw(key, json string) {
	if json == "" {
		return
	}

	e.beginValue(key)
	if len(json) >= jsondoc.LargeBytes { // What follows should not move it again.
		e.out = slices.Grow(e.out, len(json)+jsondoc.LargeBytes)
	}
	e.out = append(e.out, dropLineBreaks.Replace(json)...)
}

func (e *encoder) writeArray(key string, length int, writeItem func(i int)) {
	if length == 0 {
		return
	}

	e.beginValue(key)
	e.out = append(e.out, '[')
	for i := range length {
		writeItem(i)
	}
	e.out = append(e.out, ']')
}

func (e *encoder) writeStrings(key string, texts []string) {
	e.writeArray(key, len(texts), func(i int) { e.writeRequiredString("", texts[i]) })
}
