package storage

import (
	"bytes"
	"maps"
	"slices"

	"go.etcd.io/bbolt"

	"a2adesk/core/base/kv"
)

// kvBucketPrefix starts the stored name of each key-value bucket. It is a part of the file's format.
const kvBucketPrefix = "shelf/"

// Bucket returns the key-value bucket with a name. It is created by the first write.
func (s *Store) Bucket(name string) kv.Bucket {
	return kvBucket{store: s, name: kvBucketPrefix + name}
}

type kvBucket struct {
	store *Store
	name  string
}

func (b kvBucket) Get(key string) (value []byte, err error) {
	err = b.store.view(func(tx *bbolt.Tx) error {
		stored, err := tableOf(tx, b.name).get([]byte(key))
		value = bytes.Clone(stored)
		return err
	})

	return value, err
}

func (b kvBucket) Put(key string, value []byte) error {
	return b.PutAll(map[string][]byte{key: value})
}

// PutAll writes many values in one transaction.
func (b kvBucket) PutAll(values map[string][]byte) error {
	keys := slices.Sorted(maps.Keys(values)) // Out of order, each key would move the rest of its page.

	return b.updateEach(keys, func(t *table, key string) error {
		return t.put([]byte(key), values[key])
	})
}

func (b kvBucket) Delete(keys ...string) error {
	return b.updateEach(keys, func(t *table, key string) error {
		return t.deleteWithTombstone([]byte(key))
	})
}

// updateEach applies a change to each key, in one transaction.
func (b kvBucket) updateEach(keys []string, change func(t *table, key string) error) error {
	return b.store.update(func(tx *bbolt.Tx) error {
		t := tableOf(tx, b.name)
		for _, key := range keys {
			if err := change(t, key); err != nil {
				return err
			}
		}

		return nil
	})
}

func (b kvBucket) Keys(prefix string) (keys []string, err error) {
	prefixBytes := []byte(prefix)

	err = b.store.view(func(tx *bbolt.Tx) error {
		return tableOf(tx, b.name).each(prefixBytes, func(key, _ []byte) bool {
			if !bytes.HasPrefix(key, prefixBytes) {
				return false
			}

			keys = append(keys, string(key))
			return true
		})
	})

	return keys, err
}
