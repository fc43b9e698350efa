package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/cli/signin"
)

type agentsAddCommand struct {
	app    *app
	signIn signin.Flags
	name   string
}

func newAgentsAddCommand(app *app) *cobra.Command {
	c := &agentsAddCommand{app: app}
	command := &cobra.Command{
		Use:   "add [REF]",
		Short: "Save an agent, or refresh one that is saved",
		Args:  cobra.MaximumNArgs(1),
		RunE:  app.action(c.run),
	}

	flags := command.Flags()
	c.signIn.Register(flags)
	flags.StringVar(&c.name, "name", "", "call it this, in place of the name in its card")

	return command
}

func (c *agentsAddCommand) run(ctx context.Context, args []string) error {
	address := c.app.agent
	if len(args) > 0 {
		address = args[0]
	}

	if address == "" {
		return errNoAgent()
	}

	ref, err := client.ParseRef(address)
	if err != nil {
		return err
	}

	credentials := c.app.credentials(&c.signIn)
	if err := credentials.Apply(ctx, ref, nil, ""); err != nil {
		return err
	}

	return c.app.withWorkbench(func(bench *workbench.Workbench) error {
		return c.add(ctx, bench, ref)
	})
}

func (c *agentsAddCommand) add(ctx context.Context, bench *workbench.Workbench, ref client.Ref) error {
	countBefore := len(bench.Agents.List())

	agent, err := bench.Agents.Add(ctx, ref)
	if err != nil {
		return err
	}

	if name := strings.TrimSpace(c.name); name != "" {
		rename := func(record *agents.Record) { record.Nickname = name }
		if err := bench.Agents.Edit(agent.ID, rename); err != nil {
			return err
		}
		agent.Nickname = name
	}

	found, _ := agent.Card()
	if agent.HasOtherCard && agent.Preference.Endpoint == "" {
		c.app.out.Warn("Warning: " + client.FindMismatch(found.Card).Error() + ". The window will ask which you mean.")
	} else if ref.URL != "" && found.CameFromElsewhere(ref) {
		c.app.out.Warn("Using the card of " + agent.CardName + " at " + agent.CardURL)
	}

	if len(bench.Agents.List()) == countBefore {
		return printAgentChange(c.app.out, "Refreshed", agent)
	}

	return printAgentChange(c.app.out, "Added", agent)
}
