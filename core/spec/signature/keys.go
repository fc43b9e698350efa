package signature

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

// RFC 7518 forbids shorter RSA keys, and longer ones take too long to verify with.
const (
	minRSABits = 2048
	maxRSABits = 16384
)

var errPrivateKey = errors.New("it holds a private or secret key")

// CheckKeys returns an error if data cannot serve as Keys.Trusted.
func CheckKeys(data []byte) error {
	if _, err := readKeys(data); err != nil {
		return fault.New(fault.Usage, "The key cannot be used: %s", errorText(err)).
			WithHint("Give the signer's public key: a JWK, a JWK set, or a PEM public key or certificate.")
	}
	return nil
}

// readKeys skips keys that cannot check a signature, as RFC 7517 asks, and fails if that leaves none.
// A private key fails the whole set: the user's would be stored, and a published one lets anyone sign.
func readKeys(data []byte) ([]jose.JSONWebKey, error) {
	if err := limit.Document.Check(len(data)); err != nil {
		return nil, fmt.Errorf("it is %w", err)
	}

	text, err := jsondoc.DecodeText(data)
	if err != nil {
		return nil, errors.New("it is not text")
	}

	read := readPEM
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		read = readJWKs
	}

	var keys []jose.JSONWebKey
	var firstErr error
	for key, err := range read(text) {
		if err == nil {
			err = checkUsable(key)
		}

		switch {
		case err == nil:
			keys = append(keys, key)
		case errors.Is(err, errPrivateKey):
			return nil, err
		case firstErr == nil:
			firstErr = err
		}
	}

	if len(keys) > 0 {
		return keys, nil
	}
	if firstErr != nil {
		return nil, firstErr
	}
	return nil, errors.New("it holds no key")
}

// keySeq yields each key, or why it cannot be read.
type keySeq = iter.Seq2[jose.JSONWebKey, error]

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
			if !yield(parseJWK(entry)) {
				return
			}
		}
	}
}

func parseJWK(entry *jsondoc.Value) (jose.JSONWebKey, error) {
	var key jose.JSONWebKey
	if entry.Get("d") != nil || entry.Get("k") != nil {
		return key, errPrivateKey
	}

	err := key.UnmarshalJSON([]byte(entry.String()))
	return key, err
}

func readPEM(text string) keySeq {
	return func(yield func(jose.JSONWebKey, error) bool) {
		var issuer []byte // The issuer of the previous certificate, unless that was self-signed.
		rest := []byte(strings.TrimSpace(text))
		for {
			var block *pem.Block
			block, rest = pem.Decode(rest)
			if block == nil {
				return
			}

			key, err := parsePEMBlock(block)
			if len(key.Certificates) > 0 {
				certificate := key.Certificates[0]
				isIssuer := certificate.IsCA && bytes.Equal(certificate.RawSubject, issuer)
				issuer = certificate.RawIssuer
				if bytes.Equal(issuer, certificate.RawSubject) {
					issuer = nil
				}

				if isIssuer { // Only the first certificate of a chain is the signer's.
					continue
				}
			}

			if !yield(key, err) {
				return
			}
		}
	}
}

func parsePEMBlock(block *pem.Block) (key jose.JSONWebKey, err error) {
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
		return key, errPrivateKey
	default:
		return key, fmt.Errorf("a PEM block of type %q is not a public key", block.Type)
	}

	if err != nil {
		return key, fmt.Errorf("its %s is damaged", strings.ToLower(block.Type))
	}
	return key, nil
}

func checkUsable(key jose.JSONWebKey) error {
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
		return nil
	case *ecdsa.PublicKey, ed25519.PublicKey:
		return nil
	default:
		return errors.New("it is not an RSA, EC or Ed25519 key")
	}
}
