package client_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
)

const wellKnown = "/.well-known/agent-card.json"

// cardAt returns a card whose interfaces are each a URL, or a binding and a URL.
func cardAt(interfaces ...string) string {
	var entries []string
	for _, text := range interfaces {
		binding, address, hasBinding := strings.Cut(text, " ")
		if !hasBinding {
			binding = "JSONRPC"
			address = text
		}
		entries = append(entries, fmt.Sprintf(`{"url":%q,"protocolBinding":%q}`, address, binding))
	}

	return `{"name":"A","skills":[],"supportedInterfaces":[` + strings.Join(entries, ",") + `]}`
}

func TestAPlatformsCardIsFoundFromItsEndpoint(t *testing.T) {
	const engine = "/v1beta1/projects/shop/locations/eu/reasoningEngines/1"
	const numbered = "/v1/projects/42/locations/eu/reasoningEngines/1"

	for _, c := range []struct{ given, cardPath, endpoint string }{
		{engine + "/a2a", engine + "/a2a/v1/card", engine + "/a2a"},
		{engine, engine + "/a2a/v1/card", numbered + "/a2a"},
		{"/a2a/abc", wellKnown + "?assistant_id=abc", "/a2a/abc"},
		{"/graphs/a2a/a%20b", "/graphs" + wellKnown + "?assistant_id=a+b", "/graphs/a2a/a%20b"},
		{"/api/a2a/weather/", "/api/.well-known/weather/agent-card.json", "/api/a2a/weather"},
		{"/a2a/weather", "/.well-known/weather/agent.json", "/a2a/weather"},
	} {
		host := site(t, map[string]string{c.cardPath: cardAt(c.endpoint), wellKnown: cardAt("/a2a/other")})
		found, err := find(t, host+c.given)
		if err != nil {
			t.Fatalf("%s: %v", c.given, err)
		}

		target, err := client.ChooseTarget(found.Card, client.Preference{})
		if err != nil || found.Source.URL != host+c.cardPath || target.URL != host+c.endpoint {
			t.Errorf("%s: the card at %s gave %s, %v", c.given, found.Source.URL, target.URL, err)
		}
	}
}

// readAs reads a card as if an address had led to it. Nothing is dialled.
func readAs(t rapid.TB, given, cardURL, text string) *card.Card {
	t.Helper()
	parsed, err := card.Read(card.Source{Data: []byte(text), URL: cardURL, Discovery: card.Discovery{GivenURL: given}})
	if err != nil {
		t.Fatal(err)
	}

	return parsed
}

func TestCallsGoOnlyToTheAgentThatWasNamed(t *testing.T) {
	const host = "http://localhost:1"
	const refused = ""

	for _, c := range []struct{ given, cardPath, card, want string }{
		{"", wellKnown, cardAt("/a2a/billing"), "/a2a/billing"},
		{"/", wellKnown, cardAt("/a2a/billing"), "/a2a/billing"},
		{"/cards/7", "/cards/7", cardAt("/a2a/billing"), "/a2a/billing"},
		{"/x" + wellKnown, "/x" + wellKnown, cardAt("/rpc"), "/rpc"},
		{"/a2a", wellKnown, cardAt("/a2a/jsonrpc"), "/a2a/jsonrpc"},
		{"/a2a/", wellKnown, cardAt("/a2a"), "/a2a"},
		{"/a2a", wellKnown, cardAt("http://127.0.0.1:1/a2a/"), "http://127.0.0.1:1/a2a/"},
		{"/a2a", wellKnown, cardAt("http://0.0.0.0:9/a2a"), "/a2a"},
		{"/a2a", wellKnown, cardAt("https://public.example/a2a"), "https://public.example/a2a"},
		{"/a2a/v1/message:stream", wellKnown, cardAt("REST /a2a"), "/a2a"},
		{"/rest", wellKnown, cardAt("/rpc", "REST /rest"), "/rest"},
		{"/b", wellKnown, cardAt("/a", "/b"), "/b"},
		{"/x", "/x" + wellKnown, cardAt("https://public.example/rpc"), "https://public.example/rpc"},
		{"/x", "/x" + wellKnown, cardAt("GRPC localhost:2"), "http://localhost:2"},
		{"/x", "/x" + wellKnown, cardAt("http://0.0.0.0:9/"), "/x/"},
		{"/shop", "/agent-card.json", `{"name":"A","url":"/","capabilities":[{"name":"buy"}]}`, "/"},

		{"/a2a/support", wellKnown, cardAt("/a2a/billing"), refused},
		{"/a2a/support", wellKnown, cardAt("/a2a/support-eu"), refused},
		{"/a2a/support", wellKnown, cardAt("/a2a"), refused},
		{"/a2a/support", wellKnown, cardAt(host + "/a2a/support/../billing"), refused},
		{"/a2a/support", wellKnown, cardAt("https://public.example/a2a/billing"), refused},
		{"/a2a/support", wellKnown, cardAt("GRPC localhost:2"), refused},
		{"/a2a/support" + wellKnown, wellKnown, cardAt("/a2a/billing"), refused},
		{"/x", "/x" + wellKnown, cardAt("http://127.0.0.1:1/"), refused},

		{"/run?qualifier=prod", "/run" + wellKnown, cardAt("/run"), "/run?qualifier=prod"},
		{"/run?qualifier=prod", wellKnown, cardAt("/run?qualifier=dev&a=%2f"), "/run?a=%2f&qualifier=prod"},
		{"/card?id=1&b=2", "/card", cardAt("/run?id=2"), "/run?id=2&b=2"},
		{"/run?qualifier=prod", wellKnown, cardAt("https://public.example/run"), "https://public.example/run"},
		{wellKnown + "?assistant_id=a&A2A-Version=1.0", wellKnown, cardAt("/a2a/a"), "/a2a/a"},
	} {
		parsed := readAs(t, host+c.given, host+c.cardPath, c.card)
		target, err := client.ChooseTarget(parsed, client.Preference{})

		isRefused := client.FindMismatch(parsed) != nil && err != nil && client.AllTargets(parsed) == nil
		if got := strings.TrimPrefix(target.URL, host); got != c.want || isRefused != (c.want == refused) {
			t.Errorf("%s with %s: got %q, %v; want %q", c.given, c.card, got, err, c.want)
		}
	}
}

