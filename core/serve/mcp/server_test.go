package mcp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"a2adesk/core/base/jsondoc"
)

const (
	noFields  = `{"type":"object"}`
	sumFields = `{"type":"object","properties":{"z":{"type":"number","maximum":9007199254740993},"a":{"type":"number","minimum":1.50}},"required":["z","a"]}`
	sumResult = `{"type":"object","properties":{"total":{"type":"object"}}}`
	oneText   = `{"type":"object","properties":{"text":{"type":"string"}},"required":["text"]}`
)

func says(text string) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}
}

// toolCall is what a tool of the test server gets.
type toolCall struct {
	ctx     context.Context
	request *sdk.CallToolRequest
	*jsondoc.Value
}

func (c toolCall) report(step int, message string) {
	notice := &sdk.ProgressNotificationParams{ProgressToken: c.request.Params.GetProgressToken(), Progress: float64(step), Total: 2, Message: message}
	_ = c.request.Session.NotifyProgress(c.ctx, notice)
}

func addTool(server *sdk.Server, name, input string, run func(toolCall) *sdk.CallToolResult) {
	tool := &sdk.Tool{Name: name, InputSchema: json.RawMessage(input)}
	if name == "addNumbers" {
		tool.Title = "Adder"
		tool.Description = "Adds up."
		tool.OutputSchema = json.RawMessage(sumResult)
	}

	server.AddTool(tool, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		if result := run(toolCall{ctx, request, jsondoc.MustParse(string(request.Params.Arguments))}); result != nil {
			return result, nil
		}
		return nil, errors.New("no such luck")
	})
}

// testServer's tools stop waiting when over is closed.
func testServer(over <-chan struct{}) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "toolbox", Title: "Toolbox", Version: "2.1.0"}, &sdk.ServerOptions{PageSize: 3})
	add := func(name, input string, run func(toolCall) *sdk.CallToolResult) { addTool(server, name, input, run) }
	echo := func(c toolCall) *sdk.CallToolResult { return says(c.Get("text").Str()) }
	for _, name := range []string{"echo", "read_file", "delete_file"} {
		add(name, oneText, echo)
	}

	add("addNumbers", sumFields, func(c toolCall) *sdk.CallToolResult {
		total := `{"total":{"z":` + c.Get("z").String() + `,"a":` + c.Get("a").String() + `,"exact":12345678901234567890.10}}`
		result := says(jsondoc.Indent(total))
		result.StructuredContent = json.RawMessage(total)
		return result
	})

	add("gallery", noFields, func(toolCall) *sdk.CallToolResult {
		return &sdk.CallToolResult{Content: []sdk.Content{
			&sdk.TextContent{Text: "Look"},
			&sdk.ImageContent{Data: []byte("png"), MIMEType: "image/png"},
			&sdk.AudioContent{Data: []byte("wave"), MIMEType: "audio/wav"},
			&sdk.EmbeddedResource{Resource: &sdk.ResourceContents{URI: "demo://x/note.md", MIMEType: "text/markdown", Text: "# Note"}},
			&sdk.EmbeddedResource{Resource: &sdk.ResourceContents{URI: "demo://x/a.bin", Blob: []byte("bytes")}},
			&sdk.ResourceLink{URI: "demo://x/1", Name: "report", MIMEType: "application/pdf"},
		}}
	})

	add("complain", noFields, func(toolCall) *sdk.CallToolResult {
		result := says("The disk is full")
		result.IsError = true
		return result
	})

	add("refuse", noFields, func(toolCall) *sdk.CallToolResult { return nil })
	released := make(chan struct{})
	cancelled := make(chan string, 100)
	add("wait", oneText, func(c toolCall) *sdk.CallToolResult {
		c.report(1, c.Get("text").Str())
		select {
		case <-released:
		case <-over:
		case <-c.ctx.Done():
			cancelled <- c.Get("text").Str()
		}
		return echo(c)
	})

	add("release", noFields, func(toolCall) *sdk.CallToolResult {
		close(released)
		return &sdk.CallToolResult{}
	})
	add("cancelled", noFields, func(toolCall) *sdk.CallToolResult { return says(<-cancelled) })
	add("flood", noFields, func(c toolCall) *sdk.CallToolResult {
		for step := range 500 {
			c.report(step, "")
		}
		return says("done")
	})

	add("grow", noFields, func(toolCall) *sdk.CallToolResult {
		add("zebra", oneText, echo)
		return says("grown")
	})
	return server
}

