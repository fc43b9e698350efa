// Package timeline is a run's log, and the pure, incremental fold from that log to the task's state.
// A live run and a stored one go through the same fold.
package timeline

import (
	"encoding/json"
	"slices"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/protocol"
)

// Kind says what an entry records. Its number is stored, so the order must not change.
type Kind uint8

// The kinds of entry.
const (
	Sent      Kind = iota + 1 // Raw is the request.
	Received                  // Raw is one frame.
	Closed                    // The turn is over. Raw is empty, or the fault that ended it as JSON.
	Exchanged                 // Raw is a traffic.Exchange as JSON, which may still be in progress.
	Gap                       // The stream broke, and we are trying again. Raw is the fault.
	Noted                     // Raw is a finding, as JSON, that no single frame shows.
)

var kindNames = []string{
	Sent:      "sent",
	Received:  "received",
	Closed:    "closed",
	Exchanged: "exchange",
	Gap:       "gap",
	Noted:     "finding",
}

func (k Kind) String() string { return kindNames[k] }

// ParseKind is the inverse of String. It returns zero for an unknown name.
func ParseKind(name string) Kind {
	index := slices.Index(kindNames, name)
	if index < 0 {
		return 0
	}
	return Kind(index)
}

// Entry is one item of a run's log. Its raw bytes are the record, and everything else is derived from them.
type Entry struct {
	// At is the time since the start of the run.
	At        time.Duration
	Kind      Kind
	Operation protocol.Operation
	Tap       TapMarks
	Raw       string
}

// IsFrame reports whether the entry's bytes crossed the wire, rather than being a note of our own.
func (e Entry) IsFrame() bool { return e.Kind == Sent || e.Kind == Received }

// Exchange decodes an Exchanged entry.
func (e Entry) Exchange() traffic.Exchange {
	var exchange traffic.Exchange
	_ = json.Unmarshal([]byte(e.Raw), &exchange) // We wrote it. Anything unreadable shows as blank.
	return exchange
}

// EncodeRaw encodes a fault, an exchange or a finding for Entry.Raw. It returns "" for nil.
func EncodeRaw[T fault.Fault | traffic.Exchange | finding.Finding](record *T) string {
	if record == nil {
		return ""
	}

	data, _ := kv.Marshal(record) // Strings and numbers always encode.
	return string(data)
}

var ruleBadWebhook = finding.Rule{
	ID:       "webhook-rejected",
	Severity: finding.Error,
	Fix:      "POST the task's events with the token from its push config.",
}

// Decode returns an entry's event. A sent message becomes a message event, and a fault becomes an error event.
func Decode(decoder *protocol.Decoder, entry Entry) protocol.Event {
	switch {
	case entry.Tap != TapMarks{}:
		return decodeMarked(decoder, entry)
	case entry.Operation == protocol.Console && entry.IsFrame():
		return decodeConsoleFrame(entry)
	case entry.Kind == Received && entry.Operation != protocol.CreatePush:
		return decoder.Decode(entry.Operation, entry.Raw)
	case entry.Kind == Sent && entry.Operation.SendsMessage():
		return protocol.Event{Kind: protocol.MessageEvent, Message: decoder.DecodeRequest(entry.Raw)}
	case entry.Kind == Exchanged && entry.Operation == protocol.Webhook:
		return decodeWebhookExchange(entry)
	case entry.Kind == Noted:
		var found finding.Finding
		_ = json.Unmarshal([]byte(entry.Raw), &found) // We wrote it. Anything unreadable shows as blank.
		return protocol.Event{Findings: []finding.Finding{found}}
	case (entry.Kind == Closed || entry.Kind == Gap) && entry.Raw != "":
		return protocol.Event{Kind: protocol.ErrorEvent, Fault: decodeFault(entry.Raw)}
	default:
		return protocol.Event{}
	}
}

// decodeConsoleFrame wraps a frame, which need not be A2A, in a message of one part.
func decodeConsoleFrame(entry Entry) protocol.Event {
	part := protocol.Part{Content: entry.Raw}
	if value, _ := jsondoc.Parse(entry.Raw); value != nil {
		part.Kind = protocol.DataPart
	}

	message := &protocol.Message{FromUser: entry.Kind == Sent, Parts: []protocol.Part{part}}
	return protocol.Event{Kind: protocol.MessageEvent, Message: message}
}

// decodeWebhookExchange returns an event with a finding if the webhook rejected the call, or else an empty event.
func decodeWebhookExchange(entry Entry) protocol.Event {
	rejection := entry.Exchange().Fault
	if rejection == nil {
		return protocol.Event{}
	}
	return protocol.Event{Findings: []finding.Finding{ruleBadWebhook.At("", rejection.Message)}}
}

func decodeFault(raw string) *fault.Fault {
	decoded := new(fault.Fault)
	if err := json.Unmarshal([]byte(raw), decoded); err != nil {
		return fault.New(fault.Storage, "%s", raw)
	}
	return decoded
}
