package storage

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"
)

// address is where a record belongs.
type address struct{ bucket, key string }

// find is where a record was found in a damaged file.
type find struct {
	offset  int64
	length  int
	written uint64
	deleted bool
}

// wreck is a damaged file, with the newest copy of each record that is whole in it. It asks nothing of bbolt's pages.
type wreck struct {
	file  *io.SectionReader
	finds map[address]find
}

func search(file *io.SectionReader) (wreck, error) {
	w := wreck{file, map[address]find{}}
	window := make([]byte, 1<<20)
	for start := int64(0); start+headSize <= file.Size(); {
		size, err := file.ReadAt(window, start)
		if size < headSize {
			return w, err
		}

		at := 0
		end := size - headSize + 1 // A head that begins later is read whole with the next window.
		for at < end {
			next := bytes.Index(window[at:end+len(magic)-1], magic)
			if next < 0 {
				at = end
				break
			}

			at += next
			at += w.take(start+int64(at), claimedLength(window[at:]))
		}

		start += int64(at)
	}

	return w, nil
}

// take notes what may be a record, and returns how many bytes can then be passed over.
func (w wreck) take(offset int64, length int) int {
	r, err := w.read(find{offset: offset, length: length})
	if err != nil {
		return 1
	}
	if place := (address{string(r.bucket), string(r.key)}); r.written >= w.finds[place].written {
		w.finds[place] = find{offset, length, r.written, r.deleted}
	}
	return length
}

// longestRecord is far more than the largest frame takes, even in hex.
const longestRecord = 512 << 20

func (w wreck) read(f find) (record, error) {
	if f.length > longestRecord || f.offset+int64(f.length) > w.file.Size() {
		return record{}, errChecksum
	}

	sealed := make([]byte, f.length)
	if _, err := w.file.ReadAt(sealed, f.offset); err != nil {
		return record{}, err
	}
	return unseal(sealed)
}

// value is nil for a record that was not found.
func (w wreck) value(place address) []byte {
	r, _ := w.read(w.finds[place])
	return r.value
}

func (w wreck) addresses() []address {
	return slices.SortedFunc(maps.Keys(w.finds), func(a, b address) int {
		return cmp.Or(strings.Compare(a.bucket, b.bucket), strings.Compare(a.key, b.key))
	})
}
