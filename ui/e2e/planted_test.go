//go:build e2e

package e2e

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io/fs"
	"math"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/klauspost/compress/zstd"

	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/testkit/authtest"
	"a2adesk/storage"
)

// outputLog holds everything that the program has printed or stored, keyed by its source.
type outputLog struct {
	*testing.T
	home
	bySource map[string]string
}

func newOutputLog(t *testing.T, h home) *outputLog {
	return &outputLog{T: t, home: h, bySource: map[string]string{}}
}

func (t *outputLog) do(code int, args ...string) string {
	t.Helper()
	output := t.expect(t.T, code, "", args...)
	t.bySource[fmt.Sprintf("command %d, %.24q", len(t.bySource), args[:min(len(args), 8)])] = output
	return output
}

var taskLine = regexp.MustCompile(`(?m)^Task: (\S+)`)

// useEverything calls an agent in each way that there is. The arguments name it, with any credentials.
func (t *outputLog) useEverything(password string, agent ...string) {
	t.Helper()
	do := func(code int, args ...string) string { return t.do(code, slices.Concat(args, agent)...) }
	data := authtest.WriteFile(t, `{"pin":"`+password+`"}`)
	for _, command := range [][]string{{"card", "get"}, {"card", "get", "--extended"}, {"card", "inspect", "-o", "json"}} {
		do(0, append(command, "--debug")...)
	}

	for _, transport := range []string{"jsonrpc", "rest", "grpc", "websocket"} {
		on := func(code int, args ...string) string {
			return do(code, append(args, "--transport", transport, "--debug")...)
		}
		sent := ""
		for _, delivery := range []string{"--async", "--poll", "--push", "--stream", "--output=json", "--output=text"} {
			sent = on(0, "send", "--skill", "unlock", "--data", data, "--record", delivery)
		}

		task := taskLine.FindStringSubmatch(sent + "\nTask: none")[1]
		on(0, "task", "get", task)
		on(0, "task", "get", task, "--wait", "--record", "-o", "json")
		on(0, "task", "subscribe", task, "--record")
		on(1, "task", "cancel", task)
		on(0, "task", "list", "-o", "json")
		on(0, "task", "push-config", "create", task, "--id", "mine", "--url", "http://127.0.0.1:1/unused", "--token", hookToken)
		on(0, "task", "push-config", "get", task, "mine", "-o", "json")
		on(0, "task", "push-config", "list", task, "-o", "json")

		for how, code := range map[string]int{"401": 4, "500": 1, "error": 1} {
			on(code, "send", "hi", "--record", "-H", "X-Fail: "+how)
		}
	}

	console := t.command(headless, append([]string{"console", "--record", "--debug", "--linger", "300ms"}, agent...)...)
	console.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"SendStreamingMessage",` +
		`"params":{"message":{"messageId":"m","role":"ROLE_USER","parts":[{"text":"hi"}]}}}`)
	output, err := console.CombinedOutput()
	t.bySource[fmt.Sprint("console ", len(t.bySource))] = string(output)
	if err != nil {
		t.Errorf("%v: %s", err, output)
	}
}

func (t *outputLog) useAsMember(agent string) {
	t.Helper()
	t.do(0, "team", "run", "echo this", "--member", agent, "--record", "--debug")
	t.do(0, "team", "run", "echo this", "--member", agent, "-o", "json")
}

// readBack adds the history in each of its forms, and the data folder.
func (t *outputLog) readBack() {
	t.Helper()
	t.do(0, "history", "list")
	for _, listed := range t.lines(t, "", "history", "list")[0].Items() {
		for _, form := range [][]string{{"show"}, {"show", "-o", "json"}, {"traffic"}, {"traffic", "-o", "json"}} {
			t.do(0, slices.Concat([]string{"history"}, form, []string{listed.Get("id").Str()})...)
		}
	}

	t.copyAsCurl()
	_ = filepath.WalkDir(string(t.home), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			t.bySource[path] = authtest.ReadFile(t, path)
			t.bySource[path+", decompressed"] = decompressed([]byte(t.bySource[path]))
		}
		return err
	})
}

func (t *outputLog) copyAsCurl() {
	t.Helper()
	store, err := storage.Open(string(t.home))
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()

	runs, _ := run.NewManager(client.New("test"), store)
	defer runs.Close()

	summaries, _ := runs.List(math.MaxInt, nil)
	for _, summary := range summaries {
		r, err := runs.Open(summary.ID)
		if err != nil {
			t.Fatal(err)
		}

		for _, record := range r.Traffic() {
			curl, _ := record.Curl()
			t.bySource["curl of run "+summary.ID.String()] += curl
		}
	}
}

// decompressed finds zstd frames by their magic number, and so also reads pages that the store has freed.
func decompressed(file []byte) string {
	var plain strings.Builder
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	defer decoder.Close()

	magic := []byte{0x28, 0xb5, 0x2f, 0xfd}
	for ; ; file = file[1:] {
		start := bytes.Index(file, magic)
		if start < 0 {
			break
		}

		file = file[start:]
		_ = decoder.Reset(bytes.NewReader(file))
		_, _ = decoder.WriteTo(&plain) // It fails at whatever follows the frame.
	}
	return plain.String()
}

// fragmentLength is less than a chunk, so that no piece of a secret goes unnoticed.
const fragmentLength = 10

// find returns the sources that hold any fragment of a secret, plain or as base64.
func (t *outputLog) find(secret string) (found []string) {
	var fragments []string
	for at := 0; at+fragmentLength <= len(secret); at++ {
		encoded := base64.StdEncoding.EncodeToString([]byte(secret[at : at+9]))
		fragments = append(fragments, secret[at:at+fragmentLength], encoded)
	}

	for source, text := range t.bySource {
		if i := slices.IndexFunc(fragments, func(s string) bool { return strings.Contains(text, s) }); i >= 0 {
			at := strings.Index(text, fragments[i])
			found = append(found, fmt.Sprintf("%s: %q", source, text[max(at-60, 0):min(at+40, len(text))]))
		}
	}

	slices.Sort(found)
	return found
}

func (t *outputLog) wantNone(secrets ...string) {
	t.Helper()
	t.readBack()
	for _, secret := range append(secrets, hookToken, "~a2adesk_token_") {
		if found := t.find(secret); found != nil {
			t.Errorf("%s is in %d places, such as\n%s", secret, len(found), strings.Join(found[:min(len(found), 6)], "\n"))
		}
	}
}

func randomSecret() string { return rand.Text()[:12] + "/" + strings.ToLower(rand.Text()[:12]) + "=" }

var hookToken = randomSecret()

func TestPlantedSecretsFromFlagsAreFoundNowhere(test *testing.T) {
	t := newOutputLog(test, home(test.TempDir()))
	agent := newEchoAgent(test, nil)
	bearer := randomSecret() + randomSecret() + randomSecret()
	key := randomSecret()
	header := randomSecret()
	cookie := randomSecret()
	password := randomSecret()
	t.useEverything(password, "-a", agent.URL,
		"--bearer", bearer,
		"--api-key", key, "--api-key-in", "query:key",
		"-H", "X-Own: "+header,
		"-H", "Cookie: sid="+cookie,
	)

	for _, secret := range []string{bearer, key, header, cookie, password} {
		if !agent.hasSaid(secret) {
			t.Errorf("%s was never echoed", secret)
		}
	}

	t.wantNone(bearer, key, header, cookie, password)
}

func TestPlantedSecretsInAnAddressAreFoundNowhere(test *testing.T) {
	useKeychain(test)
	s := newScreen(test)
	agent := newEchoAgent(test, nil)
	t := newOutputLog(test, s.home)
	basic := randomSecret()
	key := randomSecret()
	password := randomSecret()
	typed := strings.Replace(agent.URL, "//", "//"+url.UserPassword("me", basic).String()+"@", 1) + "?key=" + url.QueryEscape(key)
	s.start("light")
	s.typeText(typed + "\n")
	s.pickInPalette("unlock")
	s.typeText(password)
	s.press("ctrl+Return")
	s.waitForTitle("Echo · completed")
	s.stop(syscall.SIGTERM)
	if !agent.hasSaid(basic) || !agent.hasSaid(key) || !agent.hasSaid(password) || keychainItems() != 2 {
		t.Errorf("the keychain has %d items, and the agent saw %s", keychainItems(), agent.RequestLog())
	}

	t.useEverything(password, "-a", typed)
	t.useAsMember(typed)
	t.do(0, "team", "plan", "echo this", "--member", typed)
	t.wantNone(basic, key, password)
}

func TestPlantedOAuthSecretsAreFoundNowhere(test *testing.T) {
	useKeychain(test)
	provider := authtest.StartProvider(test)
	t := newOutputLog(test, home(test.TempDir()))
	agent := newEchoAgent(test, provider.Authorize)
	password := randomSecret()
	t.bySource["login"] = t.login(test, func(page string) { authtest.Visit(t, page, nil) },
		"-a", agent.URL, "--debug",
		"--client-id", "me", "--client-secret", authtest.ClientSecret,
		"--token-url", provider.URL+"/token", "--auth-url", provider.URL+"/authorize",
	)
	t.useEverything(password, "-a", agent.URL)
	t.useAsMember(agent.URL)
	t.do(0, "auth", "status", "-a", agent.URL, "-o", "json")
	if provider.Refreshes() == 0 || !agent.hasSaid(provider.Issued()[0]) {
		t.Error("no token was renewed, or none echoed")
	}

	t.wantNone(append(provider.Issued(), authtest.ClientSecret, password)...)
}

// TestTheSearchFindsWhatIsNotMasked shows that those above can fail.
func TestTheSearchFindsWhatIsNotMasked(test *testing.T) {
	t := newOutputLog(test, home(test.TempDir()))
	plain := randomSecret()
	t.do(0, "send", strings.Repeat("padding ", 40)+plain, "--record", "--stream", "-a", newEchoAgent(test, nil).URL)
	t.readBack()
	t.bySource["a file"] = base64.StdEncoding.EncodeToString([]byte("x" + plain))
	found := strings.Join(t.find(plain), "\n")
	for _, source := range []string{`"send"`, `"show"`, `"traffic" "-o" "json"`, "curl of run", "decompressed", "a file"} {
		if !strings.Contains(found, source) {
			t.Errorf("it was not found in %s", source)
		}
	}
}
