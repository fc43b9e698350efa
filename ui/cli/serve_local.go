package cli

import (
	"context"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/serve/local"
	"a2adesk/core/serve/mcp"
	"a2adesk/core/serve/mock"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/signin"
)

type serveCardCommand struct {
	serveCommand
	spec      local.Spec
	replayRun string
}

func newServeCardCommand(app *app) *cobra.Command {
	c := &serveCardCommand{
		serveCommand: serveCommand{app: app},
		spec:         local.Spec{Kind: local.Mock},
	}
	command := &cobra.Command{
		Use:   "card FILE",
		Short: "Serve a mock of any card until interrupted",
		Args:  cobra.ExactArgs(1),
		RunE:  app.action(c.run),
	}

	flags := command.Flags()
	c.register(flags, anyFreePort)
	flags.Func("delay", "work on each task for this `long`, such as 5s", c.setDelay)
	flags.BoolVar(&c.spec.Behaviour.AsksQuestion, "ask", false, "ask a question before working")
	flags.BoolVar(&c.spec.Behaviour.DropsStream, "cut", false, "drop the stream halfway, and go on working")
	flags.BoolVar(&c.spec.Behaviour.Fails, "fail", false, "end each task as failed")
	flags.StringVar(&c.replayRun, "replay", "", "answer each task as in the recorded run with this `id`")

	for _, behaviour := range []string{"delay", "ask", "cut", "fail"} {
		command.MarkFlagsMutuallyExclusive("replay", behaviour)
	}

	return command
}

func (c *serveCardCommand) setDelay(text string) (err error) {
	c.spec.Behaviour.Delay, err = yamldoc.ParseSpan(text)
	return err
}

func (c *serveCardCommand) run(ctx context.Context, args []string) error {
	spec := c.spec

	var err error
	spec.Card, err = local.FindCard(ctx, c.app.client, args[0])
	if err != nil {
		return err
	}

	script, err := c.loadScript()
	if err != nil {
		return err
	}

	return c.serveSpec(ctx, spec, script)
}

// loadScript returns the run of --replay as a script, or nil. The store is closed again before serving starts.
func (c *serveCardCommand) loadScript() (mock.Script, error) {
	if c.replayRun == "" {
		return nil, nil
	}

	var script mock.Script
	err := c.app.withWorkbench(func(bench *workbench.Workbench) error {
		summary, err := findRun(bench, c.replayRun)
		if err != nil {
			return err
		}

		script, err = mock.ScriptFromRun(bench.Runs, summary.ID)
		return err
	})

	return script, err
}

type serveMCPCommand struct {
	serveCommand
	signIn signin.Flags
}

func newServeMCPCommand(app *app) *cobra.Command {
	c := &serveMCPCommand{serveCommand: serveCommand{app: app}}
	command := &cobra.Command{
		Use:   "mcp URL | -- COMMAND...",
		Short: "Serve an MCP server's tools as an agent's skills until interrupted",
		Example: "  a2adesk serve mcp -- npx -y @modelcontextprotocol/server-everything\n" +
			"  a2adesk serve mcp https://tools.example.com/mcp --token-env TOOLS_TOKEN",
		Args: cobra.MinimumNArgs(1),
		RunE: app.action(c.run),
	}
	c.register(command.Flags(), anyFreePort)
	c.signIn.RegisterForServer(command.Flags())

	return command
}

func (c *serveMCPCommand) run(ctx context.Context, args []string) error {
	spec := local.Spec{Kind: local.MCP}
	if len(args) == 1 && local.IsURL(args[0]) {
		spec.MCP.URL = args[0]
	} else {
		spec.MCP.Command = args
	}

	if err := c.applyCredentials(ctx, spec.MCP); err != nil {
		return err
	}

	return c.serveSpec(ctx, spec, nil)
}

func (c *serveMCPCommand) applyCredentials(ctx context.Context, source mcp.Source) error {
	credentials := c.signIn.ForServer(c.app.client)

	if source.URL == "" {
		if credentials.Given() {
			return fault.New(fault.Usage, "The sign-in flags are for a server that is given by URL").
				WithHint("Put a command's own flags after --, or give it its key in the environment.")
		}
		return nil
	}

	if err := credentials.ApplyToServer(ctx, source.URL); err != nil {
		return err
	}

	c.app.warnOfProfile(source.AccountID(), nil)
	return nil
}

type serveWASMCommand struct {
	serveCommand
	spec     local.Spec
	cardFile string
}

func newServeWASMCommand(app *app) *cobra.Command {
	c := &serveWASMCommand{
		serveCommand: serveCommand{app: app},
		spec:         local.Spec{Kind: local.WASM},
	}
	command := &cobra.Command{
		Use:   "wasm FILE",
		Short: "Serve a WASI module as an agent, in a sandbox, until interrupted",
		Args:  cobra.ExactArgs(1),
		RunE:  app.action(c.run),
	}

	flags := command.Flags()
	c.register(flags, anyFreePort)
	flags.StringVar(&c.cardFile, "card", "", "the agent's card `file` (default: one made from the module's name)")
	flags.IntVar(&c.spec.Limits.MemoryMiB, "memory", 0, "the `MiB` of memory that a task may use (default 64)")
	flags.DurationVar(&c.spec.Limits.Time, "time-limit", 0, "how long a task may take (default 5s)")
	flags.IntVar(&c.spec.Limits.OutputMiB, "output-limit", 0, "the `MiB` that a task may print (default 4)")

	return command
}

func (c *serveWASMCommand) run(ctx context.Context, args []string) error {
	spec := c.spec
	spec.Module = args[0]

	if c.cardFile != "" {
		var err error
		spec.Card, err = local.FindCard(ctx, c.app.client, c.cardFile)
		if err != nil {
			return err
		}
	}

	return c.serveSpec(ctx, spec, nil)
}
