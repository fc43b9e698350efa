package mcp

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"a2adesk/core/base/fault"
	"a2adesk/core/spec/card"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/workspace"
)

// agentArguments say which agent a call is about.
type agentArguments struct {
	Agent       string       `json:"agent"`
	Environment string       `json:"environment"`
	Binding     card.Binding `json:"binding"`
}

// workspace reads the workspace, and warns of the flaws in its file.
func (c *call) workspace() (*workspace.Workspace, error) {
	w, err := c.readWorkspace()
	if err != nil {
		return nil, err
	}

	for _, problem := range w.Problems {
		c.warn(problem.Error())
	}

	return w, nil
}

// environment returns the one that a call names, or else the server's.
func (c *call) environment(name string) (*workspace.Environment, error) {
	w, err := c.workspace()
	if err != nil {
		return nil, err
	}

	return w.ChooseEnvironment(cmp.Or(name, c.Environment))
}

// folderOf returns the folder that the assistant's paths start from, and are confined to.
func folderOf(w *workspace.Workspace) workspace.Folder {
	if !w.IsDefault {
		return w.Folder
	}

	current, _ := os.Getwd() // Without one, no path can be read.
	resolved, _ := filepath.EvalSymlinks(current)

	return workspace.Folder(resolved)
}

// assistantFile stands for the assistant where a suite's file is expected, so that the same rules confine both.
// Its name is the subject of a refusal.
func assistantFile(w *workspace.Workspace) string { return folderOf(w).Path("An assistant") }

// confine returns the absolute form of a path that the assistant gave, unless it may not read that.
func (c *call) confine(w *workspace.Workspace, path string) (string, error) {
	return c.bench.Workspaces.Confine(assistantFile(w), path)
}

// findAgent fetches an agent's card.
func (c *call) findAgent(ctx context.Context, arguments agentArguments) (workbench.Agent, error) {
	environment, err := c.environment(arguments.Environment)
	if err != nil {
		return workbench.Agent{}, err
	}

	return c.findAgentIn(ctx, environment, arguments)
}

func (c *call) findAgentIn(
	ctx context.Context,
	environment *workspace.Environment,
	arguments agentArguments,
) (workbench.Agent, error) {
	mention := workbench.Mention{
		Text:        arguments.Agent,
		File:        assistantFile(environment.Workspace),
		Environment: environment,
	}

	return c.find(ctx, mention, arguments.Binding)
}

// find takes a binding that may be empty.
func (c *call) find(ctx context.Context, mention workbench.Mention, binding card.Binding) (workbench.Agent, error) {
	lookup, err := c.bench.Locate(mention)
	if err != nil {
		return workbench.Agent{}, err
	}

	lookup.Warn = c.warn
	if binding != "" {
		lookup.Bindings = []card.Binding{binding}
	}

	return c.bench.Find(ctx, lookup)
}

// allowTests refuses tests that would send their messages to production, unless the user has allowed that.
func (c *call) allowTests(agent workbench.Agent) error {
	if c.AllowProduction || !agent.ReachesProduction() {
		return nil
	}

	return fault.New(fault.Usage, "This would send test messages to production").
		WithHint("Nothing was sent. Use another environment. Only the user may allow it, by starting " +
			"`a2adesk mcp` with --allow-production.")
}
