package cli

import (
	"context"
	"errors"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"a2adesk/core/serve/tap"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/workbench"
)

type serveTapCommand struct {
	serveCommand
}

func newServeTapCommand(app *app) *cobra.Command {
	c := &serveTapCommand{serveCommand: serveCommand{app: app}}
	command := &cobra.Command{
		Use:   "tap REF...",
		Short: "Give agents addresses that record their callers' calls, until interrupted",
		Args:  cobra.MinimumNArgs(1),
		RunE:  app.workbenchAction(c.run),
	}
	command.Flags().IntVar(&c.listen.Port, "port", anyFreePort, "the first agent's port; 0 picks free ones")

	return command
}

func (c *serveTapCommand) run(ctx context.Context, bench *workbench.Workbench, args []string) (err error) {
	running := tap.New(uuid.NewString(), bench.Runs)
	defer func() { err = errors.Join(err, running.Close()) }()

	var served []servedAgent
	for i, address := range args {
		agent, err := c.app.findAgent(ctx, bench.Runner, agentQuery{address: address})
		if err != nil {
			return err
		}
		agent, _ = bench.LoadSchemas(ctx, agent) // Without a schema, only its data goes unjudged.

		listen := c.listen
		if listen.Port != anyFreePort {
			listen.Port += i
		}

		tapped := relay.Agent{Found: agent.Found, ID: agent.Saved.ID, Name: agent.Card.Name, Environment: agent.Environment.Name}
		added, err := running.Add(tapped, listen)
		if err != nil {
			return err
		}

		for _, change := range added.CardChanges {
			c.app.out.Warn(added.Agent.Name + ": " + change)
		}
		served = append(served, servedAgent{name: added.Agent.Name, url: added.URL})
	}

	return c.announceAndWait(ctx, served...)
}
