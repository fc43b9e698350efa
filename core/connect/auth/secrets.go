package auth

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/oauth2"
)

const (
	maxOldTokens = 8
	// renewalMargin is how long before it expires a token is renewed, unless that is more than half its lifetime.
	renewalMargin = time.Minute
)

// secretSet is a credential's secrets, as they are stored in the keychain.
type secretSet struct {
	Secret string        `json:"secret,omitempty"`
	Token  *oauth2.Token `json:"token,omitempty"`
	// RenewAt is zero for a token that does not expire.
	RenewAt time.Time `json:"due,omitzero"`
	// OldTokens are earlier access tokens that may still be valid, and may come back in a task's history.
	OldTokens []oauth2.Token `json:"former,omitempty"`
}

// withToken returns the secrets with a new token, and remembers the one that it replaces.
func (s secretSet) withToken(token *oauth2.Token) secretSet {
	if s.Token != nil && s.Token.AccessToken != token.AccessToken {
		replaced := oauth2.Token{AccessToken: s.Token.AccessToken, Expiry: s.Token.Expiry}
		old := append([]oauth2.Token{replaced}, s.OldTokens...)
		old = slices.DeleteFunc(old, isExpired)
		s.OldTokens = old[:min(len(old), maxOldTokens)]
	}

	s.Token = token
	s.RenewAt = token.Expiry
	if !token.Expiry.IsZero() {
		margin := min(renewalMargin, time.Until(token.Expiry)/2)
		s.RenewAt = token.Expiry.Add(-margin)
	}

	return s
}

func isExpired(token oauth2.Token) bool {
	return !token.Expiry.IsZero() && time.Now().After(token.Expiry)
}

// hasFreshToken reports whether the token needs no renewal. Rejected is one that the agent has just refused.
func (s secretSet) hasFreshToken(rejected string) bool {
	if s.Token == nil || s.Token.AccessToken == rejected {
		return false
	}

	return s.RenewAt.IsZero() || time.Now().Before(s.RenewAt)
}

// values lists every secret in the set.
func (s secretSet) values() []string {
	if s.Token == nil {
		return []string{s.Secret}
	}

	values := []string{s.Secret, s.Token.AccessToken, s.Token.RefreshToken}
	for _, old := range s.OldTokens {
		values = append(values, old.AccessToken)
	}

	return values
}

// secretCache holds a credential's secrets in memory.
type secretCache struct {
	// fetching is held while a token is fetched. It is a channel so that a caller can stop waiting for it.
	fetching chan struct{}
	// missing is set while the secrets are needed and cannot be read.
	missing atomic.Bool

	mu      sync.Mutex
	secrets secretSet
	loaded  bool
	// saveErr is why the secrets are not in the keychain, if they should be and are not.
	saveErr error
}

// newEmptyCache returns a cache for secrets that are yet to be read from the keychain.
func newEmptyCache() *secretCache {
	return &secretCache{fetching: make(chan struct{}, 1)}
}

func newLoadedCache(secrets secretSet) *secretCache {
	cache := newEmptyCache()
	cache.set(secrets, nil)

	return cache
}

func (c *secretCache) get() (secrets secretSet, loaded bool) {
	c.mu.Lock()
	defer c.mu.Unlock()

	return c.secrets, c.loaded
}

func (c *secretCache) saveError() error {
	c.mu.Lock()
	defer c.mu.Unlock()

	return c.saveErr
}

func (c *secretCache) set(secrets secretSet, saveErr error) {
	c.mu.Lock()
	defer c.mu.Unlock()

	c.secrets = secrets
	c.loaded = true
	c.saveErr = saveErr
	c.missing.Store(false)
}
