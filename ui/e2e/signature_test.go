//go:build e2e

package e2e

import (
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/signature"
)

func fetchSigned(address string) (data []byte, finalURL string, err error) {
	response, err := http.Get(address)
	if err != nil {
		return nil, "", err
	}
	defer response.Body.Close()

	data, err = io.ReadAll(response.Body)
	return data, response.Request.URL.String(), err
}

func TestTheJavaScriptSDKsSignaturesVerify(t *testing.T) {
	base := strings.TrimPrefix(serve(t, firstLine, "node", filepath.Join("testdata", "interop", "v1", "signed.mjs"))[0], "ready ")
	for name, c := range map[string]struct {
		uncovered []string
		covered   string
	}{
		"ES256":   {nil, "/supportedInterfaces/0/url"},
		"PS256":   {nil, "/description"},
		"EdDSA":   {nil, "/capabilities/extensions/0/params/big"},
		"extras":  {[]string{"/skills/0/inputSchema", "/url"}, "/skills/0/id"},
		"secured": {[]string{"/securityRequirements/0"}, "/securitySchemes/oauth/oauth2SecurityScheme/flows/authorizationCode/tokenUrl"},
		// Given a card in its own types, the SDK leaves the schemes out of what it signs.
		"secured-typed":     {[]string{"/securityRequirements/0", "/securitySchemes"}, "/securityRequirements/1/schemes/oauth/list/0"},
		"secured-converted": {[]string{"/securityRequirements/0", "/securitySchemes"}, "/name"},
	} {
		t.Run(name, func(t *testing.T) {
			keys := signature.Keys{CardURL: base + "/" + name + "/card.json", Fetch: fetchSigned}
			data, _, err := fetchSigned(keys.CardURL)
			if err != nil {
				t.Fatal(err)
			}

			doc := jsondoc.MustParse(string(data))
			got := signature.Verify(doc, keys)
			slices.Sort(got.Uncovered)
			if got.State != signature.Verified || !slices.Equal(got.Uncovered, c.uncovered) || !strings.HasSuffix(got.Signer, "published by "+base) {
				t.Errorf("got %+v for %s", got, doc)
			}

			tampered := doc.Edit(map[string]*jsondoc.Value{c.covered: jsondoc.NewString("changed")})
			if got := signature.Verify(tampered, keys); got.State != signature.Invalid {
				t.Errorf("with %s changed, got %+v", c.covered, got)
			}
		})
	}
}
