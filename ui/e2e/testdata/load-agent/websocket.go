package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"net/http"

	"github.com/gorilla/websocket"
)

var upgrader = websocket.Upgrader{Subprotocols: []string{"a2a.v1"}}

// serveWebSocket answers one request at a time and reads nothing meanwhile, so that no pong can
// land inside a batch.
func serveWebSocket(w http.ResponseWriter, r *http.Request) {
	socket, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = socket.Close() }()

	for {
		var request call
		if err := socket.ReadJSON(&request); err != nil {
			return
		}
		if err := answer(socket, request); err != nil {
			return
		}
	}
}

func answer(socket *websocket.Conn, request call) error {
	if request.ID == nil {
		return nil // A notification has no reply.
	}

	l, err := request.load()
	if err != nil {
		return socket.WriteMessage(websocket.TextMessage, request.refusal())
	}

	// The library would make a system call for each message.
	reply := stream{
		to:           socket.NetConn(),
		encoding:     jsonEncoding,
		prefix:       request.responsePrefix("result"),
		suffix:       "}",
		appendHeader: appendTextHeader,
	}

	if err := reply.play(l); err != nil {
		return err
	}

	const end = `{"jsonrpc":"2.0","method":"ws/StreamEnd","params":{"id":%s}}`
	return socket.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, end, request.ID))
}

// appendTextHeader starts a whole, unmasked text message.
func appendTextHeader(batch []byte, size int) []byte {
	const (
		finalText = 0x80 | websocket.TextMessage
		size16    = 126
		size64    = 127
	)

	switch {
	case size < size16:
		return append(batch, finalText, byte(size))
	case size <= math.MaxUint16:
		return binary.BigEndian.AppendUint16(append(batch, finalText, size16), uint16(size))
	default:
		return binary.BigEndian.AppendUint64(append(batch, finalText, size64), uint64(size))
	}
}
