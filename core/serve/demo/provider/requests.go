package provider

import (
	"crypto/rand"
	"slices"
	"sync"
	"time"
)

const maxRequests = 256

type decision string

const (
	undecided decision = ""
	allowed   decision = "allow"
	denied    decision = "deny"
)

// request is a sign-in that has not yet been exchanged for a token.
type request struct {
	code     string
	expires  time.Time
	scopes   []Scope
	decision decision

	// These are set in the authorization code flow.
	redirectURI   string
	codeChallenge string
	nonce         string

	// userCode is set in the device flow.
	userCode string
}

func (r request) expired() bool {
	return time.Now().After(r.expires)
}

// requestStore keeps the latest requests.
type requestStore struct {
	lifetime time.Duration

	mu       sync.Mutex
	requests []request
}

func newRequestStore(lifetime time.Duration) *requestStore {
	return &requestStore{lifetime: lifetime}
}

func (s *requestStore) add(r request) (code string) {
	s.mu.Lock()
	defer s.mu.Unlock()

	if len(s.requests) == maxRequests {
		s.requests = s.requests[1:]
	}

	r.code = rand.Text()
	r.expires = time.Now().Add(s.lifetime)
	s.requests = append(s.requests, r)

	return r.code
}

// take finds a request by its code. It removes one that has been decided, so that its code works only once.
func (s *requestStore) take(code string) (request, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()

	i := slices.IndexFunc(s.requests, func(r request) bool { return r.code == code })
	if i < 0 {
		return request{}, false
	}

	found := s.requests[i]
	if found.decision != undecided {
		s.requests = slices.Delete(s.requests, i, i+1)
	}

	return found, true
}

// decide finds a device's request that is still open, and records the choice, which may be undecided.
func (s *requestStore) decide(userCode string, choice decision) (request, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()

	for i, r := range s.requests {
		if r.userCode == userCode && r.decision == undecided && !r.expired() {
			s.requests[i].decision = choice
			return r, true
		}
	}

	return request{}, false
}
