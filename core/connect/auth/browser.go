package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/origin"
)

const (
	defaultRedirectURL = "http://127.0.0.1:0/callback"
	browserTimeout     = 10 * time.Minute
)

var errSignInCanceled = fault.New(fault.Stopped, "The sign-in was given up")

// runBrowserFlow runs the authorization code flow with PKCE. The browser brings the code back on loopback.
func (p *provider) runBrowserFlow(ctx context.Context, prompt func(Prompt)) (*oauth2.Token, error) {
	if _, err := p.parseEndpoint("authorization endpoint", p.AuthURL); err != nil {
		return nil, err
	}

	wantedURL := cmp.Or(strings.TrimSpace(p.RedirectURL), defaultRedirectURL)
	listener, redirectURL, err := listenForRedirect(wantedURL)
	if err != nil {
		return nil, err
	}

	state := rand.Text()
	callbacks := make(chan url.Values, 1)
	server := &http.Server{Handler: callbackHandler(state, callbacks), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // It only returns once closed.

	defer func() {
		_ = server.Close()
		_ = listener.Close() // The server may not have taken it over yet.
	}()

	config := p.config(p.TokenURL)
	config.RedirectURL = redirectURL
	verifier := oauth2.GenerateVerifier()
	options := append(p.options(), oauth2.S256ChallengeOption(verifier))

	page := config.AuthCodeURL(state, options...)
	if len(p.Resources) > 0 { // An option cannot repeat a parameter.
		page += "&" + url.Values{"resource": p.Resources}.Encode()
	}
	prompt(Prompt{URL: page})

	select {
	case <-ctx.Done():
		return nil, errSignInCanceled
	case <-time.After(browserTimeout):
		waited := human.Duration(browserTimeout)
		return nil, fault.New(fault.SignInFailed, "The browser did not come back in %s", waited).
			WithHint("The provider must accept the redirect URL " + redirectURL + ".")
	case callback := <-callbacks:
		if err := p.checkCallbackIssuer(callback); err != nil {
			return nil, err
		}

		code := callback.Get("code")
		if code == "" {
			return nil, &oauth2.RetrieveError{
				Response:         &http.Response{Status: "it gave no code"},
				ErrorCode:        callback.Get("error"),
				ErrorDescription: callback.Get("error_description"),
			}
		}

		return config.Exchange(ctx, code, oauth2.VerifierOption(verifier))
	}
}

// listenForRedirect listens at a redirect URL, and returns that URL with the port that it got.
func listenForRedirect(wantedURL string) (listener net.Listener, redirectURL string, err error) {
	address, err := url.Parse(wantedURL)
	if err != nil || address.Scheme != "http" || !origin.IsLoopback(address.Hostname()) {
		const message = "The redirect URL must be on this machine, like http://localhost:8400/callback"
		return nil, "", fault.New(fault.Usage, message)
	}

	host := "127.0.0.1"
	if address.Hostname() == "::1" {
		host = "::1"
	}

	listener, err = net.Listen("tcp", net.JoinHostPort(host, cmp.Or(address.Port(), "0")))
	if err != nil {
		cause := errors.Unwrap(err)
		return nil, "", fault.New(fault.Usage, "Cannot listen on %s for the browser: %v", address.Host, cause)
	}

	_, port, _ := net.SplitHostPort(listener.Addr().String())
	address.Host = net.JoinHostPort(address.Hostname(), port)

	return listener, address.String(), nil
}

// callbackHandler passes on the first callback that has the right state.
// Any page can send the browser here, so a callback without the state changes nothing.
func callbackHandler(state string, callbacks chan<- url.Values) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.FormValue("state")), []byte(state)) != 1 {
			writePage(w, http.StatusBadRequest, "This is not the sign-in that A2A Desk is waiting for.\n")
			return
		}

		writePage(w, http.StatusOK, "You can close this page, and go back to A2A Desk.\n")

		select {
		case callbacks <- r.Form:
		default:
		}
	}
}

// writePage gives the page's length and flushes it, so that it arrives whole even if the server closes at once.
func writePage(w http.ResponseWriter, status int, text string) {
	w.Header().Set("Connection", "close")
	w.Header().Set("Content-Length", strconv.Itoa(len(text)))
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.WriteHeader(status)

	_, _ = io.WriteString(w, text)
	_ = http.NewResponseController(w).Flush()
}
