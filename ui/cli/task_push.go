package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

func (in *invocation) pushConfigCommand() *cobra.Command {
	var config protocol.PushConfig
	command := func(operation protocol.Operation, use, summary string, ids int) *cobra.Command {
		return in.taskCommand(use, summary, ids, func(ctx context.Context, agent peer, ids []string) error {
			config.TaskID = ids[0]
			if len(ids) > 1 {
				config.ID = ids[1]
			}
			return in.pushConfig(ctx, agent, operation, config)
		})
	}

	create := command(protocol.CreatePush, "create TASK --url URL", "Have the agent report on a task to a webhook of yours", 1)
	flags := create.Flags()
	flags.StringVar(&config.URL, "url", "", "the webhook's `URL`")
	flags.StringVar(&config.ID, "id", "", "the config's `id` (default: a new one)")
	flags.StringVar(&config.Token, "token", "", "a `token` for the agent to send with each call")
	flags.StringVar(&config.Scheme, "auth-scheme", "", "the `scheme` of an Authorization header for it to send, such as Bearer")
	flags.StringVar(&config.Credentials, "auth-credentials", "", "the `credentials` of that header")
	create.MarkFlagsRequiredTogether("auth-scheme", "auth-credentials")
	create.MarkFlagsOneRequired("url")

	return group("push-config", "Manage a task's push notifications", create,
		command(protocol.GetPush, "get TASK CONFIG", "Print a push config", 2),
		command(protocol.ListPush, "list TASK", "Print a task's push configs", 1),
		command(protocol.DeletePush, "delete TASK CONFIG", "Delete a push config", 2))
}

func (in *invocation) pushConfig(ctx context.Context, agent peer, operation protocol.Operation, config protocol.PushConfig) error {
	configs, err := in.client.PushConfigs(ctx, agent.Target, operation, config)
	switch {
	case err != nil:
		return err
	case operation == protocol.DeletePush && in.json():
		in.jsonLine("{}")
	case operation == protocol.DeletePush:
		in.field("Deleted", config.ID)
	case operation != protocol.ListPush && len(configs) == 0:
		return fault.New(fault.BadReply, "The agent's answer held no push config").WithHint("--debug shows what it sent.")
	case operation != protocol.ListPush && in.json():
		in.jsonLine(jsondoc.Indent(configs[0].String()))
	case in.json():
		listed := make([]string, len(configs))
		for i, c := range configs {
			listed[i] = c.String()
		}
		in.jsonLine(jsondoc.Indent(`{"configs":[` + strings.Join(listed, ",") + `]}`))
	default:
		for _, c := range configs {
			in.field("Config", c.ID)
			in.field("URL", c.URL)
			in.field("Authentication", c.Scheme)
		}
	}

	return nil
}
