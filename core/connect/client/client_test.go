package client_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
)

const aCard = `{"name":"A","skills":[]}`

// site serves pages by path and query. A page that is three digits is that status.
func site(t *testing.T, pages map[string]string) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, known := pages[r.URL.RequestURI()]
		if !known {
			w.WriteHeader(http.StatusNotFound)
			return
		}

		if status, err := strconv.Atoi(page); err == nil {
			w.WriteHeader(status)
		}
		_, _ = io.WriteString(w, page)
	}))

	t.Cleanup(server.Close)
	return server.URL
}

func find(t *testing.T, text string) (client.Found, error) {
	t.Helper()
	ref, err := client.ParseRef(text)
	if err != nil {
		return client.Found{}, err
	}

	c := client.New("test")
	defer c.Close()

	return c.FindCard(t.Context(), ref)
}

func TestDiscovery(t *testing.T) {
	const other = `{"name":"Other","skills":[]}`
	for _, c := range []struct {
		given, at string
		pages     map[string]string
	}{
		{"", "/.well-known/agent-card.json", map[string]string{"/": "<html>", "/.well-known/agent.json": other}},
		{"/", "/.well-known/agent.json", map[string]string{"/": `{"name":"my service","capabilities":["chat"]}`}},
		{"", "/a2a/card", map[string]string{"/llms.txt": strings.Repeat("[Agents](/agents.md)\n", 6) + "The card is at `/a2a/card`."}},
		{"/cards/a.json", "/cards/a.json", map[string]string{}},
		{"/agents/a/", "/agents/a/.well-known/agent-card.json", map[string]string{"/.well-known/agent-card.json": other}},
		{"/a2a/v1/message:stream", "/.well-known/agent-card.json", map[string]string{"/a2a/v1/message:stream": "405"}},
		{"/.well-known/agent-card.json", "/.well-known/agent.json", map[string]string{}},
		{"/shop", "/agent-card.json", map[string]string{}},
		{"/e?api-version=v1", "/e/agentCard/v0.3?api-version=v1", map[string]string{}},
		{"", "/meta/a.json", map[string]string{"/llms.txt": "# Shop\n- [Agent docs](/agents.html)\n- [A2A card](meta/a.json): ours\n"}},
	} {
		c.pages[c.at] = aCard
		origin := site(t, c.pages)
		if found, err := find(t, " "+strings.TrimPrefix(origin, "http://")+c.given+"\n"); err != nil || found.Source.URL != origin+c.at {
			t.Errorf("%q: got %q, %v; want %s", c.given, found.Source.URL, err, c.at)
		}
	}
}

func TestFailuresSayWhatWasTried(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	for _, c := range []struct {
		ref  string
		code fault.Code
		says string
	}{
		{site(t, map[string]string{"/": "<!doctype html><html>"}), fault.CardNotFound, ": an HTML page, not a card"},
		{site(t, nil), fault.CardNotFound, "/.well-known/agent.json: 404 Not Found"},
		{
			site(t, map[string]string{"/a/.well-known/agent-card.json": "{\n\"name\" 1}", "/agent-card.json": aCard}) + "/a",
			fault.CardInvalid, "line 2, column 8",
		},
		{site(t, map[string]string{"/.well-known/agent-card.json": "401"}), fault.SignInNeeded, "401 Unauthorized"},
		{site(t, map[string]string{"/.well-known/agent-card.json": strings.Repeat(" ", 9<<20)}), fault.CardInvalid, "limit of 8 MiB"},
		{site(t, map[string]string{"/a/card.json": "401", "/agent-card.json": aCard}) + "/a/card.json", fault.SignInNeeded, "401 Unauthorized"},
		{closed.URL, fault.Unreachable, "refused the connection"},
		{strings.Replace(site(t, nil), "http", "https", 1), fault.Unreachable, "speaks plain HTTP"},
		{"missing-card.json", fault.CardNotFound, "Cannot read"},
		{"ftp://127.0.0.1", fault.Usage, "must start with http"},
		{"two words", fault.Usage, "is not an address"},
	} {
		_, err := find(t, c.ref)
		f := fault.From(err)
		if f == nil || f.Code != c.code || !strings.Contains(f.Message+strings.Join(f.Details, "\n"), c.says) ||
			strings.Contains(f.Message, "hunter2") {
			t.Errorf("%s: got %+v, want %s saying %q", c.ref, f, c.code, c.says)
		}
	}
}

// This only reads text; nothing is dialled.
func TestBareHostsGetTheSafeScheme(t *testing.T) {
	for typed, want := range map[string]string{
		"example.com/a": "https://example.com/a", "example.com/card.json": "https://example.com/card.json", "<https://example.com#x>": "https://example.com",
		"localhost:8080": "http://localhost:8080", "[::1]:80": "http://[::1]:80", "agent:8000": "http://agent:8000",
	} {
		if ref, err := client.ParseRef(typed); ref.URL != want {
			t.Errorf("%s: got %+v, %v", typed, ref, err)
		}
	}
}

