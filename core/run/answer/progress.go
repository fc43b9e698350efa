package answer

import (
	"slices"
	"strings"
)

const (
	// maxProgress is how many of the latest lines of progress are kept. The timeline has them all.
	maxProgress = 100
	// maxProgressBytes is how much of each is kept.
	maxProgressBytes = 64 << 10
)

// progress holds the latest status messages that stood alone. Checkpoints store its fields by name.
type progress struct {
	// Lines holds up to twice maxProgress, so that dropping the oldest is rare.
	Lines []string
	// Count includes the lines that were dropped.
	Count int
	// AfterTools is what the count was when a tool was last called.
	AfterTools int
}

func (p *progress) add(line string) {
	if line == "" {
		return
	}
	if len(line) > maxProgressBytes {
		line = strings.ToValidUTF8(line[:maxProgressBytes], "") + "…"
	}

	if len(p.Lines) == 2*maxProgress {
		p.Lines = slices.Delete(p.Lines, 0, maxProgress)
	}

	p.Lines = append(p.Lines, line)
	p.Count++
}

func (p *progress) latest() []string {
	return slices.Clone(p.Lines[max(len(p.Lines)-maxProgress, 0):])
}

func (p *progress) last() string {
	if len(p.Lines) == 0 {
		return ""
	}

	return p.Lines[len(p.Lines)-1]
}

func (p *progress) endsWith(line string) bool { return len(p.Lines) > 0 && isSameText(p.last(), line) }

// lastStatements returns the full sentences at the end, since the last tool call. So many that some were dropped
// are a log, and give none.
func (p *progress) lastStatements() []string {
	first := max(len(p.Lines)-(p.Count-p.AfterTools), 0)

	start := len(p.Lines)
	for start > first && isStatement(p.Lines[start-1]) {
		start--
	}

	if len(p.Lines)-start >= maxProgress {
		return nil
	}
	return slices.Clone(p.Lines[start:])
}
