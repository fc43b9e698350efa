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
	usualRedirect   = "http://127.0.0.1:0/callback"
	browserPatience = 10 * time.Minute
)

var errGivenUp = fault.New(fault.Stopped, "The sign-in was given up")

// byBrowser is the authorization code flow with PKCE, whose answer comes back on loopback.
func (p *provider) byBrowser(ctx context.Context, prompt func(Prompt)) (*oauth2.Token, error) {
	if _, err := p.address("authorization endpoint", p.AuthURL); err != nil {
		return nil, err
	}

	listener, redirect, err := listen(cmp.Or(strings.TrimSpace(p.Redirect), usualRedirect))
	if err != nil {
		return nil, err
	}

	state := rand.Text()
	verifier := oauth2.GenerateVerifier()
	answers := make(chan url.Values, 1)
	server := &http.Server{Handler: callback(state, answers), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // It only returns once closed.

	defer func() {
		_ = server.Close()
		_ = listener.Close()
	}() // The server may not have taken it over yet.

	config := p.config(p.TokenURL)
	config.RedirectURL = redirect
	prompt(Prompt{URL: config.AuthCodeURL(state, append(p.options(), oauth2.S256ChallengeOption(verifier))...)})

	select {
	case <-ctx.Done():
		return nil, errGivenUp
	case <-time.After(browserPatience):
		return nil, fault.New(fault.SignInFailed, "The browser did not come back in %s", human.Duration(browserPatience)).WithHint("The provider must accept the redirect URL " + redirect + ".")
	case answer := <-answers:
		if answer.Get("code") == "" {
			return nil, &oauth2.RetrieveError{Response: &http.Response{Status: "it gave no code"}, ErrorCode: answer.Get("error"), ErrorDescription: answer.Get("error_description")}
		}
		return config.Exchange(ctx, answer.Get("code"), oauth2.VerifierOption(verifier))
	}
}

// listen returns the redirect URL with the port that was got.
func listen(wanted string) (listener net.Listener, redirect string, err error) {
	address, err := url.Parse(wanted)
	if err != nil || address.Scheme != "http" || !origin.IsLoopback(address.Hostname()) {
		return nil, "", fault.New(fault.Usage, "The redirect URL must be on this machine, like http://localhost:8400/callback")
	}

	host := map[bool]string{true: "::1", false: "127.0.0.1"}[address.Hostname() == "::1"]
	listener, err = net.Listen("tcp", net.JoinHostPort(host, cmp.Or(address.Port(), "0")))
	if err != nil {
		return nil, "", fault.New(fault.Usage, "Cannot listen on %s for the browser: %v", address.Host, errors.Unwrap(err))
	}

	_, port, _ := net.SplitHostPort(listener.Addr().String())
	address.Host = net.JoinHostPort(address.Hostname(), port)
	return listener, address.String(), nil
}

// callback takes the first answer with the right state. Any page can send the browser here, so one without it changes nothing.
func callback(state string, answers chan<- url.Values) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		status := http.StatusOK
		text := "You can close this page, and go back to A2A Desk."
		if subtle.ConstantTimeCompare([]byte(r.FormValue("state")), []byte(state)) != 1 {
			status = http.StatusBadRequest
			text = "This is not the sign-in that A2A Desk is waiting for."
		}

		w.Header().Set("Connection", "close")
		w.Header().Set("Content-Length", strconv.Itoa(len(text)+1)) // So that it is whole even if the server closes at once.
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, text+"\n")
		_ = http.NewResponseController(w).Flush()
		if status == http.StatusOK {
			select {
			case answers <- r.Form:
			default:
			}
		}
	}
}
