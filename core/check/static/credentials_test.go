package static_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"a2adesk/core/base/finding"
)

// madeUp is joined to each issuer's prefix here, so that scanners do not take this file for a leak.
const madeUp = "q7Lm2Zr9Tx4Vb8Nc1Hd5Kf3Jg6"

func isCredential(f finding.Finding) bool { return f.Rule == "card-credential" }

func TestCredentialsAreFoundAndNeverShown(t *testing.T) {
	for _, edit := range []struct{ pointer, value string }{
		{"/url", `"http://me:` + madeUp + `@0.0.0.0/"`},
		{"/url", `"https://` + madeUp + `@a.test/"`},
		{"/url", `"/rpc?v=1&api_key=` + madeUp + `"`},
		{"/url", `"https://a.test/?code=` + madeUp + `"`},
		{"/description", `"Call it with sk-` + madeUp + `."`},
		{"/description", `"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.` + madeUp + `"`},
		{"/provider", `{"client_secret":"` + madeUp + `"}`},
		{"/provider", `{"Authorization":"Bearer ` + madeUp + `"}`},
		{"/provider", `{"key":"-----BEGIN PRIVATE KEY-----\n` + strings.Repeat(madeUp, 9) + `"}`},
		{"/skills/0/inputSchema", `{"properties":{"password":{"type":"integer","default":"` + madeUp + `"}}}`},
		{"/skills/0/inputSchema", `{"type":"object","minProperties":"ghp_` + strings.Repeat(madeUp, 4) + `"}`},
	} {
		findings := findingsOf(t, with(legacy, "/version", "", edit.pointer, edit.value))
		if !slices.ContainsFunc(findings, isCredential) || strings.Contains(fmt.Sprint(findings), madeUp[:8]) {
			t.Errorf("%s: got %+v", edit.value, findings)
		}
	}
}

func TestWhatOnlyDescribesACredentialIsNone(t *testing.T) {
	for _, value := range []string{
		`"The demo key is demo-billing-key."`, `"https://a.test/?api_key=YOUR_API_KEY"`, `"https://user:{password}@a.test"`,
		`"https://a.test/?code=EN&pageToken=` + madeUp + `"`, `"https://a.test:8443/@me?a=b"`, `"sk-xxxxxxxxxxxxxxxxxxxxxxxx"`,
		`"task-management-and-planning-v2"`, `{"apiKey":"X-API-Key","token":"USDC","password":"string","secret":"${SECRET_1}"}`,
		`{"tokenUrl":"https://a.test/oauth2/token","apiKeyHeader":"X-Key-2024-Main","credentials":"Ask for a key at desk 12"}`,
		`{"token":"0x` + strings.Repeat("a1", 20) + `","api_key":"OPENAI_API_KEY_2"}`,
	} {
		if findings := findingsOf(t, with(current, "/metadata", value)); slices.ContainsFunc(findings, isCredential) {
			t.Errorf("%s: got %+v", value, findings)
		}
	}
}
