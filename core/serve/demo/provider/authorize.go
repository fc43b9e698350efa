package provider

import (
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/netip"
	"net/url"
)

// authorize asks for consent. The page posts the answer back to the same address, so nothing is kept meanwhile.
func (p *provider) authorize(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	back, err := url.Parse(query.Get("redirect_uri"))
	switch {
	case query.Get("client_id") != ClientID:
		show(w, http.StatusBadRequest, page{Title: "Unknown client", Text: "The client id is " + ClientID + "."})
		return
	case err != nil || !isLoopback(back):
		show(w, http.StatusBadRequest, page{Title: "Cannot return to the app", Text: "The redirect URI must be an http address on this machine, such as http://127.0.0.1:8000/callback."})
		return
	}

	scopes, refused := p.scopesFor(query.Get("scope"))
	challenge, _ := base64.RawURLEncoding.DecodeString(query.Get("code_challenge"))
	answer := back.Query()
	switch made := decisionIn(r); {
	case query.Get("response_type") != "code":
		refused = &refusal{"unsupported_response_type", "The response type must be code."}
	case query.Get("code_challenge_method") != "S256" || len(challenge) != sha256.Size:
		refused = &refusal{"invalid_request", "PKCE with S256 is required."}
	case refused != nil:
	case made == undecided:
		show(w, http.StatusOK, page{Title: "Sign in to " + p.Resource, Text: "The app at " + back.Host + " asks to:", Scopes: scopes})
		return
	case made == denied:
		refused = accessDenied
	default:
		answer.Set("code", p.codes.add(request{
			scopes: scopes, decision: allowed, redirect: query.Get("redirect_uri"), challenge: query.Get("code_challenge"), nonce: query.Get("nonce"),
		}))
	}

	if refused != nil {
		answer.Set("error", refused.Code)
		answer.Set("error_description", refused.Description)
	}

	if query.Has("state") {
		answer.Set("state", query.Get("state"))
	}

	back.RawQuery = answer.Encode()
	http.Redirect(w, r, back.String(), http.StatusSeeOther)
}

var accessDenied = &refusal{"access_denied", "The user chose Deny."}

func isLoopback(u *url.URL) bool {
	address, _ := netip.ParseAddr(u.Hostname())
	return u.Scheme == "http" && u.User == nil && u.Fragment == "" && (address.IsLoopback() || u.Hostname() == "localhost")
}

// decisionIn reads only a posted form, so that following a link decides nothing.
func decisionIn(r *http.Request) decision {
	if made := decision(r.PostFormValue("decision")); made == allowed || made == denied {
		return made
	}
	return undecided
}

func (p *provider) redeemCode(form url.Values) (grant, *refusal) {
	asked, found := p.codes.collect(form.Get("code"))
	digest := sha256.Sum256([]byte(form.Get("code_verifier")))
	switch {
	case !found || asked.expired():
		return grant{}, &refusal{invalidGrant, "The code is unknown, used or expired."}
	case form.Get("redirect_uri") != asked.redirect:
		return grant{}, &refusal{invalidGrant, "The redirect URI is not the one that the code was sent to."}
	case base64.RawURLEncoding.EncodeToString(digest[:]) != asked.challenge:
		return grant{}, &refusal{invalidGrant, "The code verifier does not match the challenge."}
	}

	return grant{Access: Access{User, namesOf(asked.scopes)}, nonce: asked.nonce}, nil
}
