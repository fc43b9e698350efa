package catalog_test

import (
	"context"
	"net"
	"net/http"
	"strings"
	"testing"

	"a2adesk/core/connect/catalog"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/transport"
)

// farConn is a loopback connection that claims a public peer.
type farConn struct{ net.Conn }

func (farConn) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(203, 0, 113, 1), Port: 80} }

// asPublic returns a client for which every address that the user gives is a site's, and public.
func asPublic(s *site) *client.Client {
	c := client.New("test")
	c.HTTP = transport.NewWithTransport("test", &http.Transport{DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, s.Listener.Addr().String())
		return farConn{conn}, err
	}})

	c.Accounts.HTTP = c.HTTP
	return c
}

func TestAPublicCatalogCannotNameAPrivateAddress(t *testing.T) {
	inside := serve(t, func(string) string { return of() })
	s := serve(t, pages{"/c.json": of(
		agent("A", inside.URL), nested("N", inside.URL), agent("I", strings.Replace(inlineCard, "https://a.example", inside.URL, 1)),
		nested("Inline", of(agent("B", strings.Replace(inside.URL, "127.0.0.1", "localhost", 1)))), agent("Far", "https://a.example/card"),
	)}.get)

	expect(t, asPublic(s), s.URL+"/c.json", s.URL,
		"A private-address", "N private-address", "I private-address", "Inline/B private-address", "Far https://a.example/card")
	far, _ := browse(t, asPublic(s), s.URL+"/c.json")
	if len(inside.asked) > 0 || !far.Agents()[0].PublicOnly {
		t.Errorf("%d requests, %+v", len(inside.asked), far.Agents())
	}
	if near, _ := browse(t, nil, s.URL+"/c.json"); len(near.Agents()) != 3 || near.Agents()[0].PublicOnly {
		t.Errorf("a private catalog gives %+v", near.Items)
	}
}

func TestAPublicCatalogsNestedOnesGoThroughThePublicClient(t *testing.T) {
	s := serve(t, pages{"/c.json": of(nested("N", "http://n.example/n"))}.get)
	nestedSite := serve(t, pages{"/n": of(agent("A", "a"))}.get)
	c := asPublic(s)
	c.Public = asPublic(nestedSite).HTTP
	expect(t, c, s.URL+"/c.json", s.URL, "N/A http://n.example/a")
}

func TestOnlyTheUsersCredentialsAreSentAndOnlyToTheirOrigin(t *testing.T) {
	other := serve(t, func(string) string { return of() })
	planted := strings.Replace(other.URL, "://", "://user:planted@", 1)
	s := serve(t, pages{
		catalog.WellKnown: of(
			nested("Own", "/own"),
			nested("Other", planted+"/n?token=planted"),
			`{"identifier":"`+planted+`","url":"`+planted+`/agent-card.json"}`,
		),
		"/own": of(),
	}.get)

	listing, err := browse(t, nil, s.URL+"?token=typed-by-the-user")
	if err != nil || len(listing.Items) != 1 {
		t.Fatal(listing, err)
	}

	item := listing.Items[0]
	shown := item.Name + item.Identifier + item.Ref.URL + listing.Source
	if strings.Contains(shown, "@") || strings.Contains(listing.Source, "typed") ||
		item.Ref.Credentials() != nil || item.Note == "" {
		t.Errorf("%+v", listing)
	}

	own := s.asked[1]
	foreign := other.asked[0]
	foreignGotCredentials := foreign.URL.RawQuery != "" || foreign.Header.Get("Authorization") != ""
	if own.URL.RawQuery != "token=typed-by-the-user" || foreignGotCredentials {
		t.Errorf("asked %v and %v", own, foreign)
	}
}
