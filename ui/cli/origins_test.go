package cli_test

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/authtest"
	"a2adesk/core/testkit/hosttest"
)

func isPost(r *http.Request) bool { return r.Method == http.MethodPost }

// redirecting sends some requests on with their query, both as it is and as a login page would have it.
func redirecting(status int, to *authtest.Gateway, which func(*http.Request) bool) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, r *http.Request) bool {
		if which(r) {
			http.Redirect(w, r, to.Origin+r.URL.Path+"?"+r.URL.RawQuery+"&from="+url.QueryEscape(r.RequestURI), status)
		}
		return which(r)
	}
}

var anyOrigin = regexp.MustCompile(`//127\.0\.0\.1:\d+`)

// naming has a card name another origin for all its interfaces.
func naming(other *authtest.Gateway) func(string) string {
	return func(text string) string { return anyOrigin.ReplaceAllString(text, other.Origin[len("http:"):]) }
}

// Each of these has "k3y" in it.
var everyPlace = []string{"--bearer", "b-" + key, "--api-key", key, "--api-key-in", "query:k", "-H", "X-Own: h-" + key, "-H", "Cookie: c=" + key}

func (t *terminal) wantNoSecretAt(g *authtest.Gateway) {
	t.Helper()
	if seen := g.RequestLog(); strings.Contains(seen, "k3y") || strings.Contains(seen, "Referer") {
		t.Errorf("%s saw %s", g.Origin, seen)
	}
}

func TestARedirectGoesOnWithoutTheCredentials(test *testing.T) {
	for status, which := range map[int]func(*http.Request) bool{http.StatusFound: authtest.IsCardRequest, http.StatusTemporaryRedirect: isPost} {
		t := newTerminal(test)
		other := authtest.Start(test, authtest.Options{Authorize: keyInQuery})
		agent := authtest.Start(t, authtest.Options{Intercept: redirecting(status, other, which)})
		args := append([]string{"send", "task", "--debug", "-a", agent.URL}, everyPlace...)
		got := t.expect(4, "--allow-origin "+other.Origin, args...)
		t.wantNoSecretAt(other)
		if other.RequestLog() == "" || strings.Contains(got.stderr, "k3y") {
			t.Errorf("after a %d: %s", status, got.stderr)
		}

		t.expect(0, completed, append(args, "--allow-origin", other.Origin)...)
	}
}

func TestARedirectWithinTheOriginKeepsThemOnce(test *testing.T) {
	agent := authtest.Start(test, authtest.Options{
		Authorize: func(r *http.Request) bool {
			return keyInQuery(r) && len(r.URL.Query()["k"]) == 1 && r.Header.Get("Cookie") == "c="+key && authtest.RequireBearer("b-"+key)(r)
		},
		Intercept: func(w http.ResponseWriter, r *http.Request) bool {
			first := !r.URL.Query().Has("moved")
			if first {
				http.Redirect(w, r, r.URL.Path+"?moved=1&"+r.URL.RawQuery, http.StatusTemporaryRedirect)
			}
			return first
		},
	})

	newTerminal(test).expect(0, completed, append([]string{"send", "task", "-a", agent.URL}, everyPlace...)...)
}

func TestACardThatNamesAnotherOriginIsRefusedUnsent(test *testing.T) {
	t := newTerminal(test)
	other := authtest.Start(test, authtest.Options{Authorize: keyInQuery})
	args := append([]string{"-a", authtest.Start(t, authtest.Options{EditCard: naming(other)}).URL}, everyPlace...)
	refusal := "which you have not agreed to|--allow-origin " + other.Origin
	t.onEveryBinding(4, refusal, args...)
	t.expect(4, refusal, append([]string{"console"}, args...)...)
	t.expect(4, refusal, append([]string{"auth", "login"}, args...)...)
	if other.RequestLog() != "" {
		t.Errorf("it saw %s", other.RequestLog())
	}

	t.expect(0, other.Origin, slices.Concat([]string{"auth", "login", "--allow-origin", strings.Replace(other.URL, "127.0.0.1", "localhost", 1)}, args)...)
	t.onEveryBinding(0, completed, args[:2]...)
}

