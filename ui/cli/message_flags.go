package cli

import (
	"io"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
	"a2adesk/core/workbench"
)

// messageFlags describe a message, and how its answer is delivered.
type messageFlags struct {
	parts       partFlags
	request     request.Request
	constraints string
	bodyFile    string

	stream  bool
	wait    bool
	async   bool
	poll    bool
	push    bool
	webhook webhook.Settings
}

func (f *messageFlags) register(command *cobra.Command) {
	flags := command.Flags()
	r := &f.request

	f.parts.register(flags)
	registerHistoryFlag(flags, &r.Options)
	registerFileBytesFlag(flags, &r.Options)
	registerPollIntervalFlag(flags, &r.PollInterval)

	flags.StringVar(&r.Skill, "skill", "", "the `id` of the skill to ask for")
	flags.StringVar(&r.ContextID, "context-id", "", "continue the conversation with this `id`")
	flags.StringVar(&r.Metadata, "metadata", "", "the message's metadata, as a JSON `object`")
	flags.StringVar(&r.RequestMetadata, "request-metadata", "", "the request's metadata, as a JSON `object`")
	flags.StringArrayVar(&r.Extensions, "extension", nil, "ask for the extension with this `URI`")
	flags.StringArrayVar(&r.References, "reference", nil, "refer to the task with this `id`")
	flags.BoolVar(&r.SkipValidation, "no-validate", false, "send data even if it breaks the skill's schema, or holds a mask")
	flags.StringSliceVar(&r.Options.OutputModes, "accept", nil, "accept output of this media `type`")
	flags.StringVar(&f.constraints, "constraints", "", "a site agent's constraints, as a JSON `object`")
	flags.StringVar(&f.bodyFile, "body", "", "send this JSON `file` to a site agent as the whole body")

	flags.BoolVar(&f.stream, "stream", false, "take each event as it arrives")
	flags.BoolVar(&f.async, "async", false, "take the task's id and do not wait")
	flags.BoolVar(&f.wait, "wait", false, "wait for the outcome, even if A2ACLI_ASYNC is set")
	flags.BoolVar(&f.poll, "poll", false, "take the task's id, and poll for the outcome")
	flags.BoolVar(&f.push, "push", false, "wait for the outcome by webhook")
	flags.StringVar(&f.webhook.PublicURL, "push-url", "", "the public `URL` of a tunnel to the webhook")
	flags.Uint16Var(&f.webhook.Port, "push-port", 0,
		"the webhook's `port` on 127.0.0.1 (default: a free one, or 41301 with --push-url)")

	command.MarkFlagsMutuallyExclusive("stream", "async")
	command.MarkFlagsMutuallyExclusive("wait", "async")
	command.MarkFlagsMutuallyExclusive("async", "poll", "push")
}

func (f *messageFlags) isEmpty(args []string) bool {
	return len(f.parts.withTexts(args)) == 0 && f.bodyFile == ""
}

func errNothingToSend() error {
	return fault.New(fault.Usage, "There is nothing to send").WithHint("Add --text, --data, --file or --url.")
}

// load reads and validates everything that does not depend on the agent. Args may have a text.
func (f *messageFlags) load(args []string, stdin io.Reader) (request.Request, error) {
	parts := f.parts.withTexts(args)

	req := f.request
	req.AllowMasks = req.SkipValidation
	req.Delivery = f.delivery()
	req.PollInterval = max(req.PollInterval, 0)

	if err := f.validate(parts); err != nil {
		return req, err
	}

	if f.bodyFile != "" {
		body, err := loadJSON(f.bodyFile, stdin)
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

	req.Options.Constraints, err = request.ObjectText("--constraints", f.constraints)
	if err != nil {
		return req, err
	}

	req.Parts, err = loadParts(parts, stdin)
	return req, err
}

func (f *messageFlags) validate(parts []partFlag) error {
	switch {
	case f.parts.misplaced:
		return fault.New(fault.Usage, "--part-metadata must follow the part that it is for, once")
	case f.webhook != webhook.Settings{} && !f.push:
		return fault.New(fault.Usage, "--push-url and --push-port need --push")
	case f.bodyFile != "" && (len(parts) > 0 || f.constraints+f.request.Metadata+f.request.RequestMetadata != ""):
		return fault.New(fault.Usage, "--body is the whole request, so it takes no parts, metadata or constraints")
	default:
		return nil
	}
}

func (f *messageFlags) checkFits(agent workbench.Agent) error {
	needsSiteAgent := f.constraints != "" || f.bodyFile != ""
	if needsSiteAgent && agent.Target.Binding != card.Site {
		return fault.New(fault.Usage, "--constraints and --body are for site agents only")
	}

	return nil
}

// delivery returns the delivery that the flags ask for. With --poll or --push, --stream only says how to print.
func (f *messageFlags) delivery() run.Delivery {
	switch {
	case f.push:
		return run.Push
	case f.poll:
		return run.Poll
	case f.stream:
		return run.Stream
	case f.async:
		return run.Async
	default:
		return run.Instant
	}
}
