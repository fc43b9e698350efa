package storage

import (
	"context"
	"errors"
	"sync"

	"github.com/gofrs/flock"
)

// owner is a process's hold on the file, from when it takes the lock until it lets go.
type owner struct {
	store   *Store
	lock    *flock.Flock
	server  *server
	changes *changeLog
	commits groupCommit
	// closing is closed when operations should stop waiting.
	closing chan struct{}
	// idMu is held while the last run's id is written down.
	idMu sync.Mutex

	// dbMu is held by each operation, and exclusively while the file is opened or closed.
	dbMu sync.RWMutex
	// db is nil unless the file is open.
	db *database
}

// startOwner takes over a lock that is held. It starts the server before it opens the file, so that guests wait
// through a long migration or repair.
func startOwner(s *Store, lock *flock.Flock) (*owner, error) {
	o := &owner{store: s, lock: lock, changes: newChangeLog(), closing: make(chan struct{})}

	if err := o.open(); err != nil {
		_ = o.close() // The first error is the one to report.
		return nil, err
	}

	return o, nil
}

func (o *owner) open() (err error) {
	o.dbMu.Lock()
	defer o.dbMu.Unlock()

	delay := listenDelay
	if o.store.size.Load() != nil { // It has been a guest, so there are likely to be others.
		delay = 0
	}
	o.server = startServer(o.store.shared, delay, o.perform)

	o.db, err = openDatabase(o.store.path)
	if err == nil {
		o.skipIDsHandedOut()
	}

	return err
}

// perform applies an operation, of this process or of a guest.
func (o *owner) perform(ctx context.Context, req request) (reply, error) {
	o.dbMu.RLock()
	defer o.dbMu.RUnlock()

	if o.db == nil {
		return reply{}, errOwnerGone
	}

	answer, err := req.Operation.apply(ctx, o, req.From)
	answer.Size = o.db.size()

	return answer, err
}

// close waits only for the transactions that have begun. Guests take all else to the next owner.
func (o *owner) close() error {
	o.server.close()
	close(o.closing)

	o.dbMu.Lock()
	defer o.dbMu.Unlock()

	var markErr, closeErr error
	if o.db != nil {
		if o.store.isStaying() {
			markErr = o.markIDsHandedOut()
		}
		closeErr = o.db.close()
		o.db = nil
	}

	return errors.Join(markErr, closeErr, o.lock.Unlock())
}

// isStaying reports whether the process goes on using the store. The caller holds roleMu.
func (s *Store) isStaying() bool { return !s.isClosed }

// TakeOver makes this process the owner, unless the present one has taken over too. A process that the user looks
// at does that, so that it never waits for one that has been suspended.
func (s *Store) TakeOver(ctx context.Context) error {
	s.isKeeping.Store(true)
	if s.owner.Load() != nil {
		return nil
	}

	release, isClaimed := s.Claim(successorClaim)
	if !isClaimed {
		return nil
	}
	defer release()

	_, err := s.doContext(ctx, resign{})
	return err
}

// resign is answered only if it is refused. Otherwise its sender sees the owner go, and takes its place.
type resign struct{}

func (resign) apply(ctx context.Context, o *owner, _ caller) (reply, error) {
	if o.store.isKeeping.Load() {
		return reply{}, nil
	}

	// Guests would find no one listening for as long as a compaction took to end.
	o.db.writeMu.Lock()
	go o.store.resign(o)
	o.db.writeMu.Unlock()

	<-ctx.Done()
	return reply{}, errOwnerGone
}

func (s *Store) resign(o *owner) {
	s.roleMu.Lock()
	defer s.roleMu.Unlock()

	if s.owner.CompareAndSwap(o, nil) {
		_ = o.close() // Every write is on disk already, and the next owner reports what is wrong with the file.
	}
}
