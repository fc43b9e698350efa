package auth

import (
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/authtest"
)

// OpenFolder is set from outside the package, which storage imports.
var OpenFolder func(path string) kv.Map

// accountID is an address that no test calls.
const accountID = "https://agent.test/a2a"

// process is one program's view of an account, whose folder and keychain others may share.
type process struct {
	*testing.T
	*Account
	folder string
}

func newProcess(t *testing.T) process {
	return process{T: t, folder: t.TempDir()}.another()
}

func (p process) another() process {
	all := &Accounts{HTTP: transport.New("test"), Profiles: OpenFolder(p.folder)}
	p.Cleanup(all.HTTP.Close)
	p.Account = all.For(accountID)
	return p
}

func address(text string) *url.URL {
	parsed, _ := url.Parse(text)
	return parsed
}

func (p process) signer() *Signer {
	signer, err := p.SignerFor(p.Context(), address(accountID))
	if err != nil {
		p.Error(err)
	}
	return signer
}

// sends returns the Authorization header of a call, or why there is none.
func (p process) sends() string { return authorization(p.signer()) }

func authorization(signer *Signer) string {
	if signer.Withheld != nil {
		return signer.Withheld.Message
	}
	_, header := signer.Sign(address(accountID), http.Header{}, false)
	return header.Get("Authorization")
}

// try signs in with a browser that follows each link.
func (p process) try(credentials ...Credential) error {
	return p.SignIn(p.Context(), Profile{Credentials: credentials}, func(prompt Prompt) { authtest.Visit(p, prompt.URL, nil) })
}

func (p process) signIn(credentials ...Credential) {
	p.Helper()
	if err := p.try(credentials...); err != nil {
		p.Fatal(err)
	}
}

func (p process) file() string {
	paths, _ := filepath.Glob(filepath.Join(p.folder, "*.json"))
	return strings.Join(paths, " and ")
}

func bearer(token string) Credential { return Credential{Slot: card.BearerSlot}.WithSecret(token) }

func byOAuth(flow card.Flow, id, secret string) Credential {
	return Credential{Slot: card.BearerSlot, OAuth: &OAuth{Flow: flow, ClientID: id}}.WithSecret(secret)
}

func byCode(provider *authtest.Provider) Credential {
	flow := card.Flow{
		Grant:    card.AuthorizationCode,
		AuthURL:  provider.URL + "/authorize",
		TokenURL: provider.URL + "/token",
	}

	return byOAuth(flow, "me", authtest.ClientSecret)
}

func wantFault(t *testing.T, err error, code fault.Code, says string) {
	t.Helper()
	if failure := fault.From(err); failure == nil || failure.Code != code || !strings.Contains(failure.Message, says) {
		t.Errorf("got %#v, want %s with %q", failure, code, says)
	}
}
