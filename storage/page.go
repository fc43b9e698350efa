package storage

import (
	"encoding/binary"
	"os"

	"go.etcd.io/bbolt"
)

// The layout of bbolt's version 2, which it keeps to itself.
const (
	pageHeadSize   = 16
	elementSize    = 16
	bucketHeadSize = 16
	longestKey     = bbolt.MaxKeySize

	branchPage   = 0x01
	leafPage     = 0x02
	freeListPage = 0x10

	metaPageSizeAt = 24
	metaRootAt     = 32
	metaFreeListAt = 48
	metaPagesAt    = 56
	metaWrittenAt  = 64
	metaChecksumAt = 72
)

var native = binary.NativeEndian

// page is one of bbolt's, with those that it runs on to. Only its start is in memory.
type page struct {
	file         *os.File
	start        []byte
	offset, size int64
}

func (p page) kind() uint16    { return native.Uint16(p.read(8, 2)) }
func (p page) count() int64    { return int64(native.Uint16(p.read(10, 2))) }
func (p page) overflow() int64 { return int64(native.Uint32(p.start[12:])) }

func (p page) read(at, length int64) []byte {
	require(length >= 0 && length <= p.size-at)
	if at+length <= int64(len(p.start)) {
		return p.start[at : at+length]
	}

	data := make([]byte, length)
	_, err := p.file.ReadAt(data, p.offset+at)
	require(err == nil)
	return data
}

// element is a key with its value or, in a branch, its child.
type element struct {
	keyAt, keySize, valueSize int64
	child                     uint64
	isBucket                  bool
}

func (p page) element(index int64, ofBranch bool) element {
	at := pageHeadSize + index*elementSize
	data := p.read(at, elementSize)
	word := func(i int) int64 { return int64(native.Uint32(data[4*i:])) }
	if ofBranch {
		return element{keyAt: at + word(0), keySize: word(1), child: native.Uint64(data[8:])}
	}
	return element{keyAt: at + word(1), keySize: word(2), valueSize: word(3), isBucket: word(0)&1 != 0}
}
