package storage

import (
	"bytes"
	"errors"
	"hash/fnv"
	"io/fs"
	"os"
)

// audit checks a file's pages before bbolt sees them, since it trusts them all. A wrong count would drop
// records without a word, a cycle overflow the stack, and a wrong free list have records written over.
type audit struct {
	file     *os.File
	pageSize int64
	// claimed has a place for each page, and each must be claimed once.
	claimed []bool
	// buffers holds one page for each level of the walk.
	buffers [deepest][]byte
}

// deepest is more levels of pages than any file has.
const deepest = 32

var (
	errPages = damage{errors.New("its pages do not fit together")}
	errHead  = damage{errors.New("it does not begin as a store does")}
	errEnd   = damage{errors.New("its end is missing")}
)

// auditFile returns fs.ErrNotExist for a file that is missing or empty.
func auditFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()

	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Size() == 0 {
		return fs.ErrNotExist
	}

	a := &audit{file: file}
	return guard(func() error { return a.run(info.Size()) })
}

// meta reads one of the two pages that say where all else is.
func (a *audit) meta(id int64) (meta []byte, isSound bool) {
	meta = make([]byte, metaChecksumAt+8)
	sum := fnv.New64a()
	_, err := a.file.ReadAt(meta, id*a.pageSize)
	_, _ = sum.Write(meta[pageHeadSize:metaChecksumAt])
	return meta, err == nil && native.Uint64(meta) == uint64(id) && sum.Sum64() == native.Uint64(meta[metaChecksumAt:])
}

func (a *audit) run(size int64) error {
	// Both must be sound: bbolt would fall back on the older, and so undo the last write.
	meta, isSound := a.meta(0)
	a.pageSize = int64(native.Uint32(meta[metaPageSizeAt:]))
	if other, otherIsSound := a.meta(1); !isSound || !otherIsSound {
		return errHead
	} else if native.Uint64(other[metaWrittenAt:]) > native.Uint64(meta[metaWrittenAt:]) {
		meta = other
	}

	pages := native.Uint64(meta[metaPagesAt:])
	if pages > uint64(size/a.pageSize) {
		return errEnd
	}

	a.claimed = make([]bool, pages)
	a.claim(0, 2)
	a.claimFree(a.page(native.Uint64(meta[metaFreeListAt:]), 0))
	a.walk(a.page(native.Uint64(meta[metaRootAt:]), 0), 0, &order{ofBuckets: true})

	for _, isClaimed := range a.claimed {
		require(isClaimed)
	}

	return nil
}

// require ends the audit, through its guard.
func require(holds bool) {
	if !holds {
		panic(errPages)
	}
}

func (a *audit) claim(first, count uint64) {
	for page := range count {
		require(first+page < uint64(len(a.claimed)) && !a.claimed[first+page])
		a.claimed[first+page] = true
	}
}

// page claims a page with those that it runs on to, and reads only the first.
func (a *audit) page(id uint64, level int) page {
	require(level < deepest)
	a.claim(id, 1)
	if a.buffers[level] == nil {
		a.buffers[level] = make([]byte, a.pageSize)
	}

	p := page{file: a.file, start: a.buffers[level], offset: int64(id) * a.pageSize}
	_, err := a.file.ReadAt(p.start, p.offset)
	require(err == nil && native.Uint64(p.start) == id)
	a.claim(id+1, uint64(p.overflow()))
	p.size = (1 + p.overflow()) * a.pageSize
	return p
}

func (a *audit) claimFree(list page) {
	require(list.kind() == freeListPage)
	at := int64(pageHeadSize)
	count := list.count()
	if count == 0xffff { // The count is too large for its place, and comes first in the list.
		at, count = at+8, int64(native.Uint64(list.read(at, 8)))
	}

	for ids := list.read(at, 8*count); len(ids) > 0; ids = ids[8:] {
		a.claim(native.Uint64(ids), 1)
	}
}

// order follows the keys of one bucket, which must rise. A branch's key may come again in its first child.
type order struct {
	last             []byte
	again, ofBuckets bool
}

func (o *order) next(key []byte, ofBranch bool) {
	comparison := bytes.Compare(o.last, key)
	require(comparison < 0 || comparison == 0 && o.again)
	o.last = append(o.last[:0], key...)
	o.again = ofBranch
}

// walk visits a page's elements. Their keys and values follow them with no space between, which proves the count.
func (a *audit) walk(p page, level int, keys *order) {
	isBranch := p.kind() == branchPage
	require(isBranch && p.count() > 0 || p.kind() == leafPage)
	// A count that has become zero leaves its first element behind. Only a bucket kept inside its parent is ever empty.
	require(p.count() > 0 || p.size == pageHeadSize)
	at := pageHeadSize + p.count()*elementSize
	for i := range p.count() {
		e := p.element(i, isBranch)
		require(e.keyAt == at && e.keySize <= longestKey && (e.isBucket || isBranch || !keys.ofBuckets))
		keys.next(p.read(at, e.keySize), isBranch)
		valueAt := at + e.keySize
		at = valueAt + e.valueSize
		require(at <= p.size)
		if isBranch {
			a.walk(a.page(e.child, level+1), level+1, keys)
		} else if e.isBucket {
			a.walk(a.bucket(p, valueAt, e.valueSize, level+1), level+1, new(order))
		}
	}
}

// bucket returns the top page of a bucket. A small one's is inside its parent's.
func (a *audit) bucket(parent page, at, size int64, level int) page {
	if root := native.Uint64(parent.read(at, bucketHeadSize)); root != 0 {
		return a.page(root, level)
	}
	require(level < deepest && size <= a.pageSize)
	inside := parent.read(at+bucketHeadSize, size-bucketHeadSize)
	return page{start: inside, size: int64(len(inside))}
}
