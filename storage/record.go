package storage

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
)

// record is a value that says where it belongs and when it was written, with a checksum. That catches a flipped
// bit, which bbolt does not, and lets a repair find the record in a file whose pages are unreadable.
type record struct {
	bucket []byte
	key    []byte
	value  []byte
	// txID is the number of the transaction that wrote it.
	txID uint64
	// deleted marks a tombstone, which only says that the earlier records of its key are gone.
	deleted bool
}

// magic starts each record. It is not UTF-8, so no key contains it.
// Its last byte is the format, so that a repair never mistakes a newer file's records for its own.
var magic = []byte{0xff, 0xa2, 0xd5, 0x02}

// The layout of a record's header, which the bucket, the key, the value and the checksum follow.
const (
	lengthOffset       = 4
	txIDOffset         = 8
	flagsOffset        = 16
	bucketLengthOffset = 17
	keyLengthOffset    = 18
	recordHeaderSize   = 20
)

const (
	deletedFlag = 1 << iota
	// hexFlag marks a value that is stored in hex because it contains the magic, and could pass for a record.
	hexFlag
)

var (
	crcTable    = crc32.MakeTable(crc32.Castagnoli)
	errChecksum = damageError{errors.New("a record's checksum does not match")}
)

func (r record) encode() []byte {
	var flags byte
	if r.deleted {
		flags |= deletedFlag
	}

	value := r.value
	if bytes.Contains(value, magic) {
		flags |= hexFlag
		value = hex.AppendEncode(nil, value)
	}

	length := recordHeaderSize + len(r.bucket) + len(r.key) + len(value) + crc32.Size
	out := make([]byte, 0, length)

	out = append(out, magic...)
	out = binary.BigEndian.AppendUint32(out, uint32(length))
	out = binary.BigEndian.AppendUint64(out, r.txID)
	out = append(out, flags, byte(len(r.bucket)))
	out = binary.BigEndian.AppendUint16(out, uint16(len(r.key)))

	out = append(out, r.bucket...)
	out = append(out, r.key...)
	out = append(out, value...)

	return binary.BigEndian.AppendUint32(out, crc32.Checksum(out, crcTable))
}

// declaredLength reads the length from the header of what may be a record.
func declaredLength(header []byte) int {
	return int(binary.BigEndian.Uint32(header[lengthOffset:]))
}

// decodeRecord returns a record that shares memory with the encoded one.
func decodeRecord(encoded []byte) (record, error) {
	if len(encoded) < recordHeaderSize+crc32.Size || declaredLength(encoded) != len(encoded) {
		return record{}, errChecksum
	}

	body, err := verifyChecksum(encoded)
	if err != nil {
		return record{}, err
	}

	keyOffset := recordHeaderSize + int(body[bucketLengthOffset])
	valueOffset := keyOffset + int(binary.BigEndian.Uint16(body[keyLengthOffset:]))
	if valueOffset > len(body) {
		return record{}, errChecksum
	}

	flags := body[flagsOffset]
	r := record{
		bucket:  body[recordHeaderSize:keyOffset],
		key:     body[keyOffset:valueOffset],
		value:   body[valueOffset:],
		txID:    binary.BigEndian.Uint64(body[txIDOffset:]),
		deleted: flags&deletedFlag != 0,
	}

	if flags&hexFlag != 0 {
		r.value, err = hex.AppendDecode(nil, r.value)
	}

	return r, err
}

// verifyChecksum checks the checksum that ends some bytes, and returns them without it.
func verifyChecksum(data []byte) ([]byte, error) {
	end := len(data) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(data[end:]) != crc32.Checksum(data[:end], crcTable) {
		return nil, errChecksum
	}

	return data[:end], nil
}
