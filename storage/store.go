// Package storage keeps everything that A2A Desk remembers in one bbolt file.
// docs/data.md describes the format.
package storage

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync/atomic"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"a2adesk/core/fault"
)

// format is the version of the layout. A change to it needs a migration and a fixture.
const format = "1"

// FileName is the store's name in the data folder.
const FileName = "a2adesk.db"

var (
	metaBucket    = []byte("meta")
	runsBucket    = []byte("runs")
	setupsBucket  = []byte("setups")
	entriesBucket = []byte("entries")
	formatKey     = []byte("format")
)

// Store is the open file. It is safe for concurrent use, by one process at a time.
type Store struct {
	db      *bbolt.DB
	lastRun atomic.Uint64
	queue   *queue
}

// Open opens the store in a folder, creating both if need be.
func Open(folder string) (*Store, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, fault.New(fault.Storage, "Cannot create the data folder: %v", err).WithHint("Set A2ADESK_HOME to a folder that you can write to.")
	}
	path := filepath.Join(folder, FileName)
	s := new(Store)
	err := guard(func() (err error) {
		// Without a timeout a second process would wait for ever. The large map spares a growing
		// file from being remapped, which has to wait for every reader.
		s.db, err = bbolt.Open(path, 0o600, &bbolt.Options{Timeout: 500 * time.Millisecond, InitialMmapSize: initialMap})
		if err != nil {
			return err
		}
		return s.prepare()
	})
	if err != nil {
		if s.db != nil {
			_ = s.db.Close() // The first error is the one to report.
		}
		return nil, explainOpen(path, err)
	}
	s.queue = startQueue(s.commit)
	return s, nil
}

func explainOpen(path string, err error) error {
	if known, ok := errors.AsType[*fault.Fault](err); ok {
		return known
	}
	if errors.Is(err, bolterrors.ErrTimeout) {
		return fault.New(fault.Storage, "%s is in use by another A2A Desk window or command", path).
			WithHint("Close that one, or set A2ADESK_HOME to another folder.")
	}
	return fault.New(fault.Storage, "Cannot open %s: %v", path, err).
		WithHint("The file was left as it is. Restore it from a backup, or move it away to start afresh.")
}

// prepare checks the format before it writes anything.
func (s *Store) prepare() error {
	isNew := false
	err := s.db.View(func(tx *bbolt.Tx) error {
		if first, _ := tx.Cursor().First(); first == nil {
			isNew = true
			return nil
		}
		meta := tx.Bucket(metaBucket)
		if meta == nil {
			return errors.New("it is not an A2A Desk store")
		}
		if found := string(meta.Get(formatKey)); found != format {
			return fault.New(fault.Storage, "%s has format %s, and this version reads format %s", s.db.Path(), found, format).
				WithHint("It was written by a newer A2A Desk and has been left as it is. Upgrade to open it.")
		}
		s.lastRun.Store(tx.Bucket(runsBucket).Sequence())
		return nil
	})
	if err != nil || !isNew {
		return err
	}
	return s.db.Update(func(tx *bbolt.Tx) error {
		for _, name := range [][]byte{metaBucket, runsBucket, setupsBucket, entriesBucket} {
			if _, err := tx.CreateBucket(name); err != nil {
				return err
			}
		}
		return tx.Bucket(metaBucket).Put(formatKey, []byte(format))
	})
}

// guard turns the panics and memory faults with which bbolt meets a damaged file into errors.
func guard(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the store is damaged (%v)", cause)
		}
	}()
	return work()
}

func (s *Store) view(read func(*bbolt.Tx) error) error {
	return guard(func() error { return s.db.View(read) })
}

func (s *Store) update(write func(*bbolt.Tx) error) error {
	return guard(func() error { return s.db.Update(write) })
}

// Size returns the bytes that the store's pages take.
func (s *Store) Size() (size int64) {
	_ = s.view(func(tx *bbolt.Tx) error { // A closed store has no size to show.
		size = tx.Size()
		return nil
	})
	return size
}

// Close writes what is still queued and closes the file.
func (s *Store) Close() error {
	s.queue.close()
	return s.db.Close()
}
