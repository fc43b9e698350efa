//go:build e2e

package e2e

import (
	"encoding/base64"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"a2adesk/core/testkit/texttest"
)

const (
	codeToken    = "tok-4fJ9sLq2Xw"
	codePassword = `p"a's\s $w&rd é`
)

// fullMessage has all that an interface can carry. On the protobuf bindings of 0.3, that is less.
func fullMessage(t *testing.T, isLegacyProtobuf bool) []string {
	t.Helper()

	data, _ := json.Marshal(map[string]any{"city": "Tromsø", "password": codePassword, "n": []any{1.5, true, nil, -3}})
	args := []string{
		"--bearer", codeToken, "-H", "X-Tenant: acme", "--context-id", "trip", "--extension", "urn:trip",
		"--metadata", `{"user":{"id":7}}`, "--request-metadata", `{"trace":"on-the-request"}`, "--accept", "text/csv",
		"--text", "It's \"here\"\n`now` for $5 {{name}}", "--data-part", string(data),
	}
	if isLegacyProtobuf {
		return args
	}

	file := filepath.Join(t.TempDir(), "my 'plan'.png")
	if err := os.WriteFile(file, []byte{0, 0xff, 0xfe, '\n'}, 0o600); err != nil {
		t.Fatal(err)
	}

	return append(args,
		"--part-metadata", `{"kind":"form"}`, "--file", file,
		"--url", "https://files.example/a.pdf", "--reference", "t-1",
	)
}

func TestCopiedCodeSendsWhatTheCommandDoes(t *testing.T) {
	deliveries := []string{"--stream", "--wait", "--poll"}

	for shift, version := range []string{"v1", "v03"} {
		agent := startWatchedAgent(t, version)

		for i, transport := range []string{"jsonrpc", "rest", "grpc"} {
			delivery := deliveries[(i+shift)%len(deliveries)]
			send := slices.Concat(agent.send(transport), fullMessage(t, agent.isLegacy && i > 0), []string{delivery})

			want := agent.understood(t, output(t, home(t.TempDir()).command(headless, send...))).String()
			agent.takeRequests(t)

			for _, language := range runnableLanguages() {
				t.Run(version+"/"+transport+delivery+"/"+language, func(t *testing.T) {
					code := printedCode(t, language, send)
					if strings.Contains(code, codeToken) || strings.Contains(code, "w&rd") {
						t.Fatalf("a secret is in\n%s", code)
					}

					command := program(t, language, code, "A2A_ACCESS_TOKEN="+codeToken, "A2A_PASSWORD="+codePassword)
					printed := output(t, command)
					checkHeadersAndOptions(t, agent.takeRequests(t))

					if got := agent.understood(t, printed).String(); got != want {
						t.Errorf("the agent read\n%s\nand from the command\n%s", got, want)
					}
					if !strings.Contains(printed, "Troms") || !strings.Contains(strings.ToLower(printed), "completed") {
						t.Errorf("it printed %s", printed)
					}
				})
			}
		}
	}
}

func checkHeadersAndOptions(t *testing.T, requests []watchedRequest) {
	t.Helper()

	for _, r := range requests {
		if r.header.Get("Authorization") != "Bearer "+codeToken || r.header.Get("X-Tenant") != "acme" {
			t.Errorf("the headers are %v", r.header)
		}
	}

	first := requests[0]
	if first.header.Get("A2A-Extensions")+first.header.Get("X-A2A-Extensions") == "" {
		t.Errorf("no extension is activated in %v", first.header)
	}
	if !strings.Contains(first.body, "on-the-request") || !strings.Contains(first.body, "text/csv") {
		t.Errorf("the body is %q", first.body)
	}
}

