package provider

import (
	"crypto/rand"
	"slices"
	"sync"
	"time"
)

const maxWaiting = 256

type decision string

const (
	undecided decision = ""
	allowed   decision = "allow"
	denied    decision = "deny"
)

// request is a sign-in that has not yet become a token.
type request struct {
	code     string
	expires  time.Time
	scopes   []Scope
	decision decision
	// Of an authorization code.
	redirect, challenge, nonce string
	// Of a device.
	userCode string
}

func (r request) expired() bool { return time.Now().After(r.expires) }

// waitingRoom remembers the latest requests.
type waitingRoom struct {
	lifetime time.Duration

	mu       sync.Mutex
	requests []request
}

func newWaitingRoom(lifetime time.Duration) *waitingRoom { return &waitingRoom{lifetime: lifetime} }

func (w *waitingRoom) add(r request) (code string) {
	w.mu.Lock()
	defer w.mu.Unlock()

	r.code = rand.Text()
	r.expires = time.Now().Add(w.lifetime)
	w.requests = append(w.requests[max(0, len(w.requests)+1-maxWaiting):], r)
	return r.code
}

// collect finds a request by its code. One that has been decided can be collected only once.
func (w *waitingRoom) collect(code string) (r request, found bool) {
	w.mu.Lock()
	defer w.mu.Unlock()

	i := slices.IndexFunc(w.requests, func(r request) bool { return r.code == code })
	if i < 0 {
		return r, false
	}

	r = w.requests[i]
	if r.decision != undecided {
		w.requests = slices.Delete(w.requests, i, i+1)
	}

	return r, true
}

// decide records a decision, which may be none yet, on a device's request that is still open.
func (w *waitingRoom) decide(userCode string, made decision) (request, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()

	for i, r := range w.requests {
		if r.userCode == userCode && r.decision == undecided && !r.expired() {
			w.requests[i].decision = made
			return r, true
		}
	}
	return request{}, false
}
