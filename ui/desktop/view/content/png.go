package content

import (
	"encoding/binary"
	"hash/crc32"
	"strings"
)

// withoutDamagedExtras drops a PNG's optional chunks that have a wrong checksum, as browsers do.
// Go's decoder refuses the whole image for one. Anything else comes back as it is.
func withoutDamagedExtras(data string) string {
	const signature, framing, optional = "\x89PNG\r\n\x1a\n", 12, 0x20
	rest, isPNG := strings.CutPrefix(data, signature)
	if !isPNG {
		return data
	}

	kept := []byte(signature)
	for len(rest) >= framing {
		length := uint64(binary.BigEndian.Uint32([]byte(rest[:4]))) + framing
		if length > uint64(len(rest)) {
			break
		}

		chunk := []byte(rest[:length])
		rest = rest[length:]
		if chunk[4]&optional == 0 || crc32.ChecksumIEEE(chunk[4:length-4]) == binary.BigEndian.Uint32(chunk[length-4:]) {
			kept = append(kept, chunk...)
		}
	}

	return string(kept) + rest
}
