package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/output"
	"a2adesk/ui/cli/signin"
)

func newPushConfigGroup(app *app, signIn *signin.Flags) *cobra.Command {
	base := taskCommand{app: app, signIn: signIn}
	get := &pushConfigCommand{taskCommand: base, operation: protocol.GetPush}
	list := &pushConfigCommand{taskCommand: base, operation: protocol.ListPush}
	remove := &pushConfigCommand{taskCommand: base, operation: protocol.DeletePush}

	return newGroup("push-config", "Manage a task's push notifications",
		newPushConfigCreateCommand(base),
		get.command("get TASK CONFIG", "Print a push config", cobra.ExactArgs(2)),
		list.command("list TASK", "Print a task's push configs", cobra.ExactArgs(1)),
		remove.command("delete TASK CONFIG", "Delete a push config", cobra.ExactArgs(2)),
	)
}

// pushConfigCommand carries out one operation on a task's push configs.
type pushConfigCommand struct {
	taskCommand
	operation protocol.Operation
	// config holds the flags of `create`.
	config protocol.PushConfig
}

func newPushConfigCreateCommand(base taskCommand) *cobra.Command {
	const summary = "Have the agent report on a task to a webhook of yours"

	c := &pushConfigCommand{taskCommand: base, operation: protocol.CreatePush}
	command := c.command("create TASK --url URL", summary, cobra.ExactArgs(1))

	flags := command.Flags()
	flags.StringVar(&c.config.URL, "url", "", "the webhook's `URL`")
	flags.StringVar(&c.config.ID, "id", "", "the config's `id` (default: a new one)")
	flags.StringVar(&c.config.Token, "token", "", "a `token` for the agent to send with each call")
	flags.StringVar(&c.config.Scheme, "auth-scheme", "",
		"the `scheme` of an Authorization header for it to send, such as Bearer")
	flags.StringVar(&c.config.Credentials, "auth-credentials", "", "the `credentials` of that header")
	command.MarkFlagsRequiredTogether("auth-scheme", "auth-credentials")
	command.MarkFlagsOneRequired("url")

	return command
}

func (c *pushConfigCommand) command(use, summary string, args cobra.PositionalArgs) *cobra.Command {
	command := &cobra.Command{
		Use:   use,
		Short: summary,
		Args:  args,
		RunE:  c.app.runnerAction(c.run),
	}
	c.target.register(command.Flags())

	return command
}

func (c *pushConfigCommand) run(ctx context.Context, runner *workbench.Runner, args []string) error {
	ctx, agent, err := c.resolve(ctx, runner, args)
	if err != nil {
		return err
	}

	config := c.config
	config.TaskID = args[0]
	if len(args) > 1 {
		config.ID = args[1]
	}

	configs, err := c.app.client.PushConfigs(ctx, agent.Target, c.operation, config)
	if err != nil {
		return err
	}

	return c.print(config.ID, configs)
}

// print prints the agent's answer to the operation on the config with an id.
func (c *pushConfigCommand) print(id string, configs []protocol.PushConfig) error {
	out := c.app.out
	isList := c.operation == protocol.ListPush

	switch {
	case c.operation == protocol.DeletePush:
		printDeletedPushConfig(out, id)
	case !isList && len(configs) == 0:
		return fault.New(fault.BadReply, "The agent's answer held no push config").
			WithHint("--debug shows what it sent.")
	case !out.IsJSON():
		for _, config := range configs {
			out.Field("Config", config.ID)
			out.Field("URL", config.URL)
			out.Field("Authentication", config.Scheme)
		}
	case isList:
		out.IndentedJSON(pushConfigsJSON(configs))
	default:
		out.IndentedJSON(configs[0].String())
	}

	return nil
}

func printDeletedPushConfig(out *output.Printer, id string) {
	if out.IsJSON() {
		out.RawJSON("{}")
		return
	}

	out.Field("Deleted", id)
}

func pushConfigsJSON(configs []protocol.PushConfig) string {
	encoded := make([]string, len(configs))
	for i, config := range configs {
		encoded[i] = config.String()
	}

	return `{"configs":[` + strings.Join(encoded, ",") + `]}`
}
