package auth

import (
	"cmp"
	"context"
	"os"
	"slices"
	"sync"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
)

// Accounts holds every agent's account. It is safe for concurrent use once its fields are set.
type Accounts struct {
	// HTTP is the client for an agent with no TLS settings of its own.
	HTTP *transport.Client
	// Profiles may be shared with other processes, and is then a Locker too. If it is nil, none is kept.
	Profiles kv.Map
	// Events is told of each change. It may be nil.
	Events *event.Bus

	mu       sync.Mutex
	accounts map[string]*Account
	clients  map[transport.Trust]*transport.Client
}

// AccountChanged is published when an account's credentials or settings change.
type AccountChanged struct{ event.Base }

// Locker has processes take turns at a key.
type Locker interface {
	Lock(ctx context.Context, key string) (unlock func(), err error)
}

// For returns the account of an agent's home. It reads nothing.
func (all *Accounts) For(home string) *Account {
	all.mu.Lock()
	defer all.mu.Unlock()

	if all.accounts == nil {
		all.accounts = map[string]*Account{}
	}
	if all.accounts[home] == nil {
		all.accounts[home] = &Account{all: all, home: home, profile: &Profile{Home: home}}
	}
	return all.accounts[home]
}

func (all *Accounts) clientFor(trust transport.Trust) (client *transport.Client, err error) {
	if trust == (transport.Trust{}) {
		return all.HTTP, nil
	}

	all.mu.Lock()
	client = all.clients[trust]
	all.mu.Unlock()

	if client != nil {
		return client, nil
	}

	client, err = all.HTTP.Trusting(trust)
	if err != nil {
		return nil, err
	}

	all.mu.Lock()
	defer all.mu.Unlock()

	if all.clients == nil {
		all.clients = map[transport.Trust]*transport.Client{}
	}

	all.clients[trust] = client
	return client, nil
}

// Close drops idle connections. Certificates are read again when they are next needed.
func (all *Accounts) Close() {
	all.mu.Lock()
	defer all.mu.Unlock()

	for _, client := range all.clients {
		client.Close()
	}
	all.clients = nil
}

// Account is the user's standing with one agent.
type Account struct {
	all  *Accounts
	home string

	// saving orders the changes to what is stored.
	saving sync.Mutex
	// reading keeps what is stored and the profile in step. It is never held while the keychain may be asking the user.
	reading sync.Mutex
	// mu is only ever held briefly, so the window may take it.
	mu      sync.Mutex
	profile *Profile // Replaced, never changed.
	// lent is set while the profile is this process's own, as from flags.
	lent bool
}

// Profile returns the profile as it was last read. The caller must not change it.
func (a *Account) Profile() *Profile {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.profile
}

func (a *Account) adopt(p *Profile, lent bool) {
	a.mu.Lock()
	a.profile = p
	a.lent = lent
	a.mu.Unlock()

	a.all.Events.Publish(AccountChanged{})
}

func (a *Account) stored() (Profile, error) {
	if a.all.Profiles == nil || a.home == "" {
		return Profile{Home: a.home}, nil
	}

	p, _, err := kv.Load[Profile](a.all.Profiles, a.home)
	p.Home = a.home
	if err != nil {
		return Profile{Home: a.home}, fault.New(fault.SignInNeeded, "The sign-in settings cannot be read: %v", err).WithHint("Sign in again, or sign out.")
	}
	return p, nil
}

// Load returns the profile as it is now, which another process may have changed. It does not open the keychain.
func (a *Account) Load() (*Profile, error) {
	a.reading.Lock()
	defer a.reading.Unlock()

	a.mu.Lock()
	current := a.profile
	lent := a.lent
	a.mu.Unlock()

	if lent || a.all.Profiles == nil {
		return current, nil
	}

	p, err := a.stored()
	if err != nil || p.Stamp == current.Stamp {
		return current, err
	}

	for i, c := range p.Credentials {
		p.Credentials[i].held = newHeld(kept{}, false)
		if known := current.withEntry(c.Entry); known != nil { // Memory may be the only place that has it.
			p.Credentials[i].held = known.held
		}
	}

	a.adopt(&p, false)
	return &p, nil
}

// Volatile is why some of the account's secrets are only in memory, or nil.
func (a *Account) Volatile() error {
	for _, c := range a.Profile().Credentials {
		if _, _, volatile := c.held.get(); volatile != nil {
			return volatile
		}
	}
	return nil
}

// Lost reports whether a secret has turned out not to be in the keychain.
func (a *Account) Lost() bool {
	return slices.ContainsFunc(a.Profile().Credentials, func(c Credential) bool { return c.held.lost.Load() })
}

// Secrets returns those that are in memory, any of which the agent may echo.
func (a *Account) Secrets() (secrets []string) {
	for _, c := range a.Profile().Credentials {
		if held, _, _ := c.held.get(); c.Variable != "" {
			secrets = append(secrets, c.tidy(os.Getenv(c.Variable)))
		} else if c.Extra && c.Slot.In == card.InHeader {
			secrets = append(secrets, c.tellingParts(held.Secret)...)
		} else {
			secrets = append(secrets, held.secrets()...)
		}
	}

	return secrets
}

// Guesses returns those of the secrets that only look like one: a custom header may as well name a tenant.
func (a *Account) Guesses() (guesses []string) {
	for _, c := range a.Profile().Credentials {
		if held, _, _ := c.held.get(); c.Extra && !secret.IsCredential(c.Slot.Name) {
			guesses = append(guesses, c.tellingParts(held.Secret)...)
		}
	}
	return guesses
}

// Anew returns OAuth settings that are to sign in afresh, with the client's secret of the old ones.
func (a *Account) Anew(settings, old Credential) Credential {
	defer a.lock(context.Background(), old)()

	secrets, _ := a.unlock(old) // If it is gone, the provider will say that it is missing.
	if old.KeyAsUser {          // It is no password.
		settings.User = cmp.Or(settings.User, secrets.Secret)
		secrets.Secret = ""
	}
	return settings.WithSecret(secrets.Secret)
}

// Lacks says why a credential cannot be used without signing in again, or is nil. It may open the keychain.
func (a *Account) Lacks(c Credential) error {
	defer a.lock(context.Background(), c)()
	_, err := a.unlock(c)
	return err
}
