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
)

// messageLines passes on a child's standard output for as long as it is MCP. The SDK would name only
// the first character of a line that is not.
type messageLines struct {
	out  io.Writer
	lose context.CancelCauseFunc

	line   []byte
	broken bool
}

// Write never fails, so that a child which is being stopped can finish what it prints.
func (m *messageLines) Write(chunk []byte) (int, error) {
	for piece := range bytes.Lines(chunk) {
		if m.broken {
			break
		}

		m.line = append(m.line, piece...)
		if err := limit.Frame.Check(len(m.line)); err != nil {
			m.refuse(fault.New(fault.BadReply, "A message of the MCP server is %v", err))
		} else if piece[len(piece)-1] == '\n' {
			m.flush()
		}
	}

	return len(chunk), nil
}

func (m *messageLines) flush() {
	line := bytes.TrimSpace(bytes.TrimPrefix(m.line, []byte("\ufeff")))
	m.line = nil
	switch {
	case len(line) == 0:
	case json.Valid(line) && (gjson.GetBytes(line, "jsonrpc").Exists() || gjson.GetBytes(line, "0.jsonrpc").Exists()):
		_, _ = m.out.Write(append(line, '\n')) // The session may be over.
	default:
		m.refuse(fault.New(fault.BadReply, "The MCP server printed something that is not MCP: %s", human.Line(string(line), 200)).
			WithHint("Its standard output is for messages alone, and logs belong on standard error. It may need an option such as --stdio."))
	}
}

func (m *messageLines) refuse(why *fault.Fault) {
	m.line = nil
	m.broken = true
	m.lose(why)
}

// How much of a child's error output is kept.
const (
	tailBytes = 4 << 10
	tailLines = 20
)

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	kept []byte
}

func (t *tail) Write(chunk []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()

	t.kept = append(t.kept, chunk...)
	t.kept = t.kept[max(0, len(t.kept)-tailBytes):]
	return len(chunk), nil
}

func (t *tail) lines() (lines []string) {
	t.mu.Lock()
	defer t.mu.Unlock()

	for line := range strings.Lines(strings.ToValidUTF8(string(t.kept), "")) {
		line = strings.TrimRight(line, " \t\r\n")
		if line != "" {
			lines = append(lines, human.Line(line, tailBytes))
		}
	}
	return lines[max(0, len(lines)-tailLines):]
}
