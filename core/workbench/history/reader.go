package history

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"a2adesk/core/base/limit"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

var errEndOfFile = errors.New("the file ends too soon")

// fileReader reads the lines of an exported file, skipping blank ones.
type fileReader struct {
	scanner *bufio.Scanner
	// lineNumber is that of the line which was last read, or which could not be read.
	lineNumber int
}

func newFileReader(file io.Reader) *fileReader {
	decoder := unicode.BOMOverride(encoding.Nop.NewDecoder())
	scanner := bufio.NewScanner(transform.NewReader(file, decoder))
	scanner.Buffer(make([]byte, fileBufferSize), limit.ExportedLine.Bytes)
	return &fileReader{scanner: scanner}
}

// readLine returns the next line, which is valid until the next read.
func (r *fileReader) readLine() ([]byte, error) {
	r.lineNumber++
	for r.scanner.Scan() {
		if line := bytes.TrimSpace(r.scanner.Bytes()); len(line) > 0 {
			return line, nil
		}
		r.lineNumber++
	}

	err := r.scanner.Err()
	switch {
	case err == nil:
		return nil, errEndOfFile
	case errors.Is(err, bufio.ErrTooLong):
		return nil, &limit.Error{Size: limit.ExportedLine}
	default:
		return nil, err
	}
}

// readHeader decodes the next line into a *fileHeader or a *runHeader.
func (r *fileReader) readHeader(header any) error {
	line, err := r.readLine()
	if err != nil {
		return err
	}
	return json.Unmarshal(line, header)
}

func (r *fileReader) readEntry() (timeline.Entry, error) {
	line, err := r.readLine()
	if err != nil {
		return timeline.Entry{}, err
	}

	// There may be millions of entries, and jsonv2 is four times as fast as encoding/json.
	var decoded entryLine
	if err := jsonv2.Unmarshal(line, &decoded); err != nil {
		return timeline.Entry{}, err
	}
	return decoded.entry()
}

// entryLine is an entry as a line of the file. It has either Raw or Base64.
type entryLine struct {
	Micros    int64  `json:"micros"`
	Kind      string `json:"kind"`
	Operation string `json:"operation"`
	Raw       string `json:"raw"`
	Base64    []byte `json:"base64"`
}

func (l entryLine) entry() (timeline.Entry, error) {
	entry := timeline.Entry{
		At:        time.Duration(l.Micros) * time.Microsecond,
		Kind:      timeline.ParseKind(l.Kind),
		Operation: protocol.OperationForMethod(l.Operation),
		Raw:       l.Raw + string(l.Base64),
	}

	namesKnown := entry.Kind != 0 && entry.Operation.String() == l.Operation
	timeOverflows := entry.At.Microseconds() != l.Micros
	if !namesKnown || timeOverflows {
		return entry, errors.New("it is not an entry of a run")
	}

	if entry.Kind == timeline.Sent { // A request may hold several attachments, and so exceed the frame limit.
		return entry, nil
	}
	return entry, limit.Frame.Check(len(entry.Raw))
}

// batchReader reads one run's entries, a batch at a time.
type batchReader struct {
	file      *fileReader
	remaining int
}

// next returns the next batch, which is empty once all the entries have been read.
func (b *batchReader) next(ctx context.Context) ([]timeline.Entry, error) {
	const (
		batchBytes    = 256 << 10
		entryOverhead = 64
	)

	var entries []timeline.Entry
	size := 0
	for b.remaining > 0 && size < batchBytes {
		entry, err := b.file.readEntry()
		if err != nil {
			return nil, err
		}

		entries = append(entries, entry)
		size += len(entry.Raw) + entryOverhead
		b.remaining--
	}

	return entries, ctx.Err()
}

// discard reads and checks the remaining entries, without keeping them.
func (b *batchReader) discard(ctx context.Context) error {
	for {
		batch, err := b.next(ctx)
		if err != nil || len(batch) == 0 {
			return err
		}
	}
}
