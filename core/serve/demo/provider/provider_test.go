package provider

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/official"
)

const formContentType = "Content-Type: application/x-www-form-urlencoded"

// app is a client that has configured itself by discovery.
type app struct {
	*testing.T
	oauth2.Config
	discovered *jsondoc.Value
}

func start(t *testing.T, scopes ...string) app {
	server := httptest.NewUnstartedServer(nil)
	handler, err := New(Config{
		Issuer:   "http://" + server.Listener.Addr().String(),
		Resource: "A <shop>",
		Scopes:   []Scope{{"read", "Read"}, {"write", "Write"}},
	})
	if err != nil {
		t.Fatal(err)
	}

	server.Config.Handler = handler
	server.Start()
	t.Cleanup(server.Close)
	_, body := official.Fetch(t, http.MethodGet, server.URL+"/.well-known/openid-configuration", "")
	doc := jsondoc.MustParse(body)
	config := oauth2.Config{
		ClientID:    ClientID,
		RedirectURL: "http://127.0.0.1:9/back?app=1",
		Scopes:      scopes,
		Endpoint: oauth2.Endpoint{
			AuthURL:       doc.Get("authorization_endpoint").Str(),
			TokenURL:      doc.Get("token_endpoint").Str(),
			DeviceAuthURL: doc.Get("device_authorization_endpoint").Str(),
		},
	}

	return app{T: t, Config: config, discovered: doc}
}

// press presses a button, and returns what the browser is sent on with.
func (a app) press(address, button string) (status int, back url.Values) {
	status, header, _ := official.FetchWithHeaders(a.T, http.MethodPost, address, "decision="+button, formContentType)
	location, _ := url.Parse(header.Get("Location"))
	return status, location.Query()
}

func (a app) grants(token *oauth2.Token, err error) func(subject string, scopes ...string) *oauth2.Token {
	return func(subject string, scopes ...string) *oauth2.Token {
		a.Helper()
		if err != nil {
			a.Fatal(err)
		}

		access, err := VerifyAccessToken(token.AccessToken)
		if err != nil || access.Subject != subject || !slices.Equal(access.Scopes, scopes) || time.Until(token.Expiry).Round(time.Minute) != 5*time.Minute {
			a.Errorf("got %+v until %v, %v", access, token.Expiry, err)
		}
		return token
	}
}

func refusalOf[T any](_ T, err error) string {
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return refused.ErrorCode
	}
	return "no refusal"
}

func TestACodeGivesTokensOnceAndTheyRefresh(t *testing.T) {
	a := start(t, "openid", "profile", "write")
	verifier := oauth2.GenerateVerifier()
	address := a.AuthCodeURL("a&b <c>", oauth2.S256ChallengeOption(verifier), oauth2.SetAuthURLParam("nonce", "n1"))
	status, shown := official.Fetch(t, http.MethodGet, address+"&decision=allow", "")
	if status != http.StatusOK || !strings.Contains(shown, "A &lt;shop&gt;") ||
		!strings.Contains(shown, "<code>write</code>") || !strings.Contains(shown, ">Deny<") {
		t.Fatalf("got %d: %s", status, shown)
	}

	_, back := a.press(address, "allow")
	if back.Get("state") != "a&b <c>" || back.Get("app") != "1" {
		t.Errorf("came back with %v", back)
	}

	token := a.grants(a.Exchange(t.Context(), back.Get("code"), oauth2.VerifierOption(verifier)))(User, "write", "openid", "profile")
	if got := refusalOf(a.Exchange(t.Context(), back.Get("code"), oauth2.VerifierOption(verifier))); got != invalidGrant {
		t.Errorf("the second time: %s", got)
	}

	var keys jose.JSONWebKeySet
	var id claims
	_, published := official.Fetch(t, http.MethodGet, a.discovered.Get("jwks_uri").Str(), "")
	parsed, err := jwt.ParseSigned(token.Extra("id_token").(string), []jose.SignatureAlgorithm{jose.ES256})
	expected := jwt.Expected{Issuer: a.discovered.Get("issuer").Str(), Subject: User, AnyAudience: jwt.Audience{ClientID}}
	err = errors.Join(err, json.Unmarshal([]byte(published), &keys), parsed.Claims(keys, &id), id.Validate(expected))
	if err != nil || id.Nonce != "n1" || !keys.Keys[0].IsPublic() {
		t.Errorf("the ID token has %+v, %v", id, err)
	}

	restarted := start(t)
	fresh := a.grants(restarted.TokenSource(t.Context(), &oauth2.Token{RefreshToken: token.RefreshToken}).Token())(User, "write", "openid", "profile")
	if fresh.AccessToken == token.AccessToken {
		t.Error("the refresh gave the same token")
	}
	if got := refusalOf(a.TokenSource(t.Context(), &oauth2.Token{RefreshToken: token.AccessToken}).Token()); got != invalidGrant {
		t.Errorf("refreshing with an access token: %s", got)
	}

	for scope, want := range map[string]string{"write": `"scope":"write"`, "write+read": "invalid_scope"} {
		form := "grant_type=refresh_token&client_id=demo&scope=" + scope + "&refresh_token=" + token.RefreshToken
		_, got := official.Fetch(t, http.MethodPost, a.Endpoint.TokenURL, form, formContentType)
		if !strings.Contains(got, want) {
			t.Errorf("refreshing for %s: %s", scope, got)
		}
	}
}

