package auth

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/oauth2-proxy/mockoidc"

	"a2adesk/core/base/fault"
	demo "a2adesk/core/serve/demo/provider"
	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/authtest"
)

func TestTheCodeFlowWithDiscoveryAndRefreshAgainstMockOIDC(t *testing.T) {
	provider, err := mockoidc.Run()
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() { _ = provider.Server.Close() })
	isGood := func(header string) bool {
		_, err := provider.Keypair.VerifyJWT(strings.TrimPrefix(header, "Bearer "), provider.Now)
		return err == nil
	}

	for _, issuer := range []string{provider.Issuer(), provider.Issuer() + "/", provider.DiscoveryEndpoint()} {
		p := newProcess(t)
		flow := card.Flow{Grant: card.AuthorizationCode, Discovery: issuer, Scopes: []string{"openid", "email"}}
		credential := byOAuth(flow, provider.ClientID, provider.ClientSecret)
		err := p.SignIn(t.Context(), Profile{Credentials: []Credential{credential}}, func(prompt Prompt) {
			query := address(prompt.URL).Query()
			if query.Get("code_challenge_method") != "S256" ||
				address(query.Get("redirect_uri")).Hostname() != "127.0.0.1" {
				t.Errorf("the browser opens %s", prompt.URL)
			}
			authtest.Visit(t, prompt.URL, nil)
		})

		if err != nil || !isGood(p.sends()) {
			t.Fatalf("%s: %v, %s", issuer, err, p.sends())
		}

		provider.FastForward(2 * provider.AccessTTL)
		signer := p.another().signer()
		if isGood(authorization(signer)) || !signer.Renew(t.Context()) || !isGood(authorization(signer)) {
			t.Errorf("after a refusal it sends %s", authorization(signer))
		}
	}
}

func demoIssuer(t *testing.T) string {
	server := httptest.NewUnstartedServer(nil)
	issuer := "http://" + server.Listener.Addr().String()
	var err error
	server.Config.Handler, err = demo.New(demo.Config{Issuer: issuer, Scopes: []demo.Scope{{Name: "read"}}})
	if err != nil {
		t.Fatal(err)
	}

	server.Start()
	t.Cleanup(server.Close)
	return issuer
}

func TestEachFlowIsAllowedOrDenied(t *testing.T) {
	for _, c := range []struct {
		grant                        card.Grant
		secret, decision, user, says string
	}{
		{card.AuthorizationCode, "", "allow", demo.User, ""},
		{card.AuthorizationCode, "", "deny", "", "access_denied: The user chose Deny"},
		{card.DeviceCode, "", "allow", demo.User, ""},
		{card.DeviceCode, demo.ClientSecret, "allow", demo.User, ""},
		{card.DeviceCode, "", "deny", "", "access_denied"},
		{card.ClientCredentials, demo.ClientSecret, "", demo.ClientID, ""},
		{card.ClientCredentials, "wrong", "", "", "invalid_client"},
	} {
		t.Run(string(c.grant)+" "+c.decision, func(t *testing.T) {
			t.Parallel()
			p := newProcess(t)
			p.signIn(bearer("the-old-one"))
			profile := Profile{Credentials: []Credential{byOAuth(card.Flow{Grant: c.grant, Discovery: demoIssuer(t)}, demo.ClientID, c.secret)}}
			err := p.SignIn(t.Context(), profile, func(prompt Prompt) { authtest.Visit(t, prompt.URL, url.Values{"decision": {c.decision}}) })
			token := strings.TrimPrefix(p.another().sends(), "Bearer ")
			if access, _ := demo.VerifyAccessToken(token); access.Subject != c.user {
				t.Errorf("signed in as %q: %v", access.Subject, err)
			}

			if c.says != "" {
				wantFault(t, err, fault.SignInFailed, c.says)
				if token != "the-old-one" {
					t.Errorf("a failure left %q", token)
				}
			}
		})
	}
}

func TestAnAnswerWithTheWrongStateChangesNothing(t *testing.T) {
	p := newProcess(t)
	provider := authtest.StartProvider(t)
	err := p.SignIn(t.Context(), Profile{Credentials: []Credential{byCode(provider)}}, func(prompt Prompt) {
		for _, query := range []string{"?code=theirs&state=guess", "?code=theirs", "?error=access_denied&state="} {
			if status := authtest.Visit(t, address(prompt.URL).Query().Get("redirect_uri")+query, nil); status != http.StatusBadRequest {
				t.Errorf("%s got %d", query, status)
			}
		}
		authtest.Visit(t, prompt.URL, nil)
	})

	if err != nil || len(provider.Issued()) != 2 {
		t.Errorf("%v, with the tokens %q", err, provider.Issued())
	}
}

