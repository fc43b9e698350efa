package cli_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"a2adesk/core/testkit/authtest"
)

const (
	escapedARN  = "arn%3Aaws%3Abedrock-agentcore%3Aeu-west-1%3A000000000000%3Aruntime%2Fmade_up-1"
	runtimePath = "/runtimes/" + escapedARN + "/invocations/"
	// runtimeQuery is out of order, and has both spellings of a space.
	runtimeQuery  = "?qualifier=prod&a-b=1+2&a=%C3%A9%20%2F"
	runtimeScope  = "eu-west-1/bedrock-agentcore"
	sessionHeader = "X-Amzn-Bedrock-AgentCore-Runtime-Session-Id"
)

// agentCore is a runtime whose card needs a signature too. Its answer repeats the request's credentials.
type agentCore struct {
	*httptest.Server
	aws *authtest.AWS
	// redirect is where messages are sent on to, if it is not empty.
	redirect string

	mu       sync.Mutex
	sessions []string
}

func startAgentCore(t testing.TB, aws *authtest.AWS, redirect string) *agentCore {
	a := &agentCore{aws: aws, redirect: redirect}
	a.Server = httptest.NewServer(a)
	t.Cleanup(a.Close)

	return a
}

func (a *agentCore) address() string { return a.URL + runtimePath + runtimeQuery }

func (a *agentCore) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	const cardFormat = `{"name":"Runtime","url":%q,"protocolVersion":"0.3.0","capabilities":{},"skills":[]}`
	const answerFormat = `{"jsonrpc":"2.0","id":1,"result":{"kind":"message","role":"agent","messageId":"m",` +
		`"parts":[{"kind":"text","text":%q},{"kind":"data","data":{"seen":%[1]q}}]}}`

	if a.aws.Refuse(w, r) {
		return
	}

	a.mu.Lock()
	a.sessions = append(a.sessions, r.Header.Get(sessionHeader))
	a.mu.Unlock()

	w.Header().Set("Content-Type", "application/json")
	switch {
	case r.URL.EscapedPath() == runtimePath+".well-known/agent-card.json":
		_, _ = fmt.Fprintf(w, cardFormat, "http://"+r.Host+runtimePath+runtimeQuery)
	case r.Method != http.MethodPost:
		http.NotFound(w, r)
	case a.redirect != "" && r.URL.Path != "/moved":
		http.Redirect(w, r, a.redirect, http.StatusTemporaryRedirect)
	default:
		echo := "I got " + r.Header.Get("Authorization") + " and " + r.Header.Get("X-Amz-Security-Token")
		_, _ = fmt.Fprintf(w, answerFormat, echo)
	}
}

// takeSessions returns the distinct session ids since the last call.
func (a *agentCore) takeSessions() []string {
	a.mu.Lock()
	defer a.mu.Unlock()

	sessions := slices.Compact(a.sessions)
	a.sessions = nil

	return sessions
}

func TestAWSSignsTheCardAndEveryCallOnEveryBinding(test *testing.T) {
	needsShell(test)
	t := newTerminal(test)
	aws := &authtest.AWS{Scope: "us-west-2/execute-api"}
	agent := []string{"-a", authtest.Start(t, authtest.Options{Intercept: aws.Refuse}).URL}
	service := []string{"--aws-service", "execute-api"}

	authtest.LongTermKeys.SetVariables(t)
	t.expect(4, "403|AWS Signature V4|--aws", "send", "task", agent[0], agent[1])

	t.Setenv("AWS_DEFAULT_REGION", "us-west-2")
	t.Setenv("A2ACLI_BEARER", "meant-for-another-agent")
	t.onEveryBinding(0, completed, slices.Concat(agent, service)...)

	authtest.AWSKeys{}.SetVariables(t)
	t.Setenv("A2ACLI_BEARER", "")
	command := "cat " + authtest.WriteFile(t, authtest.TemporaryKeys.JSON())
	login := []string{"auth", "login", "--aws-command", command, "--aws-region", "us-west-2"}

	t.expect(0, "AWS Signature V4 for execute-api in us-west-2 from a command",
		slices.Concat(login, agent, service)...)
	t.onEveryBinding(0, completed, append(agent, "--stream")...)
}

