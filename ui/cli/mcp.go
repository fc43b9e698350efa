package cli

import (
	"context"

	"github.com/spf13/cobra"

	"a2adesk/core/workbench"
	"a2adesk/ui/mcp"
)

type mcpCommand struct {
	app             *app
	allowProduction bool
}

func newMCPCommand(app *app) *cobra.Command {
	c := &mcpCommand{app: app}
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Let a coding assistant test agents, as an MCP server on stdio",
		Long: "Let a coding assistant test agents, as an MCP server on stdio. It ends when stdin closes.\n" +
			"--env is the environment of the calls that name none.",
		Example: "  claude mcp add a2adesk -- a2adesk mcp",
		Args:    cobra.NoArgs,
		RunE:    app.action(c.run),
	}

	flags := command.Flags()
	flags.BoolVar(&c.allowProduction, "allow-production", false, "let live checks and suites go to production")
	flags.StringArray("allow-origin", nil, "let the workspace's secrets go to this `origin`") // workspaceFlags reads it.

	return command
}

func (c *mcpCommand) run(ctx context.Context, _ []string) error {
	app := c.app
	app.out.OmitErrorJSON() // Stdout is the protocol's.
	app.workspace.given.IsDelegated = true

	options := mcp.Options{
		FindWorkspace:   app.workspace.findFolder,
		Environment:     app.workspace.environment,
		AllowProduction: c.allowProduction,
	}

	return app.withWorkbench(func(bench *workbench.Workbench) error {
		bench.FollowOthers()
		return mcp.Serve(ctx, bench, options, app.env.Stdin, app.env.Stdout)
	})
}
