package signature

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"encoding/pem"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"

	"a2adesk/core/base/fault"
)

func block(kind string, data []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data}))
}

func pemOf(key crypto.Signer) string {
	return block("PUBLIC KEY", must(x509.MarshalPKIXPublicKey(key.Public())))
}

func certificate(name string, key, issuerKey crypto.Signer, lasts time.Duration) string {
	template := &x509.Certificate{Subject: pkix.Name{CommonName: name}, NotAfter: time.Now().Add(lasts), BasicConstraintsValid: true, IsCA: name == "CA"}
	issuer := &x509.Certificate{Subject: pkix.Name{CommonName: "CA"}}
	return block("CERTIFICATE", must(x509.CreateCertificate(rand.Reader, template, issuer, key.Public(), issuerKey)))
}

func TestOnlyTheUsersKeysCountInEveryNotation(t *testing.T) {
	key := newKey()
	other := newKey()
	s := newSite(t)
	s.publish("/.well-known/jwks.json", setOf(jwkOf(key, "k1")))
	signed := with(sample, signatureOf(sample, key, "k1", ""))
	for _, c := range []struct {
		trusted string
		state   State
		signer  string
	}{
		{jwkOf(key, "k1"), Verified, `your key "k1"`},
		{"\ufeff\r\n" + setOf(jwkOf(other, "k0"), jwkOf(key, "renamed")), Verified, `your key "renamed"`},
		{"\ufeff" + strings.ReplaceAll(pemOf(other)+pemOf(key), "\n", "\r\n"), Verified, "your key"},
		{certificate("agent", key, other, time.Hour) + certificate("CA", other, other, time.Hour), Verified, "your key"},
		{certificate("CA", key, key, time.Hour), Verified, "your key"},
		{certificate("agent", other, key, time.Hour) + certificate("CA", key, key, time.Hour), Invalid, "your key"},
		{jwkOf(other, "k1"), Invalid, `your key "k1"`},
		{jwkOf(other, "k0"), Unverifiable, ""},
	} {
		keys := s.keys()
		keys.Trusted = []byte(c.trusted)
		if got, err := Verify(signed, keys), CheckKeys(keys.Trusted); got.State != c.state || got.Signer != c.signer || err != nil || s.asked != nil {
			t.Errorf("%s: got %+v, %v, and asked for %q", c.trusted, got, err, s.asked)
		}
	}
}

func TestKeysThatCannotBeUsedAreExplained(t *testing.T) {
	key := newKey()
	signed := with(sample, signatureOf(sample, key, "k1", ""))
	for data, why := range map[string]string{
		" ":                        "holds no key",
		`{"keys":[]}`:              "holds no key",
		"\xff\x00":                 "not text",
		`{"keys":`:                 "not valid JSON: line 1",
		`{"kty":"EC"}`:             "curve",
		`{"kty":"oct","k":"AAAA"}`: "private or secret",
		string(must(json.Marshal(jose.JSONWebKey{Key: key}))):                      "private or secret",
		pemOf(key) + block("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(key))):  "private or secret",
		string(must(json.Marshal(jose.JSONWebKey{Key: key.Public(), Use: "enc"}))): "not meant for signatures",
		block("PUBLIC KEY", []byte("cut")):                                         "public key is damaged",
		block("X509 CRL", nil):                                                     "not a public key",
		certificate("agent", key, key, -time.Hour):                                 "expired",
		pemOf(must(rsa.GenerateKey(rand.Reader, 1024))):                            "not 1024",
	} {
		if refusal := fault.From(CheckKeys([]byte(data))); refusal == nil || refusal.Code != fault.Usage || !strings.Contains(refusal.Message, why) {
			t.Errorf("%q: got %v, want %q", data, refusal, why)
		}
		expect(t, Verify(signed, Keys{Trusted: []byte(data)}), Unverifiable, why)
	}
}
