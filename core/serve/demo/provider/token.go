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
)

// grant is the access that a client has proved it may have.
type grant struct {
	Access
	nonce string
	// refreshToken is the one that was redeemed, if any. It stays valid, with all of its scopes.
	refreshToken string
}

type tokenResponse struct {
	AccessToken  string `json:"access_token"`
	TokenType    string `json:"token_type"`
	ExpiresIn    int    `json:"expires_in"`
	Scope        string `json:"scope"`
	RefreshToken string `json:"refresh_token,omitempty"`
	IDToken      string `json:"id_token,omitempty"`
}

func (p *provider) serveToken(w http.ResponseWriter, r *http.Request) {
	granted, oauthErr := p.redeem(r)
	if oauthErr != nil {
		oauthErr.write(w)
		return
	}

	tokens, err := p.issueTokens(granted, time.Now())
	if err != nil {
		writeJSON(w, http.StatusInternalServerError, newError("server_error", err.Error()))
		return
	}

	writeJSON(w, http.StatusOK, tokens)
}

func (p *provider) redeem(r *http.Request) (grant, *oauthError) {
	grantType := r.PostFormValue("grant_type")
	if oauthErr := checkClient(r, grantType == clientGrant); oauthErr != nil {
		return grant{}, oauthErr
	}

	switch grantType {
	case codeGrant:
		return p.redeemCode(r.PostForm)
	case deviceGrant:
		return p.redeemDevice(r.PostForm)
	case refreshGrant:
		return redeemRefreshToken(r.PostForm)
	case clientGrant:
		scopes, oauthErr := p.parseScopes(r.PostForm.Get("scope"))
		return grant{Access: newAccess(ClientID, scopes)}, oauthErr
	default:
		return grant{}, newError("unsupported_grant_type", "The discovery document lists the grant types.")
	}
}

// checkClient authenticates the client. A secret that is given must be right, even if none is needed.
func checkClient(r *http.Request, needsSecret bool) *oauthError {
	id, secret, inHeader := r.BasicAuth()
	if !inHeader {
		id = r.PostFormValue("client_id")
		secret = r.PostFormValue("client_secret")
	}

	if id != ClientID {
		return newError(invalidClient, "The client id is "+ClientID+".")
	}

	mustMatch := needsSecret || secret != ""
	if mustMatch && secret != ClientSecret {
		return newError(invalidClient, "The client secret is missing or wrong.")
	}

	return nil
}

func redeemRefreshToken(form url.Values) (grant, *oauthError) {
	token := form.Get("refresh_token")
	access, err := refreshToken.verify(token, time.Now())
	if err != nil {
		return grant{}, newError(invalidGrant, "Sign in again: "+err.Error()+".")
	}

	requested := strings.Fields(form.Get("scope"))
	if !containsAll(access.Scopes, requested) {
		return grant{}, newError("invalid_scope", "A refresh cannot add scopes.")
	}
	if len(requested) > 0 {
		access.Scopes = requested
	}

	return grant{Access: access, refreshToken: token}, nil
}

func (p *provider) issueTokens(g grant, now time.Time) (tokenResponse, error) {
	token, err := accessToken.issue(g.Access, now)
	if err != nil {
		return tokenResponse{}, err
	}

	tokens := tokenResponse{
		AccessToken:  token,
		TokenType:    "Bearer",
		ExpiresIn:    int(accessToken.lifetime.Seconds()),
		Scope:        strings.Join(g.Scopes, " "),
		RefreshToken: g.refreshToken,
	}

	// A client that acts for itself gets no refresh token or ID token.
	if g.Subject != User {
		return tokens, nil
	}

	if tokens.RefreshToken == "" {
		tokens.RefreshToken, err = refreshToken.issue(g.Access, now)
		if err != nil {
			return tokenResponse{}, err
		}
	}

	if slices.Contains(g.Scopes, openIDScope) {
		tokens.IDToken, err = p.issueIDToken(g, now)
		if err != nil {
			return tokenResponse{}, err
		}
	}

	return tokens, nil
}
