//go:build e2e

package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"a2adesk/core/base/jsondoc"
)

var uuid = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// watchedAgent is an agent of the official JavaScript SDK, behind a proxy that keeps the requests on every binding.
type watchedAgent struct {
	url      string
	isLegacy bool
	handler  http.Handler
	proxyURL string

	mu       sync.Mutex
	requests []watchedRequest
}

type watchedRequest struct {
	header http.Header
	query  url.Values
	body   string
}

func startWatchedAgent(t *testing.T, version string) *watchedAgent {
	t.Helper()
	a := &watchedAgent{url: interopAgent(t, version), isLegacy: version == "v03"}

	card := home(t.TempDir()).lines(t, "", "card", "get", "-a", a.url)[0]
	grpcHost := cmp.Or(card.At("/supportedInterfaces/2/url").Str(), card.At("/additionalInterfaces/2/url").Str())

	var onlyHTTP2, both http.Protocols
	onlyHTTP2.SetUnencryptedHTTP2(true)
	both.SetUnencryptedHTTP2(true)
	both.SetHTTP1(true)

	toHTTP := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: strings.TrimPrefix(a.url, "http://")})
	toGRPC := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: grpcHost})
	toGRPC.Transport = &http.Transport{Protocols: &onlyHTTP2}

	a.handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		a.keep(r)

		if strings.HasPrefix(r.Header.Get("Content-Type"), "application/grpc") {
			toGRPC.ServeHTTP(w, r)
		} else {
			toHTTP.ServeHTTP(w, r)
		}
	})

	proxy := httptest.NewUnstartedServer(a.handler)
	proxy.Config.Protocols = &both
	proxy.Start()
	t.Cleanup(proxy.Close)

	a.proxyURL = proxy.URL
	return a
}

// useTLS moves the proxy to https, and returns the variables that make each language trust it.
func (a *watchedAgent) useTLS(t *testing.T) (variables []string) {
	t.Helper()

	proxy := httptest.NewUnstartedServer(a.handler)
	proxy.EnableHTTP2 = true
	proxy.StartTLS()
	t.Cleanup(proxy.Close)
	a.proxyURL = proxy.URL

	path := filepath.Join(t.TempDir(), "authority.pem")
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: proxy.Certificate().Raw})
	if err := os.WriteFile(path, certificate, 0o600); err != nil {
		t.Fatal(err)
	}

	return []string{"SSL_CERT_FILE=" + path, "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH=" + path}
}

func (a *watchedAgent) keep(r *http.Request) {
	body, _ := io.ReadAll(r.Body) // The agent refuses one that is cut short.
	r.Body = io.NopCloser(bytes.NewReader(body))

	a.mu.Lock()
	defer a.mu.Unlock()

	a.requests = append(a.requests, watchedRequest{header: r.Header.Clone(), query: r.URL.Query(), body: string(body)})
}

// takeRequests returns those since the last call. There must be one.
func (a *watchedAgent) takeRequests(t *testing.T) []watchedRequest {
	t.Helper()
	a.mu.Lock()
	defer a.mu.Unlock()

	taken := a.requests
	a.requests = nil
	if taken == nil {
		t.Fatal("the agent got nothing")
	}

	return taken
}

// send returns the start of a command that goes through the proxy.
func (a *watchedAgent) send(transport string) []string {
	paths := map[string]string{"jsonrpc": "/rpc", "rest": "/rest"}
	return []string{"send", "-a", a.url, "--transport", transport, "--endpoint", a.proxyURL + paths[transport]}
}

// understood returns the message as the agent's SDK read it, for the first task that some output names.
// It has no ids of its own, and its keys are sorted.
func (a *watchedAgent) understood(t *testing.T, output string) *jsondoc.Value {
	t.Helper()

	method := "GetTask"
	version := "1.0"
	if a.isLegacy {
		method = "tasks/get"
		version = "0.3"
	}

	params := `{"id":"` + uuid.FindString(output) + `","historyLength":9}`
	body := `{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":` + params + `}`
	call, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, a.url+"/rpc", strings.NewReader(body))
	call.Header.Set("Content-Type", "application/json")
	call.Header.Set("A2A-Version", version)

	response, err := http.DefaultClient.Do(call)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()

	var reply struct {
		Result struct{ History []map[string]any }
	}
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil || reply.Result.History == nil {
		t.Fatalf("there is no task in %q: %v", output, err)
	}

	message := reply.Result.History[0]
	delete(message, "messageId")
	delete(message, "taskId")

	sorted, _ := json.Marshal(message)
	return jsondoc.MustParse(string(sorted))
}

// python has the official SDK only if A2ADESK_PYTHON names one that does.
func python() string {
	return cmp.Or(os.Getenv("A2ADESK_PYTHON"), filepath.Join("testdata", "frameworks", "env", "bin", "python"))
}

// runnableLanguages leaves out Python unless its SDK is there, since conda-forge does not have that.
func runnableLanguages() []string {
	if os.Getenv("A2ADESK_PYTHON") == "" {
		return []string{"javascript", "go", "shell"}
	}

	return []string{"javascript", "go", "shell", "python"}
}

// output runs a command that must succeed, and returns both its streams.
func output(t *testing.T, command *exec.Cmd) string {
	t.Helper()

	printed, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", filepath.Base(command.Path), err, printed)
	}

	return string(printed)
}

// printedCode runs a send with --print-code.
func printedCode(t *testing.T, language string, send []string) string {
	t.Helper()

	args := slices.Concat(send, []string{"--print-code", language})
	return home(t.TempDir()).lines(t, "", args...)[0].Get("code").Str()
}

// program saves code in a new folder that has its SDK, and returns the command that runs it there.
func program(t *testing.T, language, code string, variables ...string) *exec.Cmd {
	t.Helper()
	folder := t.TempDir()

	save := func(name string) string {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(code), 0o600); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(folder, name)
	}
	link := func(target, name string) {
		absolute, _ := filepath.Abs(target)
		if err := os.Symlink(absolute, filepath.Join(folder, name)); err != nil {
			t.Fatal(err)
		}
	}

	var command *exec.Cmd
	switch language {
	case "python":
		command = exec.Command(python(), save("send.py"))
	case "javascript":
		link(filepath.Join("testdata", "interop", "v1", "node_modules"), "node_modules")
		command = exec.Command("node", save("send.mjs"))
	case "go": // It is built with the version of the SDK that this module has.
		build := exec.Command("go", "build", "-ldflags=-s -w", "-o", filepath.Join(folder, "send"), save("main.go"))
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		output(t, build)
		command = exec.Command(filepath.Join(folder, "send"))
	default: // The line is for any POSIX shell, which the language may name.
		link(headless, "a2adesk")
		command = exec.Command(strings.Replace(language, "shell", "sh", 1), save("send.sh"))
	}

	command.Dir = folder
	command.Env = append(os.Environ(), "A2ADESK_HOME="+t.TempDir(), "PATH="+folder+":"+os.Getenv("PATH"))
	command.Env = append(command.Env, variables...)

	return command
}
