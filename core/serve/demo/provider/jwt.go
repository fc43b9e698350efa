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

// tokenKey is fixed, so that tokens outlive the server and its port.
const tokenKey = "A2A Desk demo provider; this key is no secret"

// Access is what a token allows, and to whom.
type Access struct {
	Subject string
	Scopes  []string
}

// Check reads an access token. Its error tells the bearer what is wrong.
func Check(token string) (Access, error) { return accessToken.read(token, time.Now()) }

// tokenKind's name is its tokens' audience, so that one kind cannot pass for the other.
type tokenKind struct {
	name     string
	lifetime time.Duration
}

var (
	accessToken  = tokenKind{"access", 5 * time.Minute}
	refreshToken = tokenKind{"refresh", 30 * 24 * time.Hour}
)

type claims struct {
	jwt.Claims
	Scope string `json:"scope,omitempty"`
	Nonce string `json:"nonce,omitempty"`
	Name  string `json:"name,omitempty"`
	Email string `json:"email,omitempty"`
}

func (k tokenKind) claims(subject, audience string, now time.Time) claims {
	return claims{Claims: jwt.Claims{
		ID: rand.Text(), Subject: subject, Audience: jwt.Audience{audience},
		IssuedAt: jwt.NewNumericDate(now), Expiry: jwt.NewNumericDate(now.Add(k.lifetime)),
	}}
}

func (c claims) sign(key jose.SigningKey) (string, error) {
	signer, err := jose.NewSigner(key, new(jose.SignerOptions).WithType("JWT"))
	if err != nil {
		return "", err
	}
	return jwt.Signed(signer).Claims(c).Serialize()
}

func (k tokenKind) write(access Access, now time.Time) (string, error) {
	c := k.claims(access.Subject, k.name, now)
	c.Scope = strings.Join(access.Scopes, " ")
	return c.sign(jose.SigningKey{Algorithm: jose.HS256, Key: []byte(tokenKey)})
}

func (k tokenKind) read(token string, now time.Time) (Access, error) {
	var c claims
	parsed, err := jwt.ParseSigned(token, []jose.SignatureAlgorithm{jose.HS256})
	if err == nil {
		err = parsed.Claims([]byte(tokenKey), &c)
	}
	if err == nil {
		err = c.ValidateWithLeeway(jwt.Expected{AnyAudience: jwt.Audience{k.name}, Time: now}, 0)
	}

	switch {
	case errors.Is(err, jwt.ErrExpired):
		return Access{}, fmt.Errorf("the %s token has expired", k.name)
	case err != nil:
		return Access{}, fmt.Errorf("the %s token is not valid", k.name)
	}

	return Access{c.Subject, strings.Fields(c.Scope)}, nil
}

func (p *provider) idToken(g grant, now time.Time) (string, error) {
	c := accessToken.claims(g.Subject, ClientID, now)
	c.Issuer = p.Issuer
	c.Nonce = g.nonce
	if slices.Contains(g.Scopes, "profile") {
		c.Name = "Demo user"
	}
	if slices.Contains(g.Scopes, "email") {
		c.Email = User + "@example.com"
	}

	return c.sign(jose.SigningKey{Algorithm: jose.ES256, Key: p.idKey})
}
