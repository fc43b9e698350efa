// Package provider is a small OAuth 2.0 and OpenID Connect provider, for trying sign-in offline. It has one
// client and one user, asks for no password and signs with a key that is no secret, so it protects nothing.
package provider

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
)

// The one client. Only the client credentials flow needs its secret; in the others it is a public client.
const (
	ClientID     = "demo"
	ClientSecret = "demo-client-secret"
)

// User is the subject of every token that a person approves. Any other token's subject is ClientID.
const User = "demo-user"

const (
	maxFormBytes = 64 << 10
	codeLifetime = time.Minute
)

// Config describes a provider.
type Config struct {
	// Issuer is the provider's URL. The handler expects paths that are relative to it.
	Issuer string
	// Resource is the name of what the user signs in to.
	Resource string
	// Scopes are the resource's own. The first is granted to a client that asks for none of them.
	Scopes []Scope
}

type provider struct {
	Config
	idTokenKey jose.JSONWebKey
	codes      *requestStore
	devices    *requestStore
}

// New returns a handler for a provider's endpoints.
func New(config Config) (http.Handler, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}

	p := &provider{
		Config: config,
		idTokenKey: jose.JSONWebKey{
			Key:       key,
			KeyID:     "id-" + strings.ToLower(rand.Text()[:8]),
			Algorithm: string(jose.ES256),
			Use:       "sig",
		},
		codes:   newRequestStore(codeLifetime),
		devices: newRequestStore(deviceLifetime),
	}

	mux := http.NewServeMux()
	mux.HandleFunc("GET /.well-known/openid-configuration", p.serveMetadata)
	mux.HandleFunc("GET /.well-known/oauth-authorization-server", p.serveMetadata)
	mux.HandleFunc("GET /jwks", p.serveKeys)
	mux.HandleFunc("GET /authorize", p.authorize)
	mux.HandleFunc("POST /authorize", p.authorize)
	mux.HandleFunc("POST /token", p.serveToken)
	mux.HandleFunc("POST /device_authorization", p.authorizeDevice)
	mux.HandleFunc("GET /device", p.confirmDevice)
	mux.HandleFunc("POST /device", p.confirmDevice)

	return http.MaxBytesHandler(mux, maxFormBytes), nil
}

// metadata is the discovery document.
type metadata struct {
	Issuer                string   `json:"issuer"`
	AuthorizationEndpoint string   `json:"authorization_endpoint"`
	TokenEndpoint         string   `json:"token_endpoint"`
	DeviceEndpoint        string   `json:"device_authorization_endpoint"`
	JWKSURI               string   `json:"jwks_uri"`
	Scopes                []string `json:"scopes_supported"`
	ResponseTypes         []string `json:"response_types_supported"`
	GrantTypes            []string `json:"grant_types_supported"`
	ChallengeMethods      []string `json:"code_challenge_methods_supported"`
	ClientAuthMethods     []string `json:"token_endpoint_auth_methods_supported"`
	SubjectTypes          []string `json:"subject_types_supported"`
	SigningAlgorithms     []string `json:"id_token_signing_alg_values_supported"`
}

func (p *provider) serveMetadata(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, metadata{
		Issuer:                p.Issuer,
		AuthorizationEndpoint: p.Issuer + "/authorize",
		TokenEndpoint:         p.Issuer + "/token",
		DeviceEndpoint:        p.Issuer + "/device_authorization",
		JWKSURI:               p.Issuer + "/jwks",
		Scopes:                scopeNames(p.knownScopes()),
		ResponseTypes:         []string{"code"},
		GrantTypes:            []string{codeGrant, refreshGrant, clientGrant, deviceGrant},
		ChallengeMethods:      []string{"S256"},
		ClientAuthMethods:     []string{"none", "client_secret_basic", "client_secret_post"},
		SubjectTypes:          []string{"public"},
		SigningAlgorithms:     []string{p.idTokenKey.Algorithm},
	})
}

func (p *provider) serveKeys(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, jose.JSONWebKeySet{Keys: []jose.JSONWebKey{p.idTokenKey.Public()}})
}

func writeJSON[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // It fails only if the client has gone.
}
