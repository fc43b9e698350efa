package kv

import (
	"maps"
	"slices"
)

// Batch is a Bucket that buffers its writes until Commit, because each write waits for the disk.
// Reads do not see the buffered writes.
type Batch struct {
	Bucket
	pending map[string][]byte
}

// bulkWriter is a bucket that can write many values at once.
type bulkWriter interface {
	PutAll(values map[string][]byte) error
}

// NewBatch starts a batch of writes to a bucket.
func NewBatch(bucket Bucket) *Batch {
	return &Batch{Bucket: bucket, pending: map[string][]byte{}}
}

// Put buffers a value until Commit.
func (b *Batch) Put(key string, value []byte) error {
	b.pending[key] = value
	return nil
}

// Commit writes the buffered values, all at once if the bucket supports that.
func (b *Batch) Commit() error {
	if len(b.pending) == 0 {
		return nil
	}
	if bulk, ok := b.Bucket.(bulkWriter); ok {
		return bulk.PutAll(b.pending)
	}

	for key, value := range b.pending {
		if err := b.Bucket.Put(key, value); err != nil {
			return err
		}
	}
	return nil
}

// Undo deletes every key that was put, whether or not Commit wrote it.
func (b *Batch) Undo() error {
	keys := slices.Collect(maps.Keys(b.pending))
	return b.Delete(keys...)
}
