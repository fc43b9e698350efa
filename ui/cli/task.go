package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/output"
	"a2adesk/ui/cli/signin"
)

func newTaskGroup(app *app) *cobra.Command {
	signIn := new(signin.Flags)
	group := newGroup("task", "Work with an agent's tasks",
		newTaskGetCommand(app, signIn),
		newTaskListCommand(app, signIn),
		newTaskCancelCommand(app, signIn),
		newTaskSubscribeCommand(app, signIn),
		newPushConfigGroup(app, signIn),
	)
	signIn.Register(group.PersistentFlags())

	return group
}

// taskCommand is the part that the commands about an agent's tasks share.
type taskCommand struct {
	app    *app
	signIn *signin.Flags
	target targetFlags
}

// resolve validates the ids that the command was given, and then resolves the agent as app.resolveTarget does.
func (c *taskCommand) resolve(
	ctx context.Context,
	runner *workbench.Runner,
	ids []string,
) (context.Context, workbench.Agent, error) {
	if slices.Contains(ids, "") {
		return ctx, workbench.Agent{}, fault.New(fault.Usage, "An id is empty")
	}

	query := agentQuery{address: c.app.agent, target: c.target, credentials: c.app.credentials(c.signIn)}
	return c.app.resolveTarget(ctx, runner, query)
}

// callAndPrint makes a call that returns a task, and prints the task.
func (c *taskCommand) callAndPrint(ctx context.Context, agent workbench.Agent, call protocol.Call) error {
	task, err := c.app.client.Task(ctx, agent.Target, call)
	if err != nil {
		return withVersionHint(err, agent.Target)
	}

	output.PrintTask(c.app.out, task)
	c.app.describeReceived(&task)

	return nil
}

// attachment says which existing task to follow, and how.
type attachment struct {
	taskID   string
	delivery run.Delivery
	flags    followFlags
	// printEvents prints each event as it arrives, rather than only the outcome.
	printEvents bool
}

// attach follows an existing task until its turn is over, and prints the outcome.
func (c *taskCommand) attach(ctx context.Context, runner *workbench.Runner, agent workbench.Agent, a attachment) error {
	printer := output.NewRunPrinter(c.app.out, output.RunOptions{
		Agent:      agent,
		AgentFlags: c.app.agentFlags(c.target, agent),
		Recorded:   a.flags.record,
		Stream:     a.printEvents,
		Delivery:   a.delivery,
		BareTask:   true,
	})

	setup := agent.Recipient().Setup(nil, a.delivery)
	setup.Options = a.flags.options
	setup.PollInterval = max(a.flags.pollInterval, 0)

	attached := runner.Runs.Attach(setup, a.taskID, printer.Receive)
	waitForTurn(ctx, attached)
	defer c.app.describeRun(attached)

	return finishRun(printer, attached)
}

type taskGetCommand struct {
	taskCommand
	follow followFlags
	wait   bool
}

func newTaskGetCommand(app *app, signIn *signin.Flags) *cobra.Command {
	c := &taskGetCommand{taskCommand: taskCommand{app: app, signIn: signIn}}
	command := &cobra.Command{
		Use:   "get TASK",
		Short: "Print a task",
		Args:  cobra.ExactArgs(1),
		RunE:  app.recordingAction(&c.follow.record, c.run),

		Annotations: map[string]string{extraFormatsKey: output.Answer},
	}

	flags := command.Flags()
	c.target.register(flags)
	c.follow.register(flags)
	flags.BoolVar(&c.wait, "wait", false, "poll until the task ends or needs an answer")

	return command
}

func (c *taskGetCommand) run(ctx context.Context, runner *workbench.Runner, args []string) error {
	ctx, agent, err := c.resolve(ctx, runner, args)
	if err != nil {
		return err
	}

	if c.wait {
		return c.attach(ctx, runner, agent, attachment{taskID: args[0], delivery: run.Poll, flags: c.follow})
	}
	if c.follow.record {
		return fault.New(fault.Usage, "--record needs --wait")
	}

	call := protocol.Call{Operation: protocol.GetTask, TaskID: args[0], Options: c.follow.options}
	return c.callAndPrint(ctx, agent, call)
}

type taskCancelCommand struct {
	taskCommand
}

func newTaskCancelCommand(app *app, signIn *signin.Flags) *cobra.Command {
	c := &taskCancelCommand{taskCommand: taskCommand{app: app, signIn: signIn}}
	command := &cobra.Command{
		Use:   "cancel TASK",
		Short: "Cancel a task",
		Args:  cobra.ExactArgs(1),
		RunE:  app.runnerAction(c.run),
	}
	c.target.register(command.Flags())

	return command
}

func (c *taskCancelCommand) run(ctx context.Context, runner *workbench.Runner, args []string) error {
	ctx, agent, err := c.resolve(ctx, runner, args)
	if err != nil {
		return err
	}

	return c.callAndPrint(ctx, agent, protocol.Call{Operation: protocol.CancelTask, TaskID: args[0]})
}

type taskSubscribeCommand struct {
	taskCommand
	follow followFlags
	stream bool
}

func newTaskSubscribeCommand(app *app, signIn *signin.Flags) *cobra.Command {
	c := &taskSubscribeCommand{taskCommand: taskCommand{app: app, signIn: signIn}}
	command := &cobra.Command{
		Use:   "subscribe TASK",
		Short: "Follow a task's events until it ends or needs an answer",
		Args:  cobra.ExactArgs(1),
		RunE:  app.recordingAction(&c.follow.record, c.run),
	}

	flags := command.Flags()
	c.target.register(flags)
	c.follow.register(flags)
	flags.BoolVar(&c.stream, "stream", false, "with -o json, print each event as it arrives")

	return command
}

func (c *taskSubscribeCommand) run(ctx context.Context, runner *workbench.Runner, args []string) error {
	ctx, agent, err := c.resolve(ctx, runner, args)
	if err != nil {
		return err
	}

	if !agent.Recipient().Offers(run.Stream) {
		c.app.out.Warn("The card does not offer streaming, so the task is polled.")
	}

	return c.attach(ctx, runner, agent, attachment{
		taskID:      args[0],
		delivery:    run.Stream,
		flags:       c.follow,
		printEvents: c.stream || !c.app.out.IsJSON(),
	})
}
