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
	// lock is a file of its own, because the store's is replaced when it is compacted or repaired.
	lock     *flock.Flock
	repaired *fault.Fault
	queue    *queue
	// scratch is the writer's.
	scratch []byte

	lastRun    atomic.Uint64
	size, free atomic.Int64

	// writing is held for each write, and for as long as the file is being copied. Swapping is held while db changes.
	writing  sync.Mutex
	swapping sync.RWMutex
	db       *bbolt.DB
}

// damage is an error that a repair can deal with.
type damage struct{ error }

func isDamage(err error) bool { return errors.As(err, new(damage)) }

// guard turns the panics and memory faults with which bbolt meets a damaged file into errors.
func guard(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))

	defer func() {
		if cause := recover(); cause != nil {
			err = damage{fmt.Errorf("%v", cause)}
		}
	}()

	return work()
}

// noticed has any damage repaired when the store is next opened.
func (s *Store) noticed(err error) error {
	if !isDamage(err) {
		return err
	}

	why := fault.New(fault.Storage, "%s is damaged: %v", s.path, err).Because(err)
	if os.WriteFile(s.path+repairSuffix, nil, 0o600) == nil {
		why.Hint = "Start A2A Desk again. It then recovers all that can be read, and keeps the damaged file."
	}
	return why
}

func (s *Store) view(read func(*bbolt.Tx) error) error {
	s.swapping.RLock()
	defer s.swapping.RUnlock()
	return s.noticed(guard(func() error { return s.db.View(read) }))
}

func (s *Store) update(write func(*bbolt.Tx) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	defer s.measure()

	return s.noticed(guard(func() error { return s.db.Update(write) }))
}

func (s *Store) measure() {
	_ = s.view(func(tx *bbolt.Tx) error { // A closed store keeps its last size.
		stats := s.db.Stats()
		s.size.Store(tx.Size())
		s.free.Store(int64(stats.FreePageN+stats.PendingPageN) * int64(s.db.Info().PageSize))
		return nil
	})
}

// Size returns the bytes that the store's pages take, and how many of those are free. It never waits.
func (s *Store) Size() (total, free int64) { return s.size.Load(), s.free.Load() }

// Repaired says what was done, if the store had to be repaired as it was opened.
func (s *Store) Repaired() *fault.Fault { return s.repaired }

// Close writes what is still queued and closes the file.
func (s *Store) Close() error {
	s.queue.close()
	s.writing.Lock()
	defer s.writing.Unlock()

	return errors.Join(s.db.Close(), s.lock.Unlock())
}
