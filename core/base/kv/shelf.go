// Package kv is how the core keeps small records without knowing where.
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

// Records keeps records of one type on a shelf, as JSON.
type Records[T any] struct{ Bucket }

// Load returns the zero record for a key that is not there.
func (s Records[T]) Load(key string) (record T, found bool, err error) { return Load[T](s, key) }

// Load reads a record that is kept as JSON.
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
func (s Records[T]) Save(key string, record T) error { return Save(s, key, record) }

// Save keeps a record as JSON.
func Save[T any](to Map, key string, record T) error {
	data, err := Marshal(record)
	if err != nil {
		return err
	}
	return to.Put(key, data)
}

// All returns the records whose keys have a prefix, in the order of their keys.
func (s Records[T]) All(prefix string) ([]T, error) {
	keys, err := s.Keys(prefix)
	records := make([]T, len(keys))
	for i := 0; i < len(keys) && err == nil; i++ {
		records[i], _, err = s.Load(keys[i])
	}
	return records, err
}

// Marshal encodes a record without respelling the <, > and & in the JSON that it holds.
func Marshal[T any](record T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(record)
	return bytes.TrimSpace(out.Bytes()), err
}
