package signature

import (
	"crypto"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json/jsontext"

	"a2adesk/core/base/jsondoc"
)

func TestTheGoSDKsSignaturesVerify(t *testing.T) {
	_, edwards, _ := ed25519.GenerateKey(nil)
	keys := map[string]crypto.Signer{"ES256": newKey(), "RS256": must(rsa.GenerateKey(rand.Reader, 2048)), "EdDSA": edwards}
	s := newSite(t)
	published := []string{`{"kty":"future","kid":"ES256"}`}
	for id, key := range keys {
		published = append(published, jwkOf(key, id))
	}

	s.publish("/keys", setOf(published...))
	for id, key := range keys {
		signed := with(sample, signatureOf(sample, key, id, s.URL+"/keys"))
		got := Verify(signed, s.keys())
		expect(t, got, Verified, "")
		if got.Signer != `key "`+id+`" published by `+s.URL || got.Uncovered != nil {
			t.Errorf("got %+v", got)
		}

		expect(t, Verify(signed.With("name", jsondoc.NewString("Other")), s.keys()), Invalid, "changed after it was signed")
	}
}

func TestKeysComeOnlyFromTheCardsOrigin(t *testing.T) {
	key := newKey()
	s := newSite(t)
	other := newSite(t)
	for _, path := range []string{"/.well-known/jwks.json", "/agent/keys"} {
		s.publish(path, setOf(jwkOf(key, "k1")))
		other.publish(path, setOf(jwkOf(key, "k1")))
	}

	s.publish("/page", "<html>")
	s.publish("/rotated", setOf(jwkOf(newKey(), "k2")))
	s.Handle("/moved", http.RedirectHandler("/agent/keys", http.StatusFound))
	s.Handle("/away", http.RedirectHandler(other.URL+"/agent/keys", http.StatusFound))

	for _, c := range []struct {
		jku, asks string
		state     State
		note      string
	}{
		{"", "/.well-known/jwks.json", Verified, ""},
		{"keys", "/agent/keys", Verified, ""},
		{"/moved", "/moved", Verified, ""},
		{strings.Replace(s.URL, "127.0.0.1", "me:pw@LOCALHOST", 1) + "/agent/keys#x", "/agent/keys", Verified, ""},
		{"/away", "/away", Unverifiable, "ended on " + other.URL + ", not on " + s.URL + ". A key from another origin proves nothing"},
		{"/missing", "/missing", Unverifiable, "404"},
		{"/page", "/page", Unverifiable, "holds no key"},
		{"/rotated", "/rotated", Unverifiable, `key "k1", which is not among the keys at ` + s.URL + "/rotated"},
		{other.URL + "/agent/keys", "", Unverifiable, other.URL + ", not on " + s.URL + ". That proves nothing"},
		{strings.Replace(s.URL, "http", "https", 1) + "/agent/keys", "", Unverifiable, "proves nothing"},
		{s.URL + "@keys.example/", "", Unverifiable, "http://keys.example"},
		{"//keys.example/k", "", Unverifiable, "http://keys.example"},
		{"data:application/json,{}", "", Unverifiable, "a data: address"},
		{"http://[", "", Unverifiable, "not a URL"},
	} {
		s.asked = nil
		expect(t, Verify(with(sample, signatureOf(sample, key, "k1", c.jku)), s.keys()), c.state, c.note)
		if got := strings.TrimPrefix(strings.Join(s.asked, " "), s.URL); got != c.asks {
			t.Errorf("%q: asked for %q", c.jku, s.asked)
		}
	}
}

func TestNothingIsFetchedWithoutNeed(t *testing.T) {
	key := newKey()
	s := newSite(t)
	for _, none := range []*jsondoc.Value{nil, jsondoc.NewNull(), jsondoc.NewArray()} {
		expect(t, Verify(sample.With("signatures", none), s.keys()), Unsigned, "")
	}

	file := s.keys()
	pinned := s.keys()
	file.CardURL = ""
	pinned.Trusted = []byte(jwkOf(key, "k1"))
	signed := with(sample, signatureOf(sample, key, "k1", s.URL+"/keys"))
	expect(t, Verify(signed, file), Unverifiable, s.URL+", which proves nothing")
	expect(t, Verify(with(sample, signatureOf(sample, key, "k1", "")), file), Unverifiable, "Give the signer's public key")
	expect(t, Verify(signed, pinned), Verified, "")
	expect(t, Verify(signed, Keys{CardURL: s.URL}), Unverifiable, "not fetched")
	if s.asked != nil {
		t.Errorf("asked for %q", s.asked)
	}
}

