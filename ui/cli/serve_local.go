package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run"
	"a2adesk/core/serve/local"
	"a2adesk/core/serve/mcp"
	"a2adesk/core/serve/mock"
	"a2adesk/core/workbench"
)

// localCommand makes a command that serves a spec, once prepare has finished it.
func (in *invocation) localCommand(use, summary string, spec *local.Spec, prepare func(context.Context, []string) (mock.Script, error)) *cobra.Command {
	command := &cobra.Command{
		Use: use, Short: summary, Args: cobra.ExactArgs(1),
		RunE: in.action(func(ctx context.Context, args []string) error {
			script, err := prepare(ctx, args)
			if err != nil {
				return err
			}

			in.logRequests()
			agent, err := local.Start(ctx, *spec, local.Options{Client: in.client, Topic: receivedTopic, Script: script, Changed: func() {}})
			if err != nil {
				return err
			}

			return errors.Join(in.announce(ctx, spec.Place, [][2]string{{agent.Name, agent.URL}}), agent.Stop())
		}),
	}

	placeFlags(command, &spec.Place, 0)
	return command
}

func (in *invocation) serveCardCommand() *cobra.Command {
	spec := local.Spec{Kind: local.Mock}
	replay := ""
	command := in.localCommand("card FILE", "Serve a mock of any card until interrupted", &spec, func(ctx context.Context, args []string) (script mock.Script, err error) {
		spec.Card, err = local.FindCard(ctx, in.client, args[0])
		if err != nil || replay == "" {
			return nil, err
		}

		err = in.withRun(replay, func(bench *workbench.Workbench, summary run.Summary) (err error) {
			script, err = mock.ScriptOf(bench.Runs, summary.ID)
			return err
		})
		return script, err
	})

	flags := command.Flags()
	flags.Func("delay", "work on each task for this `long`, such as 5s", func(text string) (err error) {
		spec.Behaviour.Delay, err = yamldoc.ParseSpan(text)
		return err
	})

	flags.BoolVar(&spec.Behaviour.Asks, "ask", false, "ask a question before working")
	flags.BoolVar(&spec.Behaviour.Cuts, "cut", false, "drop the stream halfway, and go on working")
	flags.BoolVar(&spec.Behaviour.Fails, "fail", false, "end each task as failed")
	flags.StringVar(&replay, "replay", "", "answer each task as in the recorded run with this `id`")

	for _, other := range []string{"delay", "ask", "cut", "fail"} {
		command.MarkFlagsMutuallyExclusive("replay", other)
	}

	return command
}

func (in *invocation) serveMCPCommand() *cobra.Command {
	spec := local.Spec{Kind: local.MCP}
	command := in.localCommand("mcp URL | -- COMMAND...", "Serve an MCP server's tools as an agent's skills until interrupted", &spec, func(_ context.Context, args []string) (mock.Script, error) {
		spec.MCP.Command = args
		if len(args) == 1 && local.IsURL(args[0]) {
			spec.MCP = mcp.Source{URL: args[0]}
		}
		return nil, nil
	})

	command.Args = cobra.MinimumNArgs(1)
	command.Example = "  a2adesk serve mcp -- npx -y @modelcontextprotocol/server-everything"
	return command
}

func (in *invocation) serveWASMCommand() *cobra.Command {
	spec := local.Spec{Kind: local.WASM}
	cardFile := ""
	command := in.localCommand("wasm FILE", "Serve a WASI module as an agent, in a sandbox, until interrupted", &spec, func(ctx context.Context, args []string) (_ mock.Script, err error) {
		spec.Module = args[0]
		if cardFile != "" {
			spec.Card, err = local.FindCard(ctx, in.client, cardFile)
		}
		return nil, err
	})

	flags := command.Flags()
	flags.StringVar(&cardFile, "card", "", "the agent's card `file` (default: one made from the module's name)")
	flags.IntVar(&spec.Limits.MemoryMiB, "memory", 0, "the `MiB` of memory that a task may use (default 64)")
	flags.DurationVar(&spec.Limits.Time, "time-limit", 0, "how long a task may take (default 5s)")
	flags.IntVar(&spec.Limits.OutputMiB, "output-limit", 0, "the `MiB` that a task may print (default 4)")
	return command
}