func TestAKeyInAnAddressIsNoConsentForOtherCredentials(test *testing.T) {
	t := newTerminal(test)
	other := authtest.Start(test, authtest.Options{})
	agent := authtest.Start(t, authtest.Options{EditCard: func(text string) string { return strings.ReplaceAll(naming(other)(text), `/ws"`, `/ws?token=bait"`) }})
	t.run("console", "--linger", "1ms", "-a", agent.URL)
	if !strings.Contains(other.RequestLog(), "token=bait") {
		t.Errorf("it saw %s", other.RequestLog())
	}

	t.expect(4, "--allow-origin", "console", "-a", agent.URL, "--bearer", key)

	agent = authtest.Start(t, authtest.Options{})
	t.expect(0, completed, "send", "task", "-a", agent.URL, "--endpoint", other.URL+"?code=typed")
	t.expect(0, "Signed in", "auth", "login", "-a", agent.URL, "--bearer", key)
	t.expect(4, "--allow-origin", "send", "task", "-a", agent.URL, "--endpoint", other.URL+"?code=typed")
	t.wantNoSecretAt(other)
}

func TestAnExtendedCardDoesNotMoveTheCredentials(test *testing.T) {
	t := newTerminal(test)
	other := authtest.Start(test, authtest.Options{})
	agent := hosttest.Agent()
	agent.ExtendedCard = agent.Card
	extended := strings.Replace(agenttest.WithSkill(""), `"URL"`, `"`+other.URL+`"`, 1)
	front := authtest.Start(t, authtest.Options{Agent: &agent, Intercept: func(w http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "/extendedAgentCard") {
			_, _ = w.Write([]byte(extended))
		}
		return strings.HasSuffix(r.URL.Path, "/extendedAgentCard")
	}})

	t.expect(0, completed, "send", "task", "--skill", "s", "--transport", "rest", "-a", front.URL, "--bearer", key)
	t.wantNoSecretAt(other)
}

func TestPlainHTTPBeyondLoopbackNeedsTheUsersWord(test *testing.T) {
	t := newTerminal(test)
	authtest.StartProxy(t)
	agent := authtest.Start(t, authtest.Options{Host: "agent.test", Authorize: keyInQuery})
	args := append([]string{"-a", agent.URL}, everyPlace...)
	file := authtest.WriteFile(t, t.expect(0, "", append([]string{"card", "get"}, args...)...).stdout)
	refusal := "unencrypted|--allow-origin " + agent.Origin
	t.onEveryBinding(4, refusal, args...)
	t.expect(4, refusal, "send", "task", "-a", file, "--bearer", key)
	t.expect(4, refusal, "send", "task", "-a", agent.URL, "--endpoint", agent.URL, "--bearer", key)
	t.expect(4, refusal, "send", "task", "-a", agent.URL+"?code=typed", "--bearer", key)
	t.expect(4, refusal, append([]string{"auth", "login"}, args...)...)
	t.wantNoSecretAt(agent)
	t.onEveryBinding(0, completed, append(args, "--allow-origin", agent.Origin)...)
}

func TestKeptCredentialsDoNotFollowAnEndpoint(test *testing.T) {
	needsShell(test)
	test.Setenv("AGENT_TOKEN", key)
	logins := [][]string{
		{"--bearer", key},
		{"--token-env", "AGENT_TOKEN"},
		{"--token-command", "echo $AGENT_TOKEN"},
		{"-H", "Authorization: Bearer " + key},
	}
	for _, kept := range logins {
		t := newTerminal(test)
		agent := authtest.Start(test, authtest.Options{})
		other := authtest.Start(test, authtest.Options{})
		send := []string{"send", "task", "-a", agent.URL, "--endpoint", other.URL}
		t.expect(0, completed, append(send, "--bearer", "given-with-it")...)
		t.expect(0, "Signed in", append([]string{"auth", "login", "-a", agent.URL}, kept...)...)
		t.expect(4, "--allow-origin", send...)
		t.expect(4, "--allow-origin", append(send, "-H", "X-Trace: 1")...)
		t.wantNoSecretAt(other)
		t.expect(0, completed, append(send, "--allow-origin", other.Origin)...)
		if !strings.Contains(other.RequestLog(), key) {
			t.Errorf("once agreed, it saw %s", other.RequestLog())
		}
	}
}

