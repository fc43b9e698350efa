package signature

import (
	"bytes"
	"cmp"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

// Shorter RSA keys are refused by RFC 7518, and longer ones take too long to check with.
const minRSABits, maxRSABits = 2048, 16384

var errPrivate = errors.New("it holds a private or secret key")

// CheckKeys reports whether data can serve as Keys.Trusted.
func CheckKeys(data []byte) error {
	if _, err := readKeys(data); err != nil {
		return fault.New(fault.Usage, "The key cannot be used: %s", reason(err)).
			WithHint("Give the signer's public key: a JWK, a JWK set, or a PEM public key or certificate.")
	}
	return nil
}

// readKeys skips keys that cannot check a signature, as RFC 7517 asks, and fails if that leaves none.
// A private key fails the whole set: ours would get stored, and a published one lets anyone sign.
func readKeys(data []byte) ([]jose.JSONWebKey, error) {
	if err := limit.Document.Check(len(data)); err != nil {
		return nil, fmt.Errorf("it is %w", err)
	}

	text, err := jsondoc.FileText(data)
	if err != nil {
		return nil, errors.New("it is not text")
	}

	read := readPEM
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		read = readJWKs
	}

	var keys []jose.JSONWebKey
	var skipped error
	for key, err := range read(text) {
		if err == nil {
			err = usable(key)
		}

		switch {
		case errors.Is(err, errPrivate):
			return nil, err
		case err != nil:
			skipped = cmp.Or(skipped, err)
		default:
			keys = append(keys, key)
		}
	}

	if len(keys) == 0 {
		return nil, cmp.Or(skipped, errors.New("it holds no key"))
	}

	return keys, nil
}

// keySeq yields each key, or why it cannot be read.
type keySeq = func(yield func(jose.JSONWebKey, error) bool)

func readJWKs(text string) keySeq {
	return func(yield func(jose.JSONWebKey, error) bool) {
		doc, err := jsondoc.Parse(text)
		if err != nil {
			yield(jose.JSONWebKey{}, fmt.Errorf("it is not valid JSON: %w", err))
			return
		}

		entries := doc.Get("keys").Items()
		if doc.Get("kty") != nil {
			entries = []*jsondoc.Value{doc}
		}

		for _, entry := range entries {
			var key jose.JSONWebKey
			err := errPrivate
			if entry.Get("d") == nil && entry.Get("k") == nil {
				err = key.UnmarshalJSON([]byte(entry.String()))
			}
			if !yield(key, err) {
				return
			}
		}
	}
}

func readPEM(text string) keySeq {
	return func(yield func(jose.JSONWebKey, error) bool) {
		var issuer []byte
		for block, rest := pem.Decode([]byte(strings.TrimSpace(text))); block != nil; block, rest = pem.Decode(rest) {
			key, err := keyIn(block)
			if len(key.Certificates) > 0 {
				certificate := key.Certificates[0]
				isIssuer := certificate.IsCA && bytes.Equal(certificate.RawSubject, issuer)
				issuer = certificate.RawIssuer
				if bytes.Equal(issuer, certificate.RawSubject) {
					issuer = nil
				}
				if isIssuer { // A chain's further certificates are not the signer's.
					continue
				}
			}

			if !yield(key, err) {
				return
			}
		}
	}
}

func keyIn(block *pem.Block) (key jose.JSONWebKey, err error) {
	switch {
	case block.Type == "PUBLIC KEY":
		key.Key, err = x509.ParsePKIXPublicKey(block.Bytes)
	case block.Type == "RSA PUBLIC KEY":
		key.Key, err = x509.ParsePKCS1PublicKey(block.Bytes)
	case block.Type == "CERTIFICATE":
		var certificate *x509.Certificate
		certificate, err = x509.ParseCertificate(block.Bytes)
		if err == nil {
			key.Key = certificate.PublicKey
			key.Certificates = []*x509.Certificate{certificate}
		}
	case strings.HasSuffix(block.Type, "PRIVATE KEY"):
		return key, errPrivate
	default:
		return key, fmt.Errorf("a PEM block of type %q is not a public key", block.Type)
	}

	if err != nil {
		err = fmt.Errorf("its %s is damaged", strings.ToLower(block.Type))
	}

	return key, err
}

func usable(key jose.JSONWebKey) error {
	if key.Use != "" && key.Use != "sig" {
		return errors.New("it is not meant for signatures")
	}
	if chain := key.Certificates; len(chain) > 0 && time.Now().After(chain[0].NotAfter) {
		return fmt.Errorf("its certificate expired on %s", chain[0].NotAfter.Format(time.DateOnly))
	}

	switch public := key.Key.(type) {
	case *rsa.PublicKey:
		if bits := public.N.BitLen(); bits < minRSABits || bits > maxRSABits {
			return fmt.Errorf("an RSA key must have %d to %d bits, not %d", minRSABits, maxRSABits, bits)
		}
	case *ecdsa.PublicKey, ed25519.PublicKey:
	default:
		return errors.New("it is not an RSA, EC or Ed25519 key")
	}

	return nil
}
