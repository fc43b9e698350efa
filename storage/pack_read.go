package storage

import (
	"slices"

	"go.etcd.io/bbolt"

	"a2adesk/core/run"
)

// packs gives one transaction access to the packs. It keeps those that it has read, with any changes to them.
type packs struct {
	db   *database
	tx   *bbolt.Tx
	open []*pack
}

func (d *database) packsIn(tx *bbolt.Tx) *packs { return &packs{db: d, tx: tx} }

type pack struct {
	first run.ID
	slots *slots
	// segments has those that have been read.
	segments    map[int]*openSegment
	lastSegment int
	isChanged   bool
}

type openSegment struct {
	segment   *segment
	size      int
	isChanged bool
}

// maxOpenPacks bounds the memory of a transaction that goes through many.
const maxOpenPacks = 32

// of returns the pack that covers an id, which may be empty. It is valid until the next call.
func (ps *packs) of(id run.ID) (*pack, error) {
	for _, p := range slices.Backward(ps.open) {
		if p.first == packOf(id) {
			return p, nil
		}
	}

	if len(ps.open) == maxOpenPacks {
		if err := ps.flush(); err != nil {
			return nil, err
		}
	}

	data, err := ps.read(packSummariesBucket, runKey(packOf(id)))
	if err != nil {
		return nil, err
	}

	p := &pack{first: packOf(id), segments: map[int]*openSegment{}, lastSegment: loose + 1}
	p.slots, err = decodeSlots(data)
	if err != nil {
		return nil, err
	}

	for place := range p.slots {
		p.lastSegment = max(p.lastSegment, p.slots[place].segment)
	}

	ps.open = append(ps.open, p)
	return p, nil
}

func (ps *packs) read(bucket string, key []byte) ([]byte, error) {
	data, err := ps.db.unpacker.read(ps.tx, bucket, key)
	if data != nil {
		ps.db.noteTransfer(minTransferBytes)
	}

	return data, err
}

// slotOf returns the zero slot for a run that is in no pack.
func (ps *packs) slotOf(id run.ID) (slot, error) {
	p, err := ps.of(id)
	if err != nil {
		return slot{}, err
	}

	return p.slots[byte(id)], nil
}

func (ps *packs) segmentIn(p *pack, number int) (*openSegment, error) {
	if known := p.segments[number]; known != nil {
		return known, nil
	}

	data, err := ps.read(packBodiesBucket, segmentKey(p.first, number))
	if err != nil {
		return nil, err
	}

	decoded, err := decodeSegment(data)
	if err != nil {
		return nil, err
	}

	p.segments[number] = &openSegment{segment: decoded, size: len(data)}
	return p.segments[number], nil
}

func (ps *packs) bodyIn(p *pack, id run.ID) (body, error) {
	bodies, err := ps.segmentIn(p, p.slots[byte(id)].segment)
	if err != nil {
		return body{}, err
	}
	if bodies.segment[byte(id)] == nil {
		return body{}, errIncompleteRun
	}

	return decodeBody(bodies.segment[byte(id)])
}

// bodyOf returns a run's body, if that is in a pack. It outlasts the transaction.
func (ps *packs) bodyOf(id run.ID) (packed body, isPacked bool, err error) {
	p, err := ps.of(id)
	if err != nil || p.slots[byte(id)].segment == loose {
		return packed, false, err
	}

	packed, err = ps.bodyIn(p, id)
	return packed, err == nil, err
}
