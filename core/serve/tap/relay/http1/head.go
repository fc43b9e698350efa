// Package http1 reads HTTP/1 messages so that they can be passed on as they were written. Package net/http would
// change the case and order of headers, add its own, and cut a body into other chunks.
package http1

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"a2adesk/core/base/frozen"
)

const maxHeadBytes = 1 << 20

// ErrMalformed is the cause of an error about bytes that are not HTTP/1.
var ErrMalformed = errors.New("malformed HTTP")

func malformed(reason string) error { return fmt.Errorf("%w: %s", ErrMalformed, reason) }

// Head is a message's first line and its headers.
type Head struct {
	// Protocol is "HTTP/1.1" or "HTTP/1.0".
	Protocol string
	// Method and Target are a request's, and Status is a response's.
	Method string
	Target string
	Status int

	// firstLine and lastLine, like a field's line, have their line ends.
	firstLine string
	fields    []field
	lastLine  string
}

type field struct {
	// name is canonical.
	name  string
	value string
	line  string
}

// ReadRequest reads the head of a request. It refuses any header that two servers might read differently.
func ReadRequest(in *bufio.Reader) (*Head, error) {
	h, err := readHead(in)
	if err != nil {
		return nil, err
	}

	method, rest, _ := strings.Cut(trimLineEnd(h.firstLine), " ")
	h.Method = method
	h.Target, h.Protocol, _ = strings.Cut(rest, " ")

	isControl := func(r rune) bool { return r <= ' ' || r == 0x7f }
	if !isProtocol(h.Protocol) || !httpguts.ValidHeaderFieldName(method) || strings.ContainsFunc(h.Target, isControl) {
		return nil, malformed("the first line is not a request")
	}

	for _, f := range h.fields {
		if !httpguts.ValidHeaderFieldName(f.name) || !httpguts.ValidHeaderFieldValue(f.value) {
			return nil, malformed("a header has a character that is not allowed")
		}
	}

	return h, nil
}

// ReadResponse reads the head of a response.
func ReadResponse(in *bufio.Reader) (*Head, error) {
	// Something else, such as a server of HTTP/2 only, may never send a line end.
	if start, err := in.Peek(len("HTTP/")); err == nil && string(start) != "HTTP/" && start[0] != '\r' {
		return nil, malformed("the answer is not HTTP/1")
	}

	h, err := readHead(in)
	if err != nil {
		return nil, err
	}

	protocol, rest, _ := strings.Cut(trimLineEnd(h.firstLine), " ")
	status, _, _ := strings.Cut(rest, " ")
	h.Protocol = protocol
	h.Status, _ = strconv.Atoi(status)

	if !isProtocol(protocol) || h.Status < http.StatusContinue {
		return nil, malformed("the first line is not a status")
	}
	return h, nil
}

func isProtocol(text string) bool { return text == "HTTP/1.1" || text == "HTTP/1.0" }

func trimLineEnd(line string) string { return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r") }

func isBlankLine(line []byte) bool { return string(line) == "\r\n" || string(line) == "\n" }

// readHead returns io.EOF only if no byte of a head came.
func readHead(in *bufio.Reader) (*Head, error) {
	text := make([]byte, 0, 512)
	lineStart := 0

	for {
		piece, err := in.ReadSlice('\n')
		text = append(text, piece...)

		switch {
		case len(text) > maxHeadBytes:
			return nil, malformed("the headers are larger than 1 MiB")
		case errors.Is(err, bufio.ErrBufferFull):
		case errors.Is(err, io.EOF) && len(text) > 0:
			return nil, io.ErrUnexpectedEOF
		case err != nil:
			return nil, err
		case !isBlankLine(text[lineStart:]):
			lineStart = len(text)
		case lineStart == 0: // Some clients send a line end after a body.
			text = text[:0]
		default:
			return parseHead(text, lineStart), nil
		}
	}
}

func parseHead(text []byte, lastLineStart int) *Head {
	firstLineEnd := bytes.IndexByte(text, '\n') + 1
	whole := frozen.String(text)

	return &Head{
		firstLine: whole[:firstLineEnd],
		fields:    parseFields(whole[firstLineEnd:lastLineStart]),
		lastLine:  whole[lastLineStart:],
	}
}

// parseFields gives a line with no colon an empty name.
func parseFields(lines string) []field {
	fields := make([]field, 0, strings.Count(lines, "\n"))
	for line := range strings.Lines(lines) {
		f := field{line: line}
		if name, value, found := strings.Cut(trimLineEnd(line), ":"); found {
			f.name = http.CanonicalHeaderKey(name)
			f.value = strings.Trim(value, " \t")
		}

		fields = append(fields, f)
	}

	return fields
}

func headerOf(fields []field) http.Header {
	header := make(http.Header, len(fields))
	values := make([]string, len(fields)) // One allocation serves every header that is not repeated.

	for i, f := range fields {
		values[i] = f.value
		if earlier := header[f.name]; earlier != nil {
			header[f.name] = append(earlier, f.value)
		} else if f.name != "" {
			header[f.name] = values[i : i+1 : i+1]
		}
	}

	return header
}

// Header returns a copy of the headers.
func (h *Head) Header() http.Header { return headerOf(h.fields) }

// Values returns the values of a header, whose name must be canonical, as it must for each method.
func (h *Head) Values(name string) []string {
	var values []string
	for _, f := range h.fields {
		if f.name == name {
			values = append(values, f.value)
		}
	}

	return values
}

// HasToken reports whether a header lists a token, in any case.
func (h *Head) HasToken(name, token string) bool {
	return httpguts.HeaderValuesContainsToken(h.Values(name), token)
}

// Closes reports whether the message is the last on its connection.
func (h *Head) Closes() bool {
	if h.Protocol == "HTTP/1.0" {
		return !h.HasToken("Connection", "keep-alive")
	}
	return h.HasToken("Connection", "close")
}

// Set gives a header another value, in its place and with its spelling. If there is none, it adds one.
func (h *Head) Set(name, value string) {
	i := slices.IndexFunc(h.fields, func(f field) bool { return f.name == name })
	if i < 0 {
		h.fields = append(h.fields, field{name: name, value: value, line: name + ": " + value + "\r\n"})
		return
	}

	h.fields[i] = field{name: name, value: value, line: h.fields[i].line[:len(name)] + ": " + value + "\r\n"}
}

// Delete removes headers.
func (h *Head) Delete(names ...string) {
	h.fields = slices.DeleteFunc(h.fields, func(f field) bool { return slices.Contains(names, f.name) })
}

// SetTarget gives a request another target.
func (h *Head) SetTarget(target string) {
	if target != h.Target {
		h.firstLine = h.Method + " " + target + " " + h.Protocol + "\r\n"
		h.Target = target
	}
}

// AppendTo appends the head's bytes.
func (h *Head) AppendTo(out []byte) []byte {
	out = append(out, h.firstLine...)
	for _, f := range h.fields {
		out = append(out, f.line...)
	}

	return append(out, h.lastLine...)
}
