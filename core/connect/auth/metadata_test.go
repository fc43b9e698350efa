package auth

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"a2adesk/core/base/fault"
	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/authtest"
)

// pickyProvider has its issuer at /tenant, and takes the client's secret in only one way.
type pickyProvider struct {
	*httptest.Server
	// metadataPath is the only path of its metadata. In metadata and callback, BASE stands for the server's URL.
	metadataPath string
	metadata     string
	callback     string
	accepts      ClientAuth

	mu sync.Mutex
	// posts has the path and the client's method of each POST. resources has the parameter of every request.
	posts     []string
	resources [][]string
}

func startPicky(t *testing.T, configure func(*pickyProvider)) *pickyProvider {
	p := &pickyProvider{
		metadataPath: "/tenant" + openIDPath,
		metadata:     `"issuer":"BASE/tenant"`,
		accepts:      secretInHeader,
	}
	configure(p)

	p.Server = httptest.NewServer(p)
	t.Cleanup(p.Close)

	return p
}

func (p *pickyProvider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()

	expand := strings.NewReplacer("BASE", "http://"+r.Host).Replace
	w.Header().Set("Content-Type", "application/json")
	_ = r.ParseForm()

	switch r.URL.Path {
	case p.metadataPath:
		const endpoints = `"token_endpoint":"BASE/token","authorization_endpoint":"BASE/authorize",` +
			`"device_authorization_endpoint":"BASE/device"`
		_, _ = fmt.Fprint(w, expand("{"+endpoints+","+p.metadata+"}"))
	case "/authorize":
		p.resources = append(p.resources, r.Form["resource"])
		back := r.FormValue("redirect_uri") + "?code=c&state=" + r.FormValue("state") + expand(p.callback)
		http.Redirect(w, r, back, http.StatusFound)
	case "/token", "/device":
		p.resources = append(p.resources, r.Form["resource"])
		status, body := p.answerPost(r)
		w.WriteHeader(status)
		_, _ = fmt.Fprint(w, expand(body))
	default:
		http.NotFound(w, r)
	}
}

func (p *pickyProvider) answerPost(r *http.Request) (status int, body string) {
	method := secretInForm
	clientSecret := r.PostFormValue("client_secret")
	if _, escaped, hasBasic := r.BasicAuth(); hasBasic && clientSecret == "" {
		method = secretInHeader
		clientSecret, _ = url.QueryUnescape(escaped)
	}
	p.posts = append(p.posts, r.URL.Path+" "+strings.TrimPrefix(string(method), "client_secret_"))

	switch {
	case method != p.accepts:
		return http.StatusUnauthorized, `{"error":"invalid_client","error_description":"wrong method"}`
	case clientSecret != authtest.ClientSecret:
		return http.StatusUnauthorized, `{"error":"invalid_client","error_description":"wrong secret"}`
	case r.FormValue("scope") == "unknown":
		return http.StatusBadRequest, `{"error":"invalid_scope"}`
	case r.URL.Path == "/device":
		return http.StatusOK, `{"device_code":"d","user_code":"u","verification_uri":"BASE/page","interval":1}`
	default:
		return http.StatusOK, fmt.Sprintf(`{"access_token":"token-%d","refresh_token":"refresh"}`, len(p.posts))
	}
}

func (p *pickyProvider) credential(grant card.Grant) Credential {
	return byOAuth(card.Flow{Grant: grant, Discovery: p.URL + "/tenant"}, "me", authtest.ClientSecret)
}

func (p *pickyProvider) wantPosts(t *testing.T, want string) {
	t.Helper()
	p.mu.Lock()
	defer p.mu.Unlock()

	if got := strings.Join(p.posts, ", "); got != want {
		t.Errorf("the provider got %q, want %q", got, want)
	}
}

func TestTheProvidersTrueErrorIsReported(t *testing.T) {
	for accepts, posts := range map[ClientAuth]string{
		secretInHeader: "/token basic",
		secretInForm:   "/token basic, /token post",
	} {
		provider := startPicky(t, func(p *pickyProvider) { p.accepts = accepts })
		credential := provider.credential(card.ClientCredentials)
		credential.OAuth.Scopes = []string{"unknown"}

		wantFault(t, newProcess(t).try(credential), fault.SignInFailed, "invalid_scope")
		provider.wantPosts(t, posts)
	}

	provider := startPicky(t, func(*pickyProvider) {})
	credential := provider.credential(card.ClientCredentials).WithSecret("mistyped")
	wantFault(t, newProcess(t).try(credential), fault.SignInFailed, "invalid_client: wrong secret")
}

