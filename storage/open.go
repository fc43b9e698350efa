package storage

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"strconv"
	"syscall"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"a2adesk/core/base/fault"
)

// FileName is the store's name in the data folder.
const FileName = "a2adesk.db"

const (
	// currentFormat is the version of the layout. A change to it needs a migration and a fixture.
	currentFormat = 2

	// boltLockTimeout is how long a process that was killed is given to let go of the file.
	boltLockTimeout = 10 * time.Second

	// runIDLimit keeps a flipped bit from making ids that wrap around.
	runIDLimit = 1 << 48
)

const unrecoverableHint = "Nothing in it could be recovered, and it was left as it is. " +
	"Restore it from a backup, or move it away to start afresh."

var formatKey = []byte("format")

// openDatabase opens the file, or creates it. It migrates an old one, and repairs a damaged one.
// The caller holds the store's lock.
func openDatabase(path string) (*database, error) {
	d := &database{path: path}

	err := d.openDB()
	if damage, ok := errors.AsType[damageError](err); ok {
		err = d.repair(damage)
	}
	if err != nil {
		d.closeDB()
		return nil, d.explainOpen(err)
	}

	_ = os.Remove(path + newSuffix) // A process that was killed while it rewrote the store has left one.

	d.updateSize()
	d.isOpen = true

	return d, nil
}

func (d *database) explainOpen(err error) error {
	if known, ok := errors.AsType[*fault.Fault](err); ok {
		return known
	}
	if noMemory := d.explainNoMemory(err); noMemory != nil {
		return noMemory
	}

	if errors.Is(err, bolterrors.ErrTimeout) {
		return unreachableOwnerError(d.path)
	}

	hint := needsRoomHint
	if isDamage(err) {
		hint = unrecoverableHint
	}

	return fault.New(fault.Storage, "Cannot open %s: %v", d.path, err).WithHint(hint)
}

// openBolt opens a bbolt file. Any failure but the system's or a timeout counts as damage.
func openBolt(path string) (*bbolt.DB, error) {
	// The file is noted here, because bbolt leaves it open if it panics.
	var file *os.File
	options := &bbolt.Options{
		Timeout:         boltLockTimeout,
		InitialMmapSize: initialMmapSize(),
		OpenFile: func(name string, flag int, mode fs.FileMode) (*os.File, error) {
			var err error
			file, err = os.OpenFile(name, flag, mode)
			return file, err
		},
	}

	var db *bbolt.DB
	err := catchPanics(func() (err error) {
		db, err = bbolt.Open(path, 0o600, options)
		return err
	})
	if err != nil {
		_ = file.Close() // It may never have been opened.

		_, isSystemError := errors.AsType[syscall.Errno](err)
		if isSystemError || errors.Is(err, bolterrors.ErrTimeout) {
			return nil, err
		}
		return nil, damageError{err}
	}

	db.AllocSize = 1 << 20
	return db, nil
}

// openDB opens the store's file, after creating or migrating it if need be. It checks the format before it writes.
func (d *database) openDB() error {
	err := auditFile(d.path)
	if errors.Is(err, fs.ErrNotExist) {
		// The file is made under another name, so that a full disk cannot leave half of a store.
		return d.rewrite(leaveEmpty, "")
	}
	if err != nil {
		return err
	}

	db, err := openBolt(d.path)
	if err != nil {
		return err
	}
	d.db = db

	var format int
	check := func(tx *bbolt.Tx) (err error) {
		format, err = d.readFormat(tx)
		if err != nil || format != currentFormat {
			return err
		}

		return d.verify(tx)
	}
	if err := catchPanics(func() error { return db.View(check) }); err != nil {
		return err
	}

	if format != currentFormat {
		return d.rewrite(migrateFrom1, "")
	}

	return nil
}

func leaveEmpty(*bbolt.DB, *copier) error { return nil }

func (d *database) closeDB() {
	if d.db != nil {
		_ = catchPanics(d.db.Close) // It has no unsaved writes.
	}
}

func (d *database) readFormat(tx *bbolt.Tx) (int, error) {
	meta := tx.Bucket([]byte(metaBucket))
	if meta == nil {
		return 0, damageError{errors.New("it is not an A2A Desk store")}
	}

	format, err := strconv.Atoi(string(meta.Get(formatKey)))
	if err != nil || format < 1 {
		return 0, damageError{errors.New("it does not say its format")}
	}

	if format > currentFormat {
		const tooNew = "%s has format %d, and this version reads format %d"
		return 0, fault.New(fault.Storage, tooNew, d.path, format, currentFormat).
			WithHint("It was written by a newer A2A Desk and has been left as it is. Upgrade to open it.")
	}

	return format, nil
}

// initBuckets makes a new file an empty store.
func initBuckets(tx *bbolt.Tx) error {
	if err := tableOf(tx, runsBucket).create(); err != nil {
		return err
	}

	return tableOf(tx, metaBucket).putEncoded(formatKey, []byte(strconv.Itoa(currentFormat)))
}

// lastRunID also looks at the last key, because the bucket's sequence has no checksum.
func lastRunID(tx *bbolt.Tx) uint64 {
	runs := tableOf(tx, runsBucket)
	last := runs.Sequence() % runIDLimit

	if key, _ := runs.Cursor().Last(); key != nil {
		last = max(last, binary.BigEndian.Uint64(key)%runIDLimit)
	}

	if tasks := tableOf(tx, packTasksBucket); tasks.exists() {
		key, encoded := tasks.Cursor().Last()
		if value, _ := tasks.decodeValue(key, encoded); len(value) >= taskBytes {
			last = max(last, uint64(runIDOf(key))+uint64(value[len(value)-taskBytes]))
		}
	}

	return last
}

// verify reads all that the program needs to start. Damage to a run's entries shows only when they are read.
func (d *database) verify(tx *bbolt.Tx) error {
	if _, err := os.Stat(d.path + repairSuffix); err == nil {
		return damageError{errors.New("a part of it could not be read")}
	}

	last := max(d.lastRun.Load(), lastRunID(tx))
	d.lastRun.Store(last)

	return tx.ForEach(func(name []byte, _ *bbolt.Bucket) error {
		switch string(name) {
		case metaBucket, setupsBucket, entriesBucket, cachesBucket, deletedBucket:
			return nil
		case packSummariesBucket, packTasksBucket, packBodiesBucket:
			return nil
		default:
			// Visiting a record checks it.
			return tableOf(tx, string(name)).each(nil, func(_, _ []byte) bool { return true })
		}
	})
}
