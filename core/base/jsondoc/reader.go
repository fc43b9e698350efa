package jsondoc

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"a2adesk/core/base/limit"
)

var (
	lenient    = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	errTooDeep = fmt.Errorf("nested deeper than the limit of %d levels", limit.Depth)
)

// Reader walks JSON in one pass without building a tree. What it returns shares memory with the
// text. After an error it reads nothing more, so callers check once, with Finish.
type Reader struct {
	text    string
	buffer  bytes.Buffer
	decoder jsontext.Decoder
	err     error
}

// Reset starts on a new text.
func (r *Reader) Reset(text string) {
	r.text = text
	r.err = nil
	r.buffer.Reset()
	r.buffer.WriteString(text)
	r.decoder.Reset(&r.buffer, lenient...)
}

// Finish reports the first error, or anything that follows the value, as a *SyntaxError.
func (r *Reader) Finish() error {
	if r.err != nil {
		return locate(r.text, r.offset(), r.err)
	}
	if rest := strings.TrimLeft(r.text[r.offset():], " \t\r\n"); rest != "" {
		return syntaxError(r.text, len(r.text)-len(rest), "more text follows the JSON value")
	}
	return nil
}

func (r *Reader) offset() int { return int(r.decoder.InputOffset()) }

// Peek returns the kind of the next value, or Absent if there is none.
func (r *Reader) Peek() Kind {
	if r.err != nil {
		return Absent
	}

	switch r.decoder.PeekKind() {
	case '{':
		return Object
	case '[':
		return Array
	case '"':
		return String
	case '0':
		return Number
	case 't', 'f':
		return Bool
	case 'n':
		return Null
	default:
		return Absent
	}
}

// Members yields each key of the next value, which must be an object. The loop must read or skip
// each member's value and must not stop early.
func (r *Reader) Members(yield func(key string) bool) {
	for r.open(); r.more('}'); {
		yield(unquote(r.scalar()))
	}
}

// Items yields each index of the next value, which must be an array, on the terms of Members.
func (r *Reader) Items(yield func(index int) bool) {
	r.open()
	for i := 0; r.more(']'); i++ {
		yield(i)
	}
}

func (r *Reader) open() {
	if r.err != nil {
		return
	}

	_, r.err = r.decoder.ReadToken()
	if r.decoder.StackDepth() > limit.Depth {
		r.err = errTooDeep
	}
}

func (r *Reader) more(closing jsontext.Kind) bool {
	if r.err == nil && r.decoder.PeekKind() == closing {
		_, r.err = r.decoder.ReadToken()
		return false
	}
	return r.err == nil
}

func (r *Reader) scalar() string {
	if r.err != nil {
		return ""
	}

	var spelling jsontext.Value
	spelling, r.err = r.decoder.ReadValue()
	if r.err != nil {
		return ""
	}
	return r.text[r.offset()-len(spelling) : r.offset()]
}

// Raw passes over the next value and returns its spelling.
func (r *Reader) Raw() string {
	start := r.Mark()
	switch r.Peek() {
	case Object:
		for range r.Members {
			r.Raw()
		}
	case Array:
		for range r.Items {
			r.Raw()
		}
	default:
		return r.scalar()
	}

	return r.Since(start)
}

// Mark returns the position before the next value, for Since.
func (r *Reader) Mark() int { return r.offset() }

// Since returns the spelling of the value that was read after a mark.
func (r *Reader) Since(mark int) string {
	return strings.TrimLeft(r.text[mark:r.offset()], " \t\r\n:,")
}

// Text reads a string's content, or the spelling of anything else. Null gives "".
func (r *Reader) Text() string {
	switch raw := r.Raw(); {
	case raw == "null":
		return ""
	case strings.HasPrefix(raw, `"`):
		return unquote(raw)
	default:
		return raw
	}
}

func unquote(quoted string) string {
	if len(quoted) < 2 {
		return ""
	}
	if strings.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}

	text, _ := jsontext.AppendUnquote(nil, quoted) // A lone surrogate becomes U+FFFD.
	return string(text)
}
