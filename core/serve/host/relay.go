package host

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/url"
)

func (c socketCall) streams() bool {
	return c.Method == "SendStreamingMessage" || c.Method == "SubscribeToTask"
}

// header lays the call's service parameters over the upgrade's headers, and those over its query.
func (c socketCall) header(upgrade *http.Request) (header http.Header, distinct bool) {
	header = http.Header{}
	own := http.Header{}
	for name, values := range upgrade.URL.Query() {
		header[http.CanonicalHeaderKey(name)] = values
	}

	for name, value := range c.ServiceParams {
		own.Set(name, value)
	}

	maps.Copy(header, upgrade.Header)
	maps.Copy(header, own)
	return header, len(own) == len(c.ServiceParams)
}

// relay makes a socket's call on a JSON-RPC handler. It sends a stream's events as they come, and
// returns the message that ends the call: a result, an error or ws/StreamEnd.
func relay(ctx context.Context, rpc http.Handler, call socketCall, address *url.URL, header http.Header, send func(envelope)) envelope {
	last := envelope{JSONRPC: rpcVersion, Method: "ws/StreamEnd", Params: encode(streamRef{call.ID})}
	replies := &replyWriter{header: http.Header{}, onReply: func(reply envelope) {
		reply.ID = call.ID
		switch {
		case ctx.Err() != nil: // The error that cancelling a stream causes is not the client's concern.
		case reply.Error != nil:
			last = reply
		case call.streams():
			send(reply)
		default:
			reply.Result = or(reply.Result, "{}") // The SDK answers a deletion with no result at all.
			last = reply
		}
	}}

	// The SDK would round a large id, and takes absent params for broken JSON.
	body := encode(envelope{JSONRPC: call.JSONRPC, ID: encode(1), Method: call.Method, Params: or(call.Params, "{}")})
	request := &http.Request{Method: http.MethodPost, URL: address, Header: header, Body: io.NopCloser(bytes.NewReader(body))}
	rpc.ServeHTTP(replies, request.WithContext(ctx))
	replies.Flush()
	return last
}

// replyWriter picks the JSON-RPC objects out of a response. The SDK writes each on one line, bare or
// as a server-sent event.
type replyWriter struct {
	bytes.Buffer
	header  http.Header
	onReply func(envelope)
}

func (w *replyWriter) Header() http.Header { return w.header }

// WriteHeader has nothing to keep: JSON-RPC reports failure in the body.
func (w *replyWriter) WriteHeader(int) {}

func (w *replyWriter) Flush() {
	for line := range bytes.Lines(w.Bytes()) {
		var reply envelope
		if json.Unmarshal(bytes.TrimPrefix(line, []byte("data:")), &reply) == nil {
			w.onReply(reply)
		}
	}

	w.Reset()
}
