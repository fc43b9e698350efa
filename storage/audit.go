package storage

import (
	"bytes"
	"errors"
	"hash/fnv"
	"os"
	"slices"

	"go.etcd.io/bbolt"
)

// maxDepth is more levels of pages than any sound file has.
const maxDepth = 32

var (
	errBadPages  = damageError{errors.New("its pages do not fit together")}
	errBadHeader = damageError{errors.New("it does not begin as a store does")}
	errEmpty     = damageError{errors.New("it is empty, so it has been cut short or overwritten")}
	errTruncated = damageError{errors.New("its end is missing")}
)

// auditor checks a file's pages before bbolt sees them, since bbolt trusts them all. A wrong count would silently
// drop records, a cycle would overflow the stack, and a wrong free list would have records overwritten.
type auditor struct {
	file     *os.File
	pageSize int64
	// claimed has a flag for each page. Each page must be claimed exactly once.
	claimed []bool
	// buffers holds one page for each level of the walk.
	buffers [maxDepth][]byte
}

// auditFile returns fs.ErrNotExist for a file that is missing. An empty one is damaged, since a store gets
// its name only once it is complete.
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
		return errEmpty
	}

	a := &auditor{file: file}
	return catchPanics(func() error { return a.audit(info.Size()) })
}

// require ends the audit with a panic, which auditFile turns into its error.
func require(condition bool) {
	if !condition {
		panic(errBadPages)
	}
}

func (a *auditor) audit(fileSize int64) error {
	meta, isValid := a.readMeta(0)
	a.pageSize = int64(native.Uint32(meta[metaPageSizeOffset:]))
	other, isOtherValid := a.readMeta(1)

	endsInMetaPages := fileSize < metaBytes || (isValid && fileSize < metaPageCount*a.pageSize)
	if endsInMetaPages {
		return errTruncated
	}

	// Both must be valid, because bbolt would fall back on the older one, and so undo the last write.
	if !isValid || !isOtherValid {
		return errBadHeader
	}
	if native.Uint64(other[metaTxIDOffset:]) > native.Uint64(meta[metaTxIDOffset:]) {
		meta = other
	}

	pageCount := native.Uint64(meta[metaHighWaterOffset:])
	if pageCount > uint64(fileSize/a.pageSize) {
		return errTruncated
	}

	a.claimed = make([]bool, pageCount)
	a.claim(0, metaPageCount)

	freeList := a.claimPage(native.Uint64(meta[metaFreeListOffset:]), 0)
	a.claimFreePages(freeList)

	root := a.claimPage(native.Uint64(meta[metaRootOffset:]), 0)
	a.walk(root, 0, &keyOrder{onlyBuckets: true})

	require(!slices.Contains(a.claimed, false))
	return nil
}

// readMeta reads one of the two meta pages, which say where everything else is.
func (a *auditor) readMeta(id int64) (meta []byte, isValid bool) {
	meta = make([]byte, metaBytes)
	if _, err := a.file.ReadAt(meta, id*a.pageSize); err != nil {
		return meta, false
	}

	checksum := fnv.New64a()
	_, _ = checksum.Write(meta[pageHeaderSize:metaChecksumOffset])

	hasOwnID := native.Uint64(meta) == uint64(id)
	return meta, hasOwnID && checksum.Sum64() == native.Uint64(meta[metaChecksumOffset:])
}

func (a *auditor) claim(first, count uint64) {
	for i := range count {
		id := first + i
		require(id < uint64(len(a.claimed)) && !a.claimed[id])
		a.claimed[id] = true
	}
}

// claimPage claims a page with its overflow pages, and reads only the first.
func (a *auditor) claimPage(id uint64, depth int) page {
	require(depth < maxDepth)
	a.claim(id, 1)

	if a.buffers[depth] == nil {
		a.buffers[depth] = make([]byte, a.pageSize)
	}

	p := page{file: a.file, start: a.buffers[depth], offset: int64(id) * a.pageSize}
	_, err := a.file.ReadAt(p.start, p.offset)
	require(err == nil && native.Uint64(p.start) == id)

	a.claim(id+1, uint64(p.overflow()))
	p.size = (1 + p.overflow()) * a.pageSize

	return p
}

func (a *auditor) claimFreePages(list page) {
	require(list.kind() == freeListPage)

	offset := int64(pageHeaderSize)
	count := list.count()
	if count == 0xffff { // The count is too large for the header, and comes first in the list.
		count = int64(native.Uint64(list.read(offset, pageIDSize)))
		offset += pageIDSize
	}

	ids := list.read(offset, count*pageIDSize)
	for id := range slices.Chunk(ids, pageIDSize) {
		a.claim(native.Uint64(id), 1)
	}
}

// keyOrder checks that the keys of one bucket ascend.
type keyOrder struct {
	last []byte
	// mayRepeat is set after a branch's key, which may come again in its first child.
	mayRepeat bool
	// onlyBuckets is set for the root, where every key names a bucket.
	onlyBuckets bool
}

func (o *keyOrder) check(key []byte, isBranch bool) {
	order := bytes.Compare(o.last, key)
	require(order < 0 || (order == 0 && o.mayRepeat))

	o.last = append(o.last[:0], key...)
	o.mayRepeat = isBranch
}

// walk checks a page's elements and everything under them.
// Their keys and values follow the elements with no space between, which proves that the count is right.
func (a *auditor) walk(p page, depth int, keys *keyOrder) {
	isBranch := p.kind() == branchPage
	require(isBranch || p.kind() == leafPage)

	// Only an inline bucket is ever empty. A count that damage has zeroed leaves its first element behind.
	count := p.count()
	isEmptyInlineBucket := !isBranch && p.size == pageHeaderSize
	require(count > 0 || isEmptyInlineBucket)

	offset := pageHeaderSize + count*elementSize
	for i := range count {
		e := p.element(i, isBranch)
		require(e.keyOffset == offset && e.keySize <= bbolt.MaxKeySize)
		require(isBranch || e.isBucket || !keys.onlyBuckets)
		keys.check(p.read(offset, e.keySize), isBranch)

		valueOffset := offset + e.keySize
		offset = valueOffset + e.valueSize
		require(offset <= p.size)

		switch {
		case isBranch:
			child := a.claimPage(e.child, depth+1)
			a.walk(child, depth+1, keys)
		case e.isBucket:
			root := a.bucketRoot(p, valueOffset, e.valueSize, depth+1)
			a.walk(root, depth+1, new(keyOrder))
		}
	}
}

// bucketRoot returns the root page of a bucket. A small bucket has it inline, inside its parent's page.
func (a *auditor) bucketRoot(parent page, offset, size int64, depth int) page {
	rootID := native.Uint64(parent.read(offset, bucketHeaderSize))
	if rootID != 0 {
		return a.claimPage(rootID, depth)
	}

	require(depth < maxDepth && size <= a.pageSize)
	inline := parent.read(offset+bucketHeaderSize, size-bucketHeaderSize)

	return page{start: inline, size: int64(len(inline))}
}
