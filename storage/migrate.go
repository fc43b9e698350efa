package storage

import (
	"bytes"
	"encoding/json"
	"errors"

	"go.etcd.io/bbolt"

	"a2adesk/core/base/kv"
	"a2adesk/core/run"
)

// migrateFrom1 copies a store of format 1, where a value has a checksum after it and no header.
func migrateFrom1(old *bbolt.DB, to *copier) error {
	return eachStored(old, to, func(from *table, key, encoded []byte) error {
		if _, err := decodeRecord(encoded); err == nil {
			return damageError{errors.New("it does not have the format that it says")}
		}

		bucket := string(from.name)
		value, err := verifyChecksum(encoded)
		if err != nil {
			// It is copied as it is, to be noticed and repaired like any other damage.
			return tableOf(to.tx, bucket).putEncoded(key, bytes.Clone(encoded))
		}

		if bucket == runsBucket {
			value = markStale(value)
		}

		return to.put(bucket, key, value)
	})
}

// markStale has a summary of format 1 rebuilt, since it lacks what search and latency need.
func markStale(summaryJSON []byte) []byte {
	var summary run.Summary
	if err := json.Unmarshal(summaryJSON, &summary); err != nil {
		return summaryJSON
	}

	summary.Stale = true
	marked, _ := kv.Marshal(summary) // It has just been decoded.

	return marked
}
