package storage

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"go.etcd.io/bbolt"

	"a2adesk/core/base/fault"
)

// database is the open bbolt file, which only the store's owner has. It is safe for concurrent use.
type database struct {
	path     string
	repaired *fault.Fault
	// isOpen is set once the file has been opened, and migrated or repaired if need be.
	isOpen bool
	// scratch is the buffer in which the writer builds blocks.
	scratch  []byte
	unpacker unpacker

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
func reportDamage(path string, err error) error {
	if !isDamage(err) {
		return err
	}

	failure := fault.New(fault.Storage, "%s is damaged: %v", path, err).WithCause(err)
	if markErr := os.WriteFile(path+repairSuffix, nil, 0o600); markErr == nil {
		failure.Hint = "Start A2A Desk again. It then recovers all that can be read, and keeps the damaged file."
	}

	return failure
}

// explain turns the error of a transaction into a fault, if its cause is known.
func (d *database) explain(err error) error {
	if noMemory := d.explainNoMemory(err); noMemory != nil {
		return noMemory
	}

	return reportDamage(d.path, err)
}

func (d *database) view(read func(*bbolt.Tx) error) error {
	d.dbMu.RLock()
	defer d.dbMu.RUnlock()

	err := catchPanics(func() error { return d.db.View(read) })
	return d.explain(err)
}

func (d *database) update(write func(*bbolt.Tx) error) error {
	d.writeMu.Lock()
	defer d.writeMu.Unlock()
	defer d.updateSize()

	err := catchPanics(func() error { return d.db.Update(write) })
	return d.explain(err)
}

func (d *database) updateSize() {
	// This fails for a closed store, which keeps its last size.
	_ = d.view(func(tx *bbolt.Tx) error {
		stats := d.db.Stats()
		freePages := int64(stats.FreePageN + stats.PendingPageN)

		d.totalBytes.Store(tx.Size())
		d.freeBytes.Store(freePages * int64(d.db.Info().PageSize))
		return nil
	})
}

func (d *database) size() size {
	return size{Total: d.totalBytes.Load(), Free: d.freeBytes.Load()}
}

func (d *database) close() error {
	d.writeMu.Lock()
	defer d.writeMu.Unlock()

	return d.db.Close()
}
