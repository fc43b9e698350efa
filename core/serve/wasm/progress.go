package wasm

import (
	"strings"
	"time"

	"a2adesk/core/base/human"
)

// The SDK copies a task's history at each status message, so their cost grows with the square of their
// number. After the first few only the newest line is reported, at gaps that widen by a twentieth each
// time: under 50 updates in 5 s, and under 250 in a day.
const (
	promptLines = 20
	firstGap    = 100 * time.Millisecond
	keptLines   = 20
	lineLength  = 500
)

// progress is a module's stderr. Lines are reported apart from it, so that a slow caller never holds it up.
type progress struct {
	partial []byte
	seen    int
	last    []string

	prompt, newest chan string
	ended, done    chan struct{}
}

func newProgress(report func(line string)) *progress {
	p := &progress{prompt: make(chan string, promptLines), newest: make(chan string, 1), ended: make(chan struct{}), done: make(chan struct{})}
	go func() {
		defer close(p.done)

		for line := range p.prompt {
			report(line)
		}

		for gap, more := firstGap, true; more; gap += gap / 20 {
			pause(gap, p.ended)
			var line string
			line, more = <-p.newest
			if more {
				report(line)
			}
		}
	}()

	return p
}

func (p *progress) Write(data []byte) (int, error) {
	for _, b := range data {
		if b == '\n' || b == '\r' { // A progress bar ends its lines with the latter.
			p.endLine()
		} else if len(p.partial) <= 4*lineLength { // No character takes more than four bytes.
			p.partial = append(p.partial, b)
		}
	}
	return len(data), nil
}

func (p *progress) endLine() {
	line := human.Line(strings.ToValidUTF8(string(p.partial), "\uFFFD"), lineLength)
	p.partial = p.partial[:0]
	if strings.TrimSpace(line) == "" {
		return
	}

	p.last = append(p.last[max(0, len(p.last)-keptLines+1):], line)
	p.seen++
	if p.seen <= promptLines {
		p.prompt <- line
		if p.seen == promptLines {
			close(p.prompt)
		}
		return
	}

	select {
	case <-p.newest:
	default:
	}

	p.newest <- line
}

// finish reports what is left, and returns the last lines.
func (p *progress) finish() []string {
	p.endLine()
	if p.seen < promptLines {
		close(p.prompt)
	}

	close(p.newest)
	close(p.ended)
	<-p.done
	return p.last
}
