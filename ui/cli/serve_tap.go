package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/serve/tap/faults"
	"a2adesk/core/workbench"
)

type serveTapCommand struct {
	serveCommand
	faults []string
	trace  string
	mocked []string
}

func newServeTapCommand(app *app) *cobra.Command {
	c := &serveTapCommand{serveCommand: serveCommand{app: app}}
	command := &cobra.Command{
		Use:   "tap REF...",
		Short: "Give agents addresses at which their callers' calls are recorded, until interrupted",
		Example: "  a2adesk serve tap localhost:8080 @billing\n" +
			"  a2adesk serve tap @billing --fault Billing/refund:503,first=2,retry-after=5s\n" +
			"  a2adesk serve tap --mock 4bf92f35",
		RunE: app.action(c.run),
	}

	flags := command.Flags()
	flags.IntVar(&c.listen.Port, "port", anyFreePort,
		"the first agent's port, which the others follow (default: free ones, the same as last time if possible)")
	flags.StringArrayVar(&c.faults, "fault", nil,
		"inject a `fault`: [AGENT[/SKILL]:] and delay=2s, 503, error=NAME, cut=N or hang; then any of "+
			",first=N ,retry-after=5s ,polls")
	flags.StringVar(&c.trace, "mock", "", "answer from the recorded trace with this `id`, in place of its agents")
	flags.StringArrayVar(&c.mocked, "mock-agent", nil,
		"mock the agent with this `name` (default: all but those that head the trace)")

	return command
}

func (c *serveTapCommand) run(ctx context.Context, args []string) error {
	command, err := c.parse(args)
	if err != nil {
		return err
	}

	// A reader of stderr that goes away must not take the traffic with it.
	brokenPipes := make(chan os.Signal, 1)
	signal.Notify(brokenPipes, syscall.SIGPIPE)
	defer signal.Stop(brokenPipes)

	log := startTapLog(c.app.out)
	defer log.close()
	command.Watch = log.addCall

	return c.app.withWorkbench(func(bench *workbench.Workbench) error {
		bench.Runs.ListFewTapped()
		return c.serve(ctx, bench.Taps, command, log)
	})
}

func (c *serveTapCommand) parse(args []string) (workbench.TapCommand, error) {
	command := workbench.TapCommand{Port: c.listen.Port, Trace: c.trace, Mocked: c.mocked}
	if c.app.agentWasTyped {
		command.Mentions = []string{c.app.agent}
	}
	command.Mentions = append(command.Mentions, args...)

	if c.trace == "" && c.mocked != nil {
		return command, fault.New(fault.Usage, "--mock-agent needs a trace").WithHint("Add --mock with the trace's id.")
	}
	if c.trace == "" && command.Mentions == nil {
		return command, fault.New(fault.Usage, "No agent was given").
			WithHint("Give @NAME, a host, a URL or a card file for each agent, or --mock with a trace's id.")
	}

	for _, text := range c.faults {
		typed, err := faults.Parse(text)
		if err != nil {
			failure := fault.From(err)
			return command, fault.New(fault.Usage, "--fault %q: %s", human.Line(text, 200), failure.Message).
				WithHint(failure.Hint)
		}
		command.Faults = append(command.Faults, typed)
	}

	return command, nil
}

func (c *serveTapCommand) serve(
	ctx context.Context, taps *workbench.Taps, command workbench.TapCommand, log *tapLog,
) error {
	id, err := taps.Serve(ctx, command)
	if err != nil {
		return err
	}

	state, _ := taps.Get(id)
	log.describe(state)

	var served []servedAgent
	for _, agent := range state.Agents {
		served = append(served, servedAgent{name: agent.Name, url: agent.URL})
	}

	err = errors.Join(c.announceAndWait(ctx, served...), taps.Stop(id))

	if unmatched := int(log.unmatched.Load()); unmatched > 0 {
		log.addLine("The mocks had no answer to " + human.Count(unmatched, "call") + ".")
	}

	state, _ = taps.Get(id)
	counts := state.Counts
	if counts.Missed == 0 {
		log.addLine("Recorded " + human.Count(counts.Calls, "call") + ".")
		return err
	}

	const format = "Every call was passed on, but the record lacks all or part of %s, out of %s"
	missed := fault.New(fault.Storage, format, human.Count(counts.Missed, "call"), human.Number(counts.Calls))
	if counts.Fault != nil {
		missed.Details = []string{counts.Fault.Message}
	}

	return errors.Join(missed, err)
}
