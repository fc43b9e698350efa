package kv

import (
	"maps"
	"slices"
)

// Batch is a shelf that holds back what is put on it, since each write waits for the disk.
// Reading it does not show what is held.
type Batch struct {
	Bucket
	held map[string][]byte
}

// NewBatch starts a batch for a shelf.
func NewBatch(s Bucket) *Batch { return &Batch{s, map[string][]byte{}} }

// Put holds a value until Commit.
func (b *Batch) Put(key string, value []byte) error {
	b.held[key] = value
	return nil
}

// Commit writes all that is held, at one go if the shelf can.
func (b *Batch) Commit() error {
	if whole, can := b.Bucket.(interface{ PutAll(map[string][]byte) error }); can && len(b.held) > 0 {
		return whole.PutAll(b.held)
	}

	for key, value := range b.held {
		if err := b.Bucket.Put(key, value); err != nil {
			return err
		}
	}
	return nil
}

// Undo removes the keys that Commit has written, or would have.
func (b *Batch) Undo() error { return b.Delete(slices.Collect(maps.Keys(b.held))...) }
