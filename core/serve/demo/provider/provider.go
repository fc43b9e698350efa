// Package provider is a small OAuth 2.0 and OpenID Connect provider, for trying sign-in offline. It has one
// client and one user, asks for no password and signs with a key that is no secret, so it protects nothing.
package provider

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
)

// The one client. Only client credentials need its secret; in the other flows it is a public client.
const (
	ClientID     = "demo"
	ClientSecret = "demo-client-secret"
)

// User is the subject of every token that a person approves. That of the others is ClientID.
const User = "demo-user"

const maxForm = 64 << 10

// Scope is a permission, with the words in which the user is asked for it.
type Scope struct{ Name, Allows string }

const openID = "openid"

var standardScopes = []Scope{
	{openID, "Know who you are"}, {"profile", "See your name"}, {"email", "See your email address"}, {"offline_access", "Stay signed in"},
}

// Config describes a provider.
type Config struct {
	// Issuer is the provider's URL. The handler must be given the paths under it.
	Issuer string
	// Resource is the name of what the user signs in to.
	Resource string
	// Scopes are the resource's own. The first is granted to a client that asks for none of them.
	Scopes []Scope
}

type provider struct {
	Config
	idKey          jose.JSONWebKey
	codes, devices *waitingRoom
}

// New returns a provider's endpoints.
func New(config Config) (http.Handler, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}

	p := &provider{
		Config: config, codes: newWaitingRoom(time.Minute), devices: newWaitingRoom(deviceLifetime),
		idKey: jose.JSONWebKey{Key: key, KeyID: "id-" + strings.ToLower(rand.Text()[:8]), Algorithm: string(jose.ES256), Use: "sig"},
	}

	mux := http.NewServeMux()
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET /.well-known/openid-configuration":       p.describe,
		"GET /.well-known/oauth-authorization-server": p.describe,
		"GET /jwks":                  p.publishKeys,
		"GET /authorize":             p.authorize,
		"POST /authorize":            p.authorize,
		"POST /token":                p.token,
		"POST /device_authorization": p.authorizeDevice,
		"GET /device":                p.confirmDevice,
		"POST /device":               p.confirmDevice,
	} {
		mux.Handle(pattern, handler)
	}

	return http.MaxBytesHandler(mux, maxForm), nil
}

func (p *provider) describe(w http.ResponseWriter, _ *http.Request) {
	reply(w, http.StatusOK, struct {
		Issuer        string   `json:"issuer"`
		Authorization string   `json:"authorization_endpoint"`
		Token         string   `json:"token_endpoint"`
		Device        string   `json:"device_authorization_endpoint"`
		Keys          string   `json:"jwks_uri"`
		Scopes        []string `json:"scopes_supported"`
		Responses     []string `json:"response_types_supported"`
		Grants        []string `json:"grant_types_supported"`
		Challenges    []string `json:"code_challenge_methods_supported"`
		ClientAuth    []string `json:"token_endpoint_auth_methods_supported"`
		Subjects      []string `json:"subject_types_supported"`
		Algorithms    []string `json:"id_token_signing_alg_values_supported"`
	}{
		Issuer: p.Issuer, Authorization: p.Issuer + "/authorize", Token: p.Issuer + "/token",
		Device: p.Issuer + "/device_authorization", Keys: p.Issuer + "/jwks",
		Scopes: namesOf(p.knownScopes()), Responses: []string{"code"}, Challenges: []string{"S256"},
		Grants:     []string{codeGrant, refreshGrant, clientGrant, deviceGrant},
		ClientAuth: []string{"none", "client_secret_basic", "client_secret_post"},
		Subjects:   []string{"public"}, Algorithms: []string{p.idKey.Algorithm},
	})
}

func (p *provider) publishKeys(w http.ResponseWriter, _ *http.Request) {
	reply(w, http.StatusOK, jose.JSONWebKeySet{Keys: []jose.JSONWebKey{p.idKey.Public()}})
}

func (p *provider) knownScopes() []Scope { return slices.Concat(p.Scopes, standardScopes) }

// scopesFor reads a request's scope parameter.
func (p *provider) scopesFor(parameter string) ([]Scope, *refusal) {
	asked := strings.Fields(parameter)
	if !slices.ContainsFunc(p.Scopes, func(s Scope) bool { return slices.Contains(asked, s.Name) }) {
		asked = append(asked, p.Scopes[0].Name)
	}

	known := p.knownScopes()
	if names := namesOf(known); !includes(names, asked) {
		return nil, &refusal{"invalid_scope", "The scopes are " + strings.Join(names, ", ") + "."}
	}
	return slices.DeleteFunc(known, func(s Scope) bool { return !slices.Contains(asked, s.Name) }), nil
}

func includes(all, some []string) bool {
	return !slices.ContainsFunc(some, func(name string) bool { return !slices.Contains(all, name) })
}

func namesOf(scopes []Scope) (names []string) {
	for _, scope := range scopes {
		names = append(names, scope.Name)
	}
	return names
}

// refusal is an error of RFC 6749.
type refusal struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

const invalidClient = "invalid_client"

func (r *refusal) write(w http.ResponseWriter) {
	status := http.StatusBadRequest
	if r.Code == invalidClient {
		status = http.StatusUnauthorized
		w.Header().Set("WWW-Authenticate", `Basic realm="demo"`)
	}
	reply(w, status, r)
}

func reply[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The client has gone.
}
