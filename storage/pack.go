package storage

// A tap may record thousands of runs a second, for hours. Were each to have its own records, writing them would cost
// more than passing their calls on, and every start would have to check their pages. So the runs whose ids are in one
// range share a pack: one record of their summaries, one of their tasks, and a few segments of their bodies.
// A run that is live or large has its body loose instead, in the buckets where other runs have theirs.

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
	"sync"

	"go.etcd.io/bbolt"

	"a2adesk/core/base/frozen"
	"a2adesk/core/run"
)

// The buckets of the packs. A pack's key is that of the lowest id that it can have.
const (
	packSummariesBucket = "tapped-runs"
	packTasksBucket     = "tapped-tasks"
	packBodiesBucket    = "tapped-bodies"
)

const (
	// packSize is how many ids a pack covers. The last byte of an id is its place in the pack.
	packSize = 256
	// maxPackedBytes is the size of the largest body that is packed.
	maxPackedBytes = 64 << 10
	// segmentBytes is the size at which a segment takes no more bodies.
	segmentBytes = 256 << 10

	// taskBytes is what each run takes in the record of tasks: its place, and the hash of its task.
	taskBytes = 5

	// loose is the segment of a run whose body is in none.
	loose = 0
)

var errBadPack = damageError{errors.New("a pack of tapped runs cannot be read")}

func packOf(id run.ID) run.ID { return id - id%packSize }

func segmentKey(pack run.ID, segment int) []byte { return blockKey(pack, segment) }

// hashTask is zero for a run with no task.
func hashTask(address, taskID string) uint32 {
	if taskID == "" {
		return 0
	}

	return crc32.Checksum([]byte(address+" "+taskID), crcTable)
}

// slot is what a pack's record of summaries has of one run.
type slot struct {
	// summary is JSON. It is nil if there is no such run.
	summary []byte
	entries int
	// size is about the bytes of its setup and its entries, before compression.
	size    int
	segment int
	task    uint32
}

type slots [packSize]slot

func (s *slots) encode(out []byte) []byte {
	for place := range s {
		if each := &s[place]; each.summary != nil {
			out = append(out, byte(place))
			for _, number := range [...]int{each.entries, each.size, each.segment, int(each.task)} {
				out = binary.AppendUvarint(out, uint64(number))
			}
			out = appendField(out, each.summary)
		}
	}

	return out
}

func (s *slots) encodeTasks() (out []byte) {
	for place := range s {
		if s[place].summary != nil {
			out = binary.BigEndian.AppendUint32(append(out, byte(place)), s[place].task)
		}
	}

	return out
}

func decodeSlots(data []byte) (*slots, error) {
	decoded := new(slots)

	in := fields{rest: data}
	for in.hasMore() {
		place := in.byte()
		decoded[place] = slot{
			entries: in.number(),
			size:    in.number(),
			segment: in.number(),
			task:    uint32(in.number()),
			summary: in.field(),
		}
	}

	return decoded, in.err
}

// segment has the encoded bodies of some of a pack's runs, by their places.
type segment [packSize][]byte

func (s *segment) encode(out []byte) []byte {
	for place, encoded := range s {
		if encoded != nil {
			out = appendField(append(out, byte(place)), encoded)
		}
	}

	return out
}

func decodeSegment(data []byte) (*segment, error) {
	decoded := new(segment)

	in := fields{rest: data}
	for in.hasMore() {
		place := in.byte()
		decoded[place] = in.field()
	}

	return decoded, in.err
}

// body is all that is stored of a run besides its summary. None of it is compressed.
type body struct {
	setup []byte
	// entries is in the form of a block.
	entries []byte
	caches  map[run.Cache][]byte
}

func (b body) encode() []byte {
	out := make([]byte, 0, len(b.setup)+len(b.entries)+2*binary.MaxVarintLen32)
	out = appendField(appendField(out, b.setup), b.entries)

	for name, cache := range b.caches {
		out = appendField(appendField(out, []byte(name)), cache)
	}

	return out
}

func decodeBody(data []byte) (body, error) {
	in := fields{rest: data}

	decoded := body{setup: in.field(), entries: in.field(), caches: map[run.Cache][]byte{}}
	for in.hasMore() {
		name := run.Cache(in.field())
		decoded.caches[name] = in.field()
	}

	return decoded, in.err
}

func appendField(out, field []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(field))), field...)
}

// fields reads varints, and bytes that follow their length. After an error it gives only zeros.
type fields struct {
	rest []byte
	err  error
}

func (f *fields) hasMore() bool { return len(f.rest) > 0 }

func (f *fields) fail() {
	f.rest = nil
	f.err = errBadPack
}

// byte must follow hasMore.
func (f *fields) byte() byte {
	first := f.rest[0]
	f.rest = f.rest[1:]

	return first
}

func (f *fields) number() int {
	number, size := binary.Uvarint(f.rest)
	if size <= 0 || int(number) < 0 {
		f.fail()
		return 0
	}

	f.rest = f.rest[size:]
	return int(number)
}

func (f *fields) field() []byte {
	length := f.number()
	if length > len(f.rest) {
		f.fail()
		return nil
	}

	field := f.rest[:length:length]
	f.rest = f.rest[length:]

	return field
}

// maxUnpacked is how many records an unpacker keeps.
const maxUnpacked = 8

// unpacker decompresses the records of packs. It keeps the last few, since runs are mostly read one after another.
// What it returns outlasts the transaction, and must not be changed.
type unpacker struct {
	mu     sync.Mutex
	latest []unpacked
}

type unpacked struct {
	compressed string
	plain      []byte
}

// read returns nil if there is no such record.
func (u *unpacker) read(tx *bbolt.Tx, bucket string, key []byte) ([]byte, error) {
	compressed, err := tableOf(tx, bucket).get(key)
	if compressed == nil {
		return nil, err
	}

	u.mu.Lock()
	defer u.mu.Unlock()

	for _, known := range u.latest {
		if bytes.Equal(frozen.Bytes(known.compressed), compressed) {
			return known.plain, nil
		}
	}

	plain, err := decompress(compressed, nil)
	if err == nil {
		u.latest = slices.Insert(u.latest[:min(len(u.latest), maxUnpacked-1)], 0, unpacked{string(compressed), plain})
	}

	return plain, err
}
