package storage

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"reflect"
	"testing"

	"go.etcd.io/bbolt"
	"pgregory.net/rapid"
)

// downgrade writes a store again in format 1.
func downgrade(t rapid.TB, folder string) {
	t.Helper()
	older := pathIn(folder) + ".1"
	edit(t, pathIn(folder), func(from *bbolt.Tx) error {
		edit(t, older, func(to *bbolt.Tx) error {
			must(t, initBuckets(to))
			for _, name := range []string{runsBucket, setupsBucket, entriesBucket, kvBucketPrefix + "agents"} {
				bucket := tableOf(to, name)
				must(t, bucket.create())
				must(t, tableOf(from, name).each(nil, func(key, value []byte) bool {
					return bucket.Put(key, binary.BigEndian.AppendUint32(bytes.Clone(value), crc32.Checksum(value, crcTable))) == nil
				}))
			}
			return tableOf(to, metaBucket).Put(formatKey, []byte("1"))
		})

		return nil
	})

	must(t, os.Rename(older, pathIn(folder)))
}

func TestOneBadRecordDoesNotStopAMigration(t *testing.T) {
	folder := t.TempDir()
	want := fill(t, folder, 1)
	downgrade(t, folder)
	spoilt := bytes.ReplaceAll(read(t, pathIn(folder)), []byte(want.Agents["agent 7"]), bytes.Repeat([]byte("x"), 100))
	must(t, os.WriteFile(pathIn(folder), spoilt, 0o600))
	s := open(t, folder)
	defer s.Close()

	delete(want.Agents, "agent 7")
	if s.Repaired() == nil || !reflect.DeepEqual(contentsOf(t, s), want) {
		t.Errorf("more was lost than the record: %v", s.Repaired())
	}
}

func TestAStoreThatWronglySaysFormat1IsNotMigrated(t *testing.T) {
	folder := t.TempDir()
	want := fill(t, folder, 1)
	edit(t, pathIn(folder), func(tx *bbolt.Tx) error { return tableOf(tx, metaBucket).Put(formatKey, []byte("1")) })
	s := open(t, folder)
	defer s.Close()

	if s.Repaired() == nil || !reflect.DeepEqual(contentsOf(t, s), want) {
		t.Error("it was not repaired")
	}
}
