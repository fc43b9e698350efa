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

// ReadEvents reads a stream of server-sent events, and hands over the data of all those that one
// read completed. The slice is reused. The SSE libraries rescan an unfinished event after every
// read, which takes a second for a frame of 20 MB; this takes time in step with the bytes.
func ReadEvents(body io.Reader, deliver func(frames []string)) error {
	var p eventParser
	buffer := make([]byte, 0, 16<<10)
	for {
		fresh := len(buffer)
		n, err := body.Read(buffer[fresh:cap(buffer)])
		filled := fresh+n == cap(buffer)
		buffer = buffer[:fresh+len(p.unifyLineEnds(buffer[fresh:fresh+n]))]
		if rest := p.lines(buffer, fresh); len(rest) < len(buffer) {
			buffer = append(buffer[:0], rest...)
		}

		if errors.Is(err, io.EOF) { // An unfinished last event is still shown.
			p.line(buffer)
			p.line(nil)
			if p.largest <= 0 && len(p.stray) > 0 {
				p.frames = append(p.frames, string(bytes.TrimSpace(p.stray)))
			}
		}

		if len(p.frames) > 0 {
			deliver(p.frames)
			p.frames = p.frames[:0]
		}

		switch tooLarge := limit.Frame.Check(max(p.largest, p.size+len(p.stray)+len(buffer)-len("data: "))); {
		case tooLarge != nil:
			return tooLarge
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case filled && (cap(buffer) < readSize || len(buffer) > cap(buffer)/2):
			buffer = slices.Grow(buffer, 2*cap(buffer)-len(buffer))
		}
	}
}

var otherField = regexp.MustCompile(`^(data|event|id|retry|)(:|$)`)

type eventParser struct {
	frames  []string
	data    []string // The data lines of the current event.
	size    int      // Their size, each with a line feed.
	stray   []byte   // What is no event at all, as when plain JSON is labelled as a stream.
	largest int
	started bool
	afterCR bool
}

// unifyLineEnds turns CR and CRLF into LF, in place.
func (p *eventParser) unifyLineEnds(chunk []byte) []byte {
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

// lines consumes each whole line, knowing that none ends before from, and returns what is left.
func (p *eventParser) lines(buffer []byte, from int) []byte {
	for {
		end := bytes.IndexByte(buffer[from:], '\n')
		if end < 0 {
			return buffer
		}

		p.line(buffer[:from+end])
		buffer = buffer[from+end+1:]
		from = 0
	}
}

func (p *eventParser) line(line []byte) {
	if !p.started {
		line = bytes.TrimPrefix(line, []byte("\ufeff"))
		p.started = true
	}

	if value, isData := bytes.CutPrefix(line, []byte("data:")); isData {
		value = bytes.TrimPrefix(value, []byte(" "))
		p.data = append(p.data, string(value))
		p.size = p.size + len(value) + 1
	} else if len(line) == 0 {
		p.largest = max(p.largest, p.size-1)
		if p.size > 1 && p.largest <= limit.Frame.Bytes {
			p.frames = append(p.frames, strings.Join(p.data, "\n"))
		}
		p.data = p.data[:0]
		p.size = 0
	} else if p.largest <= 0 && !otherField.Match(line) {
		p.stray = append(append(p.stray, line...), '\n')
	}
}
