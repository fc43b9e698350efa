package storage

import (
	"context"
	"encoding/binary"
	"errors"
	"os"
	"sync"

	"a2adesk/core/run"
)

// lastRunFile holds the last id that a process other than the owner may have without having stored its run.
// It needs no sync, since a power cut ends those processes too.
const lastRunFile = "last-run"

// NextRunID returns an id that no stored run has or had, and that no other process has been given.
// If the owner does not answer, the id is one that cannot be stored, and the run's batches say why.
func (s *Store) NextRunID() run.ID {
	id, err := s.NextRunIDs(1)
	if err != nil {
		return s.lost.add(err)
	}

	return id
}

// NextRunIDs returns the first of some consecutive ids.
func (s *Store) NextRunIDs(count int) (run.ID, error) {
	taken, err := s.do(takeRunIDs{Count: uint64(count)})
	return taken.ID, err
}

type takeRunIDs struct{ Count uint64 }

func (op takeRunIDs) apply(_ context.Context, o *owner, from caller) (reply, error) {
	taken := reply{ID: run.ID(o.db.lastRun.Add(op.Count) - op.Count + 1)}
	if from.isGuest {
		return taken, o.markIDsHandedOut()
	}

	return taken, nil
}

// markIDsHandedOut keeps the next owner from giving out any id that this one has.
func (o *owner) markIDsHandedOut() error {
	o.idMu.Lock()
	defer o.idMu.Unlock()

	// The file is not truncated, so a kill cannot leave it empty.
	file, err := os.OpenFile(o.store.shared.pathOf(lastRunFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}

	_, err = file.Write(runKey(run.ID(o.db.lastRun.Load())))
	return errors.Join(err, file.Close())
}

func (o *owner) skipIDsHandedOut() {
	marked, _ := os.ReadFile(o.store.shared.pathOf(lastRunFile)) // There is none until there has been a guest.
	if len(marked) != len(runKey(0)) {
		return
	}

	last := binary.BigEndian.Uint64(marked) % runIDLimit
	o.db.lastRun.Store(max(last, o.db.lastRun.Load()))
}

// lostIDs numbers, from runIDLimit on, the runs for which the owner gave no id.
type lostIDs struct {
	mu     sync.Mutex
	causes []error
}

func (l *lostIDs) add(cause error) run.ID {
	l.mu.Lock()
	defer l.mu.Unlock()

	l.causes = append(l.causes, cause)
	return run.ID(runIDLimit + uint64(len(l.causes)))
}

// idError returns why a run has no id that can be stored, or nil.
func (s *Store) idError(id run.ID) error {
	if id <= runIDLimit {
		return nil
	}

	s.lost.mu.Lock()
	defer s.lost.mu.Unlock()

	return s.lost.causes[id-runIDLimit-1]
}
