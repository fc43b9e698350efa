package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"a2adesk/core/base/human"
)

// maxMessageBytes limits one message from the client.
const maxMessageBytes = 16 << 20

// newTransport answers a line that is not a message with an error. The SDK would end the session.
func newTransport(in io.Reader, out io.Writer) sdk.Transport {
	writer := &lineWriter{out: out}
	reader := &messageReader{lines: bufio.NewReader(in), refusals: writer}

	return &sdk.IOTransport{Reader: io.NopCloser(reader), Writer: writer, MaxLineLength: -1}
}

// lineWriter keeps the lines of two writers apart. Each writes a whole line at a time.
type lineWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *lineWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()

	return w.out.Write(line)
}

func (w *lineWriter) Close() error { return nil }

// messageReader passes on the lines that are JSON-RPC messages.
type messageReader struct {
	lines    *bufio.Reader
	refusals io.Writer
	// unread is the rest of the current message.
	unread []byte
}

func (r *messageReader) Read(buffer []byte) (int, error) {
	for len(r.unread) == 0 {
		line, err := r.readLine()
		if len(line) == 0 && err != nil {
			return 0, err
		}

		r.unread = r.admit(line)
	}

	count := copy(buffer, r.unread)
	r.unread = r.unread[count:]

	return count, nil
}

// readLine keeps only as much of a line as shows that it is too long.
func (r *messageReader) readLine() (line []byte, err error) {
	for {
		piece, err := r.lines.ReadSlice('\n')
		if len(line) <= maxMessageBytes {
			line = append(line, piece...)
		}

		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// admit returns a line as the SDK wants it, or nil if it is blank or has been refused.
func (r *messageReader) admit(line []byte) []byte {
	message := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))

	switch {
	case len(line) > maxMessageBytes:
		r.refuse(jsonrpc.CodeInvalidRequest, "A message may have at most "+human.Bytes(maxMessageBytes))
	case len(message) == 0:
	case !json.Valid(message):
		r.refuse(jsonrpc.CodeParseError, "The line is not valid JSON")
	case !isMessage(message):
		r.refuse(jsonrpc.CodeInvalidRequest, "The line is not one JSON-RPC 2.0 message")
	default:
		return append(message, '\n')
	}

	return nil
}

func isMessage(line []byte) bool {
	_, err := jsonrpc.DecodeMessage(line)
	return err == nil
}

func (r *messageReader) refuse(code int, reason string) {
	const format = `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}` + "\n"
	_, _ = fmt.Fprintf(r.refusals, format, code, reason) // The SDK's next write reports the error.
}
