// Package timeline is a run's log, and the pure, incremental fold from that log to the task's state.
// A live run and a stored one go through the same fold.
package timeline

import (
	"encoding/json"
	"time"

	"a2adesk/core/fault"
	"a2adesk/core/protocol"
	"a2adesk/core/shelf"
)

// Kind says what an entry records. The store keeps its number.
type Kind uint8

// The kinds of entry.
const (
	Sent     Kind = iota + 1 // Raw is the request.
	Received                 // Raw is one frame.
	Closed                   // The exchange is over. Raw is empty, or the fault that ended it as JSON.
)

func (k Kind) String() string {
	return map[Kind]string{Sent: "sent", Received: "received", Closed: "closed"}[k]
}

// Entry is one thing that happened. Its raw bytes are the record; all else is a view of them.
type Entry struct {
	// At counts from the start of the run.
	At        time.Duration
	Kind      Kind
	Operation protocol.Operation
	Raw       string
}

// Closing returns the raw form of a Closed entry.
func Closing(why *fault.Fault) string {
	if why == nil {
		return ""
	}
	data, _ := shelf.Marshal(why) // Strings and numbers always encode.
	return string(data)
}

// Decode reads an entry. What was sent comes back as a message event, and a fault as an error event.
func Decode(decoder *protocol.Decoder, entry Entry) protocol.Event {
	switch {
	case entry.Kind == Received:
		return decoder.Decode(entry.Raw)
	case entry.Kind == Sent && entry.Operation.Sends():
		return protocol.Event{Kind: protocol.MessageEvent, Message: decoder.DecodeSent(entry.Raw)}
	case entry.Kind == Closed && entry.Raw != "":
		why := new(fault.Fault)
		if err := json.Unmarshal([]byte(entry.Raw), why); err != nil {
			why = fault.New(fault.Storage, "%s", entry.Raw)
		}
		return protocol.Event{Kind: protocol.ErrorEvent, Fault: why}
	}
	return protocol.Event{}
}