func TestAPathTakesTheRootsCardOnlyIfItsEndpointIsUnderIt(t *testing.T) {
	segments := rapid.SliceOfN(rapid.SampledFrom([]string{"/a", "/ab", "/a2a", "/b"}), 1, 3)
	slash := rapid.SampledFrom([]string{"", "/"})

	rapid.Check(t, func(t *rapid.T) {
		given := segments.Draw(t, "given")
		endpoint := segments.Draw(t, "endpoint")
		address := "https://a.example" + strings.Join(given, "") + slash.Draw(t, "slash")
		text := cardAt(strings.Join(endpoint, "") + slash.Draw(t, "slash"))

		isUnder := len(endpoint) >= len(given) && slices.Equal(endpoint[:len(given)], given)
		_, err := client.ChooseTarget(readAs(t, address, "https://a.example"+wellKnown, text), client.Preference{})
		if (err == nil) != isUnder {
			t.Fatalf("got %v", err)
		}
	})
}

func TestAnEndpointTakesNothingThatLeadsBackToAnotherAgent(t *testing.T) {
	const support = "https://a.example/support"
	text := `{"name":"A","supportedInterfaces":[{"url":"a.example:443","protocolBinding":"GRPC","tenant":"billing"}]}`

	parsed := readAs(t, support, "https://a.example"+wellKnown, text)
	target, err := client.ChooseTarget(parsed, client.Preference{Endpoint: support})
	if want := (card.Interface{URL: support, Binding: card.JSONRPC, Version: "1.0"}); target.Interface != want {
		t.Errorf("got %+v, %v", target.Interface, err)
	}
}

func TestAnAddressThatRedirectsToACardIsItsOwnURL(t *testing.T) {
	host := site(t, map[string]string{"/new.json": cardAt("/rpc")})
	old := httptest.NewServer(http.RedirectHandler(host+"/new.json", http.StatusMovedPermanently))
	defer old.Close()

	found, err := find(t, old.URL+"/old")
	if err != nil || client.FindMismatch(found.Card) != nil {
		t.Errorf("got %+v, %v", found.Source, err)
	}
}

func TestAPortThatServedTheCardWithTLSIsNotCalledWithout(t *testing.T) {
	for offered, want := range map[string]string{
		"http://a.example:8443/rpc":   "https://a.example:8443/rpc [The card says http://a.example:8443, but",
		"ws://a.example:8443/ws":      "wss://a.example:8443/ws [The card says ws://",
		"GRPC grpc://a.example:8443":  "https://a.example:8443 [The card says",
		"http://a.example:8080/rpc":   "http://a.example:8080/rpc []",
		"http://b.example:8443/other": "http://b.example:8443/other []",
	} {
		parsed := readAs(t, "", "https://a.example:8443"+wellKnown, cardAt(offered))
		target, _ := client.ChooseTarget(parsed, client.Preference{})

		var messages []string
		for _, found := range target.Findings {
			messages = append(messages, found.Message)
		}
		if got := fmt.Sprint(target.URL, " ", messages); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s", offered, got)
		}
	}
}

func TestAFallbackNeverLosesTLS(t *testing.T) {
	text := cardAt("https://a.example/rpc", "http://b.example/rpc", "REST https://c.example/rest")
	target, _ := client.ChooseTarget(readAs(t, "", "", text), client.Preference{})

	if len(target.Fallbacks) != 1 || target.Fallbacks[0].URL != "https://c.example/rest" {
		t.Errorf("got %+v", target.Fallbacks)
	}
}
