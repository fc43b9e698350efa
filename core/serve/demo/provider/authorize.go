package provider

import (
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/netip"
	"net/url"
)

// authorize asks for consent. The page posts the decision back to the same URL, so no state is kept in between.
func (p *provider) authorize(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	if query.Get("client_id") != ClientID {
		writePage(w, http.StatusBadRequest, page{Title: "Unknown client", Text: "The client id is " + ClientID + "."})
		return
	}

	redirect, err := url.Parse(query.Get("redirect_uri"))
	if err != nil || !isLoopbackRedirect(redirect) {
		writePage(w, http.StatusBadRequest, page{
			Title: "Cannot return to the app",
			Text:  "The redirect URI must be an http address on this machine, such as http://127.0.0.1:8000/callback.",
		})
		return
	}

	scopes, oauthErr := p.parseAuthorization(query)
	choice := postedDecision(r)
	result := redirect.Query()

	switch {
	case oauthErr != nil:
		oauthErr.addTo(result)
	case choice == denied:
		errAccessDenied.addTo(result)
	case choice == allowed:
		code := p.codes.add(request{
			scopes:        scopes,
			decision:      allowed,
			redirectURI:   query.Get("redirect_uri"),
			codeChallenge: query.Get("code_challenge"),
			nonce:         query.Get("nonce"),
		})
		result.Set("code", code)
	default:
		writePage(w, http.StatusOK, page{
			Title:  "Sign in to " + p.Resource,
			Text:   "The app at " + redirect.Host + " asks to:",
			Scopes: scopes,
		})
		return
	}

	if query.Has("state") {
		result.Set("state", query.Get("state"))
	}

	redirect.RawQuery = result.Encode()
	http.Redirect(w, r, redirect.String(), http.StatusSeeOther)
}

// parseAuthorization validates an authorization request, and returns the scopes that it asks for.
func (p *provider) parseAuthorization(query url.Values) ([]Scope, *oauthError) {
	if query.Get("response_type") != "code" {
		return nil, newError("unsupported_response_type", "The response type must be code.")
	}

	challenge, _ := base64.RawURLEncoding.DecodeString(query.Get("code_challenge"))
	if query.Get("code_challenge_method") != "S256" || len(challenge) != sha256.Size {
		return nil, newError("invalid_request", "PKCE with S256 is required.")
	}

	return p.parseScopes(query.Get("scope"))
}

func isLoopbackRedirect(u *url.URL) bool {
	if u.Scheme != "http" || u.User != nil || u.Fragment != "" {
		return false
	}

	address, _ := netip.ParseAddr(u.Hostname())
	return address.IsLoopback() || u.Hostname() == "localhost"
}

// postedDecision reads only a posted form, so that following a link decides nothing.
func postedDecision(r *http.Request) decision {
	choice := decision(r.PostFormValue("decision"))
	if choice != allowed && choice != denied {
		return undecided
	}
	return choice
}

func (p *provider) redeemCode(form url.Values) (grant, *oauthError) {
	req, found := p.codes.take(form.Get("code"))
	if !found || req.expired() {
		return grant{}, newError(invalidGrant, "The code is unknown, used or expired.")
	}
	if form.Get("redirect_uri") != req.redirectURI {
		return grant{}, newError(invalidGrant, "The redirect URI is not the one that the code was sent to.")
	}

	digest := sha256.Sum256([]byte(form.Get("code_verifier")))
	if base64.RawURLEncoding.EncodeToString(digest[:]) != req.codeChallenge {
		return grant{}, newError(invalidGrant, "The code verifier does not match the challenge.")
	}

	return grant{Access: newAccess(User, req.scopes), nonce: req.nonce}, nil
}
