// Package storage keeps everything that A2A Desk remembers in one bbolt file.
// docs/data.md describes the format.
package storage

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"
	"go.etcd.io/bbolt"

	"a2adesk/core/base/fault"
)

// Store is the open file. It is safe for concurrent use, by one process at a time.
type Store struct {
	path string
	// lock is a separate file, because the store's own is replaced when it is compacted or repaired.
	lock     *flock.Flock
	repaired *fault.Fault
	queue    *queue
	// scratch is the buffer in which the writer builds blocks.
	scratch []byte

	lastRun    atomic.Uint64
	totalBytes atomic.Int64
	freeBytes  atomic.Int64
	// transferred counts the bytes of the blocks read and written since the file's pages were last released.
	transferred atomic.Int64

	// writeMu is held for each write, and for as long as the file is being copied.
	writeMu sync.Mutex
	// dbMu is held exclusively while db is replaced.
	dbMu sync.RWMutex
	db   *bbolt.DB
}

// damageError is an error that a repair can deal with.
type damageError struct{ error }

func isDamage(err error) bool { return errors.As(err, new(damageError)) }

// catchPanics turns the panics and memory faults that a damaged file causes in bbolt into errors.
func catchPanics(work func() error) (err error) {
	previous := debug.SetPanicOnFault(true)
	defer debug.SetPanicOnFault(previous)

	defer func() {
		if cause := recover(); cause != nil {
			err = damageError{fmt.Errorf("%v", cause)}
		}
	}()

	return work()
}

// reportDamage turns damage into a fault, and marks the store for repair when it is next opened.
// Any other error is returned as it is.
func (s *Store) reportDamage(err error) error {
	if !isDamage(err) {
		return err
	}

	failure := fault.New(fault.Storage, "%s is damaged: %v", s.path, err).WithCause(err)
	if markErr := os.WriteFile(s.path+repairSuffix, nil, 0o600); markErr == nil {
		failure.Hint = "Start A2A Desk again. It then recovers all that can be read, and keeps the damaged file."
	}

	return failure
}

// explain turns the error of a transaction into a fault, if its cause is known.
func (s *Store) explain(err error) error {
	if noMemory := s.explainNoMemory(err); noMemory != nil {
		return noMemory
	}

	return s.reportDamage(err)
}

func (s *Store) view(read func(*bbolt.Tx) error) error {
	s.dbMu.RLock()
	defer s.dbMu.RUnlock()

	err := catchPanics(func() error { return s.db.View(read) })
	return s.explain(err)
}

func (s *Store) update(write func(*bbolt.Tx) error) error {
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	defer s.updateSize()

	err := catchPanics(func() error { return s.db.Update(write) })
	return s.explain(err)
}

func (s *Store) updateSize() {
	// This fails for a closed store, which keeps its last size.
	_ = s.view(func(tx *bbolt.Tx) error {
		stats := s.db.Stats()
		freePages := int64(stats.FreePageN + stats.PendingPageN)

		s.totalBytes.Store(tx.Size())
		s.freeBytes.Store(freePages * int64(s.db.Info().PageSize))
		return nil
	})
}

// Size returns the bytes that the store's pages take, and how many of those are free. It never waits.
func (s *Store) Size() (total, free int64) {
	return s.totalBytes.Load(), s.freeBytes.Load()
}

// Repaired describes the repair that was made when the store was opened, or is nil.
func (s *Store) Repaired() *fault.Fault { return s.repaired }

// Close writes what is still queued and closes the file.
func (s *Store) Close() error {
	s.queue.close()

	s.writeMu.Lock()
	defer s.writeMu.Unlock()

	return errors.Join(s.db.Close(), s.lock.Unlock())
}
