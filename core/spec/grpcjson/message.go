package grpcjson

import (
	"bufio"
	"bytes"

	"google.golang.org/protobuf/encoding/protowire"

	"a2adesk/core/spec/stash"
)

// Message is a protobuf message whose large data is encoded only as it is written. That data can take
// five times the size of its JSON.
type Message struct {
	pieces []piece
	size   int
}

// piece is some bytes, or else some data.
type piece struct {
	bytes []byte
	data  *dataEncoder
}

// Len returns the message's size in bytes.
func (m *Message) Len() int { return m.size }

// Write writes the message. The writer keeps its first error for Flush.
func (m *Message) Write(out *bufio.Writer) {
	for _, p := range m.pieces {
		if p.data != nil {
			p.data.writeTo(out)
		} else {
			_, _ = out.Write(p.bytes)
		}
	}
}

func (m *Message) addBytes(encoded []byte) {
	m.pieces = append(m.pieces, piece{bytes: encoded})
	m.size += len(encoded)
}

// restore returns a well-formed message with each placeholder replaced by what it stands for.
func restore(l *layout, message []byte, stashed *stash.Stash) (*Message, error) {
	restored := new(Message)
	if stashed.IsEmpty() || !bytes.Contains(message, []byte(stash.Marker)) {
		restored.addBytes(message)
		return restored, nil
	}

	if l.wellKnown == "Value" || l.wellKnown == "Struct" {
		json := new(Method).decode(l, message)
		data, err := newDataEncoder(stashed.Restore(json), l.wellKnown == "Struct")
		return &Message{pieces: []piece{{data: data}}, size: data.size}, err
	}

	var reader writer
	var wire wireField
	for before := message; reader.readField(&message, &wire); before = message {
		isMessage := wire.isBytes && int(wire.number) < len(l.fields) && l.fields[wire.number].message != nil
		if !isMessage {
			restored.addBytes(before[:len(before)-len(message)])
			continue
		}

		inner, err := restore(l.fields[wire.number].message, wire.bytes, stashed)
		if err != nil {
			return nil, err
		}

		tag := protowire.AppendTag(nil, wire.number, protowire.BytesType)
		restored.addBytes(protowire.AppendVarint(tag, uint64(inner.size)))
		restored.pieces = append(restored.pieces, inner.pieces...)
		restored.size += inner.size
	}

	return restored, nil
}
