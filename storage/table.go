package storage

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"go.etcd.io/bbolt"
)

// The bbolt buckets, besides one for each key-value bucket.
const (
	metaBucket    = "meta"
	runsBucket    = "runs"
	setupsBucket  = "setups"
	entriesBucket = "entries"
	cachesBucket  = "caches"
	// deletedBucket holds tombstones, which keep a repair from bringing back what the user has deleted.
	deletedBucket = "deleted"
)

var errMisplaced = damageError{errors.New("a record is not where it belongs")}

// table is a bbolt bucket of records. The values that it returns are valid only during its transaction.
type table struct {
	// Bucket is nil until something has been put in it.
	*bbolt.Bucket
	tx   *bbolt.Tx
	name []byte
}

func tableOf(tx *bbolt.Tx, name string) *table {
	return &table{Bucket: tx.Bucket([]byte(name)), tx: tx, name: []byte(name)}
}

func (t *table) exists() bool { return t.Bucket != nil }

// create makes the bucket if it does not exist.
func (t *table) create() (err error) {
	if t.exists() {
		return nil
	}

	t.Bucket, err = t.tx.CreateBucket(t.name)
	return err
}

// decodeValue checks the record that the bucket holds under a key, and returns its value. It is nil for no record.
func (t *table) decodeValue(key, encoded []byte) ([]byte, error) {
	if encoded == nil {
		return nil, nil
	}

	r, err := decodeRecord(encoded)
	if err != nil {
		return r.value, err
	}
	if !bytes.Equal(r.bucket, t.name) || !bytes.Equal(r.key, key) {
		return nil, errMisplaced
	}

	return r.value, nil
}

func (t *table) get(key []byte) ([]byte, error) {
	if !t.exists() {
		return nil, nil
	}

	return t.decodeValue(key, t.Get(key))
}

func (t *table) put(key, value []byte) error {
	if err := t.create(); err != nil {
		return err
	}

	t.FillPercent = 0.95 // Most keys are added in ascending order.

	r := record{
		bucket: t.name,
		key:    key,
		value:  value,
		txID:   uint64(t.tx.ID()),
	}
	return t.Put(key, r.encode())
}

// putEncoded stores bytes as they are, without making a record of them.
func (t *table) putEncoded(key, encoded []byte) error {
	if err := t.create(); err != nil {
		return err
	}

	return t.Put(key, encoded)
}

func (t *table) deleteWithTombstone(key []byte) error {
	if !t.exists() || t.Get(key) == nil {
		return nil
	}

	if err := t.Delete(key); err != nil {
		return err
	}

	tombstone := record{
		bucket:  t.name,
		key:     key,
		txID:    uint64(t.tx.ID()),
		deleted: true,
	}
	return tableOf(t.tx, deletedBucket).putEncoded(slices.Concat(t.name, key), tombstone.encode())
}

// deletePrefix deletes the keys with a prefix, and leaves no tombstones.
func (t *table) deletePrefix(prefix []byte) error {
	if !t.exists() {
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

// each visits the records in order, starting at a key, until visit returns false.
func (t *table) each(from []byte, visit func(key, value []byte) bool) error {
	if !t.exists() {
		return nil
	}

	cursor := t.Cursor()
	for key, encoded := cursor.Seek(from); key != nil; key, encoded = cursor.Next() {
		value, err := t.decodeValue(key, encoded)
		if err != nil {
			return err
		}
		if !visit(key, value) {
			break
		}
	}

	return nil
}

// getJSON returns the zero value for a key that is not there.
func getJSON[T any](t *table, key []byte) (value T, err error) {
	data, err := t.get(key)
	if data == nil {
		return value, err
	}

	err = json.Unmarshal(data, &value)
	return value, err
}
