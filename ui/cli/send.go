package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/output"
	"a2adesk/ui/cli/signin"
)

type sendCommand struct {
	app    *app
	flags  *pflag.FlagSet
	target targetFlags
	signIn signin.Flags
	follow followFlags

	parts       partFlags
	request     request.Request
	constraints string
	bodyFile    string
	approve     bool
	reject      bool
	continues   bool

	stream  bool
	wait    bool
	async   bool
	poll    bool
	push    bool
	webhook webhook.Settings
}

func newSendCommand(app *app) *cobra.Command {
	c := &sendCommand{app: app}
	command := &cobra.Command{
		Use:     "send [TEXT]",
		Short:   "Send a message and print what comes back",
		Example: `  a2adesk send -a localhost:41300/hotels --text "Two nights in Lisbon from tomorrow" --stream`,
		Args:    cobra.MaximumNArgs(1),
		RunE:    c.action,

		Annotations: map[string]string{extraFormatsKey: output.Answer},
	}

	flags := command.Flags()
	c.flags = flags
	c.target.register(flags)
	c.signIn.Register(flags)
	c.follow.register(flags)
	c.parts.register(flags)

	flags.StringVar(&c.request.Skill, "skill", "", "the `id` of the skill to ask for")
	flags.BoolVar(&c.continues, "continue", false,
		"send the next turn of the last recorded conversation with the agent, with its settings, and record it")
	flags.StringVar(&c.request.TaskID, "task-id", "", "continue the task with this `id`")
	flags.BoolVar(&c.approve, "approve", false,
		"let the tool calls run that the task of --task-id or --continue asks about")
	flags.BoolVar(&c.reject, "reject", false, "refuse those tool calls")
	flags.StringVar(&c.request.ContextID, "context-id", "", "continue the conversation with this `id`")
	flags.StringVar(&c.request.Metadata, "metadata", "", "the message's metadata, as a JSON `object`")
	flags.StringVar(&c.request.RequestMetadata, "request-metadata", "", "the request's metadata, as a JSON `object`")
	flags.StringArrayVar(&c.request.Extensions, "extension", nil, "ask for the extension with this `URI`")
	flags.StringArrayVar(&c.request.References, "reference", nil, "refer to the task with this `id`")
	flags.BoolVar(&c.request.SkipValidation, "no-validate", false, "send data even if it breaks the skill's schema, or holds a mask")
	flags.StringSliceVar(&c.follow.options.OutputModes, "accept", nil, "accept output of this media `type`")
	registerFileBytesFlag(flags, &c.follow.options)
	flags.StringVar(&c.constraints, "constraints", "", "a site agent's constraints, as a JSON `object`")
	flags.StringVar(&c.bodyFile, "body", "", "send this JSON `file` to a site agent as the whole body")

	flags.BoolVar(&c.stream, "stream", false, "print each event as it arrives")
	flags.BoolVar(&c.async, "async", false, "print the task's id and do not wait")
	flags.BoolVar(&c.wait, "wait", false, "wait for the outcome, even if A2ACLI_ASYNC is set")
	flags.BoolVar(&c.poll, "poll", false, "take the task's id, and poll for the outcome")
	flags.BoolVar(&c.push, "push", false, "wait for the outcome by webhook")
	flags.StringVar(&c.webhook.PublicURL, "push-url", "", "the public `URL` of a tunnel to the webhook")
	flags.Uint16Var(&c.webhook.Port, "push-port", 0,
		"the webhook's `port` on 127.0.0.1 (default: a free one, or 41301 with --push-url)")
	command.MarkFlagsMutuallyExclusive("approve", "reject")
	command.MarkFlagsMutuallyExclusive("stream", "async")
	command.MarkFlagsMutuallyExclusive("wait", "async")
	command.MarkFlagsMutuallyExclusive("async", "poll", "push")

	return command
}

func (c *sendCommand) action(command *cobra.Command, args []string) error {
	if !c.continues {
		return c.app.recordingAction(&c.follow.record, c.run)(command, args)
	}

	c.follow.record = true
	return c.app.workbenchAction(c.runContinued)(command, args)
}

func (c *sendCommand) run(ctx context.Context, runner *workbench.Runner, args []string) error {
	req, err := c.loadRequest(c.parts.withTexts(args))
	if err != nil {
		return err
	}

	ctx, agent, err := c.app.resolveTarget(ctx, runner, c.agentQuery())
	if err != nil {
		return err
	}

	req, err = req.Expand(agent.Variables())
	if err != nil {
		return err
	}

	return c.sendAndPrint(ctx, runner, agent, req, func(agent workbench.Agent, listen run.Listener) (*run.Run, error) {
		return runner.Send(ctx, agent, req, listen)
	})
}

