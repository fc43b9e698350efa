package client

import (
	"context"
	"net/netip"
	"net/url"

	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
)

type publicOnlyKey struct{}

// PublicOnly returns a context in which, if only is set, documents are fetched from public hosts alone.
// It is for addresses that a stranger chose.
func PublicOnly(ctx context.Context, only bool) context.Context {
	if !only {
		return ctx
	}
	return context.WithValue(ctx, publicOnlyKey{}, true)
}

// confine applies PublicOnly, except to a host that the user has vouched for by giving it TLS settings.
func (c *Client) confine(ctx context.Context, pass *auth.Pass) {
	if ctx.Value(publicOnlyKey{}) != nil && pass.HTTP == c.Accounts.HTTP {
		pass.HTTP = c.Public
	}
}

// LooksPrivate reports whether an address is not public by its spelling alone. Any other name may still lead to one.
func LooksPrivate(address *url.URL) bool {
	if literal, err := netip.ParseAddr(address.Hostname()); err == nil {
		return !transport.IsPublic(literal)
	}
	return card.SchemeFor(address.Hostname()) == "http"
}
