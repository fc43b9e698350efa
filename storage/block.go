package storage

import (
	"encoding/binary"
	"errors"
	"time"

	"a2adesk/core/base/frozen"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// A block is a compressed series of entries. Each has a byte for its kind, a byte for its operation,
// varints for its time in microseconds and for the length of its text, and then the text.
const (
	// blockBytes is how much is compressed together: enough to compress well, and little enough to read at once.
	blockBytes = 128 << 10

	entryTimeOffset    = 2
	minEntryBytes      = 4
	typicalEntryHeader = 8
	typicalEntryBytes  = 256
)

var errBadBlock = damageError{errors.New("a block of entries cannot be unpacked")}

// encodeBlock compresses the first entries, up to the size of a block, and says how many it took.
func encodeBlock(entries []timeline.Entry, scratch *[]byte) (block []byte, count int) {
	c := compressor{pending: (*scratch)[:0]}
	size := 0

	for count < len(entries) && size < blockBytes {
		entry := &entries[count]
		c.pending = append(c.pending, byte(entry.Kind), byte(entry.Operation))
		c.pending = binary.AppendUvarint(c.pending, uint64(entry.At.Microseconds()))
		c.pending = binary.AppendUvarint(c.pending, uint64(len(entry.Raw)))
		c.write(entry.Raw)

		size += typicalEntryHeader + len(entry.Raw)
		count++
	}

	*scratch = c.pending
	return c.finish(), count
}

func decodeBlock(block []byte) ([]timeline.Entry, error) {
	data, err := decompress(block, nil)
	if err != nil {
		return nil, err
	}

	return parseEntries(frozen.String(data))
}

// parseEntries reads a decompressed block. The entries share its text.
func parseEntries(text string) ([]timeline.Entry, error) {
	data := frozen.Bytes(text)
	entries := make([]timeline.Entry, 0, min(len(data), blockBytes)/typicalEntryBytes)

	for len(data) > 0 {
		if len(data) < minEntryBytes {
			return nil, errBadBlock
		}

		microseconds, timeSize := binary.Uvarint(data[entryTimeOffset:])
		if timeSize <= 0 {
			return nil, errBadBlock
		}

		length, lengthSize := binary.Uvarint(data[entryTimeOffset+timeSize:])
		start := entryTimeOffset + timeSize + lengthSize
		if lengthSize <= 0 || length > uint64(len(data)-start) {
			return nil, errBadBlock
		}

		end := start + int(length)
		entries = append(entries, timeline.Entry{
			Kind:      timeline.Kind(data[0]),
			Operation: protocol.Operation(data[1]),
			At:        time.Duration(microseconds) * time.Microsecond,
			Raw:       text[start:end],
		})

		data = data[end:]
		text = text[end:]
	}

	return entries, nil
}
