package storage

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"go.etcd.io/bbolt"

	"a2adesk/core/base/kv"
)

// The buckets, besides one for each shelf.
const (
	metaBucket    = "meta"
	runsBucket    = "runs"
	setupsBucket  = "setups"
	entriesBucket = "entries"
	cachesBucket  = "caches"
	// deletedBucket keeps a repair from bringing back what the user has deleted.
	deletedBucket = "deleted"
)

// table is a bucket of records. Its Bucket is nil until something has been put in it. What it returns
// lasts as long as its transaction.
type table struct {
	*bbolt.Bucket
	tx   *bbolt.Tx
	name []byte
}

func tableOf(tx *bbolt.Tx, name string) *table {
	return &table{tx.Bucket([]byte(name)), tx, []byte(name)}
}

var errMisplaced = damage{errors.New("a record is not where it belongs")}

// open returns the value of what the bucket holds under a key, or nil for nothing.
func (t *table) open(key, sealed []byte) ([]byte, error) {
	if sealed == nil {
		return nil, nil
	}

	r, err := unseal(sealed)
	if err == nil && (!bytes.Equal(r.bucket, t.name) || !bytes.Equal(r.key, key)) {
		return nil, errMisplaced
	}
	return r.value, err
}

func (t *table) get(key []byte) ([]byte, error) {
	if t.Bucket == nil {
		return nil, nil
	}
	return t.open(key, t.Get(key))
}

func (t *table) create() (err error) {
	if t.Bucket == nil {
		t.Bucket, err = t.tx.CreateBucket(t.name)
	}
	return err
}

func (t *table) put(key, value []byte) error {
	if err := t.create(); err != nil {
		return err
	}
	t.FillPercent = 0.95 // Most keys are only ever added after their neighbours.
	return t.Put(key, record{bucket: t.name, key: key, value: value, written: uint64(t.tx.ID())}.seal())
}

// remove deletes a key, and leaves word of that.
func (t *table) remove(key []byte) error {
	if t.Bucket == nil || t.Get(key) == nil {
		return nil
	}

	deleted := tableOf(t.tx, deletedBucket)
	if err := errors.Join(t.Delete(key), deleted.create()); err != nil {
		return err
	}
	return deleted.Put(slices.Concat(t.name, key), record{bucket: t.name, key: key, written: uint64(t.tx.ID()), deleted: true}.seal())
}

// drop deletes the keys with a prefix.
func (t *table) drop(prefix []byte) error {
	if t.Bucket == nil {
		return nil
	}

	cursor := t.Cursor()
	for key, _ := cursor.Seek(prefix); bytes.HasPrefix(key, prefix); key, _ = cursor.Seek(key) {
		if err := cursor.Delete(); err != nil {
			return err
		}
	}

	return nil
}

// each visits the records in order from a key on, until visit returns false.
func (t *table) each(from []byte, visit func(key, value []byte) bool) error {
	if t.Bucket == nil {
		return nil
	}

	cursor := t.Cursor()
	for key, sealed := cursor.Seek(from); key != nil; key, sealed = cursor.Next() {
		if value, err := t.open(key, sealed); err != nil || !visit(key, value) {
			return err
		}
	}

	return nil
}

func putJSON[T any](t *table, key []byte, value T) error {
	data, err := kv.Marshal(value)
	if err != nil {
		return err
	}
	return t.put(key, data)
}

// getJSON returns the zero value for a key that is not there.
func getJSON[T any](t *table, key []byte) (value T, err error) {
	data, err := t.get(key)
	if data != nil {
		err = json.Unmarshal(data, &value)
	}
	return value, err
}
