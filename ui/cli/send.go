package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/run"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

type sendFlags struct {
	targetFlags
	followFlags
	parts                           partFlags
	message                         protocol.Message
	skill, constraints, body        string
	webhook                         webhook.Settings
	async, poll, push, skipValidate bool
}

// followFlags are those of the commands that follow a task.
type followFlags struct {
	options        protocol.Options
	pollEvery      time.Duration
	stream, record bool
}

func (f *followFlags) register(flags *pflag.FlagSet) {
	historyFlag(flags, &f.options)
	flags.DurationVar(&f.pollEvery, "poll-interval", 0, "ask after the task this often (default: back off from 200ms)")
	flags.BoolVar(&f.record, "record", false, "keep the run in the history")
}

func historyFlag(flags *pflag.FlagSet, options *protocol.Options) {
	flags.Func("history", "ask for the last `n` messages of the task", func(text string) (err error) {
		options.HistoryLength, err = run.HistoryLength(text)
		return err
	})
}

func (in *invocation) sendCommand() *cobra.Command {
	var f sendFlags
	command := &cobra.Command{
		Use: "send [TEXT]", Short: "Send a message and print what comes back", Args: cobra.MaximumNArgs(1),
		Example: "  a2adesk send -a localhost:41300/hotels --text \"Two nights in Lisbon from tomorrow\" --stream",
		RunE: in.action(func(ctx context.Context, args []string) error {
			for _, text := range args {
				f.parts = append(f.parts, partFlag{kind: protocol.TextPart, value: text})
			}
			return in.send(ctx, &f)
		}),
	}

	flags := command.Flags()
	f.parts.register(flags)
	f.targetFlags.register(flags)
	f.followFlags.register(flags)
	flags.StringVar(&f.skill, "skill", "", "the `id` of the skill to ask for")
	flags.StringVar(&f.message.TaskID, "task-id", "", "continue the task with this `id`")
	flags.StringVar(&f.message.ContextID, "context-id", "", "continue the conversation with this `id`")
	flags.StringVar(&f.message.Metadata, "metadata", "", "the message's metadata, as a JSON `object`")
	flags.StringArrayVar(&f.message.Extensions, "extension", nil, "ask for the extension with this `URI`")
	flags.StringArrayVar(&f.message.References, "reference", nil, "refer to the task with this `id`")
	flags.StringSliceVar(&f.options.OutputModes, "accept", nil, "accept output of this media `type`")
	flags.StringVar(&f.constraints, "constraints", "", "a site agent's constraints, as a JSON `object`")
	flags.StringVar(&f.body, "body", "", "send this JSON `file` to a site agent as the whole body")
	flags.BoolVar(&f.stream, "stream", false, "print each event as it arrives")
	flags.BoolVar(&f.async, "async", false, "print the task's id and do not wait")
	flags.BoolVar(&f.poll, "poll", false, "take the task's id, and poll for the outcome")
	flags.BoolVar(&f.push, "push", false, "wait for the outcome by webhook")
	flags.StringVar(&f.webhook.PublicURL, "push-url", "", "the public `URL` of a tunnel to the webhook")
	flags.Uint16Var(&f.webhook.Port, "push-port", 0, "the webhook's `port` on 127.0.0.1 (default: a free one, or 41301 with --push-url)")
	flags.BoolVar(&f.skipValidate, "no-validate", false, "send data even if it breaks the skill's schema")
	command.MarkFlagsMutuallyExclusive("stream", "async")
	command.MarkFlagsMutuallyExclusive("async", "poll", "push")
	return command
}

// delivery lets --stream say only how to print, beside --poll or --push.
func (f *sendFlags) delivery() run.Delivery {
	switch {
	case f.push:
		return run.Push
	case f.poll:
		return run.Poll
	case f.stream:
		return run.Stream
	case f.async:
		return run.Async
	}

	return run.Instant
}

// load reads and checks all that can be before the agent is called.
func (in *invocation) load(f *sendFlags) (parts []loadedPart, err error) {
	switch {
	case len(f.parts) == 0 && f.body == "":
		return nil, fault.New(fault.Usage, "There is nothing to send").WithHint("Add --text, --data, --file or --url.")
	case f.webhook != webhook.Settings{} && !f.push:
		return nil, fault.New(fault.Usage, "--push-url and --push-port need --push")
	case f.body != "" && (len(f.parts) > 0 || f.constraints != ""):
		return nil, fault.New(fault.Usage, "--body is the whole request, so it leaves no place for parts or constraints")
	case f.body != "":
		body, err := in.loadJSON(f.body)
		f.options.SiteBody = body.String()
		return nil, err
	}

	f.message.Metadata, err = run.ObjectText("--metadata", f.message.Metadata)
	if err != nil {
		return nil, err
	}

	f.options.Constraints, err = run.ObjectText("--constraints", f.constraints)
	if err != nil {
		return nil, err
	}

	return in.loadParts(f.parts)
}

func (in *invocation) send(ctx context.Context, f *sendFlags) error {
	parts, err := in.load(f)
	if err != nil {
		return err
	}

	ctx, agent, err := in.reach(ctx, &f.targetFlags)
	if err != nil {
		return err
	}

	if f.skill != "" && agent.Card.Skill(f.skill) == nil && agent.Card.Extended && in.client.Accounts.For(agent.target.Home).Profile().SignedIn() {
		agent.Found, err = in.client.Extend(ctx, agent.Found, agent.target)
		if err != nil {
			return err
		}
	}

	c := in.withSchemas(ctx, agent.Found).Card
	switch {
	case agent.target.Binding != card.Site && f.constraints+f.body != "":
		return fault.New(fault.Usage, "--constraints and --body are for site agents only")
	case f.push && !run.Offers(c, agent.target, run.Push):
		return fault.New(protocol.PushNotSupported, "The card does not offer push notifications").WithHint("Nothing was sent. Use --poll or --stream.")
	case f.delivery() == run.Stream && !run.Offers(c, agent.target, run.Stream):
		in.warn("The card does not offer streaming, so the answer comes as one reply, or by polling.")
	}

	skill, err := f.pickSkill(c, agent.target.Binding == card.Site, parts)
	if err != nil {
		return err
	}

	setup := run.NewSetup(c, agent.target, skill, f.delivery())
	out, err := in.compose(ctx, f, &setup, skill, parts)
	if err != nil {
		return err
	}

	printer := &runPrinter{in: in, agent: agent, followFlags: f.followFlags}
	return printer.follow(ctx, setup, func(runs *run.Manager, setup run.Setup) *run.Run {
		runs.Webhooks.Configure(f.webhook)
		return runs.Start(setup, out, printer.receive)
	})
}
