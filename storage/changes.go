package storage

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"go.etcd.io/bbolt"

	"a2adesk/core/run"
)

// maxLoggedChanges bounds the log. A process that falls further behind reads everything again.
const maxLoggedChanges = 8192

// change names a run or a key that was written or deleted. It holds no data, so a flood costs others nothing.
type change struct {
	author uint64
	// run is zero for a change to a bucket.
	run    run.ID
	bucket string
	key    string
}

// position is a place in the log of one owner.
type position struct {
	Log   uint64
	Index int
}

// changeLog holds the latest changes, in the order in which they were committed.
type changeLog struct {
	id uint64

	mu     sync.Mutex
	latest []change
	// dropped counts the changes before those. The last of them are all by one author, from soleAuthorFrom on.
	dropped        int
	soleAuthor     uint64
	soleAuthorFrom int
	// grown is closed and replaced when a change is added.
	grown chan struct{}
}

func newChangeLog() *changeLog {
	return &changeLog{id: rand.Uint64(), grown: make(chan struct{})}
}

func (l *changeLog) add(changes ...change) {
	l.mu.Lock()
	defer l.mu.Unlock()

	l.latest = append(l.latest, changes...)
	if len(l.latest) > maxLoggedChanges {
		l.dropLocked(len(l.latest) - maxLoggedChanges/2)
	}

	close(l.grown)
	l.grown = make(chan struct{})
}

func (l *changeLog) dropLocked(count int) {
	for _, c := range l.latest[:count] {
		if c.author != l.soleAuthor {
			l.soleAuthor = c.author
			l.soleAuthorFrom = l.dropped
		}
		l.dropped++
	}

	l.latest = slices.Clone(l.latest[count:])
}

// since returns what others than an author have changed, and a channel that is closed at the next change.
func (l *changeLog) since(from position, author uint64) (_ run.Changes, end position, grown <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()

	end = position{Log: l.id, Index: l.dropped + len(l.latest)}

	missesOnlyOwn := author == l.soleAuthor && from.Index >= l.soleAuthorFrom
	if from.Log != l.id || (from.Index < l.dropped && !missesOnlyOwn) {
		return run.Changes{IsIncomplete: true}, end, l.grown
	}

	runs := map[run.ID]bool{}
	keys := map[string][]string{}
	for _, c := range l.latest[max(from.Index-l.dropped, 0):] {
		switch {
		case c.author == author:
		case c.run != 0:
			runs[c.run] = true
		default:
			keys[c.bucket] = append(keys[c.bucket], c.key)
		}
	}

	return run.Changes{Runs: slices.Sorted(maps.Keys(runs)), Keys: keys}, end, l.grown
}

// AwaitChanges returns what other processes have changed since the last call, or since the store was opened.
// If there is nothing, it waits for that, for at most a timeout. Only one goroutine at a time may call it.
func (s *Store) AwaitChanges(ctx context.Context, timeout time.Duration) (run.Changes, error) {
	read, err := s.doContext(ctx, readChanges{Since: s.followed, Timeout: timeout})
	if err == nil {
		s.followed = read.Position
	}

	return read.Changes, err
}

type readChanges struct {
	Since   position
	Timeout time.Duration
}

func (op readChanges) apply(ctx context.Context, o *owner, from caller) (reply, error) {
	timeout := time.NewTimer(op.Timeout)
	defer timeout.Stop()

	for {
		changes, end, grown := o.changes.since(op.Since, from.Author)
		read := reply{Changes: changes, Position: end}

		if changes.IsIncomplete {
			var err error
			read.Changes.Keys, err = o.db.bucketNames()
			return read, err
		}
		if len(changes.Runs)+len(changes.Keys) > 0 {
			return read, nil
		}

		select {
		case <-grown:
			op.Since = end
		case <-timeout.C:
			return read, nil
		case <-o.closing:
			return read, nil
		case <-ctx.Done():
			return reply{}, ctx.Err()
		}
	}
}

// bucketNames returns the key-value buckets, with no keys.
func (d *database) bucketNames() (map[string][]string, error) {
	names := map[string][]string{}

	err := d.view(func(tx *bbolt.Tx) error {
		return tx.ForEach(func(stored []byte, _ *bbolt.Bucket) error {
			if name, isKV := strings.CutPrefix(string(stored), kvBucketPrefix); isKV {
				names[name] = nil
			}
			return nil
		})
	})

	return names, err
}

// readPosition returns the end of the log.
type readPosition struct{}

func (readPosition) apply(_ context.Context, o *owner, from caller) (reply, error) {
	_, end, _ := o.changes.since(position{}, from.Author)
	return reply{Position: end}, nil
}
