package provider

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

// tokenKey is fixed, so that tokens stay valid when the server restarts, even on another port.
const tokenKey = "A2A Desk demo provider; this key is no secret"

// Access is what a token allows, and to whom.
type Access struct {
	Subject string
	Scopes  []string
}

func newAccess(subject string, scopes []Scope) Access {
	return Access{Subject: subject, Scopes: scopeNames(scopes)}
}

// VerifyAccessToken returns what an access token allows. Its error is fit to show to the token's bearer.
func VerifyAccessToken(token string) (Access, error) {
	return accessToken.verify(token, time.Now())
}

// tokenKind is access tokens or refresh tokens.
type tokenKind struct {
	// name is also the tokens' audience, so that one kind cannot be used as the other.
	name     string
	lifetime time.Duration
}

var (
	accessToken  = tokenKind{name: "access", lifetime: 5 * time.Minute}
	refreshToken = tokenKind{name: "refresh", lifetime: 30 * 24 * time.Hour}
)

type claims struct {
	jwt.Claims
	Scope string `json:"scope,omitempty"`
	Nonce string `json:"nonce,omitempty"`
	Name  string `json:"name,omitempty"`
	Email string `json:"email,omitempty"`
}

func (k tokenKind) newClaims(subject, audience string, now time.Time) claims {
	return claims{Claims: jwt.Claims{
		ID:       rand.Text(),
		Subject:  subject,
		Audience: jwt.Audience{audience},
		IssuedAt: jwt.NewNumericDate(now),
		Expiry:   jwt.NewNumericDate(now.Add(k.lifetime)),
	}}
}

func (c claims) sign(key jose.SigningKey) (string, error) {
	signer, err := jose.NewSigner(key, new(jose.SignerOptions).WithType("JWT"))
	if err != nil {
		return "", err
	}

	return jwt.Signed(signer).Claims(c).Serialize()
}

func (k tokenKind) issue(access Access, now time.Time) (string, error) {
	c := k.newClaims(access.Subject, k.name, now)
	c.Scope = strings.Join(access.Scopes, " ")

	return c.sign(jose.SigningKey{Algorithm: jose.HS256, Key: []byte(tokenKey)})
}

func (k tokenKind) verify(token string, now time.Time) (Access, error) {
	c, err := k.parseClaims(token, now)
	if errors.Is(err, jwt.ErrExpired) {
		return Access{}, fmt.Errorf("the %s token has expired", k.name)
	}
	if err != nil {
		return Access{}, fmt.Errorf("the %s token is not valid", k.name)
	}

	return Access{Subject: c.Subject, Scopes: strings.Fields(c.Scope)}, nil
}

// parseClaims checks a token's signature, audience and expiry.
func (k tokenKind) parseClaims(token string, now time.Time) (claims, error) {
	parsed, err := jwt.ParseSigned(token, []jose.SignatureAlgorithm{jose.HS256})
	if err != nil {
		return claims{}, err
	}

	var c claims
	if err := parsed.Claims([]byte(tokenKey), &c); err != nil {
		return claims{}, err
	}

	expected := jwt.Expected{AnyAudience: jwt.Audience{k.name}, Time: now}
	if err := c.ValidateWithLeeway(expected, 0); err != nil {
		return claims{}, err
	}

	return c, nil
}

func (p *provider) issueIDToken(g grant, now time.Time) (string, error) {
	c := accessToken.newClaims(g.Subject, ClientID, now)
	c.Issuer = p.Issuer
	c.Nonce = g.nonce

	if slices.Contains(g.Scopes, "profile") {
		c.Name = "Demo user"
	}
	if slices.Contains(g.Scopes, "email") {
		c.Email = User + "@example.com"
	}

	return c.sign(jose.SigningKey{Algorithm: jose.ES256, Key: p.idTokenKey})
}
