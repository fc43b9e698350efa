package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"a2adesk/core/base/fault"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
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

	message   messageFlags
	record    bool
	taskID    string
	approve   bool
	reject    bool
	continues bool
	language  languageFlag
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
	c.message.register(command)

	flags.BoolVar(&c.record, "record", false, "keep the run in the history")
	flags.BoolVar(&c.continues, "continue", false,
		"send the next turn of the last recorded conversation with the agent, with its settings, and record it")
	flags.StringVar(&c.taskID, "task-id", "", "continue the task with this `id`")
	flags.BoolVar(&c.approve, "approve", false,
		"let the tool calls run that the task of --task-id or --continue asks about")
	flags.BoolVar(&c.reject, "reject", false, "refuse those tool calls")
	flags.Var(&c.language, "print-code",
		"send nothing, and print a program that would: python, javascript, go or shell")
	command.MarkFlagsMutuallyExclusive("approve", "reject")
	command.MarkFlagsMutuallyExclusive("print-code", "continue")
	command.MarkFlagsMutuallyExclusive("print-code", "record")

	return command
}

func (c *sendCommand) action(command *cobra.Command, args []string) error {
	if !c.continues {
		return c.app.recordingAction(&c.record, c.run)(command, args)
	}

	c.record = true
	return c.app.workbenchAction(c.runContinued)(command, args)
}

func (c *sendCommand) run(ctx context.Context, runner *workbench.Runner, args []string) error {
	req, err := c.loadRequest(args)
	if err != nil {
		return err
	}

	ctx, agent, err := c.app.resolveTarget(ctx, runner, c.agentQuery())
	if err != nil {
		return err
	}

	if c.language.Language != "" {
		return c.printCode(ctx, runner, agent, req, c.message.parts.withTexts(args))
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
	if err := c.message.checkFits(agent); err != nil {
		return err
	}

	agent, err := runner.LoadSkill(ctx, agent, req.Skill)
	if err != nil {
		return err
	}

	printer := output.NewRunPrinter(c.app.out, output.RunOptions{
		Agent:      agent,
		AgentFlags: c.app.agentFlags(c.target, agent),
		Recorded:   c.record,
		Stream:     c.message.stream,
		Delivery:   req.Delivery,
	})

	missingExtensions := extensionsHint(agent, req.Extensions)
	if missingExtensions != "" {
		c.app.out.Warn("Warning: " + missingExtensions)
	}

	runner.Runs.Webhooks.Configure(c.message.webhook)
	started, err := send(agent, printer.Receive)
	if err != nil {
		return withSendHint(err)
	}

	waitForTurn(ctx, started)
	defer c.app.describeRun(started)

	return withMessageHint(finishRun(printer, started), missingExtensions)
}

// loadRequest reads and validates everything that does not depend on the agent.
func (c *sendCommand) loadRequest(args []string) (request.Request, error) {
	decides := c.approve || c.reject

	switch {
	case decides && c.taskID == "" && !c.continues:
		return request.Request{}, fault.New(fault.Usage, "--approve and --reject need --task-id or --continue")
	case c.continues && c.taskID != "":
		return request.Request{}, fault.New(fault.Usage, "--continue finds the task itself, so it takes no --task-id")
	case !decides && c.message.isEmpty(args):
		return request.Request{}, errNothingToSend()
	}

	req, err := c.message.load(args, c.app.env.Stdin)
	req.TaskID = c.taskID
	if decides {
		req.Decision = request.DecisionOf(c.approve)
	}

	return req, err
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
