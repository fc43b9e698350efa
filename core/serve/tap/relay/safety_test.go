package relay_test

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"

	"a2adesk/core/connect/auth"
	"a2adesk/core/serve/host"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/testkit/authtest"
)

func TestNoRequestChoosesItsDestination(t *testing.T) {
	p, agent := tapRaw(t)
	other := listenRaw(t)
	own := "\r\nHost: " + p.host()

	refused := map[string]int{
		"GET http://" + other.host + "/ HTTP/1.1" + own:                                      http.StatusBadRequest,
		"CONNECT " + other.host + " HTTP/1.1" + own:                                          http.StatusBadRequest,
		"GET @" + other.host + "/ HTTP/1.1" + own:                                            http.StatusBadRequest,
		"GET /agent/../other HTTP/1.1" + own:                                                 http.StatusNotFound,
		"GET /../other HTTP/1.1" + own:                                                       http.StatusNotFound,
		"GET /agent/rpc/%2E%2e/..%2Fother HTTP/1.1" + own:                                    http.StatusNotFound,
		"GET /agent/..;/other HTTP/1.1" + own:                                                http.StatusNotFound,
		`GET /agent/..\other HTTP/1.1` + own:                                                 http.StatusNotFound,
		"GET /.tap/2/agent HTTP/1.1" + own:                                                   http.StatusNotFound,
		"GET /agent HTTP/1.1\r\nHost: rebound.example":                                       http.StatusForbidden,
		"GET /agent HTTP/1.1" + own + own:                                                    http.StatusForbidden,
		"GET " + cardPath + " HTTP/1.1" + own + "\r\nOrigin: https://page.example":           http.StatusForbidden,
		"GET /agent/ws HTTP/1.1" + own + "\r\nUpgrade: websocket\r\nOrigin: null":            http.StatusForbidden,
		"POST /agent HTTP/1.1" + own + "\r\nContent-Length: 1\r\nTransfer-Encoding: chunked": http.StatusBadRequest,
		"POST /agent HTTP/1.1" + own + "\r\nContent-Length: 1\r\nContent-Length: 2":          http.StatusBadRequest,
		"POST /agent HTTP/1.1" + own + "\r\nContent-Length : 1":                              http.StatusBadRequest,
		"hello": http.StatusBadRequest,
	}
	for head, want := range refused {
		caller := p.dial(t)
		caller.send(head + "\r\n\r\n")

		if status, body := caller.readResponse(); status != want {
			t.Errorf("%q got %d %s", head, status, body)
		}
		caller.hangUp()
	}
	agent.expectNoCaller(t)

	// Whatever else is asked for goes to the agent, and stays under its path.
	for target, want := range map[string]string{
		"/":                      "/agent",
		"/health?a":              "/agent/health?a",
		"/agents":                "/agent/agents",
		"//" + other.host + "/x": "/agent//" + other.host + "/x",
		"/agent/a/../b":          "/agent/a/../b",
	} {
		caller := p.dial(t)
		caller.send("GET " + target + " HTTP/1.1\r\nHost: " + other.host + "\r\n\r\n")

		server := agent.accept(t)
		server.expect("GET " + want + " HTTP/1.1\r\nHost: " + agent.host + "\r\n\r\n")
		server.hangUp()
		caller.hangUp()
	}
	other.expectNoCaller(t)
}

func TestOurCredentialsAreNeverAddedOrServed(t *testing.T) {
	const key = "k-0123456789abcdef"
	const password = "p-0123456789abcdef"

	server, requests := cardServer(t, func(r *http.Request) string {
		text := cardWith("JSONRPC https://" + r.Host + "/agent/rpc?" + r.URL.RawQuery)
		return strings.Replace(text, "Stand-in", fmt.Sprint(r.Header["Authorization"], len(r.TLS.PeerCertificates)), 1)
	})
	server.TLS = &tls.Config{ClientAuth: tls.RequestClientCert}
	server.StartTLS()

	c := newClient(t)
	authority := authtest.NewAuthority(t)
	profile := auth.Profile{AccountID: server.URL + "/agent"}
	profile.TLS.Certificate = authority.Certificate
	profile.TLS.Key = authority.Key
	trust(t, c, server, profile.AccountID, profile)

	given := strings.Replace(server.URL, "//", "//me:"+password+"@", 1) + "/agent?api_key=" + key + "&api-version=2"
	found := findCard(t, c, given)
	if !strings.Contains(found.Card.Name, "Basic") || !strings.HasSuffix(found.Card.Name, " 1") {
		t.Fatalf("our own request had the credentials %s", found.Card.Name)
	}

	p := startTapFor(t, c, found)
	served := findCard(t, c, p.URL).Card
	if served.Name != "[] 0" || served.Interfaces[0].URL != p.URL+"/agent/rpc?api-version=2" {
		t.Errorf("the tap serves %s", served.Doc)
	}

	fetch(t, http.MethodPost, p.URL+"/agent/rpc", "X-Api-Key: theirs")
	got := receive(t, requests)
	isTheirsAlone := got.Header.Get("X-Api-Key") == "theirs" && got.Header["Authorization"] == nil
	if !isTheirsAlone || got.RequestURI != "/agent/rpc" || len(got.TLS.PeerCertificates) > 0 {
		t.Errorf("the agent got %s with %v", got.RequestURI, got.Header)
	}

	if status, body := fetch(t, http.MethodGet, p.URL+"/.well-known/agent.json"); status != http.StatusNotFound {
		t.Errorf("while the agent is up, the card that we signed in for is served: %s", body)
	}

	server.Close()
	_, stored := fetch(t, http.MethodGet, p.URL+cardPath)
	text := stored + strings.Join(p.CardChanges, "")
	if strings.Contains(text, key) || strings.Contains(text, "api_key") {
		t.Errorf("the key is in %s", text)
	}
}

func TestTheCredentialsInACardFileAreNotServed(t *testing.T) {
	agent := listenRaw(t)
	text := cardWith(
		"JSONRPC http://"+agent.host+"/a?token=t0ps3cret&v=1",
		"JSONRPC http://me:hunter2@"+agent.host+"/b",
	)
	p := startTapFor(t, newClient(t), storedCard(t, text, ""))

	want := cardWith("JSONRPC "+p.URL+"/a?v=1", "JSONRPC "+p.URL+"/b")
	if _, got := fetch(t, http.MethodGet, p.URL+cardPath); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}

	changes := strings.Join(p.CardChanges, "")
	if strings.Contains(changes, "t0ps3cret") || strings.Contains(changes, "hunter2") {
		t.Errorf("the changes are %s", changes)
	}
}

func TestATapCannotLeadBackToItself(t *testing.T) {
	listenOn := func(port int, agentHost string) (*relay.Relay, error) {
		agent := &relay.Agent{Found: storedCard(t, cardWith("JSONRPC http://"+agentHost), "")}
		return relay.Listen(agent, relay.Options{ListenConfig: host.ListenConfig{Port: port}, Client: newClient(t)})
	}

	down := listenRaw(t)
	port := down.Addr().(*net.TCPAddr).Port
	must(t, down.Close())

	first, err := listenOn(0, down.host)
	must(t, err)
	defer first.Close()

	loops := []string{down.host, fmt.Sprint("localhost:", port), fmt.Sprint("127.0.0.1:", first.Port)}
	for _, agentHost := range loops {
		if _, err := listenOn(port, agentHost); !errors.Is(err, host.ErrCannotListen) {
			t.Errorf("a tap for %s gave %v", agentHost, err)
		}
	}
}
