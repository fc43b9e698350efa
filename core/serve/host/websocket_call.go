package host

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"

	"a2adesk/core/serve/host/wire"
)

// socketCall is a JSON-RPC request or notification that arrives on a WebSocket.
type socketCall struct {
	wire.Envelope
	ServiceParams map[string]string `json:"serviceParams"`
}

// streamParams are the params of ws/CancelStream and ws/StreamEnd.
type streamParams struct {
	ID json.RawMessage `json:"id"`
}

func (c socketCall) isStreaming() bool {
	return c.Method == "SendStreamingMessage" || c.Method == "SubscribeToTask"
}

// header returns the call's headers. Its service parameters override the upgrade's headers, which override the
// upgrade's query. It returns false if two service parameters differ only in case.
func (c socketCall) header(upgrade *http.Request) (header http.Header, ok bool) {
	params := http.Header{}
	for name, value := range c.ServiceParams {
		params.Set(name, value)
	}
	if len(params) != len(c.ServiceParams) {
		return nil, false
	}

	header = http.Header{}
	for name, values := range upgrade.URL.Query() {
		header[http.CanonicalHeaderKey(name)] = values
	}
	maps.Copy(header, upgrade.Header)
	maps.Copy(header, params)
	return header, true
}

// relay runs a call on the JSON-RPC handler. It sends a stream's events as they come, and returns the message
// that ends the call: a result, an error or ws/StreamEnd.
func (m *multiplexer) relay(ctx context.Context, call socketCall, header http.Header) wire.Envelope {
	body := wire.Encode(wire.Envelope{
		JSONRPC: call.JSONRPC,
		ID:      wire.Encode(1), // The SDK would round a large id, so the real one is put on each reply.
		Method:  call.Method,
		Params:  wire.OrDefault(call.Params, "{}"), // The SDK reports absent params as broken JSON.
	})
	request := &http.Request{
		Method: http.MethodPost,
		URL:    m.upgrade.URL,
		Header: header,
		Body:   io.NopCloser(bytes.NewReader(body)),
	}

	last := wire.Envelope{
		JSONRPC: wire.RPCVersion,
		Method:  "ws/StreamEnd",
		Params:  wire.Encode(streamParams{ID: call.ID}),
	}
	wire.CaptureReplies(m.rpc, request.WithContext(ctx), func(reply wire.Envelope) {
		if ctx.Err() != nil {
			return // Cancelling a stream causes an error, which the client does not need.
		}

		reply.ID = call.ID
		switch {
		case reply.Error != nil:
			last = reply
		case call.isStreaming():
			m.send(reply)
		default:
			reply.Result = wire.OrDefault(reply.Result, "{}") // The SDK answers a deletion with no result.
			last = reply
		}
	})

	return last
}
