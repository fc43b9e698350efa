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

// ClientSecret is what a Provider wants of any client.
const ClientSecret = "Cs9~planted+client/secret"

// Provider is a strict OAuth provider, whose every token a test can see. It approves at once, and
// rotates: each new pair of tokens revokes the one before, and a refresh token that is reused revokes all.
type Provider struct {
	*httptest.Server
	// Life is the tokens' in seconds, and Padding makes them longer. They are set before the first request.
	Life, Padding int

	mu              sync.Mutex
	access, refresh string
	issued          []string
	refreshes       int
}

// StartProvider serves /authorize and /token until the test ends.
func StartProvider(t testing.TB) *Provider {
	p := &Provider{Life: 3600}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /authorize", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=c&state="+url.QueryEscape(r.FormValue("state")), http.StatusFound)
	})
	mux.HandleFunc("POST /token", p.token)
	p.Server = httptest.NewServer(mux)
	t.Cleanup(p.Close)
	return p
}

func (p *Provider) token(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()

	w.Header().Set("Content-Type", "application/json")
	_, spelt, _ := r.BasicAuth()
	given, _ := url.QueryUnescape(spelt)
	given += r.FormValue("client_secret")
	refreshing := r.FormValue("grant_type") == "refresh_token"
	if given != ClientSecret || refreshing && r.FormValue("refresh_token") != p.refresh {
		p.access = ""
		p.refresh = ""
		w.WriteHeader(http.StatusBadRequest)
		_, _ = fmt.Fprintf(w, `{"error":"invalid_grant","error_description":"%s %s is no good"}`, given, r.FormValue("refresh_token"))
		return
	}

	if refreshing {
		p.refreshes++
	}

	p.access = rand.Text() + strings.Repeat("x", p.Padding)
	p.refresh = rand.Text()
	p.issued = append(p.issued, p.access, p.refresh)
	_, _ = fmt.Fprintf(w, `{"access_token":%q,"refresh_token":%q,"token_type":"Bearer","expires_in":%d}`, p.access, p.refresh, p.Life)
}

// Admit lets in the newest access token.
func (p *Provider) Admit(r *http.Request) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.access != "" && Bearer(p.access)(r)
}

// Expire has the access token refused from now on.
func (p *Provider) Expire() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.access = ""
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

// Visit is a browser that opens a page, or posts a form to it, and follows it to the end. It returns the last status.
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
