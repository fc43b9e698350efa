package relay_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/hosttest"
	"a2adesk/core/testkit/official"
)

var (
	alternatives = regexp.MustCompile(`"\[([^|"]*)\|([^"]*)\]"`)
	hostNames    = regexp.MustCompile(`\b[ABT]\b`)
)

// fetch makes a request with headers such as "Host: example.test", and returns the status and the body.
func fetch(t *testing.T, method, url string, headers ...string) (int, string) {
	t.Helper()
	t.Cleanup(http.DefaultClient.CloseIdleConnections)

	return official.Fetch(t, method, url, "", headers...)
}

func TestOnlyTheAddressesOfACardChange(t *testing.T) {
	agent := listenRaw(t)
	other := listenRaw(t)
	must(t, agent.Close())

	// Each card has [the agent's address|the tap's]. A is the agent, B another origin, and T the tap.
	cards := map[string]string{
		"1.0": `{ "name" : "caf\u00e9", "n": 1.50, "skills": [], "documentationUrl": "http://A/docs",
			"url": "[http://A/old|http://T/old]", "supportedInterfaces": [
			{"url":"[http:\/\/A\/rpc?tenant=a%2Fb|http://T/rpc?tenant=a%2Fb]", "protocolBinding": "JSONRPC"},
			{"url": "[https://B/rest/|http://T/.tap/2/rest/]", "protocolBinding": "HTTP+JSON"},
			{"url": "[wss://B/ws|ws://T/.tap/2/ws]", "protocolBinding": "WEBSOCKET"},
			{"url": "[B|T]", "protocolBinding": "GRPC"},
			{"url": "[https://B|http://T]", "protocolBinding": "GRPC", "protocolVersion": "0.3"},
			{"url": "mqtt://B", "protocolBinding": "MQTT"}]}`,
		"0.3": `{"name": "a", "skills": [], "protocolVersion": "0.3.0", "url": "[http://A|http://T]",
			"additionalInterfaces": [{"url": "[http://A|http://T]", "transport": "JSONRPC"},
			{"url": "[dns:///B|dns:///T]", "transport": "GRPC"},
			{"url": "[/v|http://T/v]", "transport": "HTTP+JSON"}]}`,
		"wrapped": `{"agentCard": {"name": "a", "skills": [], "service_url": "[http://0.0.0.0:1/x|http://T/x]"}}`,
		"site": `{"name": "a", "url": "[http://A/shop|http://T/shop]", "capabilities": [{"name": "buy"}],
			"contact": "http://A/shop/about", "routes": {
			"status": "[http://A/shop/a2a/tasks/{id}|http://T/shop/a2a/tasks/{id}]",
			"socket": "[ws://A/ws/agent-collaboration|ws://T/ws/agent-collaboration]"}}`,
	}

	for name, template := range cards {
		t.Run(name, func(t *testing.T) {
			fill := func(side, tapHost string) string {
				text := alternatives.ReplaceAllString(template, side)
				return hostNames.ReplaceAllStringFunc(text, func(name string) string {
					hosts := map[string]string{"A": agent.host, "B": other.host, "T": tapHost}
					return hosts[name]
				})
			}

			p := startTapFor(t, newClient(t), storedCard(t, fill(`"$1"`, ""), "http://"+agent.host+"/cards/mine.json"))
			for _, path := range []string{cardPath, "/.well-known/agent.json", "/cards/mine.json"} {
				_, got := fetch(t, http.MethodGet, p.URL+path)
				if diff := cmp.Diff(fill(`"$2"`, p.host()), got); diff != "" {
					t.Errorf("%s:\n%s", path, diff)
				}
			}

			changes := strings.Join(p.CardChanges, "\n")
			saysUntapped := strings.Contains(changes, "mqtt://"+other.host+" cannot be tapped")
			if len(p.CardChanges) == 0 || saysUntapped != (name == "1.0") {
				t.Errorf("the changes are %q", p.CardChanges)
			}
		})
	}
}

