package storage

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// The options are fixed and valid, so neither constructor can fail.
var (
	zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil,
			zstd.WithEncoderLevel(zstd.SpeedFastest),
			zstd.WithEncoderConcurrency(1),
			zstd.WithEncoderCRC(false),
			zstd.WithWindowSize(blockBytes),
		)
		return encoder
	})

	zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil)
		return decoder
	})
)

// sizeFrameHeader starts a frame that zstd skips, whose content is the decompressed size of all that follows.
// Without that size, decompressing would copy all the earlier pieces for each new one.
var sizeFrameHeader = []byte{0x50, 0x2a, 0x4d, 0x18, sizeFieldBytes, 0, 0, 0}

const (
	sizeFieldBytes = 4
	// decoderSlack is room for the decoder, which works a little past the end of its output.
	decoderSlack = 64
)

// compressor compresses a large text in pieces, which zstd reads as one. That avoids a copy of the whole text.
type compressor struct {
	pending []byte
	scratch []byte
	// frames are joined only at the end, because a buffer that grew with them would be copied many times.
	frames [][]byte
	// size counts the bytes that have been compressed.
	size int
}

func (c *compressor) write(text string) {
	for len(text) > blockBytes {
		c.pending = append(c.pending, text[:blockBytes]...)
		c.flush()
		text = text[blockBytes:]
	}

	c.pending = append(c.pending, text...)
}

func (c *compressor) flush() {
	c.scratch = zstdEncoder().EncodeAll(c.pending, c.scratch[:0])
	c.frames = append(c.frames, bytes.Clone(c.scratch))
	c.size += len(c.pending)
	c.pending = c.pending[:0]
}

func (c *compressor) finish() []byte {
	if c.frames == nil { // A single piece needs no size frame.
		return zstdEncoder().EncodeAll(c.pending, nil)
	}

	c.flush()

	sizeFrame := binary.LittleEndian.AppendUint32(slices.Clone(sizeFrameHeader), uint32(c.size))
	return slices.Concat(slices.Insert(c.frames, 0, sizeFrame)...)
}

// compress compresses the text that some pieces make together.
func compress(pieces []string) []byte {
	var c compressor
	for _, piece := range pieces {
		c.write(piece)
		if len(c.pending) > blockBytes {
			c.flush()
		}
	}

	return c.finish()
}

// decompress appends the decompressed bytes to a buffer, which may be nil.
func decompress(compressed, buffer []byte) ([]byte, error) {
	rest, hasSize := bytes.CutPrefix(compressed, sizeFrameHeader)
	if hasSize && len(rest) >= sizeFieldBytes {
		size := int(binary.LittleEndian.Uint32(rest))
		buffer = slices.Grow(buffer, size+decoderSlack)
	}

	data, err := zstdDecoder().DecodeAll(compressed, buffer)
	if err != nil {
		return nil, errBadBlock
	}

	return data, nil
}
