package card

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func cardWithScheme(t *testing.T, scheme string) *Card {
	t.Helper()

	c, err := Read(Source{Data: []byte(`{"name":"A","description":"d","version":"1","capabilities":{},
		"supportedInterfaces":[{"url":"https://a.test/","protocolBinding":"JSONRPC","protocolVersion":"1.0"}],
		"defaultInputModes":["text/plain"],"defaultOutputModes":["text/plain"],
		"skills":[{"id":"s","name":"S","description":"d","tags":["t"]}],
		"securitySchemes":{"k":` + scheme + `},"securityRequirements":[{"schemes":{"k":{"list":["write"]}}}]}`)})
	if err != nil {
		t.Fatal(err)
	}

	return c
}

func tagged(oneof, kind, fields string) string {
	return `{"` + oneof + `":{"$case":"` + kind + `","value":` + fields + `}}`
}

func TestASchemeInTheJSSDKsFormIsReadAsTheStandardOne(t *testing.T) {
	const oauth = "oauth2SecurityScheme"
	const flow = `{"authorizationUrl":"https://a.test/a","deviceAuthorizationUrl":"https://a.test/d",
		"tokenUrl":"https://a.test/t","refreshUrl":"","scopes":{"write":""}}`

	standardForms := map[string]string{}
	for kind, fields := range map[string]string{
		"apiKeySecurityScheme":        `{"description":"","location":"query","name":"key"}`,
		"httpAuthSecurityScheme":      `{"description":"d","scheme":"Basic","bearerFormat":""}`,
		"openIdConnectSecurityScheme": `{"openIdConnectUrl":"https://a.test/.well-known/openid-configuration"}`,
		"mtlsSecurityScheme":          `{"description":""}`,
	} {
		standardForms[tagged("scheme", kind, fields)] = `{"` + kind + `":` + fields + `}`
	}

	for _, grant := range []string{"authorizationCode", "clientCredentials", "deviceCode", "implicit", "password"} {
		plainFields := `{"flows":{"` + grant + `":` + flow + `}}`
		taggedFields := `{"flows":` + tagged("flow", grant, flow) + `}`
		standard := `{"` + oauth + `":` + plainFields + `}`

		standardForms[tagged("scheme", oauth, taggedFields)] = standard
		standardForms[tagged("scheme", oauth, plainFields)] = standard
		standardForms[`{"`+oauth+`":`+taggedFields+`}`] = standard
	}

	for served, standard := range standardForms {
		got := cardWithScheme(t, served)
		want := cardWithScheme(t, standard)
		if difference := cmp.Diff(want.Schemes, got.Schemes); difference != "" || got.Schemes[0].Kind == "" {
			t.Errorf("%s is read as %+v: %s", served, got.Schemes, difference)
		}

		reported := 0
		for _, found := range got.Findings() {
			if strings.Contains(found.Message, "not the specification's JSON") {
				reported++
			}
		}
		if reported != strings.Count(served, "$case") || len(got.Findings()) != len(want.Findings())+reported {
			t.Errorf("%s has the findings %+v", served, got.Findings())
		}
	}
}

func TestFlawsInsideTheJSSDKsFormAreFoundWhereTheyAre(t *testing.T) {
	flows := tagged("flow", "clientCredentials", `{"scopes":{"read":""}}`)
	c := cardWithScheme(t, tagged("scheme", "oauth2SecurityScheme", `{"flows":`+flows+`}`))

	var got []string
	for _, found := range c.Findings() {
		got = append(got, found.Rule+" "+found.Pointer)
	}
	slices.Sort(got)

	want := []string{
		"card-missing-field /securitySchemes/k/scheme/value/flows/flow/value/tokenUrl",
		"card-not-one-kind /securitySchemes/k/scheme",
		"card-not-one-kind /securitySchemes/k/scheme/value/flows/flow",
		"card-undeclared-scope /securityRequirements/0/schemes/k/list/0",
	}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Error(difference)
	}
}
