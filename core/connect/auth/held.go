package auth

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/oauth2"

	"a2adesk/core/base/fault"
)

// kept is a credential's secrets, as the keychain has them.
type kept struct {
	Secret string        `json:"secret,omitempty"`
	Token  *oauth2.Token `json:"token,omitempty"`
	// Due is when the token is to be renewed, if it expires.
	Due time.Time `json:"due,omitzero"`
	// Former are earlier access tokens that may still be good, and may come back in a task's history.
	Former []oauth2.Token `json:"former,omitempty"`
}

const formerTokens = 8

// held is a credential's secrets in memory.
type held struct {
	// busy is a lock, held while a token is fetched, that a caller can stop waiting for.
	busy chan struct{}

	mu     sync.Mutex
	kept   kept
	loaded bool
	// volatile is why the secrets are not in the keychain, if they should be and are not.
	volatile error
	// lost is set while they are wanted and cannot be had.
	lost atomic.Bool
}

func newHeld(secrets kept, loaded bool) *held {
	return &held{busy: make(chan struct{}, 1), kept: secrets, loaded: loaded}
}

func (h *held) get() (secrets kept, loaded bool, volatile error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.kept, h.loaded, h.volatile
}

func (h *held) set(secrets kept, volatile error) {
	h.mu.Lock()
	defer h.mu.Unlock()

	h.kept = secrets
	h.loaded = true
	h.volatile = volatile
	h.lost.Store(false)
}

// earlyBy is how long before its end a token is renewed, unless that is more than half its life.
const earlyBy = time.Minute

func (k kept) with(token *oauth2.Token) kept {
	if k.Token != nil && k.Token.AccessToken != token.AccessToken {
		former := slices.Concat([]oauth2.Token{{AccessToken: k.Token.AccessToken, Expiry: k.Token.Expiry}}, k.Former)
		former = slices.DeleteFunc(former, func(old oauth2.Token) bool { return !old.Expiry.IsZero() && time.Now().After(old.Expiry) })
		k.Former = former[:min(len(former), formerTokens)]
	}

	k.Token = token
	k.Due = token.Expiry
	if !token.Expiry.IsZero() {
		k.Due = token.Expiry.Add(-min(earlyBy, time.Until(token.Expiry)/2))
	}

	return k
}

// serves reports whether the token can be used as it is. Refused is one that the agent has just turned down.
func (k kept) serves(refused string) bool {
	return k.Token != nil && k.Token.AccessToken != refused && (k.Due.IsZero() || time.Now().Before(k.Due))
}

func (k kept) secrets() []string {
	if k.Token == nil {
		return []string{k.Secret}
	}

	all := []string{k.Secret, k.Token.AccessToken, k.Token.RefreshToken}
	for _, old := range k.Former {
		all = append(all, old.AccessToken)
	}
	return all
}

// unlock reads a credential's secrets from the keychain, if they are not in memory.
func (a *Account) unlock(c Credential) (kept, error) {
	secrets, loaded, _ := c.held.get()
	if loaded || c.Entry == "" {
		return secrets, nil
	}

	secrets, err := load(a.home, c.Entry)
	if err != nil {
		return secrets, c.missing(err)
	}

	c.held.set(secrets, nil)
	return secrets, nil
}

func (c Credential) missing(cause error) error {
	c.held.lost.Store(true)
	why := fault.New(fault.SignInNeeded, "The %s is not in the keychain", c.Title()).WithHint("Sign in again.")
	if !errors.Is(cause, errNotKept) {
		why.Message = "The " + c.Title() + " is not at hand, as there is no keychain or it is locked"
		why.Details = []string{cause.Error()}
	}
	return why
}

// lock keeps other processes from a stored token. Two that redeem one refresh token can have the
// provider revoke it, and one that reads the pieces while another writes them gets a mixture.
func (a *Account) lock(ctx context.Context, c Credential) (unlock func()) {
	if locker, locks := a.all.Profiles.(Locker); locks && c.OAuth != nil && c.Entry != "" {
		if unlock, err := locker.Lock(ctx, a.home); err == nil { // A folder that cannot be locked is still of use.
			return unlock
		}
	}
	return func() {}
}

// value returns what a credential stands for now. It renews a token that is due, or that was refused.
func (a *Account) value(ctx context.Context, p *Profile, c Credential, refused string) (string, error) {
	if c.Variable != "" {
		if value := c.tidy(os.Getenv(c.Variable)); value != "" {
			return value, nil
		}
		return "", fault.New(fault.SignInNeeded, "The environment variable %s is not set", c.Variable).WithHint("Set it before A2A Desk starts.")
	}

	select {
	case c.held.busy <- struct{}{}:
		defer func() { <-c.held.busy }()
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}

	if secrets, loaded, _ := c.held.get(); loaded && secrets.serves(refused) {
		return secrets.Token.AccessToken, nil
	}
	defer a.lock(ctx, c)()

	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}

	secrets, err := a.unlock(c)
	if err != nil || c.isTyped() {
		return secrets.Secret, err
	}

	if _, _, volatile := c.held.get(); !secrets.serves(refused) && c.Entry != "" && volatile == nil {
		// Another process may have renewed it, and a provider that rotates would then refuse our refresh token.
		if theirs, err := load(a.home, c.Entry); err == nil {
			secrets = theirs
			c.held.set(secrets, nil)
		} else if errors.Is(err, errNotKept) { // It has signed out, and a new token would be left behind in the keychain.
			return "", c.missing(err)
		}
	}

	if secrets.serves(refused) {
		return secrets.Token.AccessToken, nil
	}

	return a.renew(ctx, p, c, secrets, refused)
}

func (a *Account) renew(ctx context.Context, p *Profile, c Credential, secrets kept, refused string) (string, error) {
	var token *oauth2.Token
	var err error
	if c.OAuth != nil {
		// A refresh that is cut off halfway could lose the only good refresh token.
		token, err = a.provider(p, c.OAuth, secrets).renew(context.WithoutCancel(ctx))
	} else {
		token, err = c.run(ctx)
	}

	if old := secrets.Token; err != nil && old != nil && old.AccessToken != refused && time.Now().Before(old.Expiry) {
		return old.AccessToken, nil
	} else if err != nil {
		return "", err
	}

	var volatile error
	secrets = secrets.with(token)
	if c.Entry != "" {
		volatile = save(a.home, c.Entry, secrets)
	}

	c.held.set(secrets, volatile)
	return token.AccessToken, nil
}
