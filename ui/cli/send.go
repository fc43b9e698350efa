package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

type sendFlags struct {
	targetFlags
	followFlags
	parts             partFlags
	request           request.Request
	constraints, body string
	webhook           webhook.Settings
	async, poll, push bool
}

// followFlags are those of the commands that follow a task.
type followFlags struct {
	options   protocol.Options
	pollEvery time.Duration
	stream    bool
}

func (f *followFlags) register(flags *pflag.FlagSet, record *bool) {
	historyFlag(flags, &f.options)
	flags.DurationVar(&f.pollEvery, "poll-interval", 0, "ask after the task this often (default: back off from 200ms)")
	flags.BoolVar(record, "record", false, "keep the run in the history")
}

func historyFlag(flags *pflag.FlagSet, options *protocol.Options) {
	flags.Func("history", "ask for the last `n` messages of the task", func(text string) (err error) {
		options.HistoryLength, err = request.HistoryLength(text)
		return err
	})
}

func (in *invocation) sendCommand() *cobra.Command {
	var f sendFlags
	command := &cobra.Command{
		Use: "send [TEXT]", Short: "Send a message and print what comes back", Args: cobra.MaximumNArgs(1),
		Example: "  a2adesk send -a localhost:41300/hotels --text \"Two nights in Lisbon from tomorrow\" --stream",
		RunE: in.callingAction(func(ctx context.Context, args []string) error {
			for _, text := range args {
				f.parts = append(f.parts, partFlag{kind: protocol.TextPart, value: text})
			}
			return in.send(ctx, &f)
		}),
	}

	flags := command.Flags()
	f.parts.register(flags)
	f.targetFlags.register(flags)
	f.followFlags.register(flags, &in.record)
	flags.StringVar(&f.request.Skill, "skill", "", "the `id` of the skill to ask for")
	flags.StringVar(&f.request.TaskID, "task-id", "", "continue the task with this `id`")
	flags.StringVar(&f.request.ContextID, "context-id", "", "continue the conversation with this `id`")
	flags.StringVar(&f.request.Metadata, "metadata", "", "the message's metadata, as a JSON `object`")
	flags.StringArrayVar(&f.request.Extensions, "extension", nil, "ask for the extension with this `URI`")
	flags.StringArrayVar(&f.request.References, "reference", nil, "refer to the task with this `id`")
	flags.StringSliceVar(&f.options.OutputModes, "accept", nil, "accept output of this media `type`")
	flags.StringVar(&f.constraints, "constraints", "", "a site agent's constraints, as a JSON `object`")
	flags.StringVar(&f.body, "body", "", "send this JSON `file` to a site agent as the whole body")
	flags.BoolVar(&f.stream, "stream", false, "print each event as it arrives")
	flags.BoolVar(&f.async, "async", false, "print the task's id and do not wait")
	flags.BoolVar(&f.poll, "poll", false, "take the task's id, and poll for the outcome")
	flags.BoolVar(&f.push, "push", false, "wait for the outcome by webhook")
	flags.StringVar(&f.webhook.PublicURL, "push-url", "", "the public `URL` of a tunnel to the webhook")
	flags.Uint16Var(&f.webhook.Port, "push-port", 0, "the webhook's `port` on 127.0.0.1 (default: a free one, or 41301 with --push-url)")
	flags.BoolVar(&f.request.SkipValidation, "no-validate", false, "send data even if it breaks the skill's schema")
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

// loadRequest reads and checks all that can be before the agent is called.
func (in *invocation) loadRequest(f *sendFlags) (request.Request, error) {
	req := f.request
	req.Delivery = f.delivery()
	req.Options = f.options
	req.PollEvery = max(f.pollEvery, 0)

	switch {
	case len(f.parts) == 0 && f.body == "":
		return req, fault.New(fault.Usage, "There is nothing to send").WithHint("Add --text, --data, --file or --url.")
	case f.webhook != webhook.Settings{} && !f.push:
		return req, fault.New(fault.Usage, "--push-url and --push-port need --push")
	case f.body != "" && (len(f.parts) > 0 || f.constraints != ""):
		return req, fault.New(fault.Usage, "--body is the whole request, so it leaves no place for parts or constraints")
	case f.body != "":
		body, err := in.loadJSON(f.body)
		req.Options.SiteBody = body.String()
		return req, err
	}

	var err error
	req.Metadata, err = request.ObjectText("--metadata", req.Metadata)
	if err != nil {
		return req, err
	}

	req.Options.Constraints, err = request.ObjectText("--constraints", f.constraints)
	if err != nil {
		return req, err
	}

	req.Parts, err = in.loadParts(f.parts)
	return req, err
}

func (in *invocation) send(ctx context.Context, f *sendFlags) error {
	req, err := in.loadRequest(f)
	if err != nil {
		return err
	}

	ctx, agent, err := in.reach(ctx, &f.targetFlags)
	if err != nil {
		return err
	}

	if agent.Target.Binding != card.Site && (f.constraints != "" || f.body != "") {
		return fault.New(fault.Usage, "--constraints and --body are for site agents only")
	}

	agent.Agent, err = in.runner.LoadSkill(ctx, agent.Agent, req.Skill)
	if err != nil {
		return err
	}

	in.runner.Runs.Webhooks.Configure(f.webhook)
	printer := &runPrinter{in: in, agent: agent, followFlags: f.followFlags}

	started, err := in.runner.Send(ctx, agent.Agent, req, printer.receive)
	if err != nil {
		return withSendHint(err)
	}

	wait(ctx, started)
	return printer.finish(started)
}

// withSendHint names the flag that gets a refused request sent.
func withSendHint(err error) error {
	if _, isInvalid := errors.AsType[*request.InvalidData](err); isInvalid {
		return fault.From(err).WithHint("Nothing was sent. Add --no-validate to send it anyway.")
	}

	if refusal := fault.From(err); refusal.Code == protocol.PushNotSupported {
		return refusal.WithHint("Nothing was sent. Use --poll or --stream.")
	}

	return err
}