// cardServer serves a card at /agent, and tells of every POST.
func cardServer(t *testing.T, text func(*http.Request) string) (server *httptest.Server, requests chan *http.Request) {
	requests = make(chan *http.Request, 100)
	server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/agent"+cardPath:
			_, _ = io.WriteString(w, text(r))
		case r.Method == http.MethodGet:
			http.NotFound(w, r)
		default:
			requests <- r
			_, _ = io.WriteString(w, "{}")
		}
	}))
	t.Cleanup(server.Close)

	return server, requests
}

func TestTheLiveCardIsServedButLeadsNowhereNew(t *testing.T) {
	elsewhere := listenRaw(t)
	var hasMoved atomic.Bool

	server, requests := cardServer(t, func(r *http.Request) string {
		text := cardWith("JSONRPC http://" + r.Host + "/agent/rpc")
		if hasMoved.Load() {
			text = cardWith("JSONRPC http://"+elsewhere.host+"/agent/rpc", "JSONRPC http://"+r.Host+"/admin")
		}
		return strings.Replace(text, "Stand-in", "For "+r.Header.Get("X-User"), 1)
	})
	server.Start()
	p := startTap(t, server.URL+"/agent")

	want := strings.Replace(cardWith("JSONRPC "+p.URL+"/agent/rpc"), "Stand-in", "For Ada", 1)
	if _, got := fetch(t, http.MethodGet, p.URL+cardPath, "X-User: Ada"); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}

	hasMoved.Store(true)
	for _, offered := range findCard(t, p.client, p.URL).Card.Interfaces {
		status, body := fetch(t, http.MethodPost, offered.URL)
		isRefused := status == http.StatusBadGateway && strings.Contains(body, "again")
		if !strings.HasPrefix(offered.URL, p.URL) || !isRefused {
			t.Errorf("%s answered %d %s", offered.URL, status, body)
		}
	}

	elsewhere.expectNoCaller(t)
	if len(requests) > 0 || len(p.begun) > 0 {
		t.Errorf("%d requests reached the agent, and %d were observed", len(requests), len(p.begun))
	}
}

func TestACardOfVersion01KeepsItsName(t *testing.T) {
	agent := listenRaw(t)
	must(t, agent.Close())

	text := fmt.Sprintf(`{"name":"Old","skills":[],"url":"http://%s/","authentication":{"schemes":[]}}`, agent.host)
	p := startTapFor(t, newClient(t), storedCard(t, text, "http://"+agent.host+"/.well-known/agent.json"))

	if got := findCard(t, p.client, p.URL).Card.Interfaces[0]; got.Version != "0.1" || got.URL != p.URL+"/" {
		t.Errorf("the interface is %v", got)
	}
}

func TestTheExtendedCardLeadsToTheTapOnEveryBinding(t *testing.T) {
	agent := hosttest.Agent()
	agent.ExtendedCard = agent.Card
	agent.Signed = true

	server, err := host.Start(0, nil, agent)
	must(t, err)
	defer server.Close()

	p := startTap(t, server.URL(agent))
	if !strings.Contains(p.CardChanges[len(p.CardChanges)-1], "signature no longer holds") {
		t.Errorf("the changes are %q", p.CardChanges)
	}

	p.forEachTarget(t, func(t *testing.T, target client.Target) {
		frames, err := p.call(t.Context(), target, protocol.Call{Operation: protocol.GetExtendedCard})
		must(t, err)

		original := p.next(t).frames[0]
		want := strings.ReplaceAll(original, server.LocalAuthority(), p.host())
		if diff := cmp.Diff([]string{want}, frames); diff != "" || want == original {
			t.Errorf("%s\n%s", original, diff)
		}
	})
}

func TestTheExtendedCardOfVersion02LeadsToTheTap(t *testing.T) {
	p, agent := tapRaw(t)
	caller := p.dial(t)
	defer caller.hangUp()

	const start = "GET /agent/authenticatedExtendedCard HTTP/1.1\r\nHost: "
	caller.send(start + p.host() + "\r\nAccept-Encoding: br\r\n\r\n")

	server := agent.accept(t)
	defer server.hangUp()
	server.expect(start + agent.host + "\r\n\r\n")

	compressed := gzipped(cardWith("JSONRPC http://" + agent.host + "/agent/rpc"))[0]
	server.send("HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n")
	server.send(chunk(compressed) + chunk(""))

	if _, got := caller.readResponse(); got != cardWith("JSONRPC "+p.URL+"/agent/rpc") {
		t.Errorf("got %q", got)
	}
}

