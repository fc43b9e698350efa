package auth

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/authtest"
)

func TestValuesAsPeoplePasteThem(t *testing.T) {
	for slot, spellings := range map[card.Slot][]string{
		card.BearerSlot: {
			" k3y==\r\n", "\ufeffk3y==\u00a0", `"k3y=="`, "'Bearer k3y=='", "bearer  k3y==",
			"Authorization: Bearer k3y==", "authorization:Bearer k3y==",
		},
		card.KeySlot:                     {"X-API-Key: k3y==", `"x-api-key: k3y=="`},
		{In: card.InCookie, Name: "sid"}: {"sid=k3y=="},
		{In: card.InQuery, Name: "key"}:  {"key=k3y==", "k3y=="},
	} {
		for _, pasted := range spellings {
			if got, _ := (Credential{Slot: slot}).WithSecret(pasted).cache.get(); got.Secret != "k3y==" {
				t.Errorf("%q was read as %q", pasted, got.Secret)
			}
		}
	}
}

func TestWhatCannotBeACredentialIsRefusedUnquoted(t *testing.T) {
	t.Setenv("TOKEN", "ghp_s3cret")
	for says, credentials := range map[string][]Credential{
		"is empty":                        {bearer(" ")},
		"line break":                      {bearer("s3cret\nmore")},
		"is a mask":                       {bearer("s3cret••••")},
		"cannot be the name of a header":  {Credential{Slot: card.Slot{In: card.InHeader, Name: "My Key"}}.WithSecret("s3cret")},
		"not in \"body\"":                 {Credential{Slot: card.Slot{In: "body", Name: "k"}}.WithSecret("s3cret")},
		"name of an environment variable": {{Slot: card.BearerSlot, Variable: "ghp_s3cret"}, {Slot: card.BearerSlot, Variable: "eyJ.s3cret"}},
	} {
		for _, credential := range credentials {
			p := newProcess(t)
			err := p.try(credential)
			wantFault(t, err, fault.Usage, says)
			if strings.Contains(fmt.Sprint(err), "s3cret") || p.file() != "" {
				t.Errorf("%v, with the file %q", err, p.file())
			}
		}
	}
}

func TestCredentialsAreExtractedFromAnAddress(t *testing.T) {
	basic := func(pair string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte(pair)) }
	for typed, want := range map[string][3]string{
		accountID + "?api-version=v1&code=s3cret%2Fa+b==": {"?api-version=v1", "api-version=v1&code=s3cret%2Fa%2Bb%3D%3D", ""},
		accountID + "?subscriptionKey=s3cret&author=me":   {"?author=me", "author=me&subscriptionKey=s3cret", ""},
		"https://me:s3cret%40@agent.test/a2a":             {"", "", basic("me:s3cret@")},
		"https://s3cret@agent.test/a2a":                   {"", "", basic("s3cret:")},
	} {
		plain, found := ExtractCredentials(address(typed))
		p := newProcess(t)
		p.signIn(found...)
		signed, header := p.another().signer().Sign(plain, http.Header{}, false)
		if got := [3]string{strings.TrimPrefix(plain.String(), accountID), signed.RawQuery, header.Get("Authorization")}; got != want {
			t.Errorf("%s: got %q", typed, got)
		}

		kept := p.Profile().Credentials[0]
		if shown := kept.Title() + authtest.ReadFile(t, p.file()); strings.Contains(shown, "s3cret") {
			t.Errorf("%s is kept as %s", typed, shown)
		}

		p.signIn(p.ReuseSecret(Credential{Slot: kept.Slot, User: kept.User}, kept))
		if p.sends() != want[2] {
			t.Errorf("%s, left as it is in a form, sends %s", typed, p.sends())
		}
	}
}

func TestWhatIsMaskedOfACustomHeader(t *testing.T) {
	for line, want := range map[string][]string{
		"X-Env: production":                     nil,
		"Accept: application/vnd.api+json":      nil,
		"X-Callback: https://Example.test/Hook": nil,
		"X-Pass: aB3/xY9+qW2/zz==":              {"aB3/xY9+qW2/zz=="},
		"X-Who: Token 0123456789abcdef":         {"0123456789abcdef"},
		"X-Token: abc":                          {"abc"},
		"Cookie: sid=0123456789abcdef; a=b":     {"0123456789abcdef"},
	} {
		header, _ := ParseHeader(line)
		p := newProcess(t)
		p.signIn(header)
		if got := p.signer().Secrets; want == nil && got != nil || want != nil && !slices.Contains(got, want[0]) {
			t.Errorf("%s: got %q", line, got)
		}
	}
}

func TestWhatACommandMayPrint(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are a POSIX shell's")
	}

	jwt := "h." + base64.RawURLEncoding.EncodeToString([]byte(`{"exp":4102444800}`)) + ".s"
	for printed, want := range map[string]string{
		"t0k\r\n": "t0k", "\"t0k\"\n": "t0k", "\xff\xfet\x000\x00k\x00": "t0k", `{"access_token":"t0k"}`: "t0k", jwt: jwt + " 2100",
		"{\n  \"accessToken\": \"t0k\",\n  \"expiresOn\": \"2100-01-01 00:00:00.000000\",\n  \"expires_on\": 4102444800\n}\n": "t0k 2100",
		"": "no token", "Welcome\nt0k\n": "no token", `{"error":"log in"}`: "no token",
	} {
		token, err := Credential{Slot: card.BearerSlot, Command: "cat '" + authtest.WriteFile(t, printed) + "'"}.runCommand(t.Context())
		got := strings.TrimPrefix(fmt.Sprint(err), "The token's command printed ")
		if err == nil {
			got = token.AccessToken
			if time.Until(token.Expiry) > defaultTokenLifetime {
				got += token.Expiry.UTC().Format(" 2006")
			}
		}

		if got != want {
			t.Errorf("%q gave %q", printed, got)
		}
	}

	p := newProcess(t)
	p.signIn(Credential{Slot: card.BearerSlot, Command: "echo s3cret"})
	if strings.Contains(authtest.ReadFile(t, p.file()), "s3cret") || p.another().sends() != "Bearer s3cret" {
		t.Errorf("a command that holds its token is kept as %s", authtest.ReadFile(t, p.file()))
	}
}

// This only classifies text; nothing is dialled.
func TestWhereCredentialsMayGo(t *testing.T) {
	for _, c := range []struct {
		accountID, to string
		may           bool
	}{
		{accountID, "https://AGENT.test.:443/other", true},
		{accountID, "wss://agent.test/ws", true},
		{accountID, "https://agent.test:8443", false},
		{accountID, "https://sub.agent.test", false},
		{accountID, "https://agent.test@other.test", false},
		{accountID, "http://agent.test", false},
		{accountID, "ws://agreed.test", true},
		{"http://agent.test", "http://agent.test", false},
		{"http://127.0.0.1:1", "ws://localhost:1", true},
		{"http://127.0.0.1:1", "http://localhost:2", false},
		{"file:/card.json", "https://agent.test", false},
	} {
		if p := (Profile{AccountID: c.accountID, Origins: []string{"http://agreed.test"}}); (p.CheckDestination(address(c.to)) == nil) != c.may {
			t.Errorf("from %s to %s: %v", c.accountID, c.to, p.CheckDestination(address(c.to)))
		}
	}
}
