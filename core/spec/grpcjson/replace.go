package grpcjson

import (
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// ReplaceInReply returns a well-formed reply with the string at each pointer replaced, and every other field as it
// was, unknown ones included. The pointers are into the JSON that DecodeReply gives.
func (m *Method) ReplaceInReply(reply []byte, replacements map[string]string) []byte {
	return replaceStrings(m.reply, reply, "", replacements)
}

func replaceStrings(l *layout, message []byte, pointer string, replacements map[string]string) []byte {
	var out []byte
	var reader writer
	var wire wireField
	itemsRead := map[protowire.Number]int{}

	for before := message; reader.readField(&message, &wire); before = message {
		if !wire.isBytes || int(wire.number) >= len(l.fields) {
			out = append(out, before[:len(before)-len(message)]...)
			continue
		}

		f := &l.fields[wire.number]
		child := pointer + "/" + strings.Trim(f.key, `":`)
		if f.repeated {
			child += "/" + strconv.Itoa(itemsRead[wire.number])
			itemsRead[wire.number]++
		}

		value := wire.bytes
		if text, isReplaced := replacements[child]; isReplaced {
			value = []byte(text)
		} else if f.message != nil && f.message.wellKnown == "" {
			value = replaceStrings(f.message, value, child, replacements)
		}

		out = protowire.AppendTag(out, wire.number, protowire.BytesType)
		out = protowire.AppendBytes(out, value)
	}

	return out
}
