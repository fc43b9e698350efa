package wasm

import (
	"strings"
	"time"
	"unicode/utf8"

	"a2adesk/core/base/human"
)

// The SDK copies a task's history with each status message, so their cost grows with the square of their number.
// After the first few lines only the newest is reported, at intervals that grow by a twentieth each time. That
// gives under 50 updates in 5 s, and under 250 in a day.
const (
	immediateLines = 20
	firstInterval  = 100 * time.Millisecond
)

const (
	// keptLines is how many of the last lines are kept for the message of a failed task.
	keptLines     = 20
	maxLineLength = 500
)

// progressWriter is a module's stderr. It reports lines from a goroutine of its own, so that a slow caller never
// blocks the module.
type progressWriter struct {
	partialLine []byte
	lineCount   int
	lastLines   []string

	// immediate carries the first immediateLines lines. After those, latest holds the newest unreported line.
	immediate chan string
	latest    chan string
	// finishing is closed by finish, and done once the last line has been reported.
	finishing chan struct{}
	done      chan struct{}
}

func newProgressWriter(report func(line string)) *progressWriter {
	p := &progressWriter{
		immediate: make(chan string, immediateLines),
		latest:    make(chan string, 1),
		finishing: make(chan struct{}),
		done:      make(chan struct{}),
	}

	go p.reportLines(report)
	return p
}

func (p *progressWriter) reportLines(report func(line string)) {
	defer close(p.done)

	for line := range p.immediate {
		report(line)
	}

	interval := firstInterval
	for {
		sleepUnless(p.finishing, interval)

		line, ok := <-p.latest
		if !ok {
			return
		}

		report(line)
		interval += interval / 20
	}
}

func (p *progressWriter) Write(data []byte) (int, error) {
	for _, b := range data {
		switch {
		case b == '\n' || b == '\r': // A progress bar ends its lines with \r.
			p.endLine()
		case len(p.partialLine) <= utf8.UTFMax*maxLineLength:
			p.partialLine = append(p.partialLine, b)
		}
	}
	return len(data), nil
}

func (p *progressWriter) endLine() {
	text := strings.ToValidUTF8(string(p.partialLine), "\uFFFD")
	p.partialLine = p.partialLine[:0]

	line := human.Line(text, maxLineLength)
	if strings.TrimSpace(line) == "" {
		return
	}

	if len(p.lastLines) == keptLines {
		p.lastLines = p.lastLines[1:]
	}
	p.lastLines = append(p.lastLines, line)

	p.lineCount++
	if p.lineCount <= immediateLines {
		p.immediate <- line
		if p.lineCount == immediateLines {
			close(p.immediate)
		}
		return
	}

	// Replace a line that has not been reported yet.
	select {
	case <-p.latest:
	default:
	}
	p.latest <- line
}

// finish reports what is left, and returns the last lines.
func (p *progressWriter) finish() []string {
	p.endLine()
	if p.lineCount < immediateLines {
		close(p.immediate)
	}

	close(p.latest)
	close(p.finishing)
	<-p.done
	return p.lastLines
}
