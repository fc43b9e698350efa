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
	rsaAlgorithms = []jose.SignatureAlgorithm{jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512}
	// curveAlgorithms has the algorithm for each curve, by its size in bits.
	curveAlgorithms     = map[int]jose.SignatureAlgorithm{256: jose.ES256, 384: jose.ES384, 521: jose.ES512}
	supportedAlgorithms = append(
		[]jose.SignatureAlgorithm{jose.ES256, jose.ES384, jose.ES512, jose.EdDSA},
		rsaAlgorithms...,
	)
)

// jws is one entry of a card's signatures. Only its protected header affects how it is checked.
type jws struct {
	*jose.JSONWebSignature
	algorithm jose.SignatureAlgorithm
	keyID     string
	keysURL   string
	embedsKey bool
}

// parseJWS parses a signature. If no key could verify it, parseJWS returns nil and a verdict that says why.
func parseJWS(entry *jsondoc.Value) (*jws, Verdict) {
	protected := entry.Get("protected").Str()
	value := entry.Get("signature").Str()

	decoded, err := base64.RawURLEncoding.DecodeString(protected)
	header, _ := jsondoc.Parse(string(decoded))
	if err != nil || header.Kind() != jsondoc.Object {
		return nil, invalid("The signature is malformed: its protected header is not a JSON object in base64url.")
	}

	algorithm := header.Get("alg").Str()
	switch {
	case algorithm == "":
		return nil, invalid("The signature is malformed: its protected header names no algorithm.")
	case strings.EqualFold(algorithm, "none"):
		return nil, invalid(`The signature's algorithm is "none", so nothing was signed.`)
	case value == "":
		return nil, invalid("The signature is malformed: it has no value.")
	case strings.HasPrefix(algorithm, "HS"):
		const format = "The signature uses a shared secret (%s), which proves nothing: " +
			"whoever can check it can also forge it."
		return nil, unverifiable(format, human.Line(algorithm, 20))
	case !slices.Contains(supportedAlgorithms, jose.SignatureAlgorithm(algorithm)):
		return nil, unverifiable("The signature's algorithm, %q, is not supported.", human.Line(algorithm, 40))
	case hasUnsupportedExtension(header):
		critical := human.Line(header.Get("crit").String(), 80)
		return nil, unverifiable("The signature depends on an extension that is not supported: %s.", critical)
	}

	parsed, err := jose.ParseDetached(protected+".."+value, []byte{}, supportedAlgorithms)
	if err != nil {
		return nil, invalid("The signature is malformed: %s.", errorText(err))
	}

	sig := &jws{
		JSONWebSignature: parsed,
		algorithm:        jose.SignatureAlgorithm(algorithm),
		keyID:            header.Get("kid").Str(),
		keysURL:          header.Get("jku").Str(),
		embedsKey:        hasEmbeddedKey(header) || hasEmbeddedKey(entry.Get("header")),
	}
	return sig, Verdict{}
}

func hasUnsupportedExtension(header *jsondoc.Value) bool {
	for _, name := range header.Get("crit").Items() {
		if name.Str() != "b64" {
			return true
		}
	}
	return false
}

func hasEmbeddedKey(header *jsondoc.Value) bool {
	return header.Get("jwk") != nil || header.Get("x5c") != nil
}

// matchesKeyID reports whether the signature and the key have the same id, or one of them has none.
func (s *jws) matchesKeyID(key jose.JSONWebKey) bool {
	return s.keyID == "" || key.KeyID == "" || s.keyID == key.KeyID
}

// matchesKeyType reports whether a key is of the type that the signature's algorithm takes.
func (s *jws) matchesKeyType(key jose.JSONWebKey) bool {
	switch public := key.Key.(type) {
	case *ecdsa.PublicKey:
		return s.algorithm == curveAlgorithms[public.Params().BitSize]
	case *rsa.PublicKey:
		keyAllowsAlgorithm := key.Algorithm == "" || key.Algorithm == string(s.algorithm)
		return keyAllowsAlgorithm && slices.Contains(rsaAlgorithms, s.algorithm)
	case ed25519.PublicKey:
		return s.algorithm == jose.EdDSA
	default:
		return false
	}
}

// errorText shortens an error so that it fits inside a sentence.
func errorText(err error) string {
	text := strings.ReplaceAll(err.Error(), "go-jose/go-jose: ", "")
	return strings.TrimSuffix(human.Line(text, 200), ".")
}
