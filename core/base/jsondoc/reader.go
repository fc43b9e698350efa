package jsondoc

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"a2adesk/core/base/frozen"
	"a2adesk/core/base/limit"
)

var (
	lenient    = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	errTooDeep = fmt.Errorf("nested deeper than the limit of %d levels", limit.Depth)
)

const maxShallowBytes = 8 << 10

// Reader walks JSON in one pass without building a tree. What it returns shares memory with the
// text. After an error it reads nothing more, so callers check once, with Finish.
type Reader struct {
	text    string
	buffer  bytes.Buffer
	decoder jsontext.Decoder
	err     error
	// firstEscape is the offset of the first backslash, or -1. No string before it needs to be searched for one.
	firstEscape int
	// isShallow is set for a short text with so few brackets that its depth needs no checking.
	isShallow bool
}

// Reset starts on a new text.
func (r *Reader) Reset(text string) {
	r.text = text
	r.err = nil
	r.firstEscape = strings.IndexByte(text, '\\')
	r.isShallow = len(text) < maxShallowBytes && strings.Count(text, "{")+strings.Count(text, "[") < limit.Depth

	// The decoder parses a bytes.Buffer in place and never writes to it, so the text need not be copied.
	r.buffer = *bytes.NewBuffer(frozen.Bytes(text))
	r.decoder.Reset(&r.buffer, lenient...)
}

// Finish reports the first error, or anything that follows the value, as a *SyntaxError.
func (r *Reader) Finish() error {
	if r.err != nil {
		return explainError(r.text, r.offset(), r.err)
	}

	rest := strings.TrimLeft(r.text[r.offset():], " \t\r\n")
	if rest != "" {
		return newSyntaxError(r.text, len(r.text)-len(rest), "more text follows the JSON value")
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
	r.enter()
	for r.hasNext('}') {
		yield(r.unquote(r.readWhole()))
	}
}

// Items yields each index of the next value, which must be an array. The rules of Members apply to the loop.
func (r *Reader) Items(yield func(index int) bool) {
	r.enter()
	for i := 0; r.hasNext(']'); i++ {
		yield(i)
	}
}

// enter reads the opening bracket of an object or array.
func (r *Reader) enter() {
	if r.err != nil {
		return
	}

	_, r.err = r.decoder.ReadToken()
	if r.decoder.StackDepth() > limit.Depth {
		r.err = errTooDeep
	}
}

// hasNext reports whether the current object or array has another element. If not, it reads the closing bracket.
func (r *Reader) hasNext(closing jsontext.Kind) bool {
	if r.err != nil {
		return false
	}
	if r.decoder.PeekKind() != closing {
		return true
	}

	_, r.err = r.decoder.ReadToken()
	return false
}

// readWhole reads a key or a value in one step, without checking its depth, and returns its source text.
func (r *Reader) readWhole() string {
	if r.err != nil {
		return ""
	}

	raw, err := r.decoder.ReadValue()
	if err != nil {
		r.err = err
		return ""
	}

	end := r.offset()
	return r.text[end-len(raw) : end]
}

// Raw skips the next value and returns its source text.
func (r *Reader) Raw() string {
	if r.isShallow {
		return r.readWhole()
	}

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
		return r.readWhole()
	}

	return r.Since(start)
}

// Mark returns the position before the next value, for Since.
func (r *Reader) Mark() int { return r.offset() }

// Since returns the source text of the value that was read after a mark.
func (r *Reader) Since(mark int) string {
	return strings.TrimLeft(r.text[mark:r.offset()], " \t\r\n:,")
}

// Text reads a string's content, or the source text of anything else. Null gives "".
func (r *Reader) Text() string {
	raw := r.Raw()
	switch {
	case raw == "null":
		return ""
	case strings.HasPrefix(raw, `"`):
		return r.unquote(raw)
	default:
		return raw
	}
}

// unquote returns the content of the string that has just been read.
func (r *Reader) unquote(quoted string) string {
	mayHaveEscapes := r.firstEscape >= 0 && r.firstEscape < r.offset()
	if mayHaveEscapes || len(quoted) < 2 {
		return unquote(quoted)
	}

	return quoted[1 : len(quoted)-1]
}

func unquote(quoted string) string {
	if len(quoted) < 2 {
		return ""
	}
	if strings.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}

	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(quoted)), quoted) // A lone surrogate becomes U+FFFD.
	return frozen.String(text)
}