func TestAgentCoreKeepsOneSessionUntilTheUserSignsOut(test *testing.T) {
	t := newTerminal(test)
	runtime := startAgentCore(t, &authtest.AWS{Scope: runtimeScope}, "")
	send := []string{"send", "hello", "--aws", "-a", runtime.address()}

	authtest.TemporaryKeys.SetVariables(t)
	t.Setenv("AWS_REGION", "us-east-1") // The ARN knows better.

	t.expect(0, "I got", send...)
	t.expect(0, "I got", send...)
	first := runtime.takeSessions()
	if len(first) != 1 || len(first[0]) < 33 {
		t.Fatalf("the sessions are %q", first)
	}

	const own = "a-session-that-the-user-has-chosen"
	t.expect(0, "I got", append(send, "-H", sessionHeader+": "+own)...)
	if got := runtime.takeSessions(); !slices.Equal(got, []string{own}) {
		t.Errorf("with a header, the sessions are %q", got)
	}

	t.expect(0, "Signed in: no", "auth", "logout", "-a", runtime.address())
	t.expect(0, "I got", send...)
	if got := runtime.takeSessions(); len(got) != 1 || got[0] == first[0] {
		t.Errorf("after signing out, the sessions are %q", got)
	}
}

func TestARedirectIsSignedAnewAndOnlyForAnApprovedOrigin(test *testing.T) {
	t := newTerminal(test)
	aws := &authtest.AWS{Scope: runtimeScope}
	authtest.TemporaryKeys.SetVariables(t)

	t.expect(0, "I got", "send", "hello", "--aws", "-a", startAgentCore(t, aws, "/moved?b=2&a=1").address())

	target := startAgentCore(t, aws, "")
	elsewhere := authtest.Start(t, authtest.Options{Intercept: func(w http.ResponseWriter, r *http.Request) bool {
		target.ServeHTTP(w, r)
		return true
	}})
	send := []string{"send", "hello", "--aws", "-a", startAgentCore(t, aws, elsewhere.Origin+"/moved").address()}

	t.expect(4, "--allow-origin "+elsewhere.Origin, send...)
	for _, header := range []string{"Authorization", "Security-Token", "Session-Id"} {
		if seen := elsewhere.RequestLog(); seen == "" || strings.Contains(seen, header) {
			t.Errorf("the other origin saw %s", seen)
		}
	}

	t.expect(0, "I got", append(send, "--allow-origin", elsewhere.Origin)...)
}

func TestStoredAWSKeysDoNotFollowAnEndpointFlag(test *testing.T) {
	t := newTerminal(test)
	runtime := startAgentCore(t, &authtest.AWS{Scope: runtimeScope}, "")
	elsewhere := authtest.Start(t, authtest.Options{})
	authtest.LongTermKeys.SetVariables(t)

	t.expect(0, "from $AWS_ACCESS_KEY_ID", "auth", "login", "--aws", "-a", runtime.address())
	t.expect(4, "not agreed to", "send", "hello", "-a", runtime.address(),
		"--endpoint", elsewhere.URL, "-H", "X-Team: a")
	if seen := elsewhere.RequestLog(); seen != "" {
		t.Errorf("the other origin saw %s", seen)
	}
}

func TestAWSKeysFromACommandAreRenewedOnceIfTheyHaveExpired(test *testing.T) {
	needsShell(test)
	t := newTerminal(test)
	address := startAgentCore(t, &authtest.AWS{Scope: runtimeScope}, "").address()

	runs := authtest.WriteFile(t, "")
	expired := authtest.WriteFile(t, authtest.ExpiredKeys.JSON())
	fresh := authtest.WriteFile(t, authtest.TemporaryKeys.JSON())
	command := fmt.Sprintf("if [ -s %s ]; then cat %s; else cat %s; fi; printf x >>%[1]s", runs, fresh, expired)

	t.expect(0, "I got", "send", "hello", "-a", address, "--aws-command", command)
	if got := authtest.ReadFile(t, runs); got != "xx" {
		t.Errorf("the command ran %d times", len(got))
	}
}

