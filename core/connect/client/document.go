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
	// URL is where it came from in the end.
	URL  *url.URL
	Body []byte
	// Public is set if a public host served it, or redirected to it.
	Public bool
}

// Download gets a document of at most a card's size, with the credentials of a home if there are any
// for its origin. The title is for the traffic.
func (c *Client) Download(ctx context.Context, title, home string, address *url.URL) (Document, error) {
	var metPublic atomic.Bool
	// The connection tells, since looking the name up again could get another answer.
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		if peer, err := netip.ParseAddrPort(info.Conn.RemoteAddr().String()); err != nil || transport.IsPublic(peer.Addr()) {
			metPublic.Store(true)
		}
	}})

	got, err := c.fetch(ctx, Request{Title: title, Home: home}, address)
	if err != nil {
		return Document{}, err
	}

	return Document{got.url, got.body, metPublic.Load() || mayBePublicBehindProxy(address) || mayBePublicBehindProxy(got.url)}, nil
}

func mayBePublicBehindProxy(address *url.URL) bool {
	proxy, _ := http.ProxyFromEnvironment(&http.Request{URL: address}) // A bad setting has failed the request already.
	return proxy != nil && !LooksPrivate(address)
}
