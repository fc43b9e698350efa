package content

import (
	"encoding/binary"
	"hash/crc32"
	"strings"
)

const pngSignature = "\x89PNG\r\n\x1a\n"

// A PNG chunk is a length, a type, the data and a checksum. All but the data take four bytes each.
const (
	chunkFieldSize = 4
	chunkOverhead  = 3 * chunkFieldSize
	// ancillaryBit is set in the first byte of the type of a chunk that a decoder may skip.
	ancillaryBit = 0x20
)

// dropDamagedPNGChunks removes a PNG's ancillary chunks that have a wrong checksum, as browsers do.
// Go's decoder would refuse the whole image. Data that is not a PNG is returned as it is.
func dropDamagedPNGChunks(data string) string {
	rest, isPNG := strings.CutPrefix(data, pngSignature)
	if !isPNG {
		return data
	}

	kept := []byte(pngSignature)
	for len(rest) >= chunkOverhead {
		dataLength := binary.BigEndian.Uint32([]byte(rest[:chunkFieldSize]))
		chunkLength := uint64(dataLength) + chunkOverhead
		if chunkLength > uint64(len(rest)) {
			break
		}

		chunk := []byte(rest[:chunkLength])
		rest = rest[chunkLength:]

		isCritical := chunk[chunkFieldSize]&ancillaryBit == 0
		if isCritical || hasValidChecksum(chunk) {
			kept = append(kept, chunk...)
		}
	}

	return string(kept) + rest
}

func hasValidChecksum(chunk []byte) bool {
	checksumStart := len(chunk) - chunkFieldSize
	typeAndData := chunk[chunkFieldSize:checksumStart]
	return crc32.ChecksumIEEE(typeAndData) == binary.BigEndian.Uint32(chunk[checksumStart:])
}
