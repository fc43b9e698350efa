package jsondoc

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// SyntaxError says where JSON goes wrong. Lines and columns count characters from 1.
type SyntaxError struct {
	Line   int
	Column int
	Reason string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Reason)
}

func newSyntaxError(text string, offset int, reason string) *SyntaxError {
	at := textStart.advance(text, min(offset, len(text)))
	return &SyntaxError{Line: at.Line, Column: at.Column, Reason: reason}
}

// explainError turns a decoder's error into one that a person can follow.
func explainError(text string, offset int, err error) *SyntaxError {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset = int(syntax.ByteOffset)
		err = syntax.Err
	}

	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return newSyntaxError(text, len(text), "the text ends before the JSON does")
	}
	return newSyntaxError(text, offset, err.Error())
}

// DecodeText decodes a file that is UTF-8, or UTF-16 with a byte-order mark.
func DecodeText(data []byte) (string, error) { return DecodeString(string(data)) }

// DecodeString is DecodeText for a file that is in a string. It does not copy one that is UTF-8.
func DecodeString(file string) (string, error) {
	if utf8.ValidString(file) { // A mark of UTF-16 never is.
		return strings.TrimPrefix(file, "\ufeff"), nil
	}

	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), file)
	if err != nil {
		return text, err
	}
	if utf8.ValidString(text) {
		return text, nil
	}

	offset := 0
	for {
		r, size := utf8.DecodeRuneInString(text[offset:])
		if r == utf8.RuneError && size == 1 {
			return "", newSyntaxError(text, offset, "the text is not UTF-8; save it as UTF-8")
		}
		offset += size
	}
}

// ParseFile parses the bytes of a document, from a file or a download, as ParseTree does.
func ParseFile(data []byte) (*Value, error) {
	text, err := DecodeText(data)
	if err != nil {
		return nil, err
	}
	return ParseTree(text)
}

// Parse parses one JSON value. A large one stays its text, and takes no more memory. The error is a *SyntaxError.
func Parse(text string) (*Value, error) { return parse(text, (*Reader).Value) }

// ParseTree is like Parse followed by Tree, in one pass.
func ParseTree(text string) (*Value, error) { return parse(text, (*Reader).tree) }

func parse(text string, read func(*Reader) *Value) (*Value, error) {
	var r Reader
	r.Reset(text)
	value := read(&r)
	if err := r.Finish(); err != nil {
		return nil, err
	}
	return value, nil
}

// Check returns the error that Parse would, and builds nothing.
func Check(text string) error {
	var r Reader
	r.Reset(text)
	r.Raw()
	return r.Finish()
}

// MustParse parses JSON that is part of the program.
func MustParse(text string) *Value {
	value, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return value
}

// Value reads the next value.
func (r *Reader) Value() *Value {
	if len(r.text) < LargeBytes {
		return r.tree()
	}

	raw := r.Raw()
	if r.err != nil {
		return nil
	}
	return fromValid(raw)
}

func (r *Reader) tree() *Value {
	switch kind := r.Peek(); kind {
	case Object:
		var members []Member
		for key := range r.Members {
			members = append(members, Member{Key: key, Value: r.tree()})
		}
		return NewObject(members...)
	case Array:
		var items []*Value
		for range r.Items {
			items = append(items, r.tree())
		}
		return NewArray(items...)
	case String:
		return newParsedString(r.readWhole())
	default:
		return &Value{kind: kind, text: r.readWhole()}
	}
}

// UnmarshalJSON lets a Value be a field of a stored record.
func (v *Value) UnmarshalJSON(data []byte) error {
	parsed, err := Parse(string(data))
	if err != nil {
		return err
	}

	*v = *parsed
	return nil
}