func TestSchemasByURL(t *testing.T) {
	const document = `{"$defs":{"order":{"required":["n"],"properties":{"n":{"$ref":"#/$defs/n"}}},"n":{"type":"integer"}}}`
	var calls atomic.Int32
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		calls.Add(1)
		_, _ = io.WriteString(w, document)
	}))
	defer server.Close()

	sum := sha256.Sum256([]byte(document))
	good := "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
	trusting := &client.Client{Public: transport.NewWithTransport("test", server.Client().Transport)}

	for name, c := range map[string]struct {
		client       *client.Client
		from, digest string
		asked        bool
		calls        int32
		rule         string
	}{
		"verified":         {trusting, server.URL, good, false, 1, ""},
		"wrong digest":     {trusting, server.URL, "sha256-AAAA", false, 1, "schema-digest"},
		"no digest":        {trusting, server.URL, "", false, 0, "schema-not-fetched"},
		"from a file":      {trusting, "", good, false, 0, "schema-not-fetched"},
		"on request":       {trusting, "", "", true, 1, ""},
		"not a public one": {client.New("test"), server.URL, good, true, 0, "schema-not-fetched"},
	} {
		calls.Store(0)
		source := card.Source{URL: c.from, Data: fmt.Appendf(nil, `{"name":"A","skills":[{"id":"s","inputModes":["a/b"]}],"capabilities":{"extensions":[{"uri":%q,
			"params":{"schemas":[{"mediaType":"a/b","url":"%s/s.json#/$defs/order","digest":%q}]}}]}}`, card.MediaTypeSchemas, server.URL, c.digest)}
		read, _ := card.Read(source)
		found, _ := c.client.FetchSchemas(t.Context(), client.Found{Card: read, Source: source}, nil, c.asked)
		loaded, err := found.Card.Skills[0].Input.Schema()
		if calls.Load() != c.calls || (loaded == nil) != (c.rule != "") || !strings.Contains(fmt.Sprint(found.Card.Findings()), c.rule) {
			t.Errorf("%s: %d calls, %v, %v", name, calls.Load(), err, found.Card.Findings())
		}
		if loaded != nil && loaded.Rows()[0].Type != "integer" {
			t.Errorf("%s: the fragment gave %+v", name, loaded.Rows())
		}
	}
}

func TestAFileOrPastedCardContactsNoOne(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the card's host was called") }))
	defer server.Close()

	text := `{"name":"A","url":"` + server.URL + `"}`
	path := filepath.Join(t.TempDir(), "my card.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}

	fileURL := "file://" + strings.ReplaceAll(filepath.ToSlash(path), " ", "%20")
	for _, ref := range []string{text, "```json\n" + text + "\n```", path, `"` + path + `"`, fileURL} {
		if found, err := find(t, ref); err != nil || found.Card.Name != "A" {
			t.Errorf("%s: %v", ref, err)
		}
	}
}

func TestChoose(t *testing.T) {
	at := func(binding card.Binding, version string) card.Interface {
		return card.Interface{URL: "http://127.0.0.1:1/" + version, Binding: binding, Version: version}
	}
	both := []card.Interface{at(card.GRPC, "1.0"), at(card.JSONRPC, "1.0"), at(card.JSONRPC, "0.3")}
	for _, c := range []struct {
		offered []card.Interface
		want    client.Preference
		says    string
	}{
		{both, client.Preference{}, "http://127.0.0.1:1/1.0 GRPC 1.0"},
		{both, client.Preference{Binding: card.JSONRPC, Tenant: "t"}, "http://127.0.0.1:1/1.0 JSONRPC 1.0 t"},
		{both, client.Preference{Version: "0.3.0"}, "http://127.0.0.1:1/0.3 JSONRPC 0.3"},
		{both, client.Preference{Endpoint: "localhost:2", Binding: card.REST}, "http://localhost:2 HTTP+JSON 1.0"},
		{both, client.Preference{Endpoint: "ws://localhost:2"}, "ws://localhost:2 WEBSOCKET 1.0"},
		{nil, client.Preference{Endpoint: "localhost:2"}, "http://localhost:2 JSONRPC 0.3"},
		{[]card.Interface{at(card.JSONRPC, "0.1")}, client.Preference{}, "http://127.0.0.1:1/0.1 JSONRPC 0.1"},
		{nil, client.Preference{}, "no address"},
		{both[:1], client.Preference{Binding: card.REST}, "offers gRPC · 1.0, and not REST"},
		{both[:1], client.Preference{Version: "0.1"}, "0.1 has no gRPC"},
		{[]card.Interface{at("MQTT", "1.0")}, client.Preference{}, "only offers MQTT"},
	} {
		target, err := client.ChooseTarget(&card.Card{Interfaces: c.offered}, c.want)
		if got := fmt.Sprint(target.Interface, err); !strings.Contains(got, c.says) {
			t.Errorf("%+v: got %s, want %s", c.want, got, c.says)
		}
	}
}
