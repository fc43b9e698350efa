// Package kv defines the key-value interfaces through which the core stores small records.
package kv

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// Map is a durable map. A write is on disk when it returns.
type Map interface {
	// Get returns nil for a key that is not there.
	Get(key string) ([]byte, error)
	Put(key string, value []byte) error
	// Delete removes the given keys, whether or not they are there.
	Delete(keys ...string) error
}

// Bucket is a Map that can be listed.
type Bucket interface {
	Map
	// Keys lists the keys with a prefix, in order.
	Keys(prefix string) ([]string, error)
}

// Records stores records of one type in a bucket, as JSON.
type Records[T any] struct{ Bucket }

// Load reads a record. For a missing key it returns the zero record.
func (r Records[T]) Load(key string) (record T, found bool, err error) {
	return Load[T](r, key)
}

// Load reads a record that is stored as JSON.
func Load[T any](from Map, key string) (record T, found bool, err error) {
	data, err := from.Get(key)
	if data == nil || err != nil {
		return record, false, err
	}

	if err := json.Unmarshal(data, &record); err != nil {
		return record, false, fmt.Errorf("the stored record %q is damaged: %w", key, err)
	}
	return record, true, nil
}

// Save stores a record.
func (r Records[T]) Save(key string, record T) error {
	return Save(r, key, record)
}

// Save stores a record as JSON.
func Save[T any](to Map, key string, record T) error {
	data, err := Marshal(record)
	if err != nil {
		return err
	}
	return to.Put(key, data)
}

// All returns the records whose keys have a prefix, in the order of their keys.
func (r Records[T]) All(prefix string) ([]T, error) {
	keys, err := r.Keys(prefix)
	records := make([]T, len(keys))
	if err != nil {
		return records, err
	}

	for i, key := range keys {
		records[i], _, err = r.Load(key)
		if err != nil {
			return records, err
		}
	}
	return records, nil
}

// Marshal encodes a record without escaping <, > and &, so that any JSON inside it stays as it was written.
func Marshal[T any](record T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(record)
	return bytes.TrimSpace(out.Bytes()), err
}

// locker is a bucket that other processes write to as well.
type locker interface {
	Lock(reload func() error) (unlock func(), err error)
}

// Lock makes other processes wait at their own Lock of a bucket, so that a change which starts from a copy in memory
// loses none of theirs. If they have written since the last Lock, it first calls reload. It does not keep out other
// goroutines.
func Lock(bucket Bucket, reload func() error) (unlock func(), err error) {
	if shared, ok := bucket.(locker); ok {
		return shared.Lock(reload)
	}

	return func() {}, nil
}