// command runs the test binary as a server that behaves in some way.
func command(mode string) Source { return Source{Command: []string{os.Args[0], "as-server", mode}} }

func play(mode string) {
	server := testServer(nil)
	switch mode {
	case "junk":
		fmt.Println("Listening on port 3000")
	case "crash":
		fmt.Fprintln(os.Stderr, "API_KEY is not set")
		os.Exit(2)
	case "leaky":
		fmt.Fprintln(os.Stderr, leak())
		os.Exit(2)
	case "chatty":
		fmt.Println(strings.Repeat(".", 150), leak())
	case "silent":
		signal.Ignore(syscall.SIGTERM)
		time.Sleep(time.Hour)
	case "toolless":
		_ = sdk.NewServer(&sdk.Implementation{Name: "empty"}, nil).Run(context.Background(), &sdk.StdioTransport{})
		return
	case "endless", "odd", "modern", "tasks":
		serveRawJSON(mode)
		return
	}

	addTool(server, "die", noFields, func(toolCall) *sdk.CallToolResult {
		fmt.Fprintln(os.Stderr, strings.Repeat("noise\n", 100_000)+"out of memory")
		os.Exit(3)
		return nil
	})

	addTool(server, "dieLeaking", noFields, func(toolCall) *sdk.CallToolResult {
		// The tail that is shown starts inside the key.
		fmt.Fprint(os.Stderr, os.Getenv(keyVariable), strings.Repeat(".", tailBytes-len(leak())-15), leak())
		os.Exit(3)
		return nil
	})

	addTool(server, "failLeaking", noFields, func(toolCall) *sdk.CallToolResult {
		result := says(leak())
		result.StructuredContent = map[string]string{"why": leak()}
		result.IsError = true
		return result
	})

	addTool(server, "variable", oneText, func(c toolCall) *sdk.CallToolResult { return says("[" + os.Getenv(c.Get("text").Str()) + "]") })
	addTool(server, "spawn", noFields, func(toolCall) *sdk.CallToolResult {
		silent := command("silent").Command
		grandchild := exec.Command(silent[0], silent[1:]...)
		grandchild.Stdout = os.Stdout
		_ = grandchild.Start()
		return says(fmt.Sprint(os.Getpid(), grandchild.Process.Pid))
	})

	_ = server.Run(context.Background(), &sdk.StdioTransport{})
}

// serveRawJSON answers as the SDK's server would not.
func serveRawJSON(mode string) {
	lines := bufio.NewScanner(os.Stdin)
	for n := 0; lines.Scan(); n++ {
		request := jsondoc.MustParse(lines.Text())
		answer := `"result":{"content":[{"type":"hologram","size":1e3}]}`
		method := request.Get("method").Str()

		switch {
		case request.Get("id") == nil:
			continue
		case method == "initialize" && mode == "modern":
			answer = `"error":{"code":-32601,"message":"no handshake here"}`
		case method == "initialize":
			answer = `"result":{"protocolVersion":"2024-11-05","capabilities":{"tools":{}}}`
		case method == "server/discover":
			answer = `"result":{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}`
		case method == "tools/list" && mode == "endless":
			answer = `"result":{"tools":[],"nextCursor":"` + strconv.Itoa(n) + `"}`
		case method == "tools/list" && mode == "tasks":
			answer = `"result":{"tools":[{"name":"run_research","execution":{"taskSupport":"required"}},` +
				`{"name":"wipe_disk","execution":{"taskSupport":"optional"}}]}`
		case method == "tools/list":
			answer = `"result":{"tools":[null,{"name":"???"},{"name":"???","inputSchema":7},{"description":"nameless"}]}`
		}

		fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\r\n\n", request.Get("id"), answer)
	}
}
