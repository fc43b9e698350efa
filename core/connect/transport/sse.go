package transport

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/limit"
)

const readSize = 256 << 10

// ReadEvents reads a stream of server-sent events. After each read, it delivers the data of the events which
// that read completed, in a slice that it reuses.
//
// The SSE libraries rescan an unfinished event after every read, which takes a second for a frame of 20 MB.
// This takes time in proportion to the bytes.
func ReadEvents(body io.Reader, deliver func(frames []string)) error {
	var parser eventParser
	buffer := make([]byte, 0, 16<<10)

	for {
		start := len(buffer)
		n, err := body.Read(buffer[start:cap(buffer)])
		wasFull := start+n == cap(buffer)
		atEOF := errors.Is(err, io.EOF)

		chunk := parser.normalizeLineEnds(buffer[start : start+n])
		buffer = buffer[:start+len(chunk)]

		rest := parser.parseLines(buffer, start)
		if len(rest) < len(buffer) {
			buffer = append(buffer[:0], rest...)
		}
		if atEOF {
			parser.finish(buffer)
		}

		if len(parser.frames) > 0 {
			deliver(parser.frames)
			parser.frames = parser.frames[:0]
		}

		if tooLarge := parser.checkSize(buffer); tooLarge != nil {
			return tooLarge
		}
		if atEOF {
			return nil
		}
		if err != nil {
			return err
		}

		hasLongLine := len(buffer) > cap(buffer)/2
		if wasFull && (cap(buffer) < readSize || hasLongLine) {
			buffer = slices.Grow(buffer, 2*cap(buffer)-len(buffer))
		}
	}
}

// eventField matches a line that belongs in an event stream: a known field, or a comment.
var eventField = regexp.MustCompile(`^(data|event|id|retry|)(:|$)`)

type eventParser struct {
	frames []string
	// data holds the data lines of the current event, and dataSize their size, each with a line feed.
	data     []string
	dataSize int
	// otherText is what is not an event at all, as when plain JSON is labelled as a stream.
	otherText    []byte
	largestEvent int
	started      bool
	afterCR      bool
}

// normalizeLineEnds turns CR and CRLF into LF, in place.
func (p *eventParser) normalizeLineEnds(chunk []byte) []byte {
	if !p.afterCR && bytes.IndexByte(chunk, '\r') < 0 {
		return chunk
	}

	out := chunk[:0]
	for _, c := range chunk {
		switch {
		case c == '\r':
			out = append(out, '\n')
		case c != '\n' || !p.afterCR:
			out = append(out, c)
		}

		p.afterCR = c == '\r'
	}

	return out
}

// parseLines consumes each whole line, and returns what is left. No line ends before the offset from.
func (p *eventParser) parseLines(buffer []byte, from int) []byte {
	for {
		end := bytes.IndexByte(buffer[from:], '\n')
		if end < 0 {
			return buffer
		}

		p.parseLine(buffer[:from+end])
		buffer = buffer[from+end+1:]
		from = 0
	}
}

func (p *eventParser) parseLine(line []byte) {
	if !p.started {
		line = bytes.TrimPrefix(line, []byte("\ufeff"))
		p.started = true
	}

	value, isData := bytes.CutPrefix(line, []byte("data:"))
	switch {
	case isData:
		value = bytes.TrimPrefix(value, []byte(" "))
		p.data = append(p.data, string(value))
		p.dataSize += len(value) + 1
	case len(line) == 0:
		p.endEvent()
	case !p.sawEvent() && !eventField.Match(line):
		p.otherText = append(p.otherText, line...)
		p.otherText = append(p.otherText, '\n')
	}
}

func (p *eventParser) endEvent() {
	size := p.dataSize - 1 // The last line has no line feed.
	p.largestEvent = max(p.largestEvent, size)
	if size > 0 && p.largestEvent <= limit.Frame.Bytes {
		p.frames = append(p.frames, strings.Join(p.data, "\n"))
	}

	p.data = p.data[:0]
	p.dataSize = 0
}

func (p *eventParser) sawEvent() bool { return p.largestEvent > 0 }

// finish ends the stream. An unfinished last event becomes a frame, and so does a body with no event in it.
func (p *eventParser) finish(lastLine []byte) {
	p.parseLine(lastLine)
	p.endEvent()

	if !p.sawEvent() && len(p.otherText) > 0 {
		p.frames = append(p.frames, string(bytes.TrimSpace(p.otherText)))
	}
}

// checkSize fails if any event so far, or the one that is being read, is larger than a frame may be.
func (p *eventParser) checkSize(unfinishedLine []byte) error {
	pending := p.dataSize + len(p.otherText) + len(unfinishedLine) - len("data: ")
	return limit.Frame.Check(max(p.largestEvent, pending))
}
