package protocol

import (
	"strconv"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// encoder appends JSON members in order and leaves out empty ones. It splices data in as it was
// spelt, which a struct marshaller would not.
type encoder struct {
	out     []byte
	version Version
	// partsKey is what a message's parts are called.
	partsKey string
}

// key starts a member, or an array item if the key is empty.
func (e *encoder) key(key string) {
	if n := len(e.out); n > 0 && e.out[n-1] != '{' && e.out[n-1] != '[' {
		e.out = append(e.out, ',')
	}
	if key != "" {
		e.out = append(append(append(e.out, '"'), key...), `":`...)
	}
}

func (e *encoder) open(key string) {
	e.key(key)
	e.out = append(e.out, '{')
}

func (e *encoder) close() { e.out = append(e.out, '}') }

func (e *encoder) quoted(key, text string) {
	e.key(key)
	e.out = jsondoc.AppendString(e.out, text)
}

func (e *encoder) text(key, text string) {
	if text != "" {
		e.quoted(key, text)
	}
}

func (e *encoder) tag(kind string) {
	if e.version == V03 {
		e.text("kind", kind)
	} else if e.version == V01 && kind != "message" {
		e.text("type", kind)
	}
}

func (e *encoder) count(key string, n *int) {
	if n != nil {
		e.raw(key, strconv.Itoa(*n))
	}
}

func (e *encoder) flag(key string, set bool) {
	if set {
		e.raw(key, "true")
	}
}

// Valid JSON has line breaks only between tokens, so they can go without parsing it.
var dropLineBreaks = strings.NewReplacer("\n", "", "\r", "")

func (e *encoder) raw(key, json string) {
	if json != "" {
		e.key(key)
		e.out = append(e.out, dropLineBreaks.Replace(json)...)
	}
}

func (e *encoder) list(key string, length int, item func(i int)) {
	if length == 0 {
		return
	}

	e.key(key)
	e.out = append(e.out, '[')
	for i := range length {
		item(i)
	}

	e.out = append(e.out, ']')
}

func (e *encoder) texts(key string, texts []string) {
	e.list(key, len(texts), func(i int) { e.quoted("", texts[i]) })
}