func TestEachAWSFailureNamesItsCause(test *testing.T) {
	needsShell(test)
	valid := authtest.LongTermKeys
	printing := func(text string) []string { return []string{"--aws-command", "cat " + authtest.WriteFile(test, text)} }

	stale := authtest.TemporaryKeys
	stale.Expiration = "2020-01-02T03:04:05+00:00"

	for _, c := range []struct {
		keys        authtest.AWSKeys
		flags       []string
		clockOffset time.Duration
		code        int
		says        string
	}{
		{code: 4, says: "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY are not set|--aws-command"},
		{keys: authtest.AWSKeys{ID: valid.ID}, code: 4, says: "variable AWS_SECRET_ACCESS_KEY is not set"},
		{keys: authtest.AWSKeys{ID: "ASIA-made-up", Secret: "s"}, code: 4, says: "AWS_SESSION_TOKEN is not set"},
		{keys: authtest.AWSKeys{ID: valid.ID, Secret: "two words"}, code: 4, says: "have a space"},
		{keys: authtest.AWSKeys{ID: "made-up", Secret: valid.Secret}, code: 4, says: "does not know these keys"},
		{keys: authtest.AWSKeys{ID: valid.ID, Secret: "mistyped"}, code: 4, says: "Check the secret access key"},
		{keys: authtest.ExpiredKeys, code: 4, says: "The AWS keys have expired"},
		{keys: valid, clockOffset: 3 * time.Hour, code: 4, says: "This machine's clock is|behind AWS's"},
		{keys: valid, clockOffset: -3 * time.Hour, code: 4, says: "This machine's clock is|ahead of AWS's"},
		{keys: valid, flags: []string{"--aws-region", "us-east-1"}, code: 4, says: "wrong AWS region|" + runtimeScope},
		{keys: valid, flags: []string{"--aws-region", "US East"}, code: 2, says: "is not an AWS region"},
		{keys: valid, flags: []string{"--bearer", "t0ken"}, code: 2, says: "Give only one"},
		{flags: printing(stale.JSON()), code: 4, says: "expired at 2020-01-02T03:04:05Z"},
		{flags: printing("export AWS_ACCESS_KEY_ID=x"), code: 4, says: "printed no AWS keys"},
		{flags: []string{"--aws-command", "echo Log in >&2; exit 3"}, code: 4, says: "AWS keys failed|Log in"},
	} {
		test.Run(c.says, func(test *testing.T) {
			t := newTerminal(test)
			c.keys.SetVariables(t)
			runtime := startAgentCore(t, &authtest.AWS{Scope: runtimeScope, ClockOffset: c.clockOffset}, "")
			t.expect(c.code, c.says, append([]string{"send", "hello", "--aws", "-a", runtime.address()}, c.flags...)...)
		})
	}

	t := newTerminal(test)
	valid.SetVariables(t)
	address := authtest.Start(t, authtest.Options{}).URL

	t.expect(4, "AWS region of 127.0.0.1 is not known|AWS_REGION", "send", "task", "--aws", "-a", address)
	t.expect(2, "holds the secret access key",
		"auth", "login", "-a", address, "--aws-command", "echo '"+valid.JSON()+"'")
}

func TestNoAWSSecretOrSignatureIsKeptOrShown(test *testing.T) {
	needsShell(test)
	mistyped := authtest.TemporaryKeys
	mistyped.Secret = "planted/mistyped+key" // AWS then quotes the session token.

	keysFile := authtest.WriteFile(test, authtest.TemporaryKeys.JSON())
	for _, source := range []string{"--aws", "--aws-command=cat " + keysFile} {
		t := newTerminal(test)
		aws := &authtest.AWS{Scope: runtimeScope}
		address := startAgentCore(t, aws, "").address()
		send := []string{"send", "hello", "--record", "--debug", "-a", address}

		authtest.TemporaryKeys.SetVariables(t)
		outcomes := []outcome{
			t.expect(0, "Signed in", "auth", "login", "--debug", source, "-a", address),
			t.expect(0, "I got|AWS4-HMAC-SHA256 ••••••", send...),
			t.expect(0, "I got", append(send, "-o", "json")...),
		}

		mistyped.SetVariables(t)
		outcomes = append(outcomes, t.expect(4, "another signature", append(send, "--aws")...))

		text := fmt.Sprint(outcomes) + t.keptText() + signInFiles(t)
		for _, secret := range append(aws.Signatures(), "planted/", url.QueryEscape("planted/")) {
			if at := strings.Index(text, secret); at >= 0 {
				t.Errorf("%s: a secret follows %s", source, text[max(at-200, 0):at])
			}
		}
	}
}

func signInFiles(t *terminal) string {
	var text strings.Builder
	folder := os.DirFS(filepath.Join(t.home, "sign-ins"))

	names, _ := fs.Glob(folder, "*.json")
	for _, name := range names {
		data, _ := fs.ReadFile(folder, name)
		text.Write(data)
	}

	if len(names) == 0 {
		t.Error("no sign-in is stored")
	}

	return text.String()
}
