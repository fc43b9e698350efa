// Package tracecontext reads and writes the headers of W3C Trace Context.
package tracecontext

import (
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"strings"
)

// The names of the headers.
const (
	ParentHeader = "traceparent"
	StateHeader  = "tracestate"
)

// The lengths of the ids, in hexadecimal digits.
const (
	TraceIDLength = 32
	SpanIDLength  = 16
)

// sampled asks the agent to record its own spans. Without it, an agent that follows its caller would record none.
const sampled = "01"

// Parent is a traceparent. It is zero for a request that has none.
type Parent struct {
	TraceID string `json:"trace,omitempty"`
	// SpanID is the header's parent-id: the caller's span for this request.
	SpanID string `json:"span,omitempty"`
	Flags  string `json:"-"`
}

// ParseParent returns the zero parent for a header that is malformed, or whose ids are all zeros.
func ParseParent(header string) Parent {
	version, rest, _ := strings.Cut(strings.Trim(header, " \t"), "-")
	traceID, rest, _ := strings.Cut(rest, "-")
	spanID, rest, _ := strings.Cut(rest, "-")
	flags, _, hasMore := strings.Cut(rest, "-")

	isKnownForm := isHex(version, 2) && version != "ff" && (version != "00" || !hasMore)
	if !isKnownForm || !isID(traceID, TraceIDLength) || !isID(spanID, SpanIDLength) || !isHex(flags, 2) {
		return Parent{}
	}

	return Parent{TraceID: traceID, SpanID: spanID, Flags: flags}
}

func isID(text string, length int) bool { return isHex(text, length) && strings.Trim(text, "0") != "" }

func isHex(text string, length int) bool {
	return len(text) == length && strings.Trim(text, "0123456789abcdef") == ""
}

// String returns the header's value.
func (p Parent) String() string { return "00-" + p.TraceID + "-" + p.SpanID + "-" + p.Flags }

// NewTraceID returns a random id, which says nothing of this machine or the time.
func NewTraceID() string { return newSpanID() + newSpanID() }

func newSpanID() string {
	var id [SpanIDLength / 2]byte
	binary.BigEndian.PutUint64(id[:], max(rand.Uint64(), 1))

	return hex.EncodeToString(id[:])
}
