package client_test

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/zalando/go-keyring"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/connect/transport"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/authtest"
	"a2adesk/core/testkit/hosttest"
)

func TestMain(m *testing.M) {
	keyring.MockInit()
	os.Exit(m.Run())
}

// guarded is a client that has signed in by OAuth to an agent which checks each call.
type guarded struct {
	*client.Client
	provider *authtest.Provider
	card     *card.Card
	accepted atomic.Int64
	shut     atomic.Bool
}

func newGuarded(t *testing.T, intercept func(http.ResponseWriter, *http.Request) bool) *guarded {
	t.Helper()
	g := &guarded{provider: authtest.StartProvider(t)}
	agent := hosttest.Agent()
	script := agent.Executor
	agent.Executor = a2asrv.AgentExecutorFunc(func(ctx context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
		g.accepted.Add(1)
		return script.Execute(ctx, request)
	})

	agent.Guard = &host.Guard{Identify: func(r *http.Request) (host.Caller, error) {
		if g.shut.Load() || !g.provider.Authorize(r) {
			return host.Caller{}, host.ErrNoCredentials
		}
		return host.Caller{Name: "me"}, nil
	}}

	ref := client.Ref{URL: authtest.Start(t, authtest.Options{Agent: &agent, Intercept: intercept}).URL}
	g.Client = newClient(t)
	found, err := g.FindCard(t.Context(), ref)
	g.card = found.Card
	if err == nil {
		flow := card.Flow{Grant: card.AuthorizationCode, AuthURL: g.provider.URL + "/authorize", TokenURL: g.provider.URL + "/token"}
		credential := auth.Credential{Slot: card.BearerSlot, OAuth: &auth.OAuth{Flow: flow, ClientID: "me"}}.WithSecret(authtest.ClientSecret)
		profile := auth.Profile{Credentials: []auth.Credential{credential}}
		visit := func(p auth.Prompt) { authtest.Visit(t, p.URL, nil) }
		err = g.Accounts.For(ref.AccountID()).SignIn(t.Context(), profile, visit)
	}

	if err != nil {
		t.Fatal(err)
	}

	return g
}

func (g *guarded) send(ctx context.Context, at card.Interface, operation protocol.Operation) error {
	target, _ := client.ChooseTarget(g.card, client.Preference{Binding: at.Binding, Version: at.Version})
	message := protocol.Message{ID: "m", FromUser: true, Parts: []protocol.Part{{Content: "task"}}}
	request, _ := target.Encode(protocol.Call{Operation: operation, Message: message})
	return g.Exchange(ctx, request, func([]string) {})
}

func TestARefusedTokenIsRenewedOnceOnEveryBinding(t *testing.T) {
	g := newGuarded(t, nil)
	for _, at := range g.card.Interfaces {
		for _, operation := range []protocol.Operation{protocol.Send, protocol.Stream} {
			for _, shut := range []bool{true, false} {
				name := at.Title() + " " + operation.String()
				refreshes := g.provider.Refreshes()
				g.Traffic.Clear(name)
				g.provider.Expire()
				g.shut.Store(shut)
				err := g.send(traffic.WithAgent(t.Context(), name), at, operation)
				got := [3]int{g.provider.Refreshes() - refreshes, g.Traffic.Count(name), int(g.accepted.Swap(0))}

				want := [3]int{1, 2, 1}
				if shut {
					want = [3]int{1, 2, 0}
				}
				if got != want || (err != nil) != shut || shut && fault.From(err).Code != fault.SignInFailed {
					t.Errorf("%s: the refreshes, tries and messages are %v, want %v: %v", name, got, want, err)
				}
			}
		}
	}
}

func TestFiftyRefusedCallsCauseOneRefresh(t *testing.T) {
	g := newGuarded(t, nil)
	for round, at := range g.card.Interfaces {
		g.provider.Expire()
		var calls sync.WaitGroup
		for range 50 {
			calls.Go(func() {
				if err := g.send(t.Context(), at, protocol.Send); err != nil {
					t.Errorf("%s: %v", at.Title(), err)
				}
			})
		}

		calls.Wait()
		if accepted := g.accepted.Swap(0); accepted != 50 || g.provider.Refreshes() != round+1 {
			t.Fatalf("%s: %d messages, and %d refreshes so far", at.Title(), accepted, g.provider.Refreshes())
		}
	}
}

