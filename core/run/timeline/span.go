package timeline

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"a2adesk/core/base/human"
	"a2adesk/core/base/tracecontext"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/protocol"
)

// maxSpanText bounds each text that another program chose, since every run's spans stay in memory.
const maxSpanText = 120

// Span is what a trace needs to know of one message, with the polls and subscriptions that followed it. A run that
// begins without a message has a span for that beginning. Summaries store it as JSON, and checkpoints by field name.
type Span struct {
	// Entry is the index of its first entry.
	Entry int `json:"entry,omitempty"`
	// Start and End count from the start of the run. End is the time of the last news until the turn is over.
	Start  time.Duration `json:"start,omitempty"`
	End    time.Duration `json:"end,omitempty"`
	Events int           `json:"events,omitempty"`
	// IsFollowed is set while its turn is open.
	IsFollowed bool `json:"followed,omitempty"`
	// State and Title are empty where they are the run's: the state of its last span, and the title of its first.
	State State  `json:"state,omitempty"`
	Title string `json:"title,omitempty"`
	// Refusal is the status of a request that failed, such as "503".
	Refusal   string `json:"refusal,omitempty"`
	MessageID string `json:"message,omitempty"`

	Traceparent tracecontext.Parent `json:"traceparent,omitzero"`
	Mark        tracecontext.Mark   `json:"mark,omitzero"`
	// IsFromHandshake is set if the traceparent is a WebSocket's, which all the calls on it share.
	IsFromHandshake bool   `json:"handshake,omitempty"`
	UserAgent       string `json:"userAgent,omitempty"`
	// Relayed has the processes of the first request, and what the tap did to any of them.
	Relayed traffic.Relayed `json:"relayed,omitzero"`
}

// Spans returns a copy of the run's spans, oldest first.
func (t *Timeline) Spans() []Span { return slices.Clone(t.spans) }

// beginSpan is called before an entry is folded in, while the timeline still has the state of the last turn.
func (t *Timeline) beginSpan(entry Entry, event *protocol.Event) {
	isMessage := entry.Kind == Sent && entry.Operation.SendsMessage()
	isFirst := len(t.spans) == 0
	if t.isConsole || entry.Operation == protocol.Console || (!isMessage && !isFirst) {
		return
	}

	span := Span{Entry: t.Entries, Start: entry.At, End: entry.At}
	if event.Message != nil {
		span.MessageID = strings.Clone(human.Line(event.Message.ID, maxSpanText))
	}
	if entry.Kind == Sent {
		span.readServiceParams(entry.Raw)
	}

	if !isFirst {
		span.Title = strings.Clone(human.Line(summariseMessage(event.Message), maxSpanText))

		last := &t.spans[len(t.spans)-1]
		last.State = cmp.Or(last.State, t.State(t.turnOpen))
		last.IsFollowed = false
	}

	t.spans = append(t.spans, span)
}

// advanceSpan is called after an entry is folded in. wasSettled is from before it.
func (t *Timeline) advanceSpan(entry Entry, wasSettled bool) {
	if len(t.spans) == 0 {
		return
	}
	if entry.Kind == Exchanged {
		t.addExchangeToSpan(t.exchanges.of(entry))
	}

	span := &t.spans[len(t.spans)-1]
	wasRefused := span.State != "" // What follows is about an earlier message.
	if wasRefused {
		return
	}

	span.IsFollowed = t.turnOpen

	wasOver := wasSettled && t.Settled() && span.Events > 0
	isBesideTask := entry.Tap.Role == Aside && !t.HasNoTask()
	if wasOver || isBesideTask || (entry.Kind != Received && entry.Kind != Closed) {
		return
	}

	span.End = entry.At
	if entry.Kind == Received {
		span.Events++
	}

	// A message that is refused leaves the task's own state as it was.
	if entry.Kind == Closed && entry.Operation.SendsMessage() && t.Fault != nil && t.turnEvents == 0 && !t.awaitingAgent {
		span.State = Error
	}
}

// addExchangeToSpan adds to the span in which an exchange began. A tap may record its head after the next has begun.
func (t *Timeline) addExchangeToSpan(exchange *Exchange) {
	if exchange == nil {
		return
	}

	index := len(t.spans) - 1
	for index > 0 && exchange.Request >= 0 && t.spans[index].Entry > exchange.Request {
		index--
	}

	span := &t.spans[index]
	isOpening := exchange.Request == span.Entry
	wasTriedAnotherWay := exchange.Request < 0 && span.Events == 0

	if isOpening {
		span.readRequest(&exchange.Exchange)
	}
	if isOpening || wasTriedAnotherWay {
		span.Refusal = refusalOf(&exchange.Exchange)
	}

	if relayed := exchange.Relayed; relayed != nil {
		span.Relayed.Injected = cmp.Or(span.Relayed.Injected, relayed.Injected)
		span.Relayed.IsMocked = span.Relayed.IsMocked || relayed.IsMocked
	}
}

func refusalOf(exchange *traffic.Exchange) string {
	outcome := exchange.Outcome()
	if exchange.Status >= http.StatusBadRequest || strings.HasPrefix(outcome, "gRPC") {
		return human.Line(outcome, maxSpanText)
	}

	return ""
}

func (s *Span) readRequest(exchange *traffic.Exchange) {
	s.UserAgent = human.Line(traffic.HeaderValue(exchange.Headers, "User-Agent"), maxSpanText)
	if relayed := exchange.Relayed; relayed != nil {
		s.Relayed.CallerProcess = relayed.CallerProcess
		s.Relayed.AgentProcess = relayed.AgentProcess
		s.Relayed.Held = relayed.Held
		s.Relayed.IsWithheld = relayed.IsWithheld
	}

	if s.Traceparent.TraceID == "" {
		parents := traffic.HeaderValues(exchange.Headers, tracecontext.ParentHeader)
		states := traffic.HeaderValues(exchange.Headers, tracecontext.StateHeader)

		s.setTraceContext(strings.Join(parents, ","), strings.Join(states, ",")) // Two traceparents are malformed.
		s.IsFromHandshake = exchange.Kind == traffic.WebSocket && s.Traceparent.TraceID != ""
	}
}

// readServiceParams reads the member that stands in for headers in a request on a WebSocket.
func (s *Span) readServiceParams(request string) {
	if !strings.Contains(request, protocol.ServiceParams) {
		return
	}

	var parent, state string
	for name, value := range gjson.Get(request, protocol.ServiceParams).ForEach {
		switch strings.ToLower(name.Str) {
		case tracecontext.ParentHeader:
			parent = strings.Clone(value.Str)
		case tracecontext.StateHeader:
			state = strings.Clone(value.Str)
		}
	}

	s.setTraceContext(parent, state)
}

func (s *Span) setTraceContext(parent, state string) {
	s.Traceparent = tracecontext.ParseParent(parent)
	s.Traceparent.Flags = "" // They are not stored.

	if s.Traceparent.TraceID != "" {
		s.Mark = tracecontext.ParseMark(state)
	}
}
