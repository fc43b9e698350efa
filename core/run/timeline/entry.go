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

// Kind says what an entry records. The store keeps its number.
type Kind uint8

// The kinds of entry.
const (
	Sent      Kind = iota + 1 // Raw is the request.
	Received                  // Raw is one frame.
	Closed                    // The turn is over. Raw is empty, or the fault that ended it as JSON.
	Exchanged                 // Raw is a traffic.Exchange as JSON, as far as it had got.
	Gap                       // We stopped hearing from the task, and are trying again. Raw is the fault.
)

var kindNames = []string{Sent: "sent", Received: "received", Closed: "closed", Exchanged: "exchange", Gap: "gap"}

func (k Kind) String() string { return kindNames[k] }

// KindNamed is the reverse of String, or zero.
func KindNamed(name string) Kind { return Kind(max(slices.Index(kindNames, name), 0)) }

// Entry is one thing that happened. Its raw bytes are the record; all else is a view of them.
type Entry struct {
	// At counts from the start of the run.
	At        time.Duration
	Kind      Kind
	Operation protocol.Operation
	Raw       string
}

// IsFrame reports whether the entry's bytes crossed the wire, rather than being a note of our own.
func (e Entry) IsFrame() bool { return e.Kind == Sent || e.Kind == Received }

// Exchange reads an Exchanged entry.
func (e Entry) Exchange() (exchange traffic.Exchange) {
	_ = json.Unmarshal([]byte(e.Raw), &exchange) // We wrote it; what cannot be read shows as blank.
	return exchange
}

// Note returns the raw form of a fault or an exchange. That of nil is empty.
func Note[T fault.Fault | traffic.Exchange](record *T) string {
	if record == nil {
		return ""
	}
	data, _ := kv.Marshal(record) // Strings and numbers always encode.
	return string(data)
}

var ruleBadWebhook = finding.Rule{ID: "webhook-rejected", Severity: finding.Error, Fix: "POST the task's events with the token from its push config."}

// Decode reads an entry. What was sent comes back as a message event, and a fault as an error event.
func Decode(decoder *protocol.Decoder, entry Entry) protocol.Event {
	switch {
	case entry.Operation == protocol.Console && entry.IsFrame():
		part := protocol.Part{Content: entry.Raw}
		if value, _ := jsondoc.Parse(entry.Raw); value != nil {
			part.Kind = protocol.DataPart
		}
		return protocol.Event{Kind: protocol.MessageEvent, Message: &protocol.Message{FromUser: entry.Kind == Sent, Parts: []protocol.Part{part}}}
	case entry.Kind == Received && entry.Operation != protocol.CreatePush:
		return decoder.Decode(entry.Operation, entry.Raw)
	case entry.Kind == Sent && entry.Operation.Sends():
		return protocol.Event{Kind: protocol.MessageEvent, Message: decoder.DecodeSent(entry.Raw)}
	case entry.Kind == Exchanged && entry.Operation == protocol.Webhook:
		if why := entry.Exchange().Fault; why != nil {
			return protocol.Event{Findings: []finding.Finding{ruleBadWebhook.At("", why.Message)}}
		}
	case (entry.Kind == Closed || entry.Kind == Gap) && entry.Raw != "":
		why := new(fault.Fault)
		if err := json.Unmarshal([]byte(entry.Raw), why); err != nil {
			why = fault.New(fault.Storage, "%s", entry.Raw)
		}
		return protocol.Event{Kind: protocol.ErrorEvent, Fault: why}
	}

	return protocol.Event{}
}
