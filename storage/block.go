package storage

import (
	"encoding/binary"
	"errors"
	"time"

	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// blockBytes is how much is compressed together: enough to shrink well, little enough to page in at once.
const blockBytes = 128 << 10

var errBlock = damage{errors.New("a block of entries cannot be unpacked")}

// encodeBlock packs the first entries, up to the size of a block, and says how many it took.
func encodeBlock(entries []timeline.Entry, scratch *[]byte) (block []byte, count int) {
	p := packer{plain: (*scratch)[:0]}
	for size := 0; count < len(entries) && size < blockBytes; count++ {
		entry := &entries[count]
		p.plain = append(p.plain, byte(entry.Kind), byte(entry.Operation))
		p.plain = binary.AppendUvarint(p.plain, uint64(entry.At.Microseconds()))
		p.plain = binary.AppendUvarint(p.plain, uint64(len(entry.Raw)))
		p.add(entry.Raw)
		size += len(entry.Raw) + 8
	}

	*scratch = p.plain
	return p.finish(), count
}

func decodeBlock(block []byte) ([]timeline.Entry, error) {
	plain, err := unpack(block, nil)
	if err != nil {
		return nil, err
	}
	return entriesIn(plain)
}

// entriesIn returns entries that share one copy of the bytes.
func entriesIn(plain []byte) ([]timeline.Entry, error) {
	text := string(plain)
	entries := make([]timeline.Entry, 0, min(len(plain), blockBytes)/256)
	for len(plain) > 0 {
		if len(plain) < 4 {
			return nil, errBlock
		}

		at, atSize := binary.Uvarint(plain[2:])
		length, lengthSize := binary.Uvarint(plain[2+max(atSize, 0):])
		start := 2 + atSize + lengthSize
		if atSize <= 0 || lengthSize <= 0 || length > uint64(len(plain)-start) {
			return nil, errBlock
		}

		end := start + int(length)
		entries = append(entries, timeline.Entry{
			Kind: timeline.Kind(plain[0]), Operation: protocol.Operation(plain[1]),
			At: time.Duration(at) * time.Microsecond, Raw: text[start:end],
		})

		plain = plain[end:]
		text = text[end:]
	}

	return entries, nil
}
