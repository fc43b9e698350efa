package storage

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"

	"go.etcd.io/bbolt"

	"a2adesk/core/base/fault"
)

const needsRoomHint = "Nothing has been changed. " +
	"The data folder must be writable, and have room for a second copy of the store."

// newSuffix names the file that is being written to replace the store.
const newSuffix = ".new"

const (
	maxCopyTxBytes = 8 << 20
	// recordOverhead is about what a record takes besides its value.
	recordOverhead = 100
)

// fillFunc writes the contents of a new file. Old is the store's current file, if it has one.
type fillFunc func(old *bbolt.DB, to *copier) error

// copier fills a new file, in transactions of a bounded size.
type copier struct {
	db      *bbolt.DB
	tx      *bbolt.Tx
	txBytes int
	lastRun uint64
}

func (c *copier) put(bucket string, key, value []byte) error {
	c.txBytes += len(value) + recordOverhead
	if c.txBytes > maxCopyTxBytes {
		if err := c.nextTx(); err != nil {
			return err
		}
	}

	return tableOf(c.tx, bucket).put(key, value)
}

func (c *copier) nextTx() (err error) {
	c.txBytes = 0
	if err = c.tx.Commit(); err != nil {
		return err
	}

	c.tx, err = c.db.Begin(true)
	return err
}

// run fills the file, and syncs it once at the end.
func (c *copier) run(old *bbolt.DB, fill fillFunc) (err error) {
	c.db.NoSync = true
	c.tx, err = c.db.Begin(true)
	if err != nil {
		return err
	}

	err = catchPanics(func() error { return errors.Join(initBuckets(c.tx), fill(old, c)) })
	if err != nil {
		if c.tx != nil {
			_ = c.tx.Rollback() // The file is about to be removed.
		}
		return err
	}

	return errors.Join(
		tableOf(c.tx, runsBucket).SetSequence(c.lastRun),
		c.tx.Commit(),
		c.db.Sync(),
	)
}

// rewrite replaces the store's file with a new one. The old file is untouched unless the new one is complete.
// It is then kept at backupPath, or deleted if that is empty.
func (d *database) rewrite(fill fillFunc, backupPath string) error {
	newPath := d.path + newSuffix
	_ = os.Remove(newPath)   // A process that was killed may have left one.
	defer os.Remove(newPath) //nolint:errcheck // If all has gone well, it has been moved.

	if err := d.writeNewFile(newPath, fill); err != nil {
		return err
	}

	d.dbMu.Lock()
	defer d.dbMu.Unlock()

	d.closeDB()
	if err := replaceFile(d.path, newPath, backupPath); err != nil {
		if !d.isOpen {
			return err // Opening the old file again would only lead back here.
		}
		return errors.Join(err, d.openDB())
	}

	err := os.RemoveAll(d.path + repairSuffix)
	syncFolder(filepath.Dir(d.path))

	return errors.Join(err, d.openDB())
}

func (d *database) writeNewFile(path string, fill fillFunc) error {
	db, err := openBolt(path)
	if err != nil {
		return err
	}

	to := &copier{db: db, lastRun: d.lastRun.Load()}
	err = to.run(d.db, fill)

	return errors.Join(err, db.Close())
}

func replaceFile(path, newPath, backupPath string) error {
	if backupPath != "" {
		if err := backUp(path, backupPath); err != nil {
			return err
		}
	}

	return os.Rename(newPath, path)
}

// backUp gives a file a second name, so that the folder has a store even if the process is killed.
// Where there are no hard links, it moves the file instead.
func backUp(path, backupPath string) error {
	if err := os.Link(path, backupPath); err != nil {
		return os.Rename(path, backupPath)
	}

	return nil
}

// syncFolder makes a rename survive a power cut, as the writes that follow it will. Not every system supports it.
func syncFolder(path string) {
	folder, err := os.Open(path)
	if err != nil {
		return
	}

	_ = folder.Sync()
	_ = folder.Close()
}

// eachStored visits every value that is in use, still encoded, with a key that outlasts the old file.
// It also passes the last run's id on to the copier.
func eachStored(old *bbolt.DB, to *copier, visit func(from *table, key, encoded []byte) error) error {
	return old.View(func(tx *bbolt.Tx) error {
		to.lastRun = max(to.lastRun, lastRunID(tx))

		return tx.ForEach(func(name []byte, bucket *bbolt.Bucket) error {
			if string(name) == metaBucket || string(name) == deletedBucket {
				return nil
			}

			from := tableOf(tx, string(name))
			return bucket.ForEach(func(key, encoded []byte) error {
				return visit(from, bytes.Clone(key), encoded)
			})
		})
	})
}

// Compact gives the free space back to the system, and removes every trace of what was deleted.
// Writes wait for it, and reads go on.
func (s *Store) Compact(ctx context.Context) error {
	_, err := s.doContext(ctx, compactFile{})
	return err
}

type compactFile struct{}

func (compactFile) apply(ctx context.Context, o *owner, _ caller) (reply, error) {
	return reply{}, o.db.compact(ctx)
}

func (d *database) compact(ctx context.Context) error {
	d.writeMu.Lock()
	defer d.writeMu.Unlock()
	defer d.updateSize()

	copyAll := func(old *bbolt.DB, to *copier) error {
		return eachStored(old, to, func(from *table, key, encoded []byte) error {
			value, err := from.decodeValue(key, encoded)
			if err != nil {
				return err
			}
			if err := ctx.Err(); err != nil {
				return err
			}

			return to.put(string(from.name), key, value)
		})
	}

	err := d.rewrite(copyAll, "")
	if noMemory := d.explainNoMemory(err); noMemory != nil {
		return noMemory
	}
	if err != nil && !isDamage(err) && ctx.Err() == nil {
		return fault.New(fault.Storage, "The store could not be compacted: %v", err).
			WithCause(err).
			WithHint(needsRoomHint)
	}

	return reportDamage(d.path, err)
}
