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

// format is the version of the layout. A change to it needs a migration and a fixture.
const format = 2

// FileName is the store's name in the data folder.
const FileName = "a2adesk.db"

// patience is how long another process is given to finish with the store.
const patience = 500 * time.Millisecond

var formatKey = []byte("format")

// Open opens the store in a folder, creating both if need be. It brings an old one up to date, and repairs a damaged one.
func Open(folder string) (*Store, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, fault.New(fault.Storage, "Cannot create the data folder: %v", err).WithHint("Set A2ADESK_HOME to a folder that you can write to.")
	}

	s := &Store{path: filepath.Join(folder, FileName)}
	s.lock = flock.New(s.path + lockSuffix)
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()

	if _, err := s.lock.TryLockContext(ctx, patience/25); err != nil {
		return nil, s.explain(err)
	}

	err := s.connect()
	if why, isDamage := errors.AsType[damage](err); isDamage {
		err = s.repair(why)
	}

	if err != nil {
		s.disconnect()
		_ = s.lock.Unlock() // The first error is the one to report.
		return nil, s.explain(err)
	}

	s.measure()
	s.queue = startQueue(s.commit)
	return s, nil
}

func (s *Store) explain(err error) error {
	if known, ok := errors.AsType[*fault.Fault](err); ok {
		return known
	}

	if errors.Is(err, bolterrors.ErrTimeout) || errors.Is(err, context.DeadlineExceeded) {
		return fault.New(fault.Storage, "%s is in use by another A2A Desk window or command", s.path).
			WithHint("Close that one, or set A2ADESK_HOME to another folder.")
	}

	why := fault.New(fault.Storage, "Cannot open %s: %v", s.path, err)
	if isDamage(err) {
		return why.WithHint("Nothing in it could be recovered, and it was left as it is. Restore it from a backup, or move it away to start afresh.")
	}

	return why.WithHint(needsRoom)
}

// file is one that bbolt has open. If bbolt panics over it, only we can close it.
type file struct{ *os.File }

func (f *file) open(path string) (db *bbolt.DB, err error) {
	// The large map spares a growing file from being remapped, which has to wait for every reader.
	options := &bbolt.Options{Timeout: patience, InitialMmapSize: initialMap, OpenFile: func(name string, flag int, mode fs.FileMode) (_ *os.File, err error) {
		f.File, err = os.OpenFile(name, flag, mode)
		return f.File, err
	}}

	err = guard(func() (err error) { db, err = bbolt.Open(path, 0o600, options); return err })
	if err == nil {
		db.AllocSize = 1 << 20
		return db, nil
	}

	_ = f.Close() // It may never have been opened.
	if _, isSystems := errors.AsType[syscall.Errno](err); !isSystems && !errors.Is(err, bolterrors.ErrTimeout) {
		err = damage{err}
	}

	return nil, err
}

func (s *Store) disconnect() {
	if s.db != nil {
		_ = guard(s.db.Close) // It has only been read.
	}
}

// connect checks the format before it writes anything.
func (s *Store) connect() (err error) {
	if err := auditFile(s.path); errors.Is(err, fs.ErrNotExist) { // It is made aside, so that a full disk leaves no half of one.
		return s.rewrite(func(*bbolt.DB, *copier) error { return nil }, "")
	} else if err != nil {
		return err
	}

	db, err := new(file).open(s.path)
	if err != nil {
		return err
	}

	s.db = db
	var found int
	err = guard(func() error {
		return db.View(func(tx *bbolt.Tx) (err error) {
			found, err = s.formatOf(tx)
			if found == format && err == nil {
				err = s.verify(tx)
			}
			return err
		})
	})

	if err != nil || found == format {
		return err
	}

	return s.rewrite(migrateFrom1, "")
}

func (s *Store) formatOf(tx *bbolt.Tx) (int, error) {
	meta := tx.Bucket([]byte(metaBucket))
	if meta == nil {
		return 0, damage{errors.New("it is not an A2A Desk store")}
	}

	found, err := strconv.Atoi(string(meta.Get(formatKey)))
	if err != nil || found < 1 {
		return 0, damage{errors.New("it does not say its format")}
	}

	if found > format {
		return 0, fault.New(fault.Storage, "%s has format %d, and this version reads format %d", s.path, found, format).
			WithHint("It was written by a newer A2A Desk and has been left as it is. Upgrade to open it.")
	}

	return found, nil
}

func prepare(tx *bbolt.Tx) error {
	meta := tableOf(tx, metaBucket)
	if err := errors.Join(meta.create(), tableOf(tx, runsBucket).create()); err != nil {
		return err
	}
	return meta.Put(formatKey, []byte(strconv.Itoa(format)))
}

// lastRunIn does not rely on the sequence alone, which has no checksum.
func lastRunIn(tx *bbolt.Tx) uint64 {
	runs := tableOf(tx, runsBucket)
	if key, _ := runs.Cursor().Last(); key != nil {
		return max(runs.Sequence()%mostRuns, binary.BigEndian.Uint64(key)%mostRuns)
	}
	return runs.Sequence() % mostRuns
}

// mostRuns keeps a flipped bit from making ids that wrap around.
const mostRuns = 1 << 48

// verify reads all that the program needs to start. Damage to a run's entries shows when they are read.
func (s *Store) verify(tx *bbolt.Tx) error {
	if _, err := os.Stat(s.path + repairSuffix); err == nil {
		return damage{errors.New("a part of it could not be read")}
	}

	s.lastRun.Store(max(s.lastRun.Load(), lastRunIn(tx)))
	return tx.ForEach(func(name []byte, _ *bbolt.Bucket) error {
		switch string(name) {
		case metaBucket, setupsBucket, entriesBucket, cachesBucket, deletedBucket:
			return nil
		}
		return tableOf(tx, string(name)).each(nil, func(_, _ []byte) bool { return true })
	})
}
