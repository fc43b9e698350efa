package storage

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"
)

const (
	scanWindowBytes = 1 << 20
	// maxRecordBytes is far more than the largest frame takes, even in hex.
	maxRecordBytes = 512 << 20
)

// recordID is where a record belongs.
type recordID struct {
	bucket string
	key    string
}

// location is where a record was found in a damaged file.
type location struct {
	offset  int64
	length  int
	txID    uint64
	deleted bool
}

// salvage is a damaged file, with the location of the newest intact copy of each record.
type salvage struct {
	file      *io.SectionReader
	locations map[recordID]location
}

// scanRecords finds the records in a file by their magic, without relying on bbolt's pages.
func scanRecords(file *io.SectionReader) (salvage, error) {
	s := salvage{file: file, locations: map[recordID]location{}}
	window := make([]byte, scanWindowBytes)

	for offset := int64(0); offset+recordHeaderSize <= file.Size(); {
		size, err := file.ReadAt(window, offset)
		if size < recordHeaderSize {
			return s, err
		}

		offset += int64(s.scanWindow(window[:size], offset))
	}

	return s, nil
}

// scanWindow notes the records that start in some bytes of the file, and returns how far to move on.
func (s salvage) scanWindow(window []byte, offset int64) int {
	end := len(window) - recordHeaderSize + 1 // A header that starts later is read whole with the next window.

	position := 0
	for position < end {
		distance := bytes.Index(window[position:end+len(magic)-1], magic)
		if distance < 0 {
			return end
		}

		position += distance
		length := declaredLength(window[position:])
		if s.noteRecord(offset+int64(position), length) {
			position += length
		} else {
			position++
		}
	}

	return position
}

// noteRecord reports whether there is an intact record at an offset, and keeps its location if it is the newest copy.
func (s salvage) noteRecord(offset int64, length int) bool {
	r, err := s.readRecord(offset, length)
	if err != nil {
		return false
	}

	id := recordID{bucket: string(r.bucket), key: string(r.key)}
	if r.txID >= s.locations[id].txID {
		s.locations[id] = location{
			offset:  offset,
			length:  length,
			txID:    r.txID,
			deleted: r.deleted,
		}
	}

	return true
}

func (s salvage) readRecord(offset int64, length int) (record, error) {
	if length > maxRecordBytes || offset+int64(length) > s.file.Size() {
		return record{}, errChecksum
	}

	encoded := make([]byte, length)
	if _, err := s.file.ReadAt(encoded, offset); err != nil {
		return record{}, err
	}

	return decodeRecord(encoded)
}

// value returns nil for a record that was not found.
func (s salvage) value(id recordID) []byte {
	found := s.locations[id]
	r, _ := s.readRecord(found.offset, found.length)

	return r.value
}

func (s salvage) isDeleted(id recordID) bool {
	return s.locations[id].deleted
}

func (s salvage) sortedIDs() []recordID {
	return slices.SortedFunc(maps.Keys(s.locations), func(a, b recordID) int {
		return cmp.Or(strings.Compare(a.bucket, b.bucket), strings.Compare(a.key, b.key))
	})
}
