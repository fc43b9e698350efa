package main

import (
	"encoding/json"
	"fmt"
)

// sendRequest is the part of a SendMessageRequest that picks the load.
type sendRequest struct {
	Message struct {
		Parts []struct{ Text string }
	}
}

func (r sendRequest) load() (load, error) {
	var texts []string
	for _, part := range r.Message.Parts {
		texts = append(texts, part.Text)
	}
	return parseLoad(texts)
}

// call is a JSON-RPC request, over HTTP or a WebSocket.
type call struct {
	ID     json.RawMessage
	Method string
	Params sendRequest
}

func (c call) load() (load, error) {
	if c.ID == nil || c.Method != "SendStreamingMessage" {
		return load{}, errUsage
	}
	return c.Params.load()
}

// responsePrefix is a response up to the value of its last member.
func (c call) responsePrefix(member string) string {
	id := "null"
	if c.ID != nil {
		id = string(c.ID)
	}
	return `{"jsonrpc":"2.0","id":` + id + `,"` + member + `":`
}

// refusal is an UnsupportedOperationError.
func (c call) refusal() []byte {
	return fmt.Appendf(nil, `%s{"code":-32004,"message":%q}}`, c.responsePrefix("error"), errUsage)
}
