package signature

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/go-jose/go-jose/v4"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

var (
	rsaAlgorithms   = []jose.SignatureAlgorithm{jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512}
	curveAlgorithms = map[int]jose.SignatureAlgorithm{256: jose.ES256, 384: jose.ES384, 521: jose.ES512}
	algorithms      = append([]jose.SignatureAlgorithm{jose.ES256, jose.ES384, jose.ES512, jose.EdDSA}, rsaAlgorithms...)
)

// jws is one entry of a card's signatures. Only its protected header has a say in how it is checked.
type jws struct {
	*jose.JSONWebSignature
	algorithm      jose.SignatureAlgorithm
	keyID, keysURL string
	embedsKey      bool
}

// parse returns a signature, or else the verdict on one that no key could verify.
func parse(entry *jsondoc.Value) (*jws, Verdict) {
	protected := entry.Get("protected").Str()
	value := entry.Get("signature").Str()
	decoded, err := base64.RawURLEncoding.DecodeString(protected)
	header, _ := jsondoc.Parse(string(decoded))
	algorithm := header.Get("alg").Str()
	switch {
	case err != nil || header.Kind() != jsondoc.Object:
		return nil, verdict(Invalid, "The signature is malformed: its protected header is not a JSON object in base64url.")
	case algorithm == "":
		return nil, verdict(Invalid, "The signature is malformed: its protected header names no algorithm.")
	case strings.EqualFold(algorithm, "none"):
		return nil, verdict(Invalid, `The signature's algorithm is "none", so nothing was signed.`)
	case value == "":
		return nil, verdict(Invalid, "The signature is malformed: it has no value.")
	case strings.HasPrefix(algorithm, "HS"):
		return nil, verdict(Unverifiable, "The signature uses a shared secret (%s), which proves nothing: whoever can check it can also forge it.", human.Line(algorithm, 20))
	case !slices.Contains(algorithms, jose.SignatureAlgorithm(algorithm)):
		return nil, verdict(Unverifiable, "The signature's algorithm, %q, is not supported.", human.Line(algorithm, 40))
	case slices.ContainsFunc(header.Get("crit").Items(), func(name *jsondoc.Value) bool { return name.Str() != "b64" }):
		return nil, verdict(Unverifiable, "The signature depends on an extension that is not supported: %s.", human.Line(header.Get("crit").String(), 80))
	}

	parsed, err := jose.ParseDetached(protected+".."+value, []byte{}, algorithms)
	if err != nil {
		return nil, verdict(Invalid, "The signature is malformed: %s.", reason(err))
	}

	embeds := func(h *jsondoc.Value) bool { return h.Get("jwk") != nil || h.Get("x5c") != nil }
	return &jws{
		JSONWebSignature: parsed, algorithm: jose.SignatureAlgorithm(algorithm),
		keyID: header.Get("kid").Str(), keysURL: header.Get("jku").Str(), embedsKey: embeds(header) || embeds(entry.Get("header")),
	}, Verdict{}
}

// mayName reports whether nothing says that the signature means some other key.
func (s *jws) mayName(key jose.JSONWebKey) bool {
	return s.keyID == "" || key.KeyID == "" || s.keyID == key.KeyID
}

// suits reports whether a key is of the kind that the signature's algorithm takes.
func (s *jws) suits(key jose.JSONWebKey) bool {
	switch public := key.Key.(type) {
	case *ecdsa.PublicKey:
		return s.algorithm == curveAlgorithms[public.Params().BitSize]
	case *rsa.PublicKey:
		return slices.Contains(rsaAlgorithms, s.algorithm) && (key.Algorithm == "" || key.Algorithm == string(s.algorithm))
	case ed25519.PublicKey:
		return s.algorithm == jose.EdDSA
	}
	return false
}

// reason fits an error into a sentence.
func reason(err error) string {
	return strings.TrimSuffix(human.Line(strings.ReplaceAll(err.Error(), "go-jose/go-jose: ", ""), 200), ".")
}
