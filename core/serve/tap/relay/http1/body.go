package http1

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"net/http"
	"strconv"
	"strings"
)

// stage is the part of a body that comes next.
type stage uint8

const (
	ended stage = iota
	// sizedContent has a Content-Length, and openContent lasts until the connection closes.
	sizedContent
	openContent
	chunkSizeLine
	chunkContent
	chunkEndLine
	trailerLine
)

// Body reads the content of a message, and no byte of the next message.
type Body struct {
	// Copy, if it is set, is given the bytes as they came, framing included, before any of them is read.
	Copy io.Writer

	in    *bufio.Reader
	stage stage
	// left is how much remains of the content, or of the chunk.
	left int64
	// line is the part that has come of a line of framing.
	line    []byte
	trailer []byte
	// unread is content that has been copied. It is in chunks, or else in the reader's buffer.
	unread []byte
	chunks []byte
	err    error
}

// RequestBody returns the body that follows a request's head. It refuses a length that is open to doubt, since the
// agent might then read part of the body as another request.
func RequestBody(h *Head, in *bufio.Reader) (*Body, error) {
	encodings := h.Values("Transfer-Encoding")
	if encodings == nil {
		return sizedBody(h, in, ended)
	}

	isChunked := len(encodings) == 1 && strings.EqualFold(encodings[0], "chunked")
	if !isChunked || h.Protocol != "HTTP/1.1" || h.Values("Content-Length") != nil {
		return nil, malformed("Transfer-Encoding must be chunked, in HTTP/1.1, with no Content-Length")
	}
	return &Body{in: in, stage: chunkSizeLine}, nil
}

// ResponseBody returns the body that follows the head of a response. One of unclear length lasts until the
// connection closes.
func ResponseBody(h *Head, requestMethod string, in *bufio.Reader) *Body {
	switch {
	case !HasBody(requestMethod, h.Status):
		return &Body{in: in, stage: ended}
	case h.HasToken("Transfer-Encoding", "chunked"):
		return &Body{in: in, stage: chunkSizeLine}
	}

	body, err := sizedBody(h, in, openContent)
	if err != nil {
		return &Body{in: in, stage: openContent}
	}
	return body
}

// HasBody reports whether a response may have a body.
func HasBody(requestMethod string, status int) bool {
	return requestMethod != http.MethodHead &&
		status >= http.StatusOK &&
		status != http.StatusNoContent &&
		status != http.StatusNotModified
}

func sizedBody(h *Head, in *bufio.Reader, withoutLength stage) (*Body, error) {
	lengths := h.Values("Content-Length")
	if lengths == nil {
		return &Body{in: in, stage: withoutLength}, nil
	}

	size, err := strconv.ParseUint(lengths[0], 10, 63)
	for _, other := range lengths {
		if err != nil || other != lengths[0] {
			return nil, malformed("Content-Length is not one number")
		}
	}

	if size == 0 {
		return &Body{in: in, stage: ended}, nil
	}
	return &Body{in: in, stage: sizedContent, left: int64(size)}, nil
}

// HasEnded reports whether the whole body has been taken from the connection.
func (b *Body) HasEnded() bool { return b.stage == ended }

// LastsUntilClose reports whether only the end of the connection ends the body.
func (b *Body) LastsUntilClose() bool { return b.stage == openContent }

// Trailer returns the trailers of a body that has ended, or nil.
func (b *Body) Trailer() http.Header {
	if b.trailer == nil {
		return nil
	}
	return headerOf(parseFields(string(b.trailer)))
}

// Prefetch copies what has arrived of a body that has not been read from. The first read reports any error.
func (b *Body) Prefetch() { b.err = b.fill() }

func (b *Body) Read(p []byte) (int, error) {
	for len(b.unread) == 0 {
		if b.err != nil {
			return 0, b.err
		}
		b.err = b.fill()
	}

	n := copy(p, b.unread)
	b.unread = b.unread[n:]
	return n, nil
}

// fill takes all of the body that has arrived, and waits if none has. It leaves broken framing in the reader.
func (b *Body) fill() error {
	if b.stage == ended {
		return io.EOF
	}

	if _, err := b.in.Peek(1); errors.Is(err, io.EOF) && b.stage != openContent {
		return io.ErrUnexpectedEOF
	} else if err != nil {
		return err
	}

	arrived, _ := b.in.Peek(b.in.Buffered())
	taken, err := b.scan(arrived)
	_, _ = b.in.Discard(taken) // They are in the buffer.

	if b.Copy != nil && taken > 0 {
		if _, err := b.Copy.Write(arrived[:taken]); err != nil {
			b.unread = nil
			return err
		}
	}
	return err
}

// scan sets unread to the content of some bytes, and returns how many of them belong to the body.
func (b *Body) scan(arrived []byte) (taken int, err error) {
	switch b.stage {
	case openContent:
		b.unread = arrived
		return len(arrived), nil
	case sizedContent:
		b.unread = b.takeContent(arrived, ended)
		return len(b.unread), nil
	}

	b.chunks = b.chunks[:0]
	for taken < len(arrived) && b.stage != ended && err == nil {
		var size int
		if b.stage == chunkContent {
			content := b.takeContent(arrived[taken:], chunkEndLine)
			b.chunks = append(b.chunks, content...)
			size = len(content)
		} else {
			size, err = b.takeLine(arrived[taken:])
		}

		taken += size
	}

	b.unread = b.chunks
	return taken, err
}

func (b *Body) takeContent(arrived []byte, next stage) []byte {
	content := arrived[:min(int64(len(arrived)), b.left)]

	b.left -= int64(len(content))
	if b.left == 0 {
		b.stage = next
	}
	return content
}

// takeLine takes a line of framing, or as much of it as has arrived.
func (b *Body) takeLine(arrived []byte) (int, error) {
	size := bytes.IndexByte(arrived, '\n') + 1
	if len(b.line)+len(b.trailer) > maxHeadBytes {
		return 0, malformed("a chunk's size or the trailers are larger than 1 MiB")
	}
	if size == 0 {
		b.line = append(b.line, arrived...)
		return len(arrived), nil
	}

	b.line = append(b.line, arrived[:size]...)
	if err := b.readLine(b.line); err != nil {
		return 0, err
	}

	b.line = b.line[:0]
	return size, nil
}

func (b *Body) readLine(line []byte) error {
	text, hasCRLF := bytes.CutSuffix(line, []byte("\r\n"))

	switch {
	case !hasCRLF || bytes.IndexByte(text, '\r') >= 0:
		return malformed("a chunk's line does not end with CRLF")
	case b.stage == chunkSizeLine:
		return b.readChunkSize(text)
	case b.stage == chunkEndLine && len(text) > 0:
		return malformed("a chunk is longer than its size")
	case b.stage == chunkEndLine:
		b.stage = chunkSizeLine
	case len(text) == 0:
		b.stage = ended
	default:
		b.trailer = append(b.trailer, line...)
	}

	return nil
}

func (b *Body) readChunkSize(line []byte) error {
	digits, _, _ := bytes.Cut(line, []byte(";"))
	size, err := strconv.ParseUint(string(bytes.TrimRight(digits, " \t")), 16, 64)
	if err != nil || size > math.MaxInt64 {
		return malformed("a chunk's size is not a number")
	}

	b.left = int64(size)
	b.stage = chunkContent
	if size == 0 {
		b.stage = trailerLine
	}
	return nil
}
