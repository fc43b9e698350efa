package cli_test

import (
	"errors"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"a2adesk/core/connect/transport"
	"a2adesk/core/serve/demo"
	"a2adesk/core/serve/host"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/authtest"
)

const key = "k3y/of+the=agent"

func needsShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are a POSIX shell's")
	}
}

func keyInHeader(r *http.Request) bool { return r.Header.Get("X-Key") == key }

func keyInQuery(r *http.Request) bool {
	return r.URL.Query().Get("k") == key || transport.IsGRPC(r.Header) && r.Header.Get("k") == key
}

func TestEveryKindOfCredentialOnEveryBinding(test *testing.T) {
	needsShell(test)
	test.Setenv("AGENT_TOKEN", "Bearer "+key+"\n")
	inCookie := func(r *http.Request) bool { return r.Header.Get("Cookie") == "sid="+key }
	byBasic := func(r *http.Request) bool {
		user, password, _ := r.BasicAuth()
		return user == "mé" && password == "a: "+key
	}

	both := func(r *http.Request) bool { return keyInHeader(r) && authtest.RequireBearer("t0ken")(r) }
	apiKey := func(place, name string) []string {
		return []string{
			`{"apiKeySecurityScheme":{"location":"` + place + `","name":"` + name + `"}}`,
			`{"type":"apiKey","in":"` + place + `","name":"` + name + `"}`,
		}
	}
	byHTTP := func(scheme string) []string {
		return []string{`{"httpAuthSecurityScheme":{"scheme":"` + scheme + `"}}`, `{"type":"http","scheme":"` + scheme + `"}`}
	}
	az := "cat " + authtest.WriteFile(test, `{"accessToken":"`+key+`","expires_on":4102444800}`)
	undeclared := []string{`{}`}
	for name, c := range map[string]struct {
		spellings, flags []string
		admit            func(*http.Request) bool
	}{
		"header":            {apiKey("header", "X-Key"), []string{"--api-key", " " + key + "\r\n"}, keyInHeader},
		"query":             {apiKey("query", "k"), []string{"--api-key", key}, keyInQuery},
		"cookie":            {apiKey("cookie", "sid"), []string{"--api-key", "sid=" + key}, inCookie},
		"basic":             {byHTTP("basic"), []string{"--basic", "mé:a: " + key}, byBasic},
		"bearer":            {byHTTP("bearer"), []string{"--bearer", `"Bearer ` + key + `"`}, authtest.RequireBearer(key)},
		"key as a bearer":   {byHTTP("Bearer")[:1], []string{"--api-key", key}, authtest.RequireBearer(key)},
		"two together":      {apiKey("header", "X-Key")[:1], []string{"--api-key", key, "--bearer", "t0ken"}, both},
		"undeclared key":    {undeclared, []string{"--api-key", key, "--api-key-in", "query:k"}, keyInQuery},
		"custom headers":    {undeclared, []string{"-H", "X-Key: " + key, "-H", "authorization:Bearer t0ken"}, both},
		"variable":          {undeclared, []string{"--token-env", "AGENT_TOKEN"}, authtest.RequireBearer(key)},
		"command":           {undeclared, []string{"--token-command", az}, authtest.RequireBearer(key)},
		"command for a key": {apiKey("query", "k")[:1], []string{"--token-command", az}, keyInQuery},
	} {
		for _, scheme := range c.spellings {
			test.Run(name, func(test *testing.T) {
				t := newTerminal(test)
				options := authtest.Options{Authorize: c.admit, EditCard: authtest.AddCardMembers(`"securitySchemes":{"s":` + scheme + `}`)}
				agent := []string{"-a", authtest.Start(t, options).URL}
				t.onEveryBinding(4, "401|--bearer", agent...)
				t.onEveryBinding(0, completed, slices.Concat(agent, c.flags)...)
				t.expect(0, "Signed in", slices.Concat([]string{"auth", "login"}, agent, c.flags)...)
				t.onEveryBinding(0, completed, append(agent, "--stream")...)
				t.expect(0, "Signed in: no", "auth", "logout", agent[0], agent[1])
				t.expect(4, "401", "send", "task", agent[0], agent[1])

				agents := demo.Agents()
				options.Agent = &agents[slices.IndexFunc(agents, func(a host.Agent) bool { return a.Site != nil })]
				site := authtest.Start(t, options).URL
				for _, command := range [][]string{{"send", "Dune", "--async", "-a", site}, {"console", "--linger", "1ms", "-a", site}} {
					t.stdin = "{}"
					t.expect(4, "401", command...)
					t.expect(0, "", slices.Concat(command, c.flags)...)
				}
			})
		}
	}
}

func TestTheEnvironmentStandsInForFlags(test *testing.T) {
	t := newTerminal(test)
	agent := authtest.Start(test, authtest.Options{Authorize: authtest.RequireBearer(key)})
	t.Setenv("A2ACLI_BEARER", key)
	t.expect(0, completed, "send", "task", "-a", agent.URL)
	t.expect(4, "did not accept your credentials", "send", "task", "-a", agent.URL, "--api-key", "other")
	if help := t.run("send", "--help"); strings.Contains(help.stdout, key) {
		t.Error("the help shows the token")
	}
}

