package storage

import (
	"bytes"
	"maps"
	"slices"

	"go.etcd.io/bbolt"

	"a2adesk/core/base/kv"
)

const shelfPrefix = "shelf/"

// Bucket returns the durable map of a name. Its bucket is made by the first write.
func (s *Store) Bucket(name string) kv.Bucket { return bucketShelf{s, shelfPrefix + name} }

type bucketShelf struct {
	store *Store
	name  string
}

func (b bucketShelf) Get(key string) (value []byte, err error) {
	err = b.store.view(func(tx *bbolt.Tx) (err error) {
		value, err = tableOf(tx, b.name).get([]byte(key))
		value = bytes.Clone(value)
		return err
	})
	return value, err
}

func (b bucketShelf) Put(key string, value []byte) error {
	return b.PutAll(map[string][]byte{key: value})
}

// change applies a change to each key, in one transaction.
func (b bucketShelf) change(keys []string, apply func(t *table, key string) error) error {
	return b.store.update(func(tx *bbolt.Tx) error {
		t := tableOf(tx, b.name)
		for _, key := range keys {
			if err := apply(t, key); err != nil {
				return err
			}
		}
		return nil
	})
}

func (b bucketShelf) PutAll(values map[string][]byte) error {
	inOrder := slices.Sorted(maps.Keys(values)) // Out of order, each would move the rest of its page.
	return b.change(inOrder, func(t *table, key string) error { return t.put([]byte(key), values[key]) })
}

func (b bucketShelf) Delete(keys ...string) error {
	return b.change(keys, func(t *table, key string) error { return t.remove([]byte(key)) })
}

func (b bucketShelf) Keys(prefix string) (keys []string, err error) {
	err = b.store.view(func(tx *bbolt.Tx) error {
		return tableOf(tx, b.name).each([]byte(prefix), func(key, _ []byte) bool {
			if bytes.HasPrefix(key, []byte(prefix)) {
				keys = append(keys, string(key))
			}
			return bytes.HasPrefix(key, []byte(prefix))
		})
	})
	return keys, err
}
