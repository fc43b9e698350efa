package storage

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
)

var (
	checksums   = crc32.MakeTable(crc32.Castagnoli)
	errChecksum = errors.New("a stored record is damaged: its checksum does not match")
)

// seal appends a checksum, since bbolt does not notice a flipped bit in a value.
func seal(value []byte) []byte {
	return binary.BigEndian.AppendUint32(value[:len(value):len(value)], crc32.Checksum(value, checksums))
}

// unseal returns the value, which shares memory with the record.
func unseal(record []byte) ([]byte, error) {
	end := len(record) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(record[end:]) != crc32.Checksum(record[:end], checksums) {
		return nil, errChecksum
	}
	return record[:end], nil
}
