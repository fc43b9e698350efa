package storage

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
)

// record is a value that says where it belongs and when it was written. So a flipped bit is noticed,
// which bbolt does not do, and a record can be found again in a file whose pages are past reading.
type record struct {
	bucket, key, value []byte
	// written is the number of its transaction.
	written uint64
	// deleted marks a record that only says that the earlier ones of its key are gone.
	deleted bool
}

// magic begins each record. It is not UTF-8, so no key has it. It ends in the format, so that no repair takes a newer file for its own.
var magic = []byte{0xff, 0xa2, 0xd5, 0x02}

// Where the parts of a record's head are.
const (
	lengthAt       = 4
	writtenAt      = 8
	flagsAt        = 16
	bucketLengthAt = 17
	keyLengthAt    = 18
	headSize       = 20
)

const (
	deletedFlag = 1 << iota
	// hexFlag marks a value that holds the magic, which must not pass for a record of its own.
	hexFlag
)

var (
	checksums   = crc32.MakeTable(crc32.Castagnoli)
	errChecksum = damage{errors.New("a record's checksum does not match")}
)

func (r record) seal() []byte {
	var flags byte
	if r.deleted {
		flags |= deletedFlag
	}

	if bytes.Contains(r.value, magic) {
		flags = flags | hexFlag
		r.value = hex.AppendEncode(nil, r.value)
	}

	length := headSize + len(r.bucket) + len(r.key) + len(r.value) + crc32.Size
	sealed := binary.BigEndian.AppendUint32(append(make([]byte, 0, length), magic...), uint32(length))
	sealed = append(binary.BigEndian.AppendUint64(sealed, r.written), flags, byte(len(r.bucket)))
	sealed = binary.BigEndian.AppendUint16(sealed, uint16(len(r.key)))
	sealed = append(append(append(sealed, r.bucket...), r.key...), r.value...)
	return binary.BigEndian.AppendUint32(sealed, crc32.Checksum(sealed, checksums))
}

// claimedLength reads the head of what may be a record.
func claimedLength(head []byte) int { return int(binary.BigEndian.Uint32(head[lengthAt:])) }

// unseal returns a record that shares memory with the sealed one.
func unseal(sealed []byte) (r record, err error) {
	if len(sealed) < headSize+crc32.Size || claimedLength(sealed) != len(sealed) {
		return r, errChecksum
	}

	body, err := checked(sealed)
	if err != nil {
		return r, err
	}

	keyAt := headSize + int(body[bucketLengthAt])
	valueAt := keyAt + int(binary.BigEndian.Uint16(body[keyLengthAt:]))
	if valueAt > len(body) {
		return r, errChecksum
	}

	r = record{body[headSize:keyAt], body[keyAt:valueAt], body[valueAt:], binary.BigEndian.Uint64(body[writtenAt:]), body[flagsAt]&deletedFlag != 0}
	if body[flagsAt]&hexFlag != 0 {
		r.value, err = hex.AppendDecode(nil, r.value)
	}

	return r, err
}

// checked returns bytes without the checksum that ends them.
func checked(sealed []byte) ([]byte, error) {
	end := len(sealed) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(sealed[end:]) != crc32.Checksum(sealed[:end], checksums) {
		return nil, errChecksum
	}
	return sealed[:end], nil
}
