package storage

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"go.etcd.io/bbolt"

	"a2adesk/core/base/fault"
)

const needsRoom = "Nothing has been changed. The data folder must be writable, and have room for a second copy of the store."

// copier fills a new file, in transactions of a bounded size.
type copier struct {
	db      *bbolt.DB
	tx      *bbolt.Tx
	pending int
	lastRun uint64
}

func (c *copier) put(bucket string, key, value []byte) (err error) {
	c.pending += len(value) + 100
	if c.pending > queueBytes {
		c.pending, err = 0, c.tx.Commit()
		if err == nil {
			c.tx, err = c.db.Begin(true)
		}
		if err != nil {
			return err
		}
	}

	return tableOf(c.tx, bucket).put(key, value)
}

// rewrite puts a new file in the place of the store's, which is untouched unless all has gone well. It is
// then gone, unless there is a path to keep it under.
func (s *Store) rewrite(fill func(old *bbolt.DB, to *copier) error, keepAs string) error {
	fresh := s.path + ".new"
	_ = os.Remove(fresh)   // One may be left from a kill.
	defer os.Remove(fresh) //nolint:errcheck // If all has gone well, it has been moved.

	db, err := new(file).open(fresh)
	if err != nil {
		return err
	}

	to := &copier{db: db, lastRun: s.lastRun.Load()}
	db.NoSync = true
	to.tx, err = db.Begin(true)
	if err == nil {
		err = guard(func() error { return errors.Join(prepare(to.tx), fill(s.db, to)) })
	}

	if err == nil {
		err = errors.Join(tableOf(to.tx, runsBucket).SetSequence(to.lastRun), to.tx.Commit(), db.Sync())
	} else if to.tx != nil {
		_ = to.tx.Rollback() // The file is about to be removed.
	}

	if err = errors.Join(err, db.Close()); err != nil {
		return err
	}

	s.swapping.Lock()
	defer s.swapping.Unlock()

	s.disconnect()
	if keepAs != "" {
		err = keep(s.path, keepAs)
	}
	if err == nil {
		err = os.Rename(fresh, s.path)
	}

	if err == nil {
		err = os.RemoveAll(s.path + repairSuffix)
		syncFolder(filepath.Dir(s.path))
	} else if s.queue == nil { // It is being opened, and to connect would only lead here again.
		return err
	}

	return errors.Join(err, s.connect())
}

// keep gives a file a second name, so that no kill can leave the folder without a store. Where there are no links, it moves it.
func keep(path, as string) error {
	if os.Link(path, as) == nil {
		return nil
	}
	return os.Rename(path, as)
}

// syncFolder has a change of name outlast a power cut, as the writes that follow it will. Not every system can.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

// eachSealed visits every value that is in use, with a key that outlasts the old file.
func eachSealed(old *bbolt.DB, to *copier, visit func(from *table, key, sealed []byte) error) error {
	return old.View(func(tx *bbolt.Tx) error {
		to.lastRun = max(to.lastRun, lastRunIn(tx))
		return tx.ForEach(func(name []byte, bucket *bbolt.Bucket) error {
			if string(name) == metaBucket || string(name) == deletedBucket {
				return nil
			}
			from := tableOf(tx, string(name))
			return bucket.ForEach(func(key, sealed []byte) error { return visit(from, bytes.Clone(key), sealed) })
		})
	})
}

// Compact gives the free space back to the system, with all trace of what was deleted. Writes wait for it, and reads go on.
func (s *Store) Compact(ctx context.Context) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	defer s.measure()

	err := s.rewrite(func(old *bbolt.DB, to *copier) error {
		return eachSealed(old, to, func(from *table, key, sealed []byte) error {
			value, err := from.open(key, sealed)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			return to.put(string(from.name), key, value)
		})
	}, "")

	if err != nil && !isDamage(err) && ctx.Err() == nil {
		return fault.New(fault.Storage, "The store could not be compacted: %v", err).Because(err).WithHint(needsRoom)
	}

	return s.noticed(err)
}
