// Package stacktrace recognises a stack trace in what an agent said. One tells callers the agent's paths
// and libraries, and nothing that they can act on.
package stacktrace

import (
	"regexp"
	"strings"
	"sync"

	"a2adesk/core/base/jsondoc"
)

// maxSearched bounds the work. A trace starts near the start of an error.
const maxSearched = 64 << 10

// frame matches a line of a trace. Each form needs a runtime's own punctuation, so that a sentence which merely
// names a file, a time or an address is no match. None needs a line break, since errors are often put on one line.
var frame = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(frameForms, "|")) })

var frameForms = []string{
	// Python
	`Traceback \(most recent call last\)`,
	`File "[^"\n]+", line \d+, in \S+`,
	// JavaScript
	`\bat (?:async |new )?[\w$.<>]+(?: \[as \w+\])? \((?:[^()\s]|\b )+(?:\.[cm]?[jt]sx?|node:[\w/]+):\d+:\d+\)`,
	`\bat (?:async )?(?:file://|/|[A-Z]:\\)\S+\.[cm]?[jt]sx?:\d+:\d+`,
	`\bat (?:async |new )?[\w$.<>]+ \(node:[\w/]+:\d+:\d+\)`,
	// Java, Kotlin and Scala
	`\bat [\w$./<>]+\([\w$]+\.(?:java|kt|scala):\d+\)`,
	// .NET
	`\bat [\w.<>]+\([^()\n]*\) in \S[^\n]*?\.(?:cs|fs|vb):line \d+`,
	// Go
	`goroutine \d+ \[[a-z ]+\]:`,
	`\S+\.go:\d+ \+0x[0-9a-f]+`,
	// Ruby, PHP and Rust
	"\\S+\\.rb:\\d+:in [`']",
	`#\d+ \S+\.php\(\d+\): `,
	`panicked at \S+\.rs:\d+:\d+`,
}

// Find returns the first line of a stack trace in a text, which may be JSON, or "" if it holds none.
func Find(text string) string {
	text = text[:min(len(text), maxSearched)]
	if found := frame().FindString(text); found != "" {
		return found
	}

	return frame().FindString(jsondoc.Unescape(text))
}