func TestCopiedCodeSignsInFromVariables(t *testing.T) {
	const key = "k+y/=&1 2"

	agent := startWatchedAgent(t, "v1")
	send := append(agent.send("jsonrpc"), "hello", "--basic", "ada:pw", "--api-key-in", "query:key", "--api-key", "k")
	wantBasic := "Basic " + base64.StdEncoding.EncodeToString([]byte("ada:"+codePassword))

	for _, language := range runnableLanguages() {
		t.Run(language, func(t *testing.T) {
			command := program(t, language, printedCode(t, language, send), "A2A_KEY="+key)

			unset := exec.Command(command.Path, command.Args[1:]...)
			unset.Env = command.Env

			refusal, err := unset.CombinedOutput()
			if err == nil || !strings.Contains(string(refusal), "A2A_PASSWORD") {
				t.Errorf("without the password, it printed %s", refusal)
			}

			command.Env = append(command.Env, "A2A_PASSWORD="+codePassword)
			printed := output(t, command)

			got := agent.takeRequests(t)
			if len(got) != 1 || got[0].header.Get("Authorization") != wantBasic || got[0].query.Get("key") != key {
				t.Errorf("the agent got %v", got)
			}
			if !strings.Contains(printed, "hi\n") {
				t.Errorf("it printed %s", printed)
			}
		})
	}
}

func TestCopiedCodeStreamsOverSecureGRPC(t *testing.T) {
	agent := startWatchedAgent(t, "v1")
	trust := agent.useTLS(t)
	send := append(agent.send("grpc"), "chunks", "--stream")

	for _, language := range runnableLanguages() {
		t.Run(language, func(t *testing.T) {
			printed := output(t, program(t, language, printedCode(t, language, send), trust...))
			if !strings.Contains(printed, "alpha beta gamma") {
				t.Errorf("it printed %s", printed)
			}
		})
	}
}

// awkwardTexts has no NUL, which a command line cannot hold.
func awkwardTexts() (texts []string, flags []string) {
	for seed := range 300 {
		texts = append(texts, strings.ReplaceAll(texttest.Awkward().Example(seed), "\x00", ""))
		flags = append(flags, "--text="+texts[seed])
	}

	return texts, flags
}

func TestAnyTextReachesTheAgentFromCopiedCode(t *testing.T) {
	texts, flags := awkwardTexts()
	data := map[string]string{"__proto__": "is a key"}
	for _, text := range texts {
		data[text] = text
	}

	encoded, _ := json.Marshal(data)
	agent := startWatchedAgent(t, "v1")
	send := slices.Concat(agent.send("jsonrpc"), flags, []string{"--data-part", string(encoded), "--context-id", "c"})

	for _, runner := range append(runnableLanguages(), "bash") {
		t.Run(runner, func(t *testing.T) {
			parts := agent.understood(t, output(t, program(t, runner, printedCode(t, runner, send)))).Get("parts")

			for i, text := range texts {
				if got := parts.Item(i).Get("text").Str(); got != text {
					t.Errorf("%q arrived as %q", text, got)
				}
			}
			for key, text := range data {
				if got := parts.Item(len(texts)).Get("data").Get(key); got == nil || got.Str() != text {
					t.Errorf("the member %q arrived as %s", key, got)
				}
			}
		})
	}
}

// readRequest compiles the program on stdin, and prints the texts of its request. It needs no SDK.
const readRequest = `
import ast, json, sys
from uuid import uuid4
tree = ast.parse(sys.stdin.buffer.read())
compile(tree, "send.py", "exec")
main = next(node for node in tree.body if isinstance(node, ast.AsyncFunctionDef))
request = eval(compile(ast.Expression(main.body[0].value), "send.py", "eval"))
json.dump([part["text"] for part in request["message"]["parts"]], sys.stdout)
`

func TestPythonReadsAnyTextFromCopiedCode(t *testing.T) {
	texts, flags := awkwardTexts()
	send := append([]string{"send", "-a", interopAgent(t, "v1")}, flags...)

	command := exec.Command(python(), "-W", "error", "-c", readRequest)
	command.Stdin = strings.NewReader(printedCode(t, "python", send))

	var got []string
	if err := json.Unmarshal([]byte(output(t, command)), &got); err != nil || !slices.Equal(got, texts) {
		t.Errorf("got %q: %v", got, err)
	}
}
