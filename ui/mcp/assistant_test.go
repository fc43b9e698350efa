package mcp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/zalando/go-keyring"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/workbench"
	"a2adesk/storage"
	"a2adesk/ui/cli"
)

const maxResultBytes = 20_000

// TestMain keeps the developer's own keychain and credentials out of the tests.
func TestMain(m *testing.M) {
	keyring.MockInit()
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "A2ACLI_") {
			_ = os.Unsetenv(name)
		}
	}

	os.Exit(m.Run())
}

// project is a current folder with a data folder, in which the user runs commands.
type project struct {
	*testing.T
	home   string
	folder string
}

func newProject(t *testing.T) *project {
	t.Helper()

	p := &project{T: t, home: t.TempDir(), folder: t.TempDir()}
	t.Chdir(p.folder)

	return p
}

func (p *project) write(name, format string, args ...any) {
	p.Helper()

	path := filepath.Join(p.folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(path, fmt.Appendf(nil, format, args...), 0o600); err != nil {
		p.Fatal(err)
	}
}

func (p *project) env(stdin io.Reader, stdout, stderr io.Writer) cli.Env {
	return cli.Env{
		Version:       "1.2.3",
		Stdin:         stdin,
		Stdout:        stdout,
		Stderr:        stderr,
		DataFolder:    p.home,
		Profiles:      storage.SignInFolder(p.home),
		AgentSettings: storage.AgentSettings(p.home),
		OpenWorkbench: p.openWorkbench,
	}
}

func (p *project) openWorkbench(c *client.Client) (*workbench.Workbench, error) {
	store, err := storage.Open(p.home)
	if err != nil {
		return nil, err
	}

	return workbench.Open(store, c)
}

// command runs one that must succeed, and returns its stdout.
func (p *project) command(stdin string, args ...string) string {
	p.Helper()

	var stdout, stderr bytes.Buffer
	if code := cli.Run(p.Context(), args, p.env(strings.NewReader(stdin), &stdout, &stderr)); code != 0 {
		p.Fatalf("%q ended with %d: %s", args, code, &stderr)
	}

	return stdout.String()
}

// process is `a2adesk mcp` at the other end of two pipes.
type process struct {
	stdin    *os.File
	stdout   *os.File
	exitCode chan int
	signal   context.CancelFunc
}

func (p *project) start(flags ...string) *process {
	p.Helper()

	serverIn, stdin, inErr := os.Pipe()
	stdout, serverOut, outErr := os.Pipe()
	if inErr != nil || outErr != nil {
		p.Fatal(inErr, outErr)
	}

	ctx, signal := context.WithCancel(context.Background())
	started := &process{stdin: stdin, stdout: stdout, exitCode: make(chan int, 1), signal: signal}

	go func() {
		defer close(started.exitCode)
		defer serverIn.Close()
		defer serverOut.Close()

		started.exitCode <- cli.Run(ctx, append([]string{"mcp"}, flags...), p.env(serverIn, serverOut, p.Output()))
	}()

	p.Cleanup(func() {
		_ = stdin.Close()
		if code := <-started.exitCode; code != 0 {
			p.Errorf("the server ended with %d", code)
		}

		_ = stdout.Close()
		signal()
	})

	return started
}

// assistant calls tools through the official Go client. It holds every result to its schema and its bound.
type assistant struct {
	*project
	*process
	session  *sdk.ClientSession
	outputs  map[string]*card.Contract
	progress chan *sdk.ProgressNotificationParams
}

func (p *project) connect(flags ...string) *assistant {
	p.Helper()

	a := &assistant{
		project:  p,
		process:  p.start(flags...),
		outputs:  map[string]*card.Contract{},
		progress: make(chan *sdk.ProgressNotificationParams, 1000),
	}

	options := &sdk.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, request *sdk.ProgressNotificationClientRequest) {
			a.progress <- request.Params
		},
	}

	var err error
	transport := &sdk.IOTransport{Reader: io.NopCloser(a.stdout), Writer: a.stdin}
	a.session, err = sdk.NewClient(&sdk.Implementation{Name: "test"}, options).Connect(p.Context(), transport, nil)
	if err != nil {
		p.Fatal(err)
	}

	for tool, err := range a.session.Tools(p.Context(), nil) {
		if err != nil {
			p.Fatal(err)
		}

		schema, _ := json.Marshal(tool.OutputSchema)
		a.outputs[tool.Name] = card.NewContract(jsondoc.MustParse(string(schema)), card.Inline)
	}

	return a
}

func callOf(tool, format string, args ...any) *sdk.CallToolParams {
	return &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(format, args...))}
}

// try may be called from any goroutine.
func (a *assistant) try(call *sdk.CallToolParams) (result *jsondoc.Value, isError bool) {
	a.Helper()

	got, err := a.session.CallTool(a.Context(), call)
	if err != nil {
		a.Errorf("%s: %v", call.Name, err)
		return nil, true
	}

	text := got.Content[0].(*sdk.TextContent).Text
	if len(text) > maxResultBytes || got.StructuredContent == nil {
		a.Errorf("%s gave %d bytes, with the structured content %.100v", call.Name, len(text), got.StructuredContent)
	}

	result = jsondoc.MustParse(text)
	if problems, err := a.outputs[call.Name].Validate(result); err != nil || len(problems) > 0 {
		a.Errorf("the result of %s breaks its schema: %v, %v", call.Name, problems, err)
	}

	return result, got.IsError
}

// call calls a tool that must succeed.
func (a *assistant) call(tool, format string, args ...any) *jsondoc.Value {
	a.Helper()

	result, isError := a.try(callOf(tool, format, args...))
	if isError {
		a.Fatalf("%s failed: %s", tool, result)
	}

	return result
}

// refused calls a tool that must fail, with an error that says some things.
func (a *assistant) refused(says, tool, format string, args ...any) *jsondoc.Value {
	a.Helper()

	result, isError := a.try(callOf(tool, format, args...))
	said := jsondoc.Unescape(result.Get("error").String())

	for want := range strings.SplitSeq(says, "|") {
		if !isError || !strings.Contains(said, want) {
			a.Errorf("%s %s: want an error with %q, got %s", tool, fmt.Sprintf(format, args...), want, result)
		}
	}

	return result
}

// expect takes pairs of a pointer and the text or JSON that must be there.
func (p *project) expect(result *jsondoc.Value, pairs ...string) {
	p.Helper()

	for i := 0; i < len(pairs); i += 2 {
		if got := result.At(pairs[i]).Text(); got != pairs[i+1] {
			p.Errorf("%s is %.200q, want %.200q, in %.2000s", pairs[i], got, pairs[i+1], result)
		}
	}
}

func (p *project) expectIn(result *jsondoc.Value, pointer, want string) {
	p.Helper()

	if !strings.Contains(result.At(pointer).Text(), want) {
		p.Errorf("%s lacks %q in %.2000s", pointer, want, result)
	}
}
