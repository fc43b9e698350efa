package storage

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"go.etcd.io/bbolt"

	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// WriteTapped is described at run.Journal.
func (s *Store) WriteTapped(batches []run.Batch) (refused []run.ID, err error) {
	op := writeRuns{Writes: make([]runWrite, len(batches))}
	setups := map[*run.Setup][]byte{}

	for i := range batches {
		op.Writes[i], err = encodeBatch(&batches[i], setups)
		if err != nil {
			return nil, err
		}
	}

	written, err := s.do(op)
	return written.Refused, err
}

// write stores the next part of a tapped run, which moves it into its pack or out of it if need be.
func (ps *packs) write(write *runWrite) error {
	p, err := ps.of(write.ID)
	if err != nil {
		return err
	}

	stored := &p.slots[byte(write.ID)]
	isRepeat := stored.entries == write.First+len(write.Entries) && bytes.Equal(stored.summary, write.Summary)
	if isRepeat && len(write.Entries) > 0 {
		return nil
	}
	if stored.entries != write.First || (write.First == 0 && write.Setup == nil) {
		return errNotContiguous
	}

	size := stored.size + len(write.Setup)
	for i := range write.Entries {
		size += typicalEntryHeader + len(write.Entries[i].Raw)
	}

	if write.IsLive || size > maxPackedBytes {
		err = ps.writeLoose(p, write)
	} else {
		err = ps.writePacked(p, write)
	}

	stored.summary = write.Summary
	stored.entries += len(write.Entries)
	stored.size = size
	stored.task = write.Task
	p.isChanged = true

	return err
}

func (ps *packs) writeLoose(p *pack, write *runWrite) error {
	if p.slots[byte(write.ID)].segment == loose {
		return ps.db.writeBody(ps.tx, write)
	}

	packed, err := ps.takeBody(p, write.ID)
	if err != nil {
		return err
	}

	earlier, err := parseEntries(string(packed.entries))
	if err != nil {
		return err
	}

	whole := *write
	whole.First = 0
	whole.Entries = slices.Concat(earlier, write.Entries)
	if whole.Setup == nil {
		whole.Setup = packed.setup
	}

	return ps.db.writeBody(ps.tx, &whole)
}

func (ps *packs) writePacked(p *pack, write *runWrite) error {
	whole, err := ps.takeBody(p, write.ID)
	if err != nil {
		return err
	}

	if write.Setup != nil {
		whole.setup = write.Setup
	}

	ps.db.scratch = appendEntries(append(ps.db.scratch[:0], whole.entries...), write.Entries)
	whole.entries = ps.db.scratch

	if !write.KeepsCaches {
		whole.caches = nil
	}
	for name, pieces := range write.Caches {
		if whole.caches == nil {
			whole.caches = map[run.Cache][]byte{}
		}
		whole.caches[name] = []byte(strings.Join(pieces, ""))
	}

	return ps.putBody(p, write.ID, whole.encode())
}

func appendEntries(out []byte, entries []timeline.Entry) []byte {
	for i := range entries {
		out = append(appendEntryHeader(out, &entries[i]), entries[i].Raw...)
	}

	return out
}

// takeBody removes a run's body from wherever it is. A loose one comes without its caches, and a new run's is empty.
func (ps *packs) takeBody(p *pack, id run.ID) (taken body, err error) {
	stored := &p.slots[byte(id)]

	switch {
	case stored.summary == nil:
		return taken, nil

	case stored.segment == loose:
		taken, err = readLooseBody(ps.tx, id)
		return taken, errors.Join(err, deleteBody(ps.tx, id))

	default:
		taken, err = ps.bodyIn(p, id)
		return taken, errors.Join(err, ps.removePacked(p, id))
	}
}

func readLooseBody(tx *bbolt.Tx, id run.ID) (read body, err error) {
	setup, err := tableOf(tx, setupsBucket).get(runKey(id))
	if err != nil {
		return read, err
	}

	read.setup = bytes.Clone(setup)

	readErr := tableOf(tx, entriesBucket).each(runKey(id), func(key, block []byte) bool {
		if runIDOf(key) != id {
			return false
		}

		read.entries, err = decompress(block, read.entries)
		return err == nil
	})

	return read, errors.Join(readErr, err)
}

func (ps *packs) removePacked(p *pack, id run.ID) error {
	stored := &p.slots[byte(id)]

	bodies, err := ps.segmentIn(p, stored.segment)
	if err != nil {
		return err
	}

	bodies.size -= len(bodies.segment[byte(id)])
	bodies.segment[byte(id)] = nil
	bodies.isChanged = true
	stored.segment = loose

	return nil
}

// putBody adds a body to the pack's last segment, or to a new one if that is full.
func (ps *packs) putBody(p *pack, id run.ID, encoded []byte) error {
	bodies, err := ps.segmentIn(p, p.lastSegment)
	if err == nil && bodies.size >= segmentBytes {
		p.lastSegment++
		bodies, err = ps.segmentIn(p, p.lastSegment)
	}
	if err != nil {
		return err
	}

	bodies.segment[byte(id)] = encoded
	bodies.size += len(encoded)
	bodies.isChanged = true
	p.slots[byte(id)].segment = p.lastSegment

	return nil
}

// remove takes a run out of its pack, if it is in one. A loose body is for the caller to delete.
func (ps *packs) remove(id run.ID) error {
	p, err := ps.of(id)
	if err != nil || p.slots[byte(id)].summary == nil {
		return err
	}

	if p.slots[byte(id)].segment != loose {
		err = ps.removePacked(p, id)
	}

	p.slots[byte(id)] = slot{}
	p.isChanged = true

	return err
}

// flush stores the packs that have changed, and forgets them all.
func (ps *packs) flush() (err error) {
	slices.SortFunc(ps.open, func(a, b *pack) int { return int(a.first) - int(b.first) })

	for _, p := range ps.open {
		if p.isChanged {
			err = errors.Join(err, ps.store(p))
		}
	}

	ps.open = nil
	return err
}

func (ps *packs) store(p *pack) error {
	scratch := &ps.db.scratch
	key := runKey(p.first)

	*scratch = p.slots.encode((*scratch)[:0])
	err := ps.putOrDelete(packSummariesBucket, key, compressBytes(*scratch))
	err = errors.Join(err, ps.putOrDelete(packTasksBucket, key, p.slots.encodeTasks()))

	for number, bodies := range p.segments {
		if bodies.isChanged {
			*scratch = bodies.segment.encode((*scratch)[:0])
			err = errors.Join(err, ps.putOrDelete(packBodiesBucket, segmentKey(p.first, number), compressBytes(*scratch)))
		}
	}

	return err
}

func (ps *packs) putOrDelete(bucket string, key, value []byte) error {
	if len(value) == 0 {
		return tableOf(ps.tx, bucket).deleteWithTombstone(key)
	}

	ps.db.noteTransfer(max(len(value), minTransferBytes))
	return tableOf(ps.tx, bucket).put(key, value)
}

// compressBytes returns nil for nothing.
func compressBytes(plain []byte) []byte {
	if len(plain) == 0 {
		return nil
	}

	return zstdEncoder().EncodeAll(plain, nil)
}
