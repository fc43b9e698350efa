package provider

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	codeGrant    = "authorization_code"
	refreshGrant = "refresh_token"
	clientGrant  = "client_credentials"
	deviceGrant  = "urn:ietf:params:oauth:grant-type:device_code"

	invalidGrant = "invalid_grant"
)

// grant is what a client has shown that it may have.
type grant struct {
	Access
	nonce string
	// refreshToken is the one that was redeemed, if any. It stays good, with all of its scopes.
	refreshToken string
}

type tokens struct {
	Access    string `json:"access_token"`
	Type      string `json:"token_type"`
	ExpiresIn int    `json:"expires_in"`
	Scope     string `json:"scope"`
	Refresh   string `json:"refresh_token,omitempty"`
	ID        string `json:"id_token,omitempty"`
}

func (p *provider) token(w http.ResponseWriter, r *http.Request) {
	granted, refused := p.redeem(r)
	if refused != nil {
		refused.write(w)
		return
	}

	issued, err := p.issue(granted, time.Now())
	if err != nil {
		reply(w, http.StatusInternalServerError, refusal{"server_error", err.Error()})
		return
	}

	reply(w, http.StatusOK, issued)
}

func (p *provider) redeem(r *http.Request) (grant, *refusal) {
	kind := r.PostFormValue("grant_type")
	if refused := checkClient(r, kind == clientGrant); refused != nil {
		return grant{}, refused
	}

	switch kind {
	case codeGrant:
		return p.redeemCode(r.PostForm)
	case deviceGrant:
		return p.redeemDevice(r.PostForm)
	case refreshGrant:
		return redeemRefresh(r.PostForm)
	case clientGrant:
		scopes, refused := p.scopesFor(r.PostForm.Get("scope"))
		return grant{Access: Access{ClientID, namesOf(scopes)}}, refused
	}

	return grant{}, &refusal{"unsupported_grant_type", "The discovery document lists the grant types."}
}

func checkClient(r *http.Request, needsSecret bool) *refusal {
	id, secret, inHeader := r.BasicAuth()
	if !inHeader {
		id = r.PostFormValue("client_id")
		secret = r.PostFormValue("client_secret")
	}

	switch {
	case id != ClientID:
		return &refusal{invalidClient, "The client id is " + ClientID + "."}
	case secret != ClientSecret && (needsSecret || secret != ""):
		return &refusal{invalidClient, "The client secret is missing or wrong."}
	}

	return nil
}

func redeemRefresh(form url.Values) (grant, *refusal) {
	access, err := refreshToken.read(form.Get("refresh_token"), time.Now())
	if err != nil {
		return grant{}, &refusal{invalidGrant, "Sign in again: " + err.Error() + "."}
	}

	if asked := strings.Fields(form.Get("scope")); !includes(access.Scopes, asked) {
		return grant{}, &refusal{"invalid_scope", "A refresh cannot add scopes."}
	} else if len(asked) > 0 {
		access.Scopes = asked
	}

	return grant{Access: access, refreshToken: form.Get("refresh_token")}, nil
}

func (p *provider) issue(g grant, now time.Time) (tokens, error) {
	issued := tokens{Type: "Bearer", ExpiresIn: int(accessToken.lifetime.Seconds()), Scope: strings.Join(g.Scopes, " "), Refresh: g.refreshToken}
	var err error
	issued.Access, err = accessToken.write(g.Access, now)
	if err != nil || g.Subject != User {
		return issued, err
	}

	if issued.Refresh == "" {
		issued.Refresh, err = refreshToken.write(g.Access, now)
		if err != nil {
			return issued, err
		}
	}

	if slices.Contains(g.Scopes, openID) {
		issued.ID, err = p.idToken(g, now)
	}

	return issued, err
}
