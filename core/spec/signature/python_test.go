package signature

import (
	"crypto"
	"strings"
	"testing"

	"github.com/go-jose/go-jose/v4"
	"github.com/google/go-cmp/cmp"

	"a2adesk/core/base/jsondoc"
)

// signatureOfBytes signs a payload exactly as it is, with the header that PyJWT writes if it is given no key set.
func signatureOfBytes(payload []byte, key crypto.Signer) *jsondoc.Value {
	options := new(jose.SignerOptions).WithType("JOSE").WithHeader("kid", "k1").WithHeader("jku", nil)
	signer := must(jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: key}, options))
	protected, value, _ := strings.Cut(must(must(signer.Sign(payload)).DetachedCompactSerialize()), "..")

	return jsondoc.NewObject(
		jsondoc.Pair("protected", jsondoc.NewString(protected)),
		jsondoc.Pair("signature", jsondoc.NewString(value)),
	)
}

const (
	legacyServed = `{"name":"N","url":"u","preferredTransport":"JSONRPC","protocolVersion":"0.3.0","securitySchemes":{
		"k":{"type":"apiKey","in":"header","name":"K"},"h":{"type":"http","scheme":"bearer"},
		"i":{"type":"openIdConnect","openIdConnectUrl":"d"},"m":{"type":"mutualTLS","description":"d"},
		"o":{"type":"oauth2","flows":{"clientCredentials":{"tokenUrl":"t"}}}}}`
	legacySigned = `{"name":"N","securitySchemes":{"h":{"scheme":"bearer"},"i":{"openIdConnectUrl":"d"},` +
		`"k":{"in":"header","name":"K"},"m":{"description":"d"},` +
		`"o":{"flows":{"clientCredentials":{"tokenUrl":"t"}}}},"url":"u"}`
)

func withParams(params string) string {
	return `{"capabilities":{"extensions":[{"params":` + params + `}]}}`
}

func TestThePythonSDKsFormsVerifyAndSayWhatTheyLeaveOut(t *testing.T) {
	const params = "/capabilities/extensions/0/params"

	key := newKey()
	for _, c := range []struct {
		name      string
		served    string
		signed    string
		uncovered []string
	}{
		{name: "0.3 leaves out its model's defaults", served: legacyServed, signed: legacySigned},
		{
			name:   "0.3 keeps other values",
			served: `{"name":"é","preferredTransport":"GRPC","protocolVersion":"0.2.6"}`,
			signed: `{"name":"\u00e9","preferredTransport":"GRPC","protocolVersion":"0.2.6"}`,
		},
		{
			name:      "0.3 loses a scheme that has only a type, and a requirement with no scopes",
			served:    `{"name":"N","securitySchemes":{"m":{"type":"mutualTLS"}},"security":[{"m":[]}]}`,
			signed:    `{"name":"N"}`,
			uncovered: []string{"/security", "/securitySchemes/m"},
		},
		{
			name:   "0.3 tells integers from floats",
			served: withParams(`[5,5.0,123456789012345678901,false]`),
			signed: withParams(`[5,5.0,123456789012345678901,false]`),
		},
		{
			name:      "early 0.3 loses false and 0",
			served:    withParams(`{"max":0,"min":0.0,"off":false,"on":true}`),
			signed:    withParams(`{"on":true}`),
			uncovered: []string{params + "/max", params + "/min", params + "/off"},
		},
		{
			name:   "1.0 has only floats",
			served: withParams(`[5,-0.0,0.0001,0.00001,9999999999999998,1E16,123456789012345678901]`),
			signed: withParams(`[5.0,-0.0,0.0001,1e-05,9999999999999998.0,1e+16,1.2345678901234568e+20]`),
		},
		{
			name:   "text is ASCII, and keys are in the order of their code points",
			served: withParams(`{"😀":"é\u007f\u0001\n\"\\\/<","！":"a"}`),
			signed: withParams(`{"\uff01":"a","\ud83d\ude00":"\u00e9\u007f\u0001\n\"\\/<"}`),
		},
		{
			name: "1.0 adds the fields of 0.3 after it has signed",
			served: `{"name":"é","supportedInterfaces":[{"url":"u"}],"description":"",
				"url":"u","preferredTransport":"JSONRPC","protocolVersion":"0.3.0"}`,
			signed:    `{"name":"\u00e9","supportedInterfaces":[{"url":"u"}]}`,
			uncovered: []string{"/url", "/preferredTransport", "/protocolVersion"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			card := with(jsondoc.MustParse(c.served), signatureOfBytes([]byte(c.signed), key))
			got := Verify(card, Keys{Trusted: []byte(jwkOf(key, "k1"))})
			if got.State != Verified || !cmp.Equal(got.Uncovered, c.uncovered) {
				t.Errorf("got %+v, want these uncovered: %q", got, c.uncovered)
			}
			if (got.Title() == "verified") != (c.uncovered == nil) {
				t.Errorf("its title is %q", got.Title())
			}
		})
	}
}

func TestADefaultThatThePythonSDKLeavesOutCannotBeChanged(t *testing.T) {
	key := newKey()
	signature := signatureOfBytes([]byte(legacySigned), key)

	for original, changed := range map[string]string{
		`"JSONRPC"`:          `"GRPC"`,
		`"0.3.0"`:            `"0.2.0"`,
		`"apiKey"`:           `"http"`,
		`"openIdConnect"`:    `"oauth2"`,
		`"type":"mutualTLS"`: `"type":"oauth2","flows":{"implicit":{}}`,
	} {
		card := jsondoc.MustParse(strings.Replace(legacyServed, original, changed, 1))
		if got := Verify(with(card, signature), Keys{Trusted: []byte(jwkOf(key, "k1"))}); got.State != Invalid {
			t.Errorf("with %s, got %+v", changed, got)
		}
	}
}
