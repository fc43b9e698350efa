package cli

import (
	"context"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
)

// taskCommand makes a command about an agent's tasks, which takes a number of ids.
func (in *invocation) taskCommand(use, summary string, ids int, work func(ctx context.Context, agent peer, ids []string) error) *cobra.Command {
	var f targetFlags
	command := &cobra.Command{
		Use: use, Short: summary, Args: cobra.ExactArgs(ids),
		RunE: in.callingAction(func(ctx context.Context, args []string) error {
			for _, id := range args {
				if id == "" {
					return fault.New(fault.Usage, "An id is empty")
				}
			}

			ctx, agent, err := in.reach(ctx, &f)
			if err != nil {
				return err
			}

			return work(ctx, agent, args)
		}),
	}

	f.register(command.Flags())
	return command
}

func (in *invocation) taskGetCommand() *cobra.Command {
	var f followFlags
	var waits bool
	command := in.taskCommand("get TASK", "Print a task", 1, func(ctx context.Context, agent peer, ids []string) error {
		if waits {
			return in.attach(ctx, agent, f, run.Poll, ids[0])
		}
		if in.record {
			return fault.New(fault.Usage, "--record needs --wait")
		}
		return in.printTask(in.client.Task(ctx, agent.Target, protocol.Call{Operation: protocol.GetTask, TaskID: ids[0], Options: f.options}))
	})

	f.register(command.Flags(), &in.record)
	command.Flags().BoolVar(&waits, "wait", false, "poll until the task ends or needs an answer")
	return command
}

func (in *invocation) taskCancelCommand() *cobra.Command {
	return in.taskCommand("cancel TASK", "Cancel a task", 1, func(ctx context.Context, agent peer, ids []string) error {
		return in.printTask(in.client.Task(ctx, agent.Target, protocol.Call{Operation: protocol.CancelTask, TaskID: ids[0]}))
	})
}

func (in *invocation) taskSubscribeCommand() *cobra.Command {
	var f followFlags
	command := in.taskCommand("subscribe TASK", "Follow a task's events until it ends or needs an answer", 1, func(ctx context.Context, agent peer, ids []string) error {
		if !agent.Recipient().Offers(run.Stream) {
			in.warn("The card does not offer streaming, so the task is polled.")
		}
		f.stream = f.stream || !in.json()
		return in.attach(ctx, agent, f, run.Stream, ids[0])
	})

	f.register(command.Flags(), &in.record)
	command.Flags().BoolVar(&f.stream, "stream", false, "with -o json, print each event as it arrives")
	return command
}

func (in *invocation) attach(ctx context.Context, agent peer, f followFlags, delivery run.Delivery, taskID string) error {
	printer := &runPrinter{in: in, agent: agent, followFlags: f, bare: true}

	setup := agent.Recipient().Setup(nil, delivery)
	setup.Options = f.options
	setup.PollEvery = max(f.pollEvery, 0)

	r := in.runner.Runs.Attach(setup, taskID, printer.receive)
	wait(ctx, r)

	return printer.finish(r)
}

func (in *invocation) printTask(task protocol.Event, err error) error {
	if err != nil {
		return err
	}

	for _, found := range task.Findings {
		in.warnOf(found)
	}

	task.Kind = protocol.TaskEvent
	if in.json() {
		in.jsonLine(jsondoc.Indent(task.BareJSON()))
		return nil
	}

	printer := runPrinter{in: in}
	for _, message := range task.History {
		printer.printParts(map[bool]string{true: "User", false: "Agent"}[message.FromUser], message.Parts)
	}

	printer.printContent(&task)
	in.field("Task", task.TaskID)
	in.field("Context", task.ContextID)
	in.field("State", string(task.Status.State))
	return nil
}
