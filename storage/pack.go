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
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
			zstd.WithEncoderCRC(false), zstd.WithWindowSize(blockBytes))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil)
		return decoder
	})
)

// sizeMark begins a frame that zstd skips, whose four bytes are the size of all that follows. Without
// that, unpacking would copy all the earlier pieces for each new one.
var sizeMark = []byte{0x50, 0x2a, 0x4d, 0x18, 4, 0, 0, 0}

// packer compresses a large text in pieces, which zstd reads as one, to spare a copy of it.
type packer struct {
	plain, packed []byte
	size          int
}

func (p *packer) add(text string) {
	for ; len(text) > blockBytes; text = text[blockBytes:] {
		p.plain = append(p.plain, text[:blockBytes]...)
		p.flush()
	}
	p.plain = append(p.plain, text...)
}

func (p *packer) flush() {
	if p.packed == nil {
		p.packed = slices.Concat(sizeMark, make([]byte, 4))
	}
	p.packed, p.plain, p.size = compressor().EncodeAll(p.plain, p.packed), p.plain[:0], p.size+len(p.plain)
	binary.LittleEndian.PutUint32(p.packed[len(sizeMark):], uint32(p.size))
}

func (p *packer) finish() []byte {
	if p.packed == nil {
		return compressor().EncodeAll(p.plain, nil)
	}
	p.flush()
	return p.packed
}

func pack(pieces []string) []byte {
	var p packer
	for _, piece := range pieces {
		p.add(piece)
		if len(p.plain) > blockBytes {
			p.flush()
		}
	}
	return p.finish()
}

func unpack(packed, into []byte) ([]byte, error) {
	if size, isMarked := bytes.CutPrefix(packed, sizeMark); isMarked && len(size) >= 4 {
		into = slices.Grow(into, int(binary.LittleEndian.Uint32(size))+64) // The decoder works a little past the end.
	}

	plain, err := decompressor().DecodeAll(packed, into)
	if err != nil {
		return nil, errBlock
	}
	return plain, nil
}
