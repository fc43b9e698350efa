// Package storage keeps everything that A2A Desk remembers in one bbolt file, for any number of processes at once.
// docs/data.md describes the format.
//
// Only one process can have the file open. That one is the owner, and the others are its guests. Each use of the
// file is an operation, which the owner applies, whether it is its own or has come over its socket. When the owner
// goes, the first guest to need the file becomes the next, and whatever was not answered is repeated.
package storage

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"a2adesk/core/base/fault"
)

const (
	// lockSuffix names the file that the owner locks. The store's own is replaced when it is compacted or repaired.
	lockSuffix     = ".lock"
	lockRetryDelay = 20 * time.Millisecond

	// successorClaim is held by a process that has asked the owner to resign, so that no other takes its place.
	successorClaim = "successor"
)

// errOwnerGone means that an operation must be repeated, and may have been applied already.
var errOwnerGone = errors.New("the store's owner has gone")

// Store is one process's access to the store. It is safe for concurrent use.
type Store struct {
	path   string
	shared sharedFolder
	// author tells this process's changes from the others'.
	author uint64
	queue  *queue
	claims *claims
	guest  guest
	lost   lostIDs

	// opened is where the changes stood at the start, and followed is how far AwaitChanges has reported them.
	opened   position
	followed position

	size     atomic.Pointer[size]
	repaired atomic.Pointer[fault.Fault]
	// isKeeping is set once this process has taken over, and will not resign for another.
	isKeeping atomic.Bool

	// roleMu is held while this process becomes the owner, or ceases to be.
	roleMu   sync.Mutex
	isClosed bool
	// owner is nil while this process is a guest.
	owner atomic.Pointer[owner]
}

// Open opens the store in a folder, creating both if need be. It migrates an old store, and repairs a damaged one.
// If another process has the store, it joins that one.
func Open(folder string) (*Store, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, fault.New(fault.Storage, "Cannot create the data folder: %v", err).
			WithHint("Set A2ADESK_HOME to a folder that you can write to.")
	}

	shared := sharedFolderIn(folder)
	s := &Store{
		path:   filepath.Join(folder, FileName),
		shared: shared,
		author: rand.Uint64(),
		claims: newClaims(shared),
	}
	s.guest.shared = shared
	s.queue = startQueue(s.commit)

	first, err := s.do(readPosition{})
	if err != nil {
		_ = s.Close() // The first error is the one to report.
		return nil, err
	}

	s.opened = first.Position
	s.followed = first.Position

	return s, nil
}

func (s *Store) do(op operation) (reply, error) { return s.doContext(context.Background(), op) }

// doContext has an operation applied by whichever process is the owner, or comes to be.
func (s *Store) doContext(ctx context.Context, op operation) (reply, error) {
	req := request{Operation: op, From: caller{Author: s.author}}

	var waited time.Duration
	for {
		answer, err := s.attempt(ctx, req)

		switch {
		case errors.Is(err, errOwnerGone):
			req.From.IsRepeat = true
			waited = 0
		case !errors.Is(err, errNobodyListens):
			s.noteSize(answer.Size)
			return answer, err
		case waited >= silenceLimit:
			return reply{}, unreachableOwnerError(s.path)
		default:
			// An owner takes the lock shortly before it listens, and lets go of it just after it has stopped.
			delay := min(waited+time.Millisecond, lockRetryDelay)
			time.Sleep(delay)
			waited += delay
		}

		if err := ctx.Err(); err != nil {
			return reply{}, err
		}
	}
}

func (s *Store) attempt(ctx context.Context, req request) (reply, error) {
	if o := s.owner.Load(); o != nil {
		return o.perform(ctx, req)
	}

	if idle := s.guest.takeIdle(); idle != nil {
		return s.guest.ask(ctx, idle, req)
	}

	o, err := s.tryToOwn()
	if err != nil {
		return reply{}, err
	}
	if o != nil {
		return o.perform(ctx, req)
	}

	connected, err := s.guest.connect()
	if err != nil {
		return reply{}, err
	}

	return s.guest.ask(ctx, connected, req)
}

// tryToOwn returns nil if another process is the owner, or is about to be.
func (s *Store) tryToOwn() (*owner, error) {
	s.roleMu.Lock()
	defer s.roleMu.Unlock()

	if s.isClosed {
		return nil, errClosed
	}
	if o := s.owner.Load(); o != nil || s.claims.isHeldElsewhere(successorClaim) {
		return o, nil
	}

	lock := flock.New(s.path + lockSuffix)
	isLocked, err := lock.TryLock()
	if err != nil {
		return nil, fault.New(fault.Storage, "Cannot open %s: %v", s.path, err).WithHint(needsRoomHint)
	}
	if !isLocked {
		return nil, nil
	}

	o, err := startOwner(s, lock)
	if err != nil {
		return nil, err
	}

	if o.db.repaired != nil {
		s.repaired.Store(o.db.repaired)
	}
	s.owner.Store(o)

	return o, nil
}

func unreachableOwnerError(path string) *fault.Fault {
	const hint = "It may be suspended, or an older A2A Desk, or the data folder's disk may not hold a socket. " +
		"Close it, or set A2ADESK_HOME to another folder."

	return fault.New(fault.Storage, "%s is in use by another process, which does not share it", path).WithHint(hint)
}

// size is the bytes that the store's pages take, and how many of those are free.
type size struct{ Total, Free int64 }

func (s *Store) noteSize(latest size) {
	if latest != (size{}) {
		s.size.Store(&latest)
	}
}

// Size returns the bytes that the store's pages took at the last operation, and how many of those were free.
// It never waits.
func (s *Store) Size() (total, free int64) {
	latest := s.size.Load()
	return latest.Total, latest.Free
}

// Repaired describes the repair that this process made when it opened the file, or is nil.
func (s *Store) Repaired() *fault.Fault { return s.repaired.Load() }

// Close writes what is still queued, and leaves the store to the others. It does not wait for their work.
func (s *Store) Close() (err error) {
	s.queue.close()

	s.roleMu.Lock()
	defer s.roleMu.Unlock()

	s.isClosed = true
	if o := s.owner.Swap(nil); o != nil {
		err = o.close()
	}

	s.guest.close()
	s.claims.releaseAll()

	return err
}
