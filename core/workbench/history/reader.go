package history

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

var (
	errEndOfFile = errors.New("the file ends too soon")
	errNotJSON   = errors.New("it is not JSON")
)

// fileReader reads the lines of an exported file, skipping blank ones.
type fileReader struct {
	in *bufio.Reader
	// lineNumber is that of the line which was last read, or which could not be read.
	lineNumber int
	// hasBegun is set once the first line has been read.
	hasBegun bool
}

func newFileReader(file io.Reader) *fileReader {
	decoder := unicode.BOMOverride(encoding.Nop.NewDecoder())
	return &fileReader{in: bufio.NewReaderSize(transform.NewReader(file, decoder), fileBufferSize)}
}

// readLine returns the next line, which is valid until the next read.
func (r *fileReader) readLine() ([]byte, error) {
	for {
		r.lineNumber++

		line, err := r.readToLineEnd()
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}

		line = bytes.TrimSpace(line)
		if len(line) > 0 {
			r.hasBegun = true
			return line, nil
		}
		if err != nil {
			return nil, errEndOfFile
		}
	}
}

// readToLineEnd has no limit, because a request may hold any number of attachments. But it gives up on what
// cannot be a line of an export: a long first line, or the zeros of a download that did not finish.
func (r *fileReader) readToLineEnd() ([]byte, error) {
	var pieces [][]byte
	for {
		piece, err := r.in.ReadSlice('\n')
		isLast := !errors.Is(err, bufio.ErrBufferFull)

		switch {
		case isLast && pieces == nil:
			return piece, err
		case isLast:
			return slices.Concat(append(pieces, piece)...), err
		case !r.hasBegun || bytes.IndexByte(piece, 0) >= 0:
			return nil, errNotJSON
		}

		pieces = append(pieces, bytes.Clone(piece))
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

	Tap timeline.TapMarks `json:"tap"`
}

func (l entryLine) entry() (timeline.Entry, error) {
	entry := timeline.Entry{
		At:        time.Duration(l.Micros) * time.Microsecond,
		Kind:      timeline.ParseKind(l.Kind),
		Operation: protocol.OperationForMethod(l.Operation),
		Tap:       l.Tap,
		Raw:       l.Raw + string(l.Base64),
	}

	namesKnown := entry.Kind != 0 && entry.Operation.String() == l.Operation
	timeOverflows := entry.At.Microseconds() != l.Micros
	if !namesKnown || timeOverflows || !entry.Tap.IsValid() {
		return entry, errors.New("it is not an entry of a run")
	}

	// The limit on a frame does not apply. A request may be larger, and so may a frame that was masked, or
	// converted from protobuf.
	return entry, nil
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
