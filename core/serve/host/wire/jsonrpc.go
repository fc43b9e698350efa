// Package wire holds the HTTP and JSON-RPC helpers that packages host and sdkfix share.
package wire

import (
	"bytes"
	"encoding/json"
	"net/http"

	"a2adesk/core/base/kv"
)

// RPCVersion is the value of the jsonrpc member.
const RPCVersion = "2.0"

// Envelope is any JSON-RPC object. Its members stay raw, so that a large id keeps its digits.
type Envelope struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   json.RawMessage `json:"error,omitempty"`
}

// ErrorCode is the code of a JSON-RPC error.
type ErrorCode int

// The errors that the server reports without the SDK.
const (
	ParseError          ErrorCode = -32700
	InvalidRequest      ErrorCode = -32600
	InvalidParams       ErrorCode = -32602
	VersionNotSupported ErrorCode = -32009
)

// Encode marshals a value that is known to be encodable: one that was decoded from JSON, or built by the server.
func Encode[T any](value T) json.RawMessage {
	encoded, _ := kv.Marshal(value)
	return encoded
}

// OrDefault returns member, or the JSON text fallback if the member was omitted.
func OrDefault(member json.RawMessage, fallback string) json.RawMessage {
	if member == nil {
		return json.RawMessage(fallback)
	}
	return member
}

// ResultReply builds a successful reply. A nil id is sent as null.
func ResultReply(id, result json.RawMessage) Envelope {
	return Envelope{JSONRPC: RPCVersion, ID: OrDefault(id, "null"), Result: result}
}

// ErrorReply builds an error reply. A nil id is sent as null.
func ErrorReply(id json.RawMessage, code ErrorCode, message string) Envelope {
	return Envelope{
		JSONRPC: RPCVersion,
		ID:      OrDefault(id, "null"),
		Error:   Encode(map[string]any{"code": code, "message": message}),
	}
}

// WriteReply writes a reply as the body of a response.
func WriteReply(w http.ResponseWriter, reply Envelope) {
	_, _ = w.Write(Encode(reply)) // A write fails only if the client has gone.
}

// CaptureReplies runs a request on one of the SDK's JSON-RPC handlers, and passes each reply to onReply.
// The events of a stream are passed as they are flushed.
func CaptureReplies(handler http.Handler, r *http.Request, onReply func(Envelope)) {
	w := &replyWriter{header: http.Header{}, onReply: onReply}
	handler.ServeHTTP(w, r)
	w.Flush()
}

// replyWriter extracts the JSON-RPC objects from a response. The SDK writes each on one line, either bare or
// as a server-sent event.
type replyWriter struct {
	bytes.Buffer
	header  http.Header
	onReply func(Envelope)
}

func (w *replyWriter) Header() http.Header { return w.header }

// WriteHeader ignores the status, because JSON-RPC reports failure in the body.
func (w *replyWriter) WriteHeader(int) {}

func (w *replyWriter) Flush() {
	for line := range bytes.Lines(w.Bytes()) {
		frame := bytes.TrimPrefix(line, []byte("data:"))

		var reply Envelope
		if err := json.Unmarshal(frame, &reply); err == nil {
			w.onReply(reply)
		}
	}

	w.Reset()
}
