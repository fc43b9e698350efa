package cli_test

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/demo"
	"a2adesk/core/serve/host"
	"a2adesk/core/testkit/authtest"
	"a2adesk/core/testkit/hosttest"
)

func billing(t *testing.T) string {
	t.Helper()
	server, err := host.Start(0, nil, demo.Agents()...)
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() { _ = server.Close() })
	address, _ := server.URLForPath("billing")
	return address
}

func TestTheExtendedCardOnEachBindingAndVersion(test *testing.T) {
	for _, at := range host.AllInterfaces() {
		t := newTerminal(test)
		agent := hosttest.Agent()
		agent.Interfaces = []host.Interface{at}
		agent.ExtendedCard = agent.Card.With("skills", jsondoc.MustParse(`[{"id":"more","name":"More","description":"For `+key+`","tags":["t"]}]`))
		args := []string{"card", "inspect", "--extended", "-a", authtest.Start(t, authtest.Options{Agent: &agent, Authorize: authtest.RequireBearer(key)}).URL}
		t.expect(4, "401", args...)
		t.expect(0, "Extended card adds: The skill More|For ••••••", append(args, "--bearer", key)...)
	}
}

func TestBillingByKeyAndAsAService(test *testing.T) {
	t := newTerminal(test)
	agent := billing(test)
	t.expect(2, "No credentials were given|API key in header X-API-Key", "auth", "login", "-a", agent)
	t.expect(0, "State: auth-required", "send", "refund INV-1001", "-a", agent, "--api-key", demo.BillingAPIKey)
	t.expect(4, "invalid_client", "send", "invoices", "-a", agent, "--client-id", "demo", "--client-secret", "wrong")
	t.expect(2, "needs a person", "send", "invoices", "-a", agent, "--client-id", "demo")
	t.Setenv("A2ACLI_CLIENT_SECRET", "demo-client-secret")
	t.expect(0, "client credentials", "auth", "login", "-a", agent, "--client-id", "demo")
	t.Setenv("A2ACLI_CLIENT_SECRET", "")
	t.expect(0, completed, "send", "revenue", "--skill", "revenue-report", "-a", agent)
}

func TestACardThatMovesItsTokenEndpointIsNotFollowed(test *testing.T) {
	t := newTerminal(test)
	first := authtest.StartProvider(test)
	second := authtest.StartProvider(test)
	var named atomic.Value
	named.Store(first.URL)
	agent := authtest.Start(t, authtest.Options{Authorize: first.Authorize, EditCard: func(text string) string {
		return authtest.AddCardMembers(`"securitySchemes":{"o":{"type":"oauth2","flows":{"clientCredentials":{"tokenUrl":"` + named.Load().(string) + `/token"}}}}`)(text)
	}})
	client := []string{"-a", agent.URL, "--client-id", "me", "--client-secret", authtest.ClientSecret}
	login := append([]string{"auth", "login"}, client...)
	t.expect(0, "Signed in: OAuth", login...)
	named.Store(second.URL)
	first.Expire()
	t.expect(0, completed+"|They still come from "+first.URL, "send", "task", "-a", agent.URL)
	t.expect(4, "has moved", append([]string{"send", "task"}, client...)...)
	t.expect(4, "has moved|--allow-origin "+second.URL, login...)
	if second.Issued() != nil {
		t.Error("the new endpoint was given the client's secret")
	}

	t.expect(0, "Signed in: OAuth", append(login, "--allow-origin", second.URL)...)
}

func TestInspectSaysWhoseSignatureItIs(test *testing.T) {
	t := newTerminal(test)
	agent := billing(test)
	served := t.run("card", "get", "-a", agent).stdout
	keysURL := regexp.MustCompile(`http://\S+jwks\S*json`).FindString(t.run("card", "inspect", "--debug", "-a", agent).stderr)
	response, err := http.Get(keysURL)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()

	published, _ := io.ReadAll(response.Body)
	keys := authtest.WriteFile(t, string(published))
	file := authtest.WriteFile(t, served)
	copied := authtest.Start(t, authtest.Options{EditCard: func(string) string { return served }})
	for says, args := range map[string][]string{
		"Signature: verified|published by":       {"-a", agent},
		"Signature: verified":                    {"-a", agent, "--api-key", demo.BillingAPIKey}, // Which the card holds, and is masked there.
		"Signature: unverifiable":                {"-a", file},
		"Signature: unverifiable|proves nothing": {"-a", copied.URL},
		"Signature: verified|you":                {"-a", file, "--card-keys", keys},
		"Signature: invalid":                     {"-a", authtest.WriteFile(t, strings.Replace(served, "Billing", "Milling", 1)), "--card-keys", keys},
		"Signature: unsigned":                    {"-a", hosttest.Start(t)},
	} {
		t.expect(0, says, append([]string{"card", "inspect"}, args...)...)
	}

	t.expect(2, "Cannot read", "card", "inspect", "-a", agent, "--card-keys", keys+".missing")
	t.expect(0, "", "auth", "login", "-a", file, "--card-keys", keys)
	if got := t.json("card", "inspect", "-a", file).Get("signature"); got.Get("state").Str() != "verified" {
		t.Errorf("with kept keys: %s", got)
	}
}
