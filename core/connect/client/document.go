package client

import (
	"context"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"sync/atomic"

	"a2adesk/core/connect/transport"
)

// Document is a download that is not a card.
type Document struct {
	// URL is where it came from, after any redirects.
	URL  *url.URL
	Body []byte
	// Public is set if a public host served it, or redirected to it.
	Public bool
}

// Download gets a document of at most a card's size, with an account's credentials if they may go to its origin.
// The title labels the exchange in the traffic.
func (c *Client) Download(ctx context.Context, title, accountID string, address *url.URL) (Document, error) {
	// The connection says whether the host is public. Looking the name up again could get another answer.
	var reachedPublicHost atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) {
			peer, err := netip.ParseAddrPort(info.Conn.RemoteAddr().String())
			if err != nil || transport.IsPublic(peer.Addr()) {
				reachedPublicHost.Store(true)
			}
		},
	})

	page, err := c.fetch(ctx, Request{Title: title, AccountID: accountID}, address)
	if err != nil {
		return Document{}, err
	}

	isPublic := reachedPublicHost.Load() || mayBePublicBehindProxy(address) || mayBePublicBehindProxy(page.url)
	return Document{URL: page.url, Body: page.body, Public: isPublic}, nil
}

func mayBePublicBehindProxy(address *url.URL) bool {
	proxy, _ := http.ProxyFromEnvironment(&http.Request{URL: address}) // A bad setting has failed the request already.
	return proxy != nil && !LooksPrivate(address)
}