func TestAKeyOverPlainHTTPIsDoubted(t *testing.T) {
	key := newKey()
	fetch := func(address string) ([]byte, string, error) { return []byte(jwkOf(key, "k1")), address, nil }
	signed := with(sample, signatureOf(sample, key, "k1", ""))
	expect(t, Verify(signed, Keys{CardURL: "http://agent.example/card", Fetch: fetch}), Verified, "plain http")
	signed = with(sample, signatureOf(sample, key, "k1", "https://Agent.example:443/keys"))
	expect(t, Verify(signed, Keys{CardURL: "https://agent.example/card", Fetch: fetch}), Verified, "")
}

// signedBy signs in ways that the SDK does not offer.
func signedBy(key jose.SigningKey, options *jose.SignerOptions) *jsondoc.Value {
	payload := jsontext.Value(sample.String())
	_ = payload.Canonicalize()
	full := must(must(jose.NewSigner(key, options)).Sign(payload)).FullSerialize()
	return with(sample, jsondoc.MustParse(full).With("payload", nil))
}

func TestSignaturesThatProveNothing(t *testing.T) {
	key := newKey()
	s := newSite(t)
	published := setOf(jwkOf(key, "k1"))
	s.publish("/.well-known/jwks.json", published)
	embedded := signedBy(jose.SigningKey{Algorithm: jose.ES256, Key: newKey()}, &jose.SignerOptions{EmbedJWK: true})
	expect(t, Verify(embedded, s.keys()), Unverifiable, "its own key, which proves nothing: anyone can sign with a key of their own. No key that "+s.URL)
	expect(t, Verify(embedded, Keys{}), Unverifiable, "its own key, which proves nothing")
	expect(t, Verify(signedBy(jose.SigningKey{Algorithm: jose.ES256, Key: key}, &jose.SignerOptions{EmbedJWK: true}), s.keys()), Verified, "")
	expect(t, Verify(signedBy(jose.SigningKey{Algorithm: jose.HS256, Key: []byte(published)}, nil), s.keys()), Unverifiable, "shared secret")

	for _, c := range []struct {
		entry *jsondoc.Value
		state State
		note  string
	}{
		{entry(`{"alg":"none","kid":"k1"}`, ""), Invalid, "nothing was signed"},
		{entry(`{"alg":"ES256K","kid":"k1"}`, "AAAA"), Unverifiable, "not supported"},
		{entry(`{"alg":"ES256","kid":"k1","crit":["x"],"x":1}`, "AAAA"), Unverifiable, "extension"},
		{entry(`{"alg":"RS256","kid":"k1"}`, "AAAA"), Unverifiable, "not among"},
		{entry(`{"alg":"ES256","kid":"k1"}`, "AAAA"), Invalid, "does not match"},
		{entry(`{"alg":"ES256","kid":"k1"}`, ""), Invalid, "malformed"},
		{entry(`{"alg":"ES256","kid":"k1"}`, "a.b!"), Invalid, "malformed"},
		{entry(`{"alg":"ES256","kid":7}`, "AAAA"), Invalid, "malformed"},
		{entry(`{"kid":"k1"}`, "AAAA"), Invalid, "no algorithm"},
		{entry(`[`, "AAAA"), Invalid, "malformed"},
		{jsondoc.NewString("signed"), Invalid, "malformed"},
	} {
		expect(t, Verify(with(sample, c.entry), s.keys()), c.state, c.note)
	}

	expect(t, Verify(sample.With("signatures", jsondoc.NewString("yes")), s.keys()), Invalid, "array")
	twice := `{"name":"Other",` + with(sample, signatureOf(sample, key, "k1", "")).String()[1:]
	expect(t, Verify(jsondoc.MustParse(twice), s.keys()), Invalid, "same key twice")
}

func TestOneOfTheFirstTenSignaturesIsEnough(t *testing.T) {
	key := newKey()
	s := newSite(t)
	s.publish("/.well-known/jwks.json", setOf(jwkOf(key, "k1")))
	good := signatureOf(sample, key, "k1", "")
	forged := signatureOf(sample, newKey(), "k1", "")
	retired := signatureOf(sample, newKey(), "k0", "")
	nine := append(slices.Repeat([]*jsondoc.Value{retired}, 8), forged)
	expect(t, Verify(with(sample, append(nine, good)...), s.keys()), Verified, "")
	if len(s.asked) != 1 {
		t.Errorf("asked for %q", s.asked)
	}

	expect(t, Verify(with(sample, append(nine, retired, good)...), s.keys()), Invalid, "Only the first 10 of 11")
}
