package storage

import (
	"bytes"
	"encoding/json"
	"errors"

	"go.etcd.io/bbolt"

	"a2adesk/core/base/kv"
	"a2adesk/core/run"
)

// migrateFrom1 reads values that were only followed by their checksum.
func migrateFrom1(old *bbolt.DB, to *copier) error {
	return eachSealed(old, to, func(from *table, key, sealed []byte) error {
		if _, err := unseal(sealed); err == nil {
			return damage{errors.New("it does not have the format that it says")}
		}

		value, err := checked(sealed)
		if err != nil { // It goes across as it is, to be noticed and repaired like any other damage.
			damaged := tableOf(to.tx, string(from.name))
			if err := damaged.create(); err != nil {
				return err
			}
			return damaged.Put(key, bytes.Clone(sealed))
		}

		var summary run.Summary
		if string(from.name) == runsBucket && json.Unmarshal(value, &summary) == nil {
			summary.Stale = true           // It lacks what search and latency need.
			value, _ = kv.Marshal(summary) // It has just been decoded.
		}

		return to.put(string(from.name), key, value)
	})
}
