package cli_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"a2adesk/core/serve/cardedit"
	"a2adesk/core/testkit/hosttest"
)

// serves runs a serve command until the test ends, and returns the address of the one agent that it must print.
func (t *terminal) serves(name string, args ...string) string {
	t.Helper()
	ctx, interrupt := context.WithCancel(context.Background())
	printed, stdout := io.Pipe()
	code := make(chan int, 1)
	go func() {
		defer stdout.Close()
		code <- t.runWith(ctx, append([]string{"serve"}, args...), stdout, io.Discard)
	}()

	t.Cleanup(func() {
		interrupt()
		if <-code != 0 {
			t.Errorf("%q did not exit with 0 when it was interrupted", args)
		}
	})

	lines := bufio.NewReader(printed)
	first, _ := lines.ReadString('\n')
	second, _ := lines.ReadString('\n')
	found := regexp.MustCompile(`^` + name + `\t(http://127\.0\.0\.1:\d+/\w+)\nready\n$`).FindStringSubmatch(first + second)
	if found == nil {
		t.Fatalf("%q printed %q", args, first+second)
	}

	return found[1]
}

func TestServeCard(test *testing.T) {
	t := newTerminal(test)
	file := t.writeFile("card.json", cardedit.Templates()[1].Doc.Indented())
	mock := t.serves("Shipping quotes", "card", file)
	t.expect(0, "EUR|"+completed, "send", "-a", mock, "--data", t.writeFile("good.json", `{"destination":"Oslo","weightKg":1}`))
	t.expect(0, "rejected|weightKg", "send", "-a", mock, "--no-validate", "--data", t.writeFile("bad.json", `{"destination":"Oslo"}`))
	t.expect(0, "told to fail", "send", "a", "--stream", "-a", t.serves("Shipping quotes", "card", file, "--fail", "--cut", "--delay", "1ms"))
	t.expect(0, "Shall it go on?", "send", "a", "-a", t.serves("Shipping quotes", "card", file, "--ask"))

	t.expect(0, "failed", "send", "fail", "--record", "-a", hosttest.Start(t))
	t.expect(0, "failed", "send", "a", "-a", t.serves("Shipping quotes", "card", file, "--replay", t.json("history", "list").At("/0/id").Text()))
}

func shouter() http.Handler {
	type words struct {
		Text string `json:"text"`
	}
	tools := sdk.NewServer(&sdk.Implementation{Name: "Shouter", Version: "1"}, nil)
	sdk.AddTool(tools, &sdk.Tool{Name: "shout"}, func(_ context.Context, _ *sdk.CallToolRequest, in words) (*sdk.CallToolResult, words, error) {
		return nil, words{strings.ToUpper(in.Text)}, nil
	})
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return tools }, nil)
}

func TestServeMCP(test *testing.T) {
	server := httptest.NewServer(shouter())
	test.Cleanup(server.Close)
	t := newTerminal(test)
	t.expect(0, "QUIET|"+completed, "send", "quiet", "-a", t.serves("Shouter", "mcp", server.URL))
}

func TestServeMCPSignsIn(test *testing.T) {
	const token = "made-up-7f3a9c1e5b"

	tools := shouter()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token && r.Header.Get("X-API-Key") != token {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		tools.ServeHTTP(w, r)
	}))
	test.Cleanup(server.Close)

	t := newTerminal(test)
	test.Setenv("TOOLS_TOKEN", token)
	for flag, value := range map[string]string{"--bearer": token, "--api-key": token, "--token-env": "TOOLS_TOKEN"} {
		t.expect(0, "QUIET|"+completed, "send", "quiet", "-a", t.serves("Shouter", "mcp", server.URL, flag, value))
	}

	t.expect(4, "did not accept", "serve", "mcp", server.URL, "--bearer", "wrong")
	t.expect(2, "--issuer", "serve", "mcp", server.URL, "--client-id", "bridge")
	t.expect(2, "given by URL", "serve", "mcp", "--bearer", token, "--", "no-such-program")

	test.Setenv("A2ACLI_BEARER", token) // It is meant for an agent.
	t.expect(4, "401|wants you to sign in|--bearer", "serve", "mcp", server.URL)
}

// spinner is a module whose _start is an endless loop.
const spinner = "\x00asm\x01\x00\x00\x00" + "\x01\x04\x01\x60\x00\x00" + "\x03\x02\x01\x00" + "\x05\x03\x01\x00\x01" +
	"\x07\x0a\x01\x06_start\x00\x00" + "\x0a\x09\x01\x07\x00\x03\x40\x0c\x00\x0b\x0b"

func TestServeWASM(test *testing.T) {
	t := newTerminal(test)
	module := t.writeFile("spin.wasm", spinner)
	card := t.writeFile("card.json", cardedit.Templates()[0].Doc.String())
	t.expect(0, "failed|time limit", "send", "a", "-a", t.serves("My agent", "wasm", module, "--card", card, "--time-limit", "10ms"))
}

func TestServeExplainsBadInputAndPrintsNoAddress(test *testing.T) {
	t := newTerminal(test)
	file := t.writeFile("card.json", cardedit.Templates()[0].Doc.String())
	module := t.writeFile("spin.wasm", spinner)
	taken, _ := url.Parse(hosttest.Start(t))
	for _, c := range []struct {
		code int
		says string
		args []string
	}{
		{1, "line 1", []string{"card", t.writeFile("broken.json", `{"name":`)}},
		{1, "Cannot listen|0 picks a free one", []string{"card", file, "--port", taken.Port()}},
		{2, "soon", []string{"card", file, "--delay", "soon"}},
		{2, "replay", []string{"card", file, "--replay", "1", "--fail"}},
		{3, "no-such-program", []string{"mcp", "--", "no-such-program"}},
		{2, "card.json", []string{"wasm", file}},
		{2, "memory limit", []string{"wasm", module, "--memory", "9999"}},
	} {
		if got := t.expect(c.code, c.says, append([]string{"serve"}, c.args...)...); got.stdout != "" {
			t.Errorf("%q printed %q", c.args, got.stdout)
		}
	}
}
