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
// varints for its time in microseconds and for the length of its text, and then the text. If a tap has marked
// the entry, its kind has markedFlag set, and the marks follow its operation.
const (
	// blockBytes is how much is compressed together: enough to compress well, and little enough to read at once.
	blockBytes = 128 << 10

	markedFlag = 0x80
	marksBytes = 5

	entryHeadBytes     = 2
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
		c.pending = appendEntryHeader(c.pending, entry)
		c.write(entry.Raw)

		size += typicalEntryHeader + len(entry.Raw)
		count++
	}

	*scratch = c.pending
	return c.finish(), count
}

// appendEntryHeader appends all of an entry but its text.
func appendEntryHeader(out []byte, entry *timeline.Entry) []byte {
	if marks := entry.Tap; marks == (timeline.TapMarks{}) {
		out = append(out, byte(entry.Kind), byte(entry.Operation))
	} else {
		var staged byte
		if marks.IsStaged {
			staged = 1
		}

		out = append(out, byte(entry.Kind)|markedFlag, byte(entry.Operation))
		out = binary.BigEndian.AppendUint16(out, marks.Lane)
		out = append(out, marks.Framing, byte(marks.Role), staged)
	}

	out = binary.AppendUvarint(out, uint64(entry.At.Microseconds()))
	return binary.AppendUvarint(out, uint64(len(entry.Raw)))
}

func parseMarks(data []byte) timeline.TapMarks {
	return timeline.TapMarks{
		Lane:     binary.BigEndian.Uint16(data),
		Framing:  data[2],
		Role:     timeline.Role(data[3]),
		IsStaged: data[4] != 0,
	}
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

		timeOffset := entryHeadBytes

		var marks timeline.TapMarks
		if data[0]&markedFlag != 0 {
			if len(data) < minEntryBytes+marksBytes {
				return nil, errBadBlock
			}

			marks = parseMarks(data[entryHeadBytes:])
			timeOffset += marksBytes
		}

		microseconds, timeSize := binary.Uvarint(data[timeOffset:])
		if timeSize <= 0 {
			return nil, errBadBlock
		}

		length, lengthSize := binary.Uvarint(data[timeOffset+timeSize:])
		start := timeOffset + timeSize + lengthSize
		if lengthSize <= 0 || length > uint64(len(data)-start) {
			return nil, errBadBlock
		}

		end := start + int(length)
		entries = append(entries, timeline.Entry{
			Kind:      timeline.Kind(data[0] &^ markedFlag),
			Tap:       marks,
			Operation: protocol.Operation(data[1]),
			At:        time.Duration(microseconds) * time.Microsecond,
			Raw:       text[start:end],
		})

		data = data[end:]
		text = text[end:]
	}

	return entries, nil
}
