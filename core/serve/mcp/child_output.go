package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/secret"
)

const (
	byteOrderMark = "\ufeff"

	stdoutHint = "Its standard output is for messages alone, and logs belong on standard error. " +
		"It may need an option such as --stdio."
)

// messageFilter forwards a child's stdout line by line, and aborts the session at the first line that is not MCP.
// The SDK would quote only the first character of such a line.
type messageFilter struct {
	out   io.Writer
	abort context.CancelCauseFunc
	mask  secret.Mask

	line   []byte
	failed bool
}

// Write never fails, so that a child that is being stopped can finish what it prints.
func (f *messageFilter) Write(chunk []byte) (int, error) {
	for piece := range bytes.Lines(chunk) {
		if f.failed {
			break
		}

		f.line = append(f.line, piece...)
		if err := limit.Frame.Check(len(f.line)); err != nil {
			f.fail(fault.New(fault.BadReply, "A message of the MCP server is %v", err))
			break
		}

		if piece[len(piece)-1] == '\n' {
			f.flush()
		}
	}

	return len(chunk), nil
}

// flush forwards the buffered line.
func (f *messageFilter) flush() {
	line := bytes.TrimPrefix(f.line, []byte(byteOrderMark))
	line = bytes.TrimSpace(line)
	f.line = nil
	if len(line) == 0 {
		return
	}

	if !isJSONRPC(line) {
		quote := human.Line(f.mask.Text(string(line)), 200)
		err := fault.New(fault.BadReply, "The MCP server printed something that is not MCP: %s", quote)
		f.fail(err.WithHint(stdoutHint))
		return
	}

	_, _ = f.out.Write(append(line, '\n')) // It fails if the session is over.
}

func (f *messageFilter) fail(err *fault.Fault) {
	f.line = nil
	f.failed = true
	f.abort(err)
}

// isJSONRPC reports whether a line is a JSON-RPC message or a batch of them.
func isJSONRPC(line []byte) bool {
	if !json.Valid(line) {
		return false
	}
	return gjson.GetBytes(line, "jsonrpc").Exists() || gjson.GetBytes(line, "0.jsonrpc").Exists()
}

// How much of a child's stderr is shown.
const (
	tailBytes = 4 << 10
	tailLines = 20
	// keptBytes is far more, so that a secret is still whole when it is masked.
	keptBytes = 64 << 10
)

// tailBuffer keeps the end of what is written to it.
type tailBuffer struct {
	mu   sync.Mutex
	data []byte
}

func (b *tailBuffer) Write(chunk []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()

	b.data = append(b.data, chunk...)
	if excess := len(b.data) - keptBytes; excess > 0 {
		b.data = b.data[excess:]
	}
	return len(chunk), nil
}

// lines returns the last lines that are not blank, masked.
func (b *tailBuffer) lines(mask secret.Mask) []string {
	b.mu.Lock()
	defer b.mu.Unlock()

	text := mask.Text(string(b.data))

	// The start of a full buffer may be the end of a secret, and masking may have brought it into the tail.
	start := max(len(text)-tailBytes, 0)
	if len(b.data) == keptBytes {
		start = max(start, len(text)/2)
	}

	var lines []string
	for line := range strings.Lines(strings.ToValidUTF8(text[start:], "")) {
		line = strings.TrimRight(line, " \t\r\n")
		if line != "" {
			lines = append(lines, human.Line(line, tailBytes))
		}
	}

	if excess := len(lines) - tailLines; excess > 0 {
		return lines[excess:]
	}
	return lines
}
