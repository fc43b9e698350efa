package storage

import (
	"encoding/binary"
	"os"
)

// The layout of version 2 of bbolt's file, which bbolt does not export.
const (
	pageIDSize       = 8
	pageHeaderSize   = 16
	elementSize      = 16
	bucketHeaderSize = 16

	branchPage   = 0x01
	leafPage     = 0x02
	freeListPage = 0x10

	bucketLeafFlag = 0x01

	metaPageCount       = 2
	metaPageSizeOffset  = 24
	metaRootOffset      = 32
	metaFreeListOffset  = 48
	metaHighWaterOffset = 56
	metaTxIDOffset      = 64
	metaChecksumOffset  = 72
	metaBytes           = 80
)

var native = binary.NativeEndian

// page is a bbolt page with its overflow pages. Only its start is in memory.
type page struct {
	file   *os.File
	start  []byte
	offset int64
	size   int64
}

func (p page) kind() uint16    { return native.Uint16(p.read(8, 2)) }
func (p page) count() int64    { return int64(native.Uint16(p.read(10, 2))) }
func (p page) overflow() int64 { return int64(native.Uint32(p.start[12:])) }

func (p page) read(offset, length int64) []byte {
	require(length >= 0 && length <= p.size-offset)
	if offset+length <= int64(len(p.start)) {
		return p.start[offset : offset+length]
	}

	data := make([]byte, length)
	_, err := p.file.ReadAt(data, p.offset+offset)
	require(err == nil)

	return data
}

// element is a key with its value or, in a branch, its child.
type element struct {
	keyOffset int64
	keySize   int64
	valueSize int64
	child     uint64
	isBucket  bool
}

func (p page) element(index int64, isBranch bool) element {
	offset := pageHeaderSize + index*elementSize
	data := p.read(offset, elementSize)
	word := func(i int) int64 { return int64(native.Uint32(data[4*i:])) }

	if isBranch {
		return element{keyOffset: offset + word(0), keySize: word(1), child: native.Uint64(data[8:])}
	}

	return element{
		isBucket:  word(0)&bucketLeafFlag != 0,
		keyOffset: offset + word(1),
		keySize:   word(2),
		valueSize: word(3),
	}
}
