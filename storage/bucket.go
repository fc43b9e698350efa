package storage

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"sync"

	"go.etcd.io/bbolt"

	"a2adesk/core/base/kv"
)

// kvBucketPrefix starts the stored name of each key-value bucket. It is a part of the file's format.
const kvBucketPrefix = "shelf/"

// Bucket returns the key-value bucket with a name. It is created by the first write.
func (s *Store) Bucket(name string) kv.Bucket {
	return &kvBucket{store: s, name: name, seen: s.opened}
}

type kvBucket struct {
	store *Store
	name  string

	mu sync.Mutex
	// seen is how far Lock has told this bucket's user of the changes.
	seen position
}

func (b *kvBucket) Get(key string) ([]byte, error) {
	read, err := b.store.do(readValue{Bucket: kvBucketPrefix + b.name, Key: []byte(key)})
	if read.Found && read.Data == nil { // An empty value reaches a guest as nil.
		return []byte{}, err
	}

	return read.Data, err
}

func (b *kvBucket) Put(key string, value []byte) error {
	return b.PutAll(map[string][]byte{key: value})
}

// PutAll writes many values in one transaction.
func (b *kvBucket) PutAll(values map[string][]byte) error {
	_, err := b.store.do(writeValues{Bucket: b.name, Put: values})
	return err
}

func (b *kvBucket) Delete(keys ...string) error {
	_, err := b.store.do(writeValues{Bucket: b.name, Delete: keys})
	return err
}

func (b *kvBucket) Keys(prefix string) ([]string, error) {
	read, err := b.store.do(readKeys{Bucket: b.name, Prefix: prefix})
	return read.Keys, err
}

// Lock is described at kv.Lock.
func (b *kvBucket) Lock(reload func() error) (unlock func(), err error) {
	unlock, err = b.store.claims.await("bucket-" + b.name)
	if err != nil {
		return nil, err
	}

	if err := b.reloadIfChanged(reload); err != nil {
		unlock()
		return nil, err
	}

	return unlock, nil
}

func (b *kvBucket) reloadIfChanged(reload func() error) error {
	b.mu.Lock()
	defer b.mu.Unlock()

	read, err := b.store.do(readChanges{Since: b.seen})
	if err != nil {
		return err
	}

	if _, hasChanged := read.Changes.Keys[b.name]; hasChanged {
		if err := reload(); err != nil {
			return err
		}
	}

	b.seen = read.Position
	return nil
}

// readValue reads from any bucket, by its stored name.
type readValue struct {
	Bucket string
	Key    []byte
}

func (op readValue) apply(_ context.Context, o *owner, _ caller) (read reply, err error) {
	err = o.db.view(func(tx *bbolt.Tx) error {
		stored, err := tableOf(tx, op.Bucket).get(op.Key)
		read = reply{Found: stored != nil, Data: bytes.Clone(stored)}
		return err
	})

	return read, err
}

type readKeys struct {
	Bucket string
	Prefix string
}

func (op readKeys) apply(_ context.Context, o *owner, _ caller) (read reply, err error) {
	prefix := []byte(op.Prefix)

	err = o.db.view(func(tx *bbolt.Tx) error {
		return tableOf(tx, kvBucketPrefix+op.Bucket).each(prefix, func(key, _ []byte) bool {
			if !bytes.HasPrefix(key, prefix) {
				return false
			}

			read.Keys = append(read.Keys, string(key))
			return true
		})
	})

	return read, err
}

// writeValues changes some keys in one transaction.
type writeValues struct {
	Bucket string
	Put    map[string][]byte
	Delete []string
}

func (op writeValues) apply(_ context.Context, o *owner, from caller) (reply, error) {
	keys := slices.Sorted(maps.Keys(op.Put)) // Out of order, each key would move the rest of its page.

	err := o.db.update(func(tx *bbolt.Tx) error {
		t := tableOf(tx, kvBucketPrefix+op.Bucket)

		for _, key := range keys {
			if err := t.put([]byte(key), op.Put[key]); err != nil {
				return err
			}
		}
		for _, key := range op.Delete {
			if err := t.deleteWithTombstone([]byte(key)); err != nil {
				return err
			}
		}

		return nil
	})
	if err != nil {
		return reply{}, err
	}

	var changes []change
	for _, key := range append(keys, op.Delete...) {
		changes = append(changes, change{author: from.Author, bucket: op.Bucket, key: key})
	}
	o.changes.add(changes...)

	return reply{}, nil
}