func TestEachFlowSendsTheResourcesAndTheSecretAsTheProviderWants(t *testing.T) {
	const onlyPost = `"token_endpoint_auth_methods_supported":["private_key_jwt","client_secret_post"]`
	const both = `"token_endpoint_auth_methods_supported":["client_secret_post","client_secret_basic"]`
	resources := []string{"https://agent.test/a2a", "urn:other"}

	for _, c := range []struct {
		grant    card.Grant
		metadata string
		accepts  ClientAuth
		// posts are those of a sign-in, and then of a renewal by another process.
		posts string
	}{
		{card.ClientCredentials, onlyPost, secretInForm, "/token post, /token post"},
		{card.ClientCredentials, both, secretInForm, "/token basic, /token post, /token post"},
		{card.AuthorizationCode, onlyPost, secretInForm, "/token post, /token post"},
		{card.AuthorizationCode, both, secretInHeader, "/token basic, /token basic"},
		{card.DeviceCode, both, secretInHeader, "/device basic, /token basic, /token basic"},
		{card.DeviceCode, both, secretInForm, "/device basic, /device post, /token post, /token post"},
	} {
		t.Run(string(c.grant), func(t *testing.T) {
			t.Parallel()
			provider := startPicky(t, func(p *pickyProvider) {
				p.metadata = c.metadata
				p.accepts = c.accepts
			})

			credential := provider.credential(c.grant)
			credential.OAuth.Resources = resources

			p := newProcess(t)
			p.signIn(credential)
			if !p.another().signer().Renew(t.Context()) {
				t.Error("the token was not renewed")
			}

			provider.wantPosts(t, c.posts)
			for i, got := range provider.resources {
				if !slices.Equal(got, resources) {
					t.Errorf("request %d had the resources %q", i, got)
				}
			}
		})
	}
}

func TestMetadataIsUsedButNotNeededIfTheEndpointsAreKnown(t *testing.T) {
	for path, posts := range map[string]string{
		"/tenant" + openIDPath: "/token post",
		"/nowhere":             "/token basic, /token post",
	} {
		provider := startPicky(t, func(p *pickyProvider) {
			p.metadataPath = path
			p.metadata = `"token_endpoint_auth_methods_supported":["client_secret_post"]`
			p.accepts = secretInForm
		})

		credential := provider.credential(card.ClientCredentials)
		credential.OAuth.TokenURL = provider.URL + "/token"

		newProcess(t).signIn(credential)
		provider.wantPosts(t, posts)
	}
}

func TestMetadataIsFoundAtEachWellKnownPath(t *testing.T) {
	for _, path := range []string{oauthPath + "/tenant", openIDPath + "/tenant", "/tenant" + oauthPath} {
		provider := startPicky(t, func(p *pickyProvider) { p.metadataPath = path })
		newProcess(t).signIn(provider.credential(card.ClientCredentials))
		provider.wantPosts(t, "/token basic")
	}

	provider := startPicky(t, func(p *pickyProvider) {
		p.metadataPath = oauthPath
		p.metadata = `"issuer":"BASE/"`
	})
	credential := provider.credential(card.ClientCredentials)
	credential.OAuth.Discovery = provider.URL

	newProcess(t).signIn(credential)
	provider.wantPosts(t, "/token basic")
}

func TestAnotherIssuerGetsNoSecretAndNoCode(t *testing.T) {
	const promise = `"issuer":"BASE/tenant","authorization_response_iss_parameter_supported":true`

	for _, c := range []struct {
		metadata string
		callback string
		refusal  string
	}{
		{metadata: `"issuer":"BASE/other"`, refusal: "is for another issuer"},
		{metadata: `"issuer":"BASE/tenant"`, callback: "&iss=BASE/other", refusal: "came back from the issuer"},
		{metadata: promise, refusal: "without the iss"},
		{metadata: promise, callback: "&iss=BASE/tenant"},
		{metadata: `"issuer":"BASE/{tenantid}"`, callback: "&iss=BASE/1234"},
	} {
		provider := startPicky(t, func(p *pickyProvider) {
			p.metadata = c.metadata
			p.callback = c.callback
		})

		err := newProcess(t).try(provider.credential(card.AuthorizationCode))
		if c.refusal != "" {
			wantFault(t, err, fault.SignInFailed, c.refusal)
			provider.wantPosts(t, "")
		} else if err != nil {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestAMetadataURLMayNameAnIssuerElsewhereOnceThatIsApproved(t *testing.T) {
	provider := startPicky(t, func(p *pickyProvider) { p.metadata = `"issuer":"https://sts.test/1234"` })
	credential := provider.credential(card.ClientCredentials)
	credential.OAuth.Discovery += openIDPath

	p := newProcess(t)
	profile := Profile{Credentials: []Credential{credential}}
	wantFault(t, p.SignIn(t.Context(), profile, nil), fault.OriginNotAllowed, "another issuer, https://sts.test/1234")
	provider.wantPosts(t, "")

	profile.Allow("https://sts.test")
	if err := p.SignIn(t.Context(), profile, nil); err != nil {
		t.Error(err)
	}
}