// trust has a client trust a test server's certificate for the agent at an address.
func trust(t *testing.T, c *client.Client, server *httptest.Server, accountID string, profile auth.Profile) {
	profile.TLS.CA = filepath.Join(t.TempDir(), "ca.pem")
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})

	must(t, os.WriteFile(profile.TLS.CA, authority, 0o600))
	must(t, c.Accounts.For(accountID).UseTemporarily(t.Context(), profile))
}

func TestEachOriginGetsItsOwnCalls(t *testing.T) {
	secure, secureRequests := cardServer(t, nil)
	secure.StartTLS()
	plain, plainRequests := cardServer(t, func(r *http.Request) string {
		return cardWith("JSONRPC http://"+r.Host+"/agent/rpc", "JSONRPC "+secure.URL+"/agent/rpc")
	})
	plain.Start()

	c := newClient(t)
	found := findCard(t, c, plain.URL+"/agent")
	trust(t, c, secure, found.Card.AccountID, auth.Profile{})
	p := startTapFor(t, c, found)

	requests := []chan *http.Request{plainRequests, secureRequests}
	for i, offered := range findCard(t, c, p.URL).Card.Interfaces {
		fetch(t, http.MethodPost, offered.URL)

		got := receive(t, requests[i])
		want := found.Card.Interfaces[i].URL
		if !strings.HasSuffix(want, got.Host+got.RequestURI) || p.next(t).URL != want {
			t.Errorf("%s led to %s%s", offered.URL, got.Host, got.RequestURI)
		}
	}
}

func TestLocationsLeadBackThroughTheTap(t *testing.T) {
	p, agent := tapRaw(t)
	locations := [][2]string{
		{"http://" + agent.host + "/agent/rpc/?a=%2F", p.URL + "/agent/rpc/?a=%2F"},
		{"/agent/tasks/1", "/agent/tasks/1"},
		{"tasks/1", "tasks/1"},
		{"/login", "http://" + agent.host + "/login"},
		{"https://sso.example/login", "https://sso.example/login"},
	}

	for _, location := range locations {
		caller, server := p.open(t, agent, sendBody)
		server.send("HTTP/1.1 307 Moved\r\nlocation: " + location[0] + "\r\nContent-Length: 0\r\n\r\n")
		caller.expect("HTTP/1.1 307 Moved\r\nlocation: " + location[1] + "\r\nContent-Length: 0\r\n\r\n")

		if got := p.next(t); got.response.Header.Get("Location") != location[0] || got.ending.Fault == nil {
			t.Errorf("the observer saw %v and %v", got.response.Header, got.ending.Fault)
		}
	}
	agent.expectNoCaller(t)
}

func TestASiteAgentsCallsAreRecognised(t *testing.T) {
	server, _ := cardServer(t, nil)
	server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, `{"id":"t/1","status":"working","status_url":"http://%s/a2a/tasks/1"}`, r.Host)
	})
	server.Start()

	text := `{"name":"Shop","url":"` + server.URL + `/a2a/tasks","capabilities":[{"name":"buy"}]}`
	p := startTapFor(t, newClient(t), storedCard(t, text, ""))

	p.forEachTarget(t, func(t *testing.T, target client.Target) {
		for _, call := range []protocol.Call{
			message(protocol.Send, "task"),
			{Operation: protocol.GetTask, TaskID: "t/1"},
			{Operation: protocol.GetResult, TaskID: "t/1"},
		} {
			frames, err := p.call(t.Context(), target, call)
			must(t, err)

			got := p.next(t)
			isRight := got.Operation == call.Operation && got.TaskID == call.TaskID && got.Target.Binding == card.Site
			if !isRight || !slices.Equal(got.frames, frames) || len(got.notes) != 1 {
				t.Errorf("%s was seen as %s of %q, with %v", call.Operation, got.Operation, got.TaskID, got.notes)
			}
		}
	})
}
