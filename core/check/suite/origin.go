package suite

import (
	"cmp"
	"fmt"
	"sync"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/yamldoc"
)

// origin is where a suite was read from. It is zero for one that was built in code.
type origin struct {
	// path is as the user gave it. It is empty for a suite that was parsed from a text.
	path   string
	source string
}

// locator finds the lines of a suite's parts. It is safe for concurrent use.
type locator struct {
	origin

	mu sync.Mutex
	// lines is nil until it is needed.
	lines func(pointer string) int
}

// lineOf returns 0 if the suite has no source.
func (l *locator) lineOf(pointer string) int {
	l.mu.Lock()
	defer l.mu.Unlock()

	if l.lines == nil {
		l.lines = yamldoc.LinesOf(l.source)
	}

	return l.lines(pointer)
}

// place gives a finding the file and the line of a part, if the suite was read from a file.
func (l *locator) place(found *finding.Finding, pointer string) {
	if l.path != "" {
		found.File = l.path
		found.Line = l.lineOf(pointer)
		found.Column = 1
	}
}

// explain names a part's file, line and case in a fault, which keeps its code, hint and cause.
func (l *locator) explain(err error, pointer, caseName string) error {
	named := *fault.From(err)
	if caseName != "" {
		named.Message = human.Line(caseName, 80) + ": " + named.Message
	}

	if line := l.lineOf(pointer); line > 0 {
		named.Message = fmt.Sprintf("%s, line %d: %s", cmp.Or(l.path, "The suite"), line, named.Message)
	}

	return &named
}

// ExplainAgent names the suite's file and line in a fault about its agent.
func (s Suite) ExplainAgent(err error) error {
	if s.Agent == "" {
		return err
	}

	l := locator{origin: s.origin}
	return l.explain(err, "/agent", "")
}