func (c *sendCommand) agentQuery() agentQuery {
	return agentQuery{address: c.app.agent, target: c.target, credentials: c.app.credentials(&c.signIn)}
}

// sendAndPrint loads the request's skill, has send start the turn, and prints what comes of it.
func (c *sendCommand) sendAndPrint(
	ctx context.Context,
	runner *workbench.Runner,
	agent workbench.Agent,
	req request.Request,
	send func(workbench.Agent, run.Listener) (*run.Run, error),
) error {
	needsSiteAgent := c.constraints != "" || c.bodyFile != ""
	if needsSiteAgent && agent.Target.Binding != card.Site {
		return fault.New(fault.Usage, "--constraints and --body are for site agents only")
	}

	agent, err := runner.LoadSkill(ctx, agent, req.Skill)
	if err != nil {
		return err
	}

	printer := output.NewRunPrinter(c.app.out, output.RunOptions{
		Agent:      agent,
		AgentFlags: c.app.agentFlags(c.target, agent),
		Recorded:   c.follow.record,
		Stream:     c.stream,
		Delivery:   req.Delivery,
	})

	missingExtensions := extensionsHint(agent, req.Extensions)
	if missingExtensions != "" {
		c.app.out.Warn("Warning: " + missingExtensions)
	}

	runner.Runs.Webhooks.Configure(c.webhook)
	started, err := send(agent, printer.Receive)
	if err != nil {
		return withSendHint(err)
	}

	waitForTurn(ctx, started)
	defer c.app.describeRun(started)

	return withMessageHint(finishRun(printer, started), missingExtensions)
}

// loadRequest reads and validates everything that does not depend on the agent.
func (c *sendCommand) loadRequest(parts []partFlag) (request.Request, error) {
	req := c.request
	req.AllowMasks = req.SkipValidation
	req.Delivery = c.delivery()
	req.Options = c.follow.options
	req.PollInterval = max(c.follow.pollInterval, 0)

	if err := c.validate(parts); err != nil {
		return req, err
	}
	if c.approve || c.reject {
		req.Decision = request.DecisionOf(c.approve)
	}

	if c.bodyFile != "" {
		body, err := loadJSON(c.bodyFile, c.app.env.Stdin)
		if err != nil {
			return req, err
		}

		req.Options.SiteBody = body.String()
		return req, nil
	}

	var err error
	req.Metadata, err = request.ObjectText("--metadata", req.Metadata)
	if err != nil {
		return req, err
	}

	req.RequestMetadata, err = request.ObjectText("--request-metadata", req.RequestMetadata)
	if err != nil {
		return req, err
	}

	req.Options.Constraints, err = request.ObjectText("--constraints", c.constraints)
	if err != nil {
		return req, err
	}

	req.Parts, err = loadParts(parts, c.app.env.Stdin)
	return req, err
}

func (c *sendCommand) validate(parts []partFlag) error {
	decides := c.approve || c.reject

	switch {
	case decides && c.request.TaskID == "" && !c.continues:
		return fault.New(fault.Usage, "--approve and --reject need --task-id or --continue")
	case c.continues && c.request.TaskID != "":
		return fault.New(fault.Usage, "--continue finds the task itself, so it takes no --task-id")
	case len(parts) == 0 && c.bodyFile == "" && !decides:
		return fault.New(fault.Usage, "There is nothing to send").WithHint("Add --text, --data, --file or --url.")
	case c.parts.misplaced:
		return fault.New(fault.Usage, "--part-metadata must follow the part that it is for, once")
	case c.webhook != webhook.Settings{} && !c.push:
		return fault.New(fault.Usage, "--push-url and --push-port need --push")
	case c.bodyFile != "" && (len(parts) > 0 || c.constraints+c.request.Metadata+c.request.RequestMetadata != ""):
		return fault.New(fault.Usage, "--body is the whole request, so it takes no parts, metadata or constraints")
	default:
		return nil
	}
}

// delivery returns the delivery that the flags ask for. With --poll or --push, --stream only says how to print.
func (c *sendCommand) delivery() run.Delivery {
	switch {
	case c.push:
		return run.Push
	case c.poll:
		return run.Poll
	case c.stream:
		return run.Stream
	case c.async:
		return run.Async
	default:
		return run.Instant
	}
}

// withSendHint names the flag that would get a refused request sent.
func withSendHint(err error) error {
	refusal := fault.From(err)

	if _, isInvalid := errors.AsType[*request.InvalidData](err); isInvalid {
		return refusal.WithHint("Nothing was sent. Add --no-validate to send it anyway.")
	}
	if refusal.Code == protocol.PushNotSupported {
		return refusal.WithHint("Nothing was sent. Use --poll or --stream.")
	}

	return err
}