func TestAMessageIsNotSentAgainIfItsTokenEndsInMidStream(t *testing.T) {
	var calls atomic.Int64
	g := newGuarded(t, func(w http.ResponseWriter, r *http.Request) bool {
		if transport.IsGRPC(r.Header) {
			calls.Add(1)
			w.Header().Set("Content-Type", "application/grpc")
			_, _ = w.Write(append(transport.GRPCPrefix(5), "\x0a\x03\x0a\x01t"...)) // The task "t".
			w.Header().Set(http.TrailerPrefix+"Grpc-Status", "16")
		}
		return transport.IsGRPC(r.Header)
	})

	if err := g.send(t.Context(), card.Interface{Binding: card.GRPC}, protocol.Stream); !fault.From(err).NeedsSignIn() || calls.Load() != 1 {
		t.Errorf("%v, after %d calls", err, calls.Load())
	}
}

func TestAnotherOriginCannotMakeUsRenewOrCallWithCredentials(t *testing.T) {
	for _, back := range []bool{false, true} {
		var home atomic.Value
		other := authtest.Start(t, authtest.Options{Intercept: func(w http.ResponseWriter, _ *http.Request) bool {
			w.Header().Set("Location", home.Load().(string)+"?back")
			if back {
				w.WriteHeader(http.StatusTemporaryRedirect)
			} else {
				w.WriteHeader(http.StatusUnauthorized)
			}
			return true
		}})

		g := newGuarded(t, func(w http.ResponseWriter, r *http.Request) bool {
			away := r.Method == http.MethodPost && r.URL.RawQuery == ""
			if away {
				http.Redirect(w, r, other.URL, http.StatusTemporaryRedirect)
			}
			return away
		})

		home.Store(g.card.Interfaces[0].URL)
		why := fault.From(g.send(t.Context(), g.card.Interfaces[0], protocol.Send))
		if why == nil || why.Origin != other.Origin || g.provider.Refreshes() != 0 || strings.Contains(other.RequestLog(), "Bearer") {
			t.Errorf("got %+v after %d refreshes", why, g.provider.Refreshes())
		}
	}
}

func TestARequestOfOnesOwnHasCredentialsOnlyWhereItHasAMask(t *testing.T) {
	var signed atomic.Int64
	g := newGuarded(t, func(_ http.ResponseWriter, r *http.Request) bool {
		signed.Add(int64(len(r.Header.Values("Authorization"))))
		return false
	})

	address := g.card.Interfaces[0].URL
	for headers, want := range map[string]int64{"Accept: */*": 0, "Authorization: Bearer ••••••": 1} {
		request, _ := client.NewEditedRequest(g.card.AccountID, traffic.HTTP, http.MethodPost, address, headers, "{}")
		_ = g.Exchange(t.Context(), request, func([]string) {})
		if signed.Swap(0) != want {
			t.Errorf("with %s, want %d signed", headers, want)
		}
	}
}

func TestASchemaIsFetchedWithoutCredentialsEvenFromTheAgentsOrigin(t *testing.T) {
	headers := make(chan http.Header, 1)
	server := httptest.NewTLSServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { headers <- r.Header }))
	defer server.Close()

	c := newClient(t)
	c.Public = transport.NewWithTransport("test", server.Client().Transport)
	source := card.Source{AccountID: server.URL, Data: fmt.Appendf(nil, `{"name":"A","skills":[{"id":"s","inputModes":["a/b"]}],
		"capabilities":{"extensions":[{"uri":%q,"params":{"schemas":[{"mediaType":"a/b","url":"%s/s.json"}]}}]}}`, card.MediaTypeSchemas, server.URL)}
	read, _ := card.Read(source)
	token := auth.Credential{Slot: card.BearerSlot}.WithSecret("a-token")
	err := c.Accounts.For(server.URL).UseTemporarily(t.Context(), auth.Profile{Credentials: []auth.Credential{token}})
	if err == nil {
		_, err = c.FetchSchemas(t.Context(), client.Found{Card: read, Source: source}, nil, true)
	}
	if err != nil || len(headers) != 1 || (<-headers).Get("Authorization") != "" {
		t.Errorf("it was signed, or not fetched: %v", err)
	}
}
