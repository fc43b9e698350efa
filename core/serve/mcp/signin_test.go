package mcp

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
)

const serverToken = "made-up-7f3a9c1e5b"

// requireToken refuses a request that lacks the current token, and repeats what it was sent.
func requireToken(token func() string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get("Authorization"); got != "Bearer "+token() {
			http.Error(w, "not valid: "+strings.TrimPrefix(got, "Bearer "), http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func fixedToken() string { return serverToken }

func signedIn(t *testing.T, source Source, credential auth.Credential) *client.Client {
	t.Helper()

	c := newClient(t)
	profile := auth.Profile{Credentials: []auth.Credential{credential}}
	if err := c.Accounts.For(source.AccountID()).UseTemporarily(t.Context(), profile); err != nil {
		t.Fatal(err)
	}
	return c
}

func bearer(token string) auth.Credential {
	return auth.Credential{Slot: card.BearerSlot}.WithSecret(token)
}

func TestTheBridgeSignsInAndKeepsItsTokenToItself(t *testing.T) {
	for name, handler := range map[string]http.Handler{
		"streamable": streamable(t),
		"sse":        sdk.NewSSEHandler(inProcess(t), nil),
	} {
		t.Run(name, func(t *testing.T) {
			source := Source{URL: listen(t, requireToken(fixedToken, handler)).URL + "/mcp"}
			b := startWith(t, signedIn(t, source, bearer(serverToken)), source)

			b.expect("echo", "hello", "COMPLETED | hello")
			b.expect("echo", "sent "+serverToken, "COMPLETED | sent "+secret.Masked)
		})
	}
}

func TestARefusedSignInSaysWhy(t *testing.T) {
	const wrongToken = "wrong-0d1c2b3a4f"
	source := Source{URL: listen(t, requireToken(fixedToken, streamable(t))).URL}

	for code, c := range map[fault.Code]*client.Client{
		fault.SignInNeeded: newClient(t),
		fault.SignInFailed: signedIn(t, source, bearer(wrongToken)),
	} {
		_, err := Open(t.Context(), source, c, func() {})

		failure := fault.From(err)
		if failure == nil || failure.Code != code || !strings.HasPrefix(failure.Hint, "The MCP server") ||
			strings.Contains(fmt.Sprint(failure.Message, failure.Details), wrongToken) {
			t.Errorf("got %#v, want %s", failure, code)
		}
	}
}

func TestATokenThatIsRefusedLaterIsRenewed(t *testing.T) {
	var generation, issued atomic.Int32
	current := func() string { return fmt.Sprint(serverToken, generation.Load()) }

	provider := listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		issued.Add(1)
		page(http.StatusOK, "application/json", `{"token_type":"Bearer","access_token":"`+current()+`"}`).ServeHTTP(w, r)
	}))

	oauth := &auth.OAuth{ClientID: "bridge", UserProvided: true}
	oauth.Grant = card.ClientCredentials
	oauth.TokenURL = provider.URL

	source := Source{URL: listen(t, requireToken(current, streamable(t))).URL}
	credential := auth.Credential{Slot: card.BearerSlot, OAuth: oauth}.WithSecret("made-up-secret")
	b := startWith(t, signedIn(t, source, credential), source)

	generation.Add(1)
	b.expect("echo", "again", "COMPLETED | again")
	if issued.Load() != 2 {
		t.Errorf("%d tokens were issued", issued.Load())
	}
}

func TestARevokedTokenFailsTheTaskUntilItIsValidAgain(t *testing.T) {
	var accepted atomic.Value
	accepted.Store(serverToken)

	source := Source{URL: listen(t, requireToken(func() string { return accepted.Load().(string) }, streamable(t))).URL}
	b := startWith(t, signedIn(t, source, bearer(serverToken)), source)

	accepted.Store("another")
	b.expect("echo", "one", "FAILED | … 401 Unauthorized not valid: "+secret.Masked)

	accepted.Store(serverToken)
	b.expect("echo", "two", "COMPLETED | two")
}

func TestARedirectDoesNotTakeTheTokenToAnotherOrigin(t *testing.T) {
	var calls atomic.Int32
	elsewhere := listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		if r.Header.Get("X-API-Key") != "" {
			t.Error("the key went to another origin")
		}
		w.WriteHeader(http.StatusUnauthorized)
	}))

	source := Source{URL: listen(t, http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect)).URL}
	c := signedIn(t, source, auth.Credential{Slot: card.KeySlot}.WithSecret(serverToken))

	if _, err := Open(t.Context(), source, c, func() {}); err == nil {
		t.Errorf("it opened, after %d calls to the other origin", calls.Load())
	}
}
