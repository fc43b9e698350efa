package storage

import (
	"context"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"a2adesk/core/base/fault"
)

// FileName is the store's name in the data folder.
const FileName = "a2adesk.db"

const (
	// currentFormat is the version of the layout. A change to it needs a migration and a fixture.
	currentFormat = 2

	// lockTimeout is how long another process is given to finish with the store.
	lockTimeout    = 500 * time.Millisecond
	lockRetryDelay = 20 * time.Millisecond
	lockSuffix     = ".lock"

	// runIDLimit keeps a flipped bit from making ids that wrap around.
	runIDLimit = 1 << 48
)

const unrecoverableHint = "Nothing in it could be recovered, and it was left as it is. " +
	"Restore it from a backup, or move it away to start afresh."

var formatKey = []byte("format")

// Open opens the store in a folder, creating both if need be. It migrates an old store, and repairs a damaged one.
func Open(folder string) (*Store, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, fault.New(fault.Storage, "Cannot create the data folder: %v", err).
			WithHint("Set A2ADESK_HOME to a folder that you can write to.")
	}

	path := filepath.Join(folder, FileName)
	s := &Store{path: path, lock: flock.New(path + lockSuffix)}

	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()

	if _, err := s.lock.TryLockContext(ctx, lockRetryDelay); err != nil {
		return nil, s.explainOpen(err)
	}

	err := s.openDB()
	if damage, ok := errors.AsType[damageError](err); ok {
		err = s.repair(damage)
	}
	if err != nil {
		s.closeDB()
		_ = s.lock.Unlock() // The first error is the one to report.
		return nil, s.explainOpen(err)
	}

	_ = os.Remove(path + newSuffix) // A process that was killed while it rewrote the store has left one.

	s.updateSize()
	s.queue = startQueue(s.commit)
	return s, nil
}

func (s *Store) explainOpen(err error) error {
	if known, ok := errors.AsType[*fault.Fault](err); ok {
		return known
	}
	if noMemory := s.explainNoMemory(err); noMemory != nil {
		return noMemory
	}

	if errors.Is(err, bolterrors.ErrTimeout) || errors.Is(err, context.DeadlineExceeded) {
		return fault.New(fault.Storage, "%s is in use by another A2A Desk window or command", s.path).
			WithHint("Close that one, or set A2ADESK_HOME to another folder.")
	}

	hint := needsRoomHint
	if isDamage(err) {
		hint = unrecoverableHint
	}

	return fault.New(fault.Storage, "Cannot open %s: %v", s.path, err).WithHint(hint)
}

// openBolt opens a bbolt file. Any failure but the system's or a timeout counts as damage.
func openBolt(path string) (*bbolt.DB, error) {
	// The file is noted here, because bbolt leaves it open if it panics.
	var file *os.File
	options := &bbolt.Options{
		Timeout:         lockTimeout,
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
func (s *Store) openDB() error {
	err := auditFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		// The file is made under another name, so that a full disk cannot leave half of a store.
		return s.rewrite(leaveEmpty, "")
	}
	if err != nil {
		return err
	}

	db, err := openBolt(s.path)
	if err != nil {
		return err
	}
	s.db = db

	var format int
	check := func(tx *bbolt.Tx) (err error) {
		format, err = s.readFormat(tx)
		if err != nil || format != currentFormat {
			return err
		}

		return s.verify(tx)
	}
	if err := catchPanics(func() error { return db.View(check) }); err != nil {
		return err
	}

	if format != currentFormat {
		return s.rewrite(migrateFrom1, "")
	}

	return nil
}

func leaveEmpty(*bbolt.DB, *copier) error { return nil }

func (s *Store) closeDB() {
	if s.db != nil {
		_ = catchPanics(s.db.Close) // It has no unsaved writes.
	}
}

func (s *Store) readFormat(tx *bbolt.Tx) (int, error) {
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
		return 0, fault.New(fault.Storage, tooNew, s.path, format, currentFormat).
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

	return last
}

// verify reads all that the program needs to start. Damage to a run's entries shows only when they are read.
func (s *Store) verify(tx *bbolt.Tx) error {
	if _, err := os.Stat(s.path + repairSuffix); err == nil {
		return damageError{errors.New("a part of it could not be read")}
	}

	last := max(s.lastRun.Load(), lastRunID(tx))
	s.lastRun.Store(last)

	return tx.ForEach(func(name []byte, _ *bbolt.Bucket) error {
		switch string(name) {
		case metaBucket, setupsBucket, entriesBucket, cachesBucket, deletedBucket:
			return nil
		default:
			// Visiting a record checks it.
			return tableOf(tx, string(name)).each(nil, func(_, _ []byte) bool { return true })
		}
	})
}
