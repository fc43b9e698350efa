//go:build e2e

package e2e

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/agenttest"
)

// assistant calls the tools of `a2adesk mcp` through the official TypeScript client.
type assistant struct {
	*testing.T
	calls   io.Writer
	results *bufio.Reader
	// uncalled has the name of each tool that has been listed, and not called yet.
	uncalled map[string]bool
}

func startAssistant(t *testing.T, h home, folder string, flags ...string) *assistant {
	t.Helper()

	script, _ := filepath.Abs(filepath.Join("testdata", "mcp", "client.mjs"))
	client := h.command("node", append([]string{script, headless, "mcp"}, flags...)...)
	client.Dir = folder
	client.Stderr = os.Stderr

	stdin, _ := client.StdinPipe() // Start reports what these would.
	stdout, _ := client.StdoutPipe()
	if err := client.Start(); err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() {
		_ = stdin.Close()
		if err := client.Wait(); err != nil {
			t.Errorf("the client ended with %v", err)
		}
	})

	a := &assistant{T: t, calls: stdin, results: bufio.NewReader(stdout), uncalled: map[string]bool{}}
	for _, tool := range a.read().Get("tools").Items() {
		a.uncalled[tool.Get("name").Str()] = true
	}

	return a
}

func (a *assistant) read() *jsondoc.Value {
	a.Helper()

	line, err := a.results.ReadString('\n')
	if err != nil {
		a.Fatalf("the client stopped: %v", err)
	}

	return jsondoc.MustParse(line)
}

// call returns a tool's structured result, which must have each wanted piece of JSON.
func (a *assistant) call(tool, arguments string, wanted ...string) *jsondoc.Value {
	a.Helper()

	delete(a.uncalled, tool)
	_, _ = fmt.Fprintf(a.calls, `{"name":%q,"arguments":%s}`+"\n", tool, arguments) // If it has gone, reading fails.
	reply := a.read()

	result := reply.Get("structuredContent")
	text := reply.At("/content/0/text").Str()
	if len(text) > 20_000 || reply.Get("isError").IsTrue() != (result.Get("error") != nil) {
		a.Errorf("%s %s gave %d bytes: %.500s", tool, arguments, len(text), reply)
	}

	for _, piece := range wanted {
		if !strings.Contains(text, piece) {
			a.Fatalf("%s %s lacks %s: %.2000s", tool, arguments, piece, text)
		}
	}

	return result
}

// writeFiles returns a new folder that has these files.
func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()

	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}

	return folder
}

func TestAnAssistantTestsAnAgentBesideTheWindow(t *testing.T) {
	const secret = "purple monkey dishwasher"

	address := interopAgent(t, "v1")
	project := writeFiles(t, map[string]string{
		"a2adesk.yaml": fmt.Sprintf("agents: {mine: %q}\nsecrets: [phrase]\n", address),
		"requests/smoke.yaml": `{agent: "@mine", cases: [
			{name: Works, text: task}, {name: Breaks, text: fail}]}`,
	})

	s := newScreen(t)
	s.start("light")
	a := startAssistant(t, s.home, project, "--var", "phrase="+secret)

	a.call("list_agents", `{}`, `"agent":"@mine"`, `"suites":["requests/smoke.yaml"]`)
	a.call("inspect_card", `{"agent":"@mine"}`, `"name":"JS interop agent 1.0"`)
	a.call("check", `{"agent":"demo:weather","only":["card"]}`, `"passed":true`)
	a.call("check", `{"agent":"@mine"}`, `"passed":false`, `"rule":"live-extended-card-auth"`) // It asks for no sign-in.
	a.call("send", `{"agent":"@nobody","text":"hello"}`, `"error":{`, "nobody")

	a.call("send", `{"agent":"@mine","text":"ask"}`, `"run":"1"`, `"state":"input-required"`)
	s.openOthersRun("ask input-required", "JS interop agent 1.0 · input-required")
	a.call("reply", `{"agent":"@mine","run":"1","text":"Oslo"}`, `"state":"completed"`, "Oslo")
	s.waitForTitle("JS interop agent 1.0 · completed")

	const echo = `{"agent":%q,"data":{"said":"{{phrase}}"}}`
	stranger := agenttest.Start(t, agenttest.WithSkill(""), agenttest.Echo)
	a.call("send", fmt.Sprintf(echo, stranger.URL), `"error":{`, "workspace approve")
	if calls := stranger.Calls(); calls != "" {
		t.Errorf("an agent that was not approved got %s", calls)
	}

	echoed := a.call("send", fmt.Sprintf(echo, "@mine"), `"state":"completed"`, `"said":"••••••"`)
	frames := a.call("read_run", fmt.Sprintf(`{"run":%s,"pointer":"/frames"}`, echoed.Get("run")), `"said"`)
	if told := echoed.String() + frames.String(); strings.Contains(told, "monkey") {
		t.Errorf("the assistant was told the secret: %s", told)
	}

	long := fmt.Sprintf(`{"agent":"@mine","data":{"story":"%sThe end"}}`, strings.Repeat("word ", 6000))
	shortened := a.call("send", long, `"state":"completed"`, `"cut":[`)
	rest := fmt.Sprintf(`{"run":%s,"pointer":%s,"offset":%s}`,
		shortened.Get("run"), shortened.At("/cut/0/pointer"), shortened.At("/cut/0/nextOffset"))
	a.call("read_run", rest, `"page":`, "The end")

	asking := a.call("send", `{"agent":"@mine","text":"ask"}`, `"question":{"text":"Which city?"`)
	a.call("cancel", fmt.Sprintf(`{"run":%s}`, asking.Get("run")), `"state":"canceled"`)

	a.call("run_suite", `{}`, `"passed":false`, `"summary":{"passed":1,"failed":1,"skipped":0}`)
	a.call("history", `{"state":"failed"}`, `"total":1`)

	if len(a.uncalled) > 0 {
		t.Errorf("these tools are not tested: %v", a.uncalled)
	}
}
