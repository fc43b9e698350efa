package transport

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"a2adesk/core/base/limit"
)

const readSize = 256 << 10

// RecordSeparator stands between the texts of a JSON sequence (RFC 7464).
const RecordSeparator = 0x1e

// ReadEvents reads a stream of server-sent events. After each read, it delivers the data of the events which
// that read completed, in a slice that it reuses.
//
// Some agents send a line of JSON for each event instead. Those are read too, and onLines is called at the second.
//
// The SSE libraries rescan an unfinished event after every read, which takes a second for a frame of 20 MB.
// This takes time in proportion to the bytes.
func ReadEvents(body io.Reader, deliver func(frames []string), onLines func()) error {
	parser := eventParser{onLines: onLines}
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
	otherText []byte
	// lines counts the frames of a stream whose first line was a JSON object.
	lines   int
	onLines func()

	largestEvent int
	started      bool
	afterCR      bool
}

// normalizeLineEnds turns CR and CRLF into LF, in place, and so too the separators of a JSON sequence.
func (p *eventParser) normalizeLineEnds(chunk []byte) []byte {
	if (p.lines > 0 || !p.sawEvent()) && bytes.IndexByte(chunk, RecordSeparator) >= 0 {
		copy(chunk, bytes.ReplaceAll(chunk, []byte{RecordSeparator}, []byte{'\n'}))
	}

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
	case p.lines > 0 && len(bytes.TrimSpace(line)) > 0 && !eventField.Match(line), p.isFirstJSONLine(line):
		p.addLine(line)
	case !p.sawEvent() && !eventField.Match(line):
		p.otherText = append(p.otherText, line...)
		p.otherText = append(p.otherText, '\n')
	}
}

func (p *eventParser) isFirstJSONLine(line []byte) bool {
	isFirst := !p.sawEvent() && len(p.data) == 0 && len(p.otherText) == 0
	return isFirst && line[0] == '{' && jsontext.Value(line).IsValid(jsontext.AllowDuplicateNames(true))
}

// addLine makes an event of a line.
func (p *eventParser) addLine(line []byte) {
	p.lines++
	if p.lines == 2 {
		p.onLines()
	}

	p.data = append(p.data, string(line))
	p.dataSize += len(line) + 1
	p.endEvent()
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