func TestAuthorizationRefusals(t *testing.T) {
	a := start(t)
	verifier := oauth2.GenerateVerifier()
	changed := func(name, value string) string {
		return a.AuthCodeURL("s", oauth2.S256ChallengeOption(verifier), oauth2.SetAuthURLParam(name, value))
	}
	for _, c := range []struct{ param, value, button, want string }{
		{"state", "s", "deny", "access_denied"},
		{"code_challenge", "", "allow", "invalid_request"},
		{"code_challenge_method", "plain", "allow", "invalid_request"},
		{"response_type", "token", "allow", "unsupported_response_type"},
		{"scope", "admin", "allow", "invalid_scope"},
	} {
		_, back := a.press(changed(c.param, c.value), c.button)
		if back.Get("error") != c.want || back.Get("state") != "s" || back.Has("code") {
			t.Errorf("%q: came back with %v", c, back)
		}
	}

	for _, address := range []string{
		changed("client_id", "other"), changed("redirect_uri", ""), changed("redirect_uri", "https://app.example/"),
		changed("redirect_uri", "http://127.0.0.1@app.example/"), changed("redirect_uri", "javascript://localhost/"),
	} {
		if status, back := a.press(address, "allow"); status != http.StatusBadRequest || len(back) > 0 {
			t.Errorf("%s: got %d, %v", address, status, back)
		}
	}

	for _, wrong := range []struct{ param, value string }{
		{"code_verifier", oauth2.GenerateVerifier()},
		{"redirect_uri", "http://127.0.0.1:9/else"},
	} {
		_, back := a.press(changed("state", "s"), "allow")
		override := oauth2.SetAuthURLParam(wrong.param, wrong.value)
		got := refusalOf(a.Exchange(t.Context(), back.Get("code"), oauth2.VerifierOption(verifier), override))
		if got != invalidGrant {
			t.Errorf("with another %s: %s", wrong.param, got)
		}
	}
}

func TestClientCredentialsNeedTheSecret(t *testing.T) {
	a := start(t)
	for _, style := range []oauth2.AuthStyle{oauth2.AuthStyleInHeader, oauth2.AuthStyleInParams} {
		config := clientcredentials.Config{ClientID: ClientID, ClientSecret: ClientSecret, TokenURL: a.Endpoint.TokenURL, AuthStyle: style}
		if token := a.grants(config.Token(t.Context()))(ClientID, "read"); token.RefreshToken != "" {
			t.Error("a service got a refresh token")
		}

		for _, config.ClientSecret = range []string{"", "wrong"} {
			if got := refusalOf(config.Token(t.Context())); got != invalidClient {
				t.Errorf("with the secret %q: %s", config.ClientSecret, got)
			}
		}
	}
}

func TestTokensAndCodesExpire(t *testing.T) {
	old, _ := accessToken.issue(Access{Subject: User}, time.Now().Add(-301*time.Second))
	refresh, _ := refreshToken.issue(Access{Subject: User}, time.Now())
	for token, want := range map[string]string{old: "has expired", refresh: "not valid", old + "A": "not valid", "": "not valid"} {
		if _, err := VerifyAccessToken(token); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}

	p := provider{codes: newRequestStore(-time.Second), devices: newRequestStore(-time.Second)}
	_, code := p.redeemCode(url.Values{"code": {p.codes.add(request{decision: allowed})}})
	_, device := p.redeemDevice(url.Values{"device_code": {p.devices.add(request{})}})
	if !strings.Contains(code.Description, "expired") || device.Code != "expired_token" {
		t.Errorf("got %v and %v", code, device)
	}
}
