package auth

import (
	"context"
	"sync"
	"sync/atomic"

	"a2adesk/core/base/event"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/transport"
)

// Accounts holds every agent's account. It is safe for concurrent use once its fields are set.
type Accounts struct {
	// HTTP is the client for an agent with no TLS settings of its own.
	HTTP *transport.Client
	// Profiles stores the profiles. If other processes share it, it is a Locker too. If it is nil, none is stored.
	Profiles kv.Map
	// Events is told of each change. It may be nil.
	Events *event.Bus

	findPreset atomic.Pointer[PresetFinder]

	mu       sync.Mutex
	accounts map[string]*Account
	clients  map[transport.TLSSettings]*transport.Client
}

// AccountChanged is published when an account's credentials or settings change.
type AccountChanged struct{ event.Base }

// Locker locks a key across processes.
type Locker interface {
	Lock(ctx context.Context, key string) (unlock func(), err error)
}

// For returns the account with an id. It reads nothing.
func (a *Accounts) For(id string) *Account {
	a.mu.Lock()
	defer a.mu.Unlock()

	if a.accounts == nil {
		a.accounts = map[string]*Account{}
	}
	if a.accounts[id] == nil {
		a.accounts[id] = &Account{accounts: a, id: id, profile: &Profile{AccountID: id}}
	}

	return a.accounts[id]
}

// clientFor returns the HTTP client with some TLS settings, and makes it on first use.
func (a *Accounts) clientFor(settings transport.TLSSettings) (*transport.Client, error) {
	if settings == (transport.TLSSettings{}) {
		return a.HTTP, nil
	}

	a.mu.Lock()
	client := a.clients[settings]
	a.mu.Unlock()

	if client != nil {
		return client, nil
	}

	client, err := a.HTTP.WithTLS(settings)
	if err != nil {
		return nil, err
	}

	a.mu.Lock()
	defer a.mu.Unlock()

	if a.clients == nil {
		a.clients = map[transport.TLSSettings]*transport.Client{}
	}

	a.clients[settings] = client
	return client, nil
}

// Close drops idle connections. Certificates are read again when they are next needed.
func (a *Accounts) Close() {
	a.mu.Lock()
	defer a.mu.Unlock()

	for _, client := range a.clients {
		client.Close()
	}

	a.clients = nil
}
