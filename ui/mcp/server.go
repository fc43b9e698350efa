// Package mcp is an MCP server through which a coding assistant tests an agent. Like the command line, it is a front
// end for the workbench's use cases.
//
// The assistant is not the user, and may have read a hostile agent's text. So no argument gives a credential or
// approves an origin, and every address and path goes through the workspace's confinement. docs/mcp.md has the rules.
package mcp

import (
	"context"
	"io"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"a2adesk/core/base/fault"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/workspace"
)

// Options are what the user decides when starting the server.
type Options struct {
	// FindWorkspace returns the workspace's folder, or "" for none. It is asked at each call, since the assistant may
	// create one.
	FindWorkspace func() string
	// Environment is for the calls that name none.
	Environment string
	// AllowProduction lets live checks and suites go to production.
	AllowProduction bool
}

type server struct {
	Options
	bench *workbench.Workbench
	// lifetime ends when the program is told to stop.
	lifetime context.Context

	// workspaceMu keeps an older reading of the workspace from replacing a newer one.
	workspaceMu sync.Mutex
	// replying has the key of each conversation in which a reply is being prepared.
	replying sync.Map
}

// Serve answers an MCP client until its input or the context ends.
// The workbench's workspaces must have been told that what they are given is delegated.
func Serve(ctx context.Context, bench *workbench.Workbench, options Options, in io.Reader, out io.Writer) error {
	s := &server{Options: options, bench: bench, lifetime: ctx}
	definitions := readDefinitions()

	protocol := sdk.NewServer(
		&sdk.Implementation{Name: "a2adesk", Title: "A2A Desk", Version: bench.Client.Version},
		&sdk.ServerOptions{
			Instructions: definitions.Instructions,
			Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
		},
	)

	for _, t := range []tool{
		newTool(definitions, "list_agents", listAgents),
		newTool(definitions, "inspect_card", inspectCard),
		newTool(definitions, "send", send),
		newTool(definitions, "reply", reply),
		newTool(definitions, "cancel", cancelTask),
		newTool(definitions, "check", checkAgent),
		newTool(definitions, "run_suite", runSuite),
		newTool(definitions, "history", listRuns),
		newTool(definitions, "read_run", readRun),
	} {
		protocol.AddTool(t.listed, s.handlerOf(t))
	}

	err := protocol.Run(ctx, newTransport(in, out))
	if err == nil || ctx.Err() != nil {
		return nil
	}

	return fault.New(fault.Internal, "The connection to the MCP client broke: %v", err)
}

// readWorkspace reads the workspace as it is now. Calls name their own environments, so none is ever made current.
func (s *server) readWorkspace() (*workspace.Workspace, error) {
	s.workspaceMu.Lock()
	defer s.workspaceMu.Unlock()

	workspaces := s.bench.Workspaces
	w, err := workspaces.Load(s.FindWorkspace())
	if err != nil {
		return nil, err
	}

	workspaces.Use(w.EnvironmentOrEmpty(""))
	return w, nil
}
