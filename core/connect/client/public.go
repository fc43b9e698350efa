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

// WithPublicOnly returns a context in which, if enabled is set, documents are fetched from public hosts only.
// It is for addresses that an untrusted party chose.
func WithPublicOnly(ctx context.Context, enabled bool) context.Context {
	if !enabled {
		return ctx
	}

	return context.WithValue(ctx, publicOnlyKey{}, true)
}

// applyPublicOnly switches a signer to the public client if the context asks for that.
// A host that the user has given TLS settings is trusted, and keeps its own client.
func (c *Client) applyPublicOnly(ctx context.Context, signer *auth.Signer) {
	isPublicOnly := ctx.Value(publicOnlyKey{}) != nil
	hasTLSSettings := signer.HTTP != c.Accounts.HTTP

	if isPublicOnly && !hasTLSSettings {
		signer.HTTP = c.Public
	}
}

// LooksPrivate reports whether an address is private by its spelling alone. Any other name may still resolve to one.
func LooksPrivate(address *url.URL) bool {
	if ip, err := netip.ParseAddr(address.Hostname()); err == nil {
		return !transport.IsPublic(ip)
	}

	return card.DefaultURLScheme(address.Hostname()) == "http"
}
