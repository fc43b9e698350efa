package protocol

import (
	"strings"

	"github.com/tidwall/gjson"
)

// The notifications of the WebSocket binding. Each names a call in its params.
const (
	StreamEnd    = "ws/StreamEnd"
	CancelStream = "ws/CancelStream"
)

// SocketFrame is what tells which call a message on a WebSocket belongs to.
type SocketFrame struct {
	// ID is the call's, without any quotes.
	ID    string
	HasID bool
	// Notification is the method of a message that has no id of its own.
	Notification string
	IsError      bool
}

// ReadSocketFrame reads a message from either end. The start of one is enough if that has the id.
func ReadSocketFrame(frame string) SocketFrame {
	var read SocketFrame

	id := gjson.Get(frame, "id")
	if id.Type == gjson.Null {
		read.Notification = gjson.Get(frame, "method").Str
	}
	if read.Notification == StreamEnd || read.Notification == CancelStream {
		id = gjson.Get(frame, "params.id")
	}

	read.ID = id.String()
	read.HasID = id.Type != gjson.Null
	read.IsError = strings.Contains(frame, `"error"`) && gjson.Get(frame, "error").Type != gjson.Null

	return read
}

// SocketNotification encodes StreamEnd or CancelStream for a call, whose id is JSON.
func SocketNotification(method, id string) string {
	return `{"jsonrpc":"2.0","method":"` + method + `","params":{"id":` + id + `}}`
}