func TestGivingUpFreesThePort(t *testing.T) {
	for _, grant := range []card.Grant{card.AuthorizationCode, card.DeviceCode} {
		ctx, giveUp := context.WithCancel(t.Context())
		var back *url.URL
		profile := Profile{Credentials: []Credential{byOAuth(card.Flow{Grant: grant, Discovery: demoIssuer(t)}, demo.ClientID, "")}}
		wantFault(t, newProcess(t).SignIn(ctx, profile, func(prompt Prompt) {
			back = address(address(prompt.URL).Query().Get("redirect_uri"))
			giveUp()
		}), fault.Stopped, "given up")

		giveUp()
		if back.Host == "" {
			continue
		}

		listener, err := net.Listen("tcp", back.Host)
		if err != nil {
			t.Fatal(err)
		}

		_ = listener.Close()
	}
}

func TestEndpointsThatCannotBeUsed(t *testing.T) {
	provider := authtest.StartProvider(t)
	authtest.StartProxy(t) // So that a mistake could go no further.
	for _, c := range []struct {
		edit func(*OAuth)
		code fault.Code
		says string
	}{
		{func(o *OAuth) { o.AuthURL = "file:///program" }, fault.Usage, "not an http or https URL"},
		{func(o *OAuth) { o.AuthURL = "http://login.test:1/authorize" }, fault.OriginNotAllowed, "unencrypted"},
		{func(o *OAuth) { o.TokenURL = "http://login.test:1/token" }, fault.OriginNotAllowed, "unencrypted"},
		{func(o *OAuth) { o.RefreshURL = "http://login.test:1/token" }, fault.OriginNotAllowed, "unencrypted"},
		{func(o *OAuth) { o.TokenURL = "" }, fault.Usage, "has no token endpoint"},
		{func(o *OAuth) {
			o.TokenURL = ""
			o.Discovery = provider.URL
		}, fault.SignInFailed, "404 Not Found, with no token endpoint"},
		{func(o *OAuth) { o.RedirectURL = "http://desk.test/callback" }, fault.Usage, "must be on this machine"},
		{func(o *OAuth) { o.RedirectURL = provider.URL }, fault.Usage, "Cannot listen"},
		{func(o *OAuth) { o.ClientID = " " }, fault.Usage, "needs a client id"},
		{func(o *OAuth) { o.IDToken = true }, fault.SignInFailed, "no ID token"},
	} {
		credential := byCode(provider)
		c.edit(credential.OAuth)
		wantFault(t, newProcess(t).try(credential), c.code, c.says)
	}
}

func TestAMovedEndpointIsRefusedUntilAgreed(t *testing.T) {
	for name, move := range map[string]func(o *OAuth, to string){
		"token":   func(o *OAuth, to string) { o.TokenURL = to + "/token" },
		"refresh": func(o *OAuth, to string) { o.RefreshURL = to + "/token" },
		"device": func(o *OAuth, to string) {
			o.Grant = card.DeviceCode
			o.DeviceURL = to + "/device"
		},
	} {
		first := authtest.StartProvider(t)
		second := authtest.StartProvider(t)
		p := newProcess(t)
		p.Account = p.accounts.For(second.URL) // The agent's own origin, which has its calls but not the client's secret.
		p.signIn(byCode(first))
		profile := p.Profile().Clone()
		profile.Put(byCode(first))
		move(profile.Credentials[0].OAuth, second.URL)
		browse := func(prompt Prompt) { authtest.Visit(t, prompt.URL, nil) }
		err := p.SignIn(t.Context(), profile, browse)
		wantFault(t, err, fault.OriginNotAllowed, "has moved from "+first.URL+" to "+second.URL)
		if name != "token" {
			continue
		}

		profile.Allow(fault.From(err).Origin)
		if err := p.SignIn(t.Context(), profile, browse); err != nil || len(second.Issued()) != 2 {
			t.Errorf("once agreed: %v, with the tokens %q", err, second.Issued())
		}
	}
}

func TestATokenEndpointRedirectsOnlyWithinItsOrigin(t *testing.T) {
	provider := authtest.StartProvider(t)
	redirects := map[string]string{"/near": "/token", "/far": provider.URL + "/token"}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if to := redirects[r.URL.Path]; to != "" {
			http.Redirect(w, r, to, http.StatusTemporaryRedirect)
		} else {
			provider.Config.Handler.ServeHTTP(w, r)
		}
	}))
	defer front.Close()

	at := func(path string) error {
		return newProcess(t).try(byOAuth(card.Flow{Grant: card.ClientCredentials, TokenURL: front.URL + path}, "me", authtest.ClientSecret))
	}
	wantFault(t, at("/far"), fault.SignInFailed, "which was not followed")
	if provider.Issued() != nil {
		t.Error("the client's secret followed")
	}
	if err := at("/near"); err != nil {
		t.Error(err)
	}
}