func TestACommandRunsOnceAndAgainIfItsTokenIsRefused(test *testing.T) {
	needsShell(test)
	t := newTerminal(test)
	for admitted, want := range map[string]string{"tx": "x", "txx": "xx", "none": "xx"} {
		agent := authtest.Start(test, authtest.Options{Authorize: authtest.RequireBearer(admitted)})
		runs := authtest.WriteFile(t, "")
		code := t.run("send", "task", "-a", agent.URL+"/.well-known/agent-card.json", "--token-command", "printf x >>"+runs+"; echo t$(cat "+runs+")").code
		if got := authtest.ReadFile(t, runs); got != want || (code == 0) == (admitted == "none") {
			t.Errorf("for %s it ran %d times, and ended with %d", admitted, len(got), code)
		}
	}

	agent := authtest.Start(test, authtest.Options{})
	runs := authtest.WriteFile(t, "")
	failing := "printf x >>" + runs + "; echo Please log in >&2; exit 3"
	t.expect(4, "command failed: exit status 3|Please log in", "send", "task", "-a", agent.URL, "--token-command", failing)
	if got := authtest.ReadFile(t, runs); len(got) > 2 || strings.Contains(agent.RequestLog(), "POST") {
		t.Errorf("it ran %d times, and the agent saw %s", len(got), agent.RequestLog())
	}

	t.expect(4, "command failed", "auth", "login", "-a", agent.URL, "--token-command", failing)
	t.expect(4, "A2ADESK_UNSET is not set", "send", "task", "-a", agent.URL, "--token-env", "A2ADESK_UNSET")
}

// Azure AI Foundry guards everything, wants its API's version on each request, and has its own path for cards.
func TestACardBehindSignIn(test *testing.T) {
	const path = "/api/projects/p/agents/a/endpoint/protocols/a2a"
	t := newTerminal(test)
	inner := agenttest.Start(test, agenttest.Card, agenttest.CompleteAtOnce)
	foundry := authtest.Start(test, authtest.Options{Intercept: func(w http.ResponseWriter, r *http.Request) bool {
		switch {
		case !authtest.RequireBearer(key)(r):
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.RawQuery != "api-version=v1":
			w.WriteHeader(http.StatusBadRequest)
		case r.URL.Path == path+"/agentCard/v1.0":
			_, _ = w.Write([]byte(strings.NewReplacer(`"URL"`, `"http://`+r.Host+path+`?api-version=v1"`, "SKILLS", "").Replace(agenttest.Card)))
		default:
			inner.Config.Handler.ServeHTTP(w, r)
		}

		return true
	}})

	endpoint := foundry.Origin + path + "?api-version=v1"
	cardURL := foundry.Origin + path + "/agentCard/v1.0?api-version=v1"
	for _, ref := range []string{endpoint, cardURL} {
		t.expect(4, "401|--bearer", "card", "get", "-a", ref)
		t.expect(4, "did not accept", "auth", "login", "-a", ref, "--bearer", "wrong")
		t.expect(0, completed, "send", "hi", "-a", ref, "--bearer", key)
	}

	t.stdin = key + "\r\n"
	t.expect(0, "Signed in: Bearer token", "auth", "login", "-a", endpoint, "--bearer", "-")
	t.expect(0, completed, "send", "hi", "-a", cardURL)
}

func TestACustomHeaderMayNameWhatIsInTheCardsAddress(test *testing.T) {
	agent := agenttest.Start(test, strings.Replace(agenttest.WithSkill(""), `"URL"`, `"/tenants/contoso-prod-eu/rpc"`, 1), agenttest.CompleteAtOnce)
	newTerminal(test).expect(0, completed, "send", "hi", "-a", agent.URL, "-H", "X-Tenant: contoso-prod-eu")
	if agent.Requests()[0].Line != "POST /tenants/contoso-prod-eu/rpc" {
		test.Errorf("it called %s", agent.Requests()[0].Line)
	}
}

func TestWithNoKeychainLoginKeepsOnlyWhatIsNoSecret(test *testing.T) {
	t := newTerminal(test)
	agent := authtest.Start(test, authtest.Options{Authorize: authtest.RequireBearer(key)})
	t.expect(0, "Signed in", "auth", "login", "-a", agent.URL, "--bearer", key)
	keyring.MockInit()
	t.expect(0, "Warning: The Bearer token is not in the keychain", "auth", "status", "-a", agent.URL)
	t.expect(0, "Signed in: no", "auth", "logout", "-a", agent.URL)

	keyring.MockInitWithError(errors.New("no bus"))
	defer keyring.MockInit()

	t.expect(1, "There is no keychain|--token-env", "auth", "login", "-a", agent.URL, "--bearer", key)
	t.Setenv("AGENT_TOKEN", key)
	t.expect(0, "from $AGENT_TOKEN", "auth", "login", "-a", agent.URL, "--token-env", "AGENT_TOKEN")
	t.expect(0, completed, "send", "task", "-a", agent.URL)

	got := t.expect(1, "holds its own token|Nothing was kept", "auth", "login", "-a", agent.URL, "--token-command", "echo "+key)
	if strings.Count(got.stderr, "no bus") != 1 {
		t.Errorf("the cause should be given once: %s", got.stderr)
	}

	t.expect(0, completed, "send", "task", "-a", agent.URL) // The earlier sign-in stands.
}

func TestLoginWithAProviderButNoClientIsAUsageError(test *testing.T) {
	t := newTerminal(test)
	agent := authtest.Start(test, authtest.Options{})

	t.expect(2, "No credentials were given|--client-id",
		"auth", "login", "-a", agent.URL, "--token-url", agent.URL+"/token")
}
