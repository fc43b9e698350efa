package tracecontext

import (
	"cmp"
	"strings"
)

const (
	// markKey is that of our own entry in a tracestate.
	markKey = "a2adesk"
	// maxStateLength and maxStateEntries are how much of a tracestate W3C asks everyone to pass on.
	maxStateLength  = 512
	maxStateEntries = 32
)

// UnknownSpan stands in a mark for a call that came with no traceparent.
const UnknownSpan = "0000000000000000"

// Mark is our own entry in a tracestate. Agents pass it on, so it also tells which call their own descend from.
type Mark struct {
	// Span is the span id of the call that we made.
	Span string `json:"span"`
	// For is that of the call that we made it for, if we were serving one.
	For string `json:"for,omitempty"`
}

// ParseMark returns the zero mark if a tracestate has no valid entry of ours.
func ParseMark(state string) Mark {
	for entry := range strings.SplitSeq(state, ",") {
		value, isOurs := strings.CutPrefix(strings.TrimSpace(entry), markKey+"=")
		if !isOurs {
			continue
		}

		span, servedSpan, isServed := strings.Cut(value, "-")
		if isID(span, SpanIDLength) && (!isServed || isHex(servedSpan, SpanIDLength)) {
			return Mark{Span: span, For: servedSpan}
		}
	}

	return Mark{}
}

func (m Mark) entry() string {
	if m.For == "" {
		return markKey + "=" + m.Span
	}

	return markKey + "=" + m.Span + "-" + m.For
}

// Sender is the place in a trace from which our own calls are made.
type Sender struct {
	TraceID string `json:"id"`
	// Name is set for a sender of several calls, such as a team. Only its calls have a mark. It is never sent.
	Name string `json:"name,omitempty"`
	// For is as in a mark.
	For   string `json:"for,omitempty"`
	Flags string `json:"flags,omitempty"`
	// State has the other entries of the served call's tracestate. They are its caller's, so they are not stored.
	State string `json:"-"`
}

// NewSender returns a sender that heads a new trace.
func NewSender(name string) Sender { return Sender{TraceID: NewTraceID(), Name: name} }

// SenderFor returns a sender that continues the trace of a call that it serves, or else begins one.
func SenderFor(name, traceparent, tracestate string) Sender {
	parent := ParseParent(traceparent)
	if parent.TraceID == "" {
		return Sender{TraceID: NewTraceID(), Name: name, For: UnknownSpan}
	}

	return Sender{
		TraceID: parent.TraceID,
		Name:    name,
		For:     parent.SpanID,
		Flags:   parent.Flags,
		State:   othersEntries(tracestate),
	}
}

// othersEntries keeps as many of a tracestate's entries as leave room for ours, each with a comma before it.
func othersEntries(state string) string {
	room := maxStateLength - len(Mark{Span: UnknownSpan, For: UnknownSpan}.entry())
	isUnprintable := func(r rune) bool { return r < ' ' || r > '~' }

	var kept string
	for entry := range strings.SplitSeq(state, ",") {
		entry = strings.TrimSpace(entry)
		key, value, _ := strings.Cut(entry, "=")

		isValid := key != "" && value != "" && !strings.ContainsFunc(entry, isUnprintable)
		fits := len(kept)+1+len(entry) <= room && strings.Count(kept, ",") < maxStateEntries-1
		if isValid && fits && key != markKey {
			kept += "," + entry
		}
	}

	return kept
}

// Headers are the values to send with one call. Either is empty if it is not to be sent.
type Headers struct {
	Parent string
	State  string
}

// Each visits the headers that are to be sent.
func (h Headers) Each(yield func(name, value string) bool) {
	if h.Parent != "" && yield(ParentHeader, h.Parent) && h.State != "" {
		yield(StateHeader, h.State)
	}
}

// NewCall returns the headers of a call with a new span id.
func (s Sender) NewCall() Headers {
	if s.TraceID == "" {
		return Headers{}
	}

	parent := Parent{TraceID: s.TraceID, SpanID: newSpanID(), Flags: cmp.Or(s.Flags, sampled)}
	if s.Name == "" {
		return Headers{Parent: parent.String()}
	}

	return Headers{Parent: parent.String(), State: Mark{Span: parent.SpanID, For: s.For}.entry() + s.State}
}
