// Package wsframe reads a WebSocket's frames so that they can be passed on as they were written. A WebSocket library
// would join fragments, answer pings and undo compression on the way.
package wsframe

import (
	"bufio"
	"crypto/rand"
	"encoding/binary"
	"math"
)

// Opcode is the kind of a frame.
type Opcode byte

// The opcodes of RFC 6455. Those from Close up are of control frames.
const (
	Continuation Opcode = 0
	Text         Opcode = 1
	Close        Opcode = 8
	Ping         Opcode = 9
	Pong         Opcode = 10
)

// The bits of a header's first two bytes, and the sizes that stand for longer ones.
const (
	finalBit      = 0x80
	compressedBit = 0x40
	opcodeBits    = 0x0f
	maskedBit     = 0x80
	sizeBits      = 0x7f

	sizeIn2Bytes = 126
	sizeIn8Bytes = 127

	maxControlBytes = 125
)

// header is what comes before a frame's payload.
type header struct {
	opcode       Opcode
	isFinal      bool
	isCompressed bool
	// key is zero, which changes nothing, unless the payload is masked.
	key         [4]byte
	payloadSize uint64
	// size is that of the header itself.
	size int
}

// peekHeader reads the next header, and leaves it in the reader.
func peekHeader(in *bufio.Reader) (header, error) {
	start, err := in.Peek(2)
	if err != nil {
		return header{}, err
	}

	h := header{
		opcode:       Opcode(start[0] & opcodeBits),
		isFinal:      start[0]&finalBit != 0,
		isCompressed: start[0]&compressedBit != 0,
		payloadSize:  uint64(start[1] & sizeBits),
		size:         2,
	}

	switch h.payloadSize {
	case sizeIn2Bytes:
		h.size += 2
	case sizeIn8Bytes:
		h.size += 8
	}

	keyStart := h.size
	if start[1]&maskedBit != 0 {
		h.size += len(h.key)
	}

	whole, err := in.Peek(h.size)
	if err != nil {
		return header{}, err
	}

	switch h.payloadSize {
	case sizeIn2Bytes:
		h.payloadSize = uint64(binary.BigEndian.Uint16(whole[2:]))
	case sizeIn8Bytes:
		h.payloadSize = binary.BigEndian.Uint64(whole[2:])
	}

	copy(h.key[:], whole[keyStart:])
	return h, nil
}

// mask masks or unmasks a piece of a payload that starts at an offset.
func mask(piece []byte, key [4]byte, offset uint64) {
	if key == [4]byte{} {
		return
	}

	for i := range piece {
		piece[i] ^= key[(offset+uint64(i))%4]
	}
}

// Encode returns a whole message as one frame, which is not compressed. A client's frames are masked.
func Encode(opcode Opcode, payload string, isMasked bool) []byte {
	frame := []byte{finalBit | byte(opcode)}

	switch size := len(payload); {
	case size < sizeIn2Bytes:
		frame = append(frame, byte(size))
	case size <= math.MaxUint16:
		frame = binary.BigEndian.AppendUint16(append(frame, sizeIn2Bytes), uint16(size))
	default:
		frame = binary.BigEndian.AppendUint64(append(frame, sizeIn8Bytes), uint64(size))
	}

	var key [4]byte
	if isMasked {
		_, _ = rand.Read(key[:]) // It never fails.
		frame[1] |= maskedBit
		frame = append(frame, key[:]...)
	}

	frame = append(frame, payload...)
	mask(frame[len(frame)-len(payload):], key, 0)

	return frame
}
