package authtest

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
)

// ClientSecret is the secret that a Provider requires of every client.
const ClientSecret = "Cs9~planted+client/secret"

// Provider is a strict OAuth provider, whose every token a test can see. It approves at once, and rotates tokens:
// each new pair revokes the one before, and a refresh token that is reused revokes all.
type Provider struct {
	*httptest.Server
	// Lifetime is that of an access token, in seconds. It is set before the first request.
	Lifetime int
	// Padding is how many characters are added to each access token. It is set before the first request.
	Padding int

	mu           sync.Mutex
	accessToken  string
	refreshToken string
	issued       []string
	refreshes    int
}

// StartProvider serves /authorize and /token until the test ends.
func StartProvider(t testing.TB) *Provider {
	p := &Provider{Lifetime: 3600}

	mux := http.NewServeMux()
	mux.HandleFunc("GET /authorize", serveAuthorize)
	mux.HandleFunc("POST /token", p.serveToken)

	p.Server = httptest.NewServer(mux)
	t.Cleanup(p.Close)

	return p
}

func serveAuthorize(w http.ResponseWriter, r *http.Request) {
	callback := r.FormValue("redirect_uri") + "?code=c&state=" + url.QueryEscape(r.FormValue("state"))
	http.Redirect(w, r, callback, http.StatusFound)
}

func (p *Provider) serveToken(w http.ResponseWriter, r *http.Request) {
	const (
		errorFormat = `{"error":"invalid_grant","error_description":"%s %s is no good"}`
		tokenFormat = `{"access_token":%q,"refresh_token":%q,"token_type":"Bearer","expires_in":%d}`
	)

	p.mu.Lock()
	defer p.mu.Unlock()

	w.Header().Set("Content-Type", "application/json")

	secret := clientSecretIn(r)
	refreshToken := r.FormValue("refresh_token")
	isRefresh := r.FormValue("grant_type") == "refresh_token"

	if secret != ClientSecret || (isRefresh && refreshToken != p.refreshToken) {
		p.accessToken = ""
		p.refreshToken = ""
		w.WriteHeader(http.StatusBadRequest)
		_, _ = fmt.Fprintf(w, errorFormat, secret, refreshToken)
		return
	}

	if isRefresh {
		p.refreshes++
	}

	p.accessToken = rand.Text() + strings.Repeat("x", p.Padding)
	p.refreshToken = rand.Text()
	p.issued = append(p.issued, p.accessToken, p.refreshToken)
	_, _ = fmt.Fprintf(w, tokenFormat, p.accessToken, p.refreshToken, p.Lifetime)
}

// clientSecretIn joins the secrets in the header and in the form, so that a client which sends both is refused.
func clientSecretIn(r *http.Request) string {
	_, escaped, _ := r.BasicAuth()
	inHeader, _ := url.QueryUnescape(escaped)

	return inHeader + r.FormValue("client_secret")
}

// Authorize reports whether a request has the newest access token.
func (p *Provider) Authorize(r *http.Request) bool {
	p.mu.Lock()
	defer p.mu.Unlock()

	hasToken := RequireBearer(p.accessToken)
	return p.accessToken != "" && hasToken(r)
}

// Expire makes the current access token invalid.
func (p *Provider) Expire() {
	p.mu.Lock()
	defer p.mu.Unlock()

	p.accessToken = ""
}

// Refreshes counts the refresh tokens that were redeemed.
func (p *Provider) Refreshes() int {
	p.mu.Lock()
	defer p.mu.Unlock()

	return p.refreshes
}

// Issued returns every token so far, each access token before its refresh token.
func (p *Provider) Issued() []string {
	p.mu.Lock()
	defer p.mu.Unlock()

	return slices.Clone(p.issued)
}

// Visit acts as a browser: it opens a page, or posts a form to it, and follows the redirects.
// It returns the last status.
func Visit(t testing.TB, page string, form url.Values) int {
	t.Helper()

	browser := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	open := browser.Get
	if form != nil {
		open = func(page string) (*http.Response, error) { return browser.PostForm(page, form) }
	}

	response, err := open(page)
	if err != nil {
		t.Error(err)
		return 0
	}
	defer response.Body.Close()

	return response.StatusCode
}
