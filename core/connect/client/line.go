package client

import (
	"context"
	"net/url"
	"slices"
	"sync"
	"time"

	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/transport"
)

// signerLifetime is how long a line uses credentials before it looks them up again, which reads a file.
const signerLifetime = time.Second

// Line makes the calls of one of many simultaneous users. It has connections of its own, and leaves nothing in the
// traffic. Its errors are not masked. It is safe for concurrent use.
type Line struct {
	client  *Client
	sockets socketPool

	mu        sync.Mutex
	signer    *auth.Signer
	signedFor signerScope
	signedAt  time.Time
	// http is the line's own counterpart of shared, which has the account's TLS settings.
	http   *transport.Client
	shared *transport.Client
}

// signerScope is what a signer depends on.
type signerScope struct {
	accountID string
	scheme    string
	host      string
}

// NewLine returns a line with no connection yet.
func (c *Client) NewLine() *Line { return &Line{client: c} }

// Exchange is like Client.Exchange.
func (l *Line) Exchange(ctx context.Context, r Request, deliver func(frames []string)) error {
	r.line = l
	return l.client.Exchange(ctx, r, deliver)
}

func (l *Line) signerFor(ctx context.Context, accountID string, address *url.URL) (*auth.Signer, error) {
	l.mu.Lock()
	defer l.mu.Unlock()

	scope := signerScope{accountID: accountID, scheme: address.Scheme, host: address.Host}
	if scope == l.signedFor && time.Since(l.signedAt) < signerLifetime {
		return l.signer, nil
	}

	signer, err := l.client.Accounts.For(accountID).SignerFor(ctx, address)
	if err != nil {
		return nil, err
	}
	l.client.Traffic.Protect(ctx, signer.Secrets...)

	if signer.HTTP != l.shared {
		l.closeHTTP()
		l.shared = signer.HTTP
		l.http = signer.HTTP.ForOneUser()
	}

	signer.HTTP = l.http
	signer.Secrets = slices.Clip(signer.Secrets) // Each request's copy may add to them.

	l.signer = signer
	l.signedFor = scope
	l.signedAt = time.Now()

	return signer, nil
}

// sendUnrecorded signs and sends a request once.
func sendUnrecorded(ctx context.Context, r Request, address *url.URL, send sendFunc) (recorder, error) {
	recording := new(unrecorded)
	ctx = transport.OnRedirect(ctx, r.signer.PrepareRedirect)

	return recording, send(ctx, r.sign(address, false), recording)
}

// Close drops the line's connections.
func (l *Line) Close() {
	l.sockets.close()

	l.mu.Lock()
	defer l.mu.Unlock()

	l.closeHTTP()
}

func (l *Line) closeHTTP() {
	if l.http != nil {
		l.http.Close()
	}
}