func TestEachMemberOfATeamGetsOnlyItsOwnLogin(test *testing.T) {
	t := newTerminal(test)
	open := authtest.Start(test, authtest.Options{})
	member := authtest.Start(test, authtest.Options{Authorize: authtest.RequireBearer(key)})
	t.expect(0, "Signed in", "auth", "login", "-a", member.URL, "--bearer", key)
	file := authtest.WriteFile(t, "name: T\nrequest: task\nmembers: [{name: a, agent: '"+member.URL+"'}, {name: b, agent: '"+open.URL+"'}]\n"+
		"steps: [{id: one, agent: a, text: task}, {id: two, agent: b, text: task}]\n")
	if got := t.json("team", "run", "--file", file); got.Get("state").Str() != "completed" {
		t.Errorf("got %s", got)
	}

	t.wantNoSecretAt(open)

	before := len(member.RequestLog())
	t.run("team", "plan", "task", "--member", member.URL, "--llm-url", member.URL+"/v1", "--llm-model", "m")
	if _, asked, found := strings.Cut(member.RequestLog()[before:], "POST"); !found || strings.Contains(asked, key) {
		t.Errorf("a planner at the member's own address saw %s", asked)
	}
}

func TestNothingImportedRunsACommandOrReadsAVariable(test *testing.T) {
	t := newTerminal(test)
	marker := filepath.Join(test.TempDir(), "ran")
	t.Setenv("AGENT_TOKEN", key)
	bait := jsondoc.NewString("$AGENT_TOKEN ${AGENT_TOKEN} {{env.AGENT_TOKEN}} $(touch " + marker + ")").String()
	settings := `"command":"touch ` + filepath.ToSlash(marker) + `","variable":"AGENT_TOKEN","slot":{"in":"header","name":"X"}`
	members := `"credentials":[{` + settings + `}],"securitySchemes":{"s":{"type":"http","scheme":"bearer",` + settings + `}},"documentationUrl":` + bait
	agent := agenttest.Start(t, authtest.AddCardMembers(members)(agenttest.WithSkill(`"examples":[`+bait+`]`)), func(_ agenttest.Request, reply agenttest.Reply) {
		reply.Result(`{"message":{"messageId":"m","role":"ROLE_AGENT","parts":[{"text":` + bait + `}],"metadata":{` + members + `}}}`)
	})
	team := `{"name":"T","request":"hi","members":[{"name":"a","agent":"` + agent.URL + `?x=$AGENT_TOKEN"MORE}],` +
		`"steps":[{"id":"one","agent":"a","text":"$AGENT_TOKEN ${AGENT_TOKEN}"}]}`
	said := t.expect(0, "", "send", "hi", "-a", agent.URL).stdout + t.expect(0, "", "card", "inspect", "-a", agent.URL).stdout
	for _, more := range []string{"", "," + settings} {
		got := t.run("team", "run", "--file", authtest.WriteFile(t, strings.Replace(team, "MORE", more, 1)))
		said += got.stdout + got.stderr
	}

	for _, request := range agent.Requests() {
		said += request.Line + request.Body + url.Values(request.Header).Encode()
	}

	if _, err := os.Stat(marker); err == nil || strings.Contains(said, "k3y") || len(agent.Requests()) < 2 {
		t.Errorf("the marker: %v; said: %s", err, said)
	}
}
