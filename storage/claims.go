package storage

import (
	"net/url"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"a2adesk/core/base/fault"
)

const (
	claimRetryDelay = 2 * time.Millisecond
	// maxClaimAttempts bounds the tries at a claim that other processes keep looking at or removing.
	maxClaimAttempts = 1000
)

// Claim is described at run.Claims.
func (s *Store) Claim(name string) (release func(), ok bool) { return s.claims.try(name, false) }

// IsClaimed reports whether another process holds a claim.
func (s *Store) IsClaimed(name string) bool { return s.claims.isHeldElsewhere(name) }

// claims are the names that this process holds. Each is a locked file, so it outlasts a change of owner, and the
// system lets go of it when the process dies.
type claims struct {
	shared sharedFolder

	mu   sync.Mutex
	held map[string]*heldClaim
}

type heldClaim struct {
	// lock is nil if the file could not be made.
	lock    *flock.Flock
	holders int
	// keepsFile is set for a name that is claimed again and again.
	keepsFile bool
}

func newClaims(shared sharedFolder) *claims {
	return &claims{shared: shared, held: map[string]*heldClaim{}}
}

func (c *claims) pathOf(name string) string {
	return c.shared.pathOf(url.QueryEscape(name) + lockSuffix)
}

func (c *claims) try(name string, keepsFile bool) (release func(), ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()

	claim := c.held[name]
	if claim == nil {
		// A full disk must not stop the work. The store still refuses a second writer's entries.
		lock, err := lockFile(c.pathOf(name))
		if lock == nil && err == nil {
			return nil, false
		}

		claim = &heldClaim{lock: lock, keepsFile: keepsFile}
		c.held[name] = claim
	}

	claim.holders++
	return sync.OnceFunc(func() { c.release(name, claim) }), true
}

// await takes a claim that others hold only while they write.
func (c *claims) await(name string) (release func(), err error) {
	for waited := time.Duration(0); waited < 3*silenceLimit; waited += lockRetryDelay {
		if release, ok := c.try(name, true); ok {
			return release, nil
		}
		time.Sleep(lockRetryDelay)
	}

	return nil, fault.New(fault.Storage, "Another A2A Desk process is changing the same data, and does not finish").
		WithHint(suspendedHint)
}

func (c *claims) release(name string, claim *heldClaim) {
	c.mu.Lock()
	defer c.mu.Unlock()

	claim.holders--
	if claim.holders == 0 && c.held[name] == claim {
		delete(c.held, name)
		claim.unlock()
	}
}

func (c *claims) releaseAll() {
	c.mu.Lock()
	defer c.mu.Unlock()

	for _, claim := range c.held {
		claim.unlock()
	}
	clear(c.held)
}

func (c *claims) isHeldElsewhere(name string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()

	return c.held[name] == nil && isLocked(c.pathOf(name))
}

// lockFile returns nil if another process has the lock.
func lockFile(path string) (*flock.Flock, error) {
	for range maxClaimAttempts {
		lock := flock.New(path)

		ok, err := lock.TryLock()
		switch {
		case err != nil:
			return nil, err
		case ok && isStillAtPath(lock):
			return lock, nil
		case ok:
			_ = lock.Unlock() // This closes the file, which its last holder has removed meanwhile.
		case isLocked(path):
			return nil, nil
		default:
			time.Sleep(claimRetryDelay) // Another process was only looking.
		}
	}

	return nil, nil
}

func isStillAtPath(lock *flock.Flock) bool {
	locked, lockedErr := lock.Stat()
	current, currentErr := os.Stat(lock.Path())

	return lockedErr == nil && currentErr == nil && os.SameFile(locked, current)
}

// isLocked looks with a shared lock, so that two who look do not take each other for the holder.
func isLocked(path string) bool {
	probe := flock.New(path, flock.SetFlag(os.O_RDONLY))
	isFree, err := probe.TryRLock()
	_ = probe.Unlock() // This closes the file, which always releases it.

	return err == nil && !isFree
}

// unlock ignores errors: closing a file always releases its lock, and a file that stays is harmless.
func (h *heldClaim) unlock() {
	switch {
	case h.lock == nil:
	case h.keepsFile:
		_ = h.lock.Unlock()
	case runtime.GOOS == "windows": // It removes no file that anyone has open.
		_ = h.lock.Unlock()
		_ = os.Remove(h.lock.Path())
	default:
		_ = os.Remove(h.lock.Path())
		_ = h.lock.Unlock()
	}
}
