//go:build e2e

package e2e

import (
	"bufio"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/authtest"
)

// relyingAgent asks oidc-provider about each token, and can be told to refuse those that it has seen.
type relyingAgent struct {
	url    string
	issuer string

	mu    sync.Mutex
	spent map[string]bool
}

func newRelyingAgent(t *testing.T) *relyingAgent {
	t.Helper()
	a := &relyingAgent{spent: map[string]bool{}}
	ready := serve(t, firstLine, "node", filepath.Join("testdata", "provider", "provider.mjs"))[0]
	a.issuer = strings.TrimPrefix(ready, "ready ")

	discovery := a.issuer + "/.well-known/openid-configuration"
	scheme := `"securitySchemes":{"o":{"openIdConnectSecurityScheme":{"openIdConnectUrl":"` + discovery + `"}}}`
	a.url = authtest.Start(t, authtest.Options{Authorize: a.admit, EditCard: authtest.AddCardMembers(scheme)}).URL
	return a
}

func (a *relyingAgent) admit(r *http.Request) bool {
	token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	introspection := strings.Replace(a.issuer, "//", "//agent:agent@", 1) + "/token/introspection"
	response, err := http.PostForm(introspection, url.Values{"token": {token}})
	if err != nil {
		return false
	}
	defer response.Body.Close()

	body, _ := io.ReadAll(response.Body)
	verdict, _ := jsondoc.ParseFile(body)
	a.mu.Lock()
	defer a.mu.Unlock()

	if verdict.Get("active").Text() != "true" || a.spent[token] {
		return false
	}

	a.spent[token] = false
	return true
}

// refuseAll returns how many tokens it has admitted so far.
func (a *relyingAgent) refuseAll() int {
	a.mu.Lock()
	defer a.mu.Unlock()

	for token := range a.spent {
		a.spent[token] = true
	}
	return len(a.spent)
}

// login runs `auth login` with a person who visits the address that it prints, and returns all that it printed.
func (h home) login(t *testing.T, visit func(page string), args ...string) string {
	t.Helper()
	command := h.command(headless, append([]string{"auth", "login", "--no-browser"}, args...)...)
	output, _ := command.StdoutPipe()
	command.Stderr = command.Stdout
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = command.Process.Kill() }()

	printed := ""
	for lines := bufio.NewScanner(output); lines.Scan(); printed += lines.Text() + "\n" {
		if page, isPrompt := strings.CutPrefix(lines.Text(), "Open "); isPrompt {
			visit(page)
		}
	}

	if err := command.Wait(); err != nil {
		t.Fatalf("%v: %s", err, printed)
	}

	return printed
}

var (
	formAction  = regexp.MustCompile(`<form[^>]* action="([^"]*)"`)
	hiddenField = regexp.MustCompile(`type="hidden" name="([^"]*)" value="([^"]*)"`)
)

// submitForms goes through a provider's pages until one has no form.
func submitForms(t *testing.T, page string) {
	t.Helper()
	jar, _ := cookiejar.New(nil)
	browser := &http.Client{Jar: jar}
	response, err := browser.Get(page)
	for pages := 0; err == nil && pages < 10; pages++ {
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		action := formAction.FindSubmatch(body)
		form := url.Values{"login": {"someone"}, "password": {"any"}}
		if action == nil {
			return
		}

		for _, field := range hiddenField.FindAllSubmatch(body, -1) {
			form.Set(string(field[1]), html.UnescapeString(string(field[2])))
		}

		next, _ := response.Request.URL.Parse(html.UnescapeString(string(action[1])))
		response, err = browser.PostForm(next.String(), form)
	}

	t.Fatalf("the provider's pages did not end: %v", err)
}

func TestClientCredentialsAgainstOIDCProvider(t *testing.T) {
	useKeychain(t)
	h := home(t.TempDir())
	agent := newRelyingAgent(t)
	h.expect(t, 4, "invalid_client", "auth", "login", "-a", agent.url, "--client-id", "service", "--client-secret", "wrong")
	h.expect(t, 0, "client credentials", "auth", "login", "-a", agent.url, "--client-id", "service", "--client-secret", "a secret: 100%+")

	for round := 1; round <= 2; round++ {
		for _, transport := range []string{"jsonrpc", "rest", "grpc", "websocket"} {
			h.expect(t, 0, completed, "send", "task", "-a", agent.url, "--transport", transport)
		}
		if tokens := agent.refuseAll(); tokens != round {
			t.Errorf("%d tokens were used in %d rounds", tokens, round)
		}
	}
}

func TestTheDeviceFlowAgainstOIDCProviderWithARotatingTokenInManyProcesses(t *testing.T) {
	useKeychain(t)
	h := home(t.TempDir())
	agent := newRelyingAgent(t)
	printed := h.login(t, func(page string) { submitForms(t, page) }, "-a", agent.url, "--client-id", "device", "--flow", "device")
	if !strings.Contains(printed, "enter the code") {
		t.Errorf("it printed %s", printed)
	}

	for round := 1; round <= 3; round++ {
		var commands sync.WaitGroup
		for range 6 {
			commands.Go(func() { h.expect(t, 0, completed, "send", "task", "-a", agent.url) })
		}

		commands.Wait()
		if tokens := agent.refuseAll(); tokens != round {
			t.Fatalf("%d tokens were used in %d rounds", tokens, round)
		}
	}
}

func TestTheJavaScriptSDKsExtendedCardOnEachBinding(t *testing.T) {
	for _, version := range []string{"v1", "v03"} {
		h := home(t.TempDir())
		public := h.lines(t, "", "card", "get", "-a", interopAgent(t, version))[0]
		for i := range 3 {
			interfaces := public.Get("supportedInterfaces").Items()
			remaining := interfaces[min(i, len(interfaces)):]
			only := public.With("supportedInterfaces", jsondoc.NewArray(remaining...))
			if version == "v03" {
				at := public.Get("additionalInterfaces").Items()[i]
				only = public.With("url", at.Get("url")).With("preferredTransport", at.Get("transport"))
			}

			cardFile := authtest.WriteFile(t, only.String())
			h.expect(t, 0, "Extended card adds: The skill More",
				"card", "inspect", "--extended", "--bearer", "a-token", "-a", cardFile)
		}
	}
}
