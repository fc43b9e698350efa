package signature

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2acrypto"
	"github.com/go-jose/go-jose/v4"

	"a2adesk/core/base/jsondoc"
)

var sample = jsondoc.MustParse(`{
  "name": "Café <&> \u2028 😀", "description": "", "version": "1.0.0", "url": "https://agent.example/old", "iconUrl": "",
  "supportedInterfaces": [{"url": "https://agent.example/rpc", "protocolBinding": "JSONRPC", "protocolVersion": "1.0", "tenant": ""}],
  "capabilities": {"streaming": false, "extensions": [{"uri": "urn:x", "required": false, "params": {"big": 1E21, "small": 0.50, "off": false}}]},
  "securitySchemes": {"key": {"apiKeySecurityScheme": {"location": "header", "name": "X-Key"}}},
  "securityRequirements": [{"schemes": {"key": {}}}, {"schemes": {"key": {"list": ["read"]}}}],
  "defaultInputModes": ["text/plain"], "defaultOutputModes": [],
  "skills": [{"id": "s", "name": "S", "description": "Does it.", "tags": [], "examples": [], "inputSchema": {"type": "object"}}]
}`)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newKey() crypto.Signer { return must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)) }

func jwkOf(key crypto.Signer, id string) string {
	return string(must(json.Marshal(jose.JSONWebKey{Key: key.Public(), KeyID: id})))
}

func setOf(jwks ...string) string { return `{"keys":[` + strings.Join(jwks, ",") + `]}` }

// signatureOf has the Go SDK sign a payload, which it takes as it is.
func signatureOf(payload *jsondoc.Value, key crypto.Signer, id, keysURL string) *jsondoc.Value {
	signer := must(a2acrypto.NewSigner(a2acrypto.SignerConfig{PrivateKey: key, KeyID: id, JWKSURL: keysURL}))
	return must(jsondoc.ParseFile(must(json.Marshal(must(signer.Sign(context.Background(), []byte(payload.String())))))))
}

func with(doc *jsondoc.Value, signatures ...*jsondoc.Value) *jsondoc.Value {
	return doc.With("signatures", jsondoc.NewArray(signatures...))
}

func entry(header, value string) *jsondoc.Value {
	return jsondoc.MustParse(`{"protected":"` + base64.RawURLEncoding.EncodeToString([]byte(header)) + `","signature":"` + value + `"}`)
}

// site is an agent's server, with a record of what the verifier asked of anyone.
type site struct {
	*httptest.Server
	*http.ServeMux
	asked []string
}

func newSite(t *testing.T) *site {
	mux := http.NewServeMux()
	s := &site{Server: httptest.NewServer(mux), ServeMux: mux}
	t.Cleanup(s.Close)
	return s
}

func (s *site) publish(path, body string) {
	s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
}

func (s *site) keys() Keys {
	return Keys{CardURL: s.URL + "/agent/card.json", Fetch: func(address string) ([]byte, string, error) {
		s.asked = append(s.asked, address)
		if !strings.HasPrefix(address, s.URL+"/") {
			return nil, "", errors.New("not this site")
		}

		response, err := s.Client().Get(address)
		if err != nil {
			return nil, "", err
		}
		defer response.Body.Close()

		if response.StatusCode != http.StatusOK {
			return nil, "", errors.New(response.Status)
		}

		data, err := io.ReadAll(response.Body)
		return data, response.Request.URL.String(), err
	}}
}

func expect(t *testing.T, got Verdict, state State, note string) {
	t.Helper()
	if got.State != state || !strings.Contains(got.Note, note) || note == "" && got.Note != "" {
		t.Errorf("got %+v; want %s, noting %q", got, state, note)
	}
}
