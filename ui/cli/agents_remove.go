package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
)

type agentsRemoveCommand struct {
	app *app
}

func newAgentsRemoveCommand(app *app) *cobra.Command {
	c := &agentsRemoveCommand{app: app}

	return &cobra.Command{
		Use:   "remove NAME|ID|REF",
		Short: "Forget an agent, with its credentials and drafts; its runs and requests stay",
		Args:  cobra.ExactArgs(1),
		RunE:  app.workbenchAction(c.run),
	}
}

func (c *agentsRemoveCommand) run(_ context.Context, bench *workbench.Workbench, args []string) error {
	agent, err := findSavedAgent(bench.Agents.Saved(), strings.TrimSpace(args[0]))
	if err != nil {
		return err
	}

	if err := bench.RemoveAgent(agent.ID); err != nil {
		return err
	}

	return printAgentChange(c.app.out, "Removed", agent)
}

// findSavedAgent returns the one saved agent with an id, name or address. It makes no request.
func findSavedAgent(saved []agents.Agent, text string) (agents.Agent, error) {
	ref, err := client.ParseRef(text)
	isAddress := err == nil && ref.Pasted == ""

	agent, found, err := agents.FindByName(saved, text,
		func(a agents.Agent) bool { return ref.URL != "" && (a.Ref.URL == ref.URL || a.CardURL == ref.URL) },
		func(a agents.Agent) bool { return isAddress && a.AccountID() == ref.AccountID() },
	)
	if err != nil || found {
		return agent, err
	}

	return agents.Agent{}, fault.New(fault.Internal, "No saved agent has that name, id or address").
		WithHint("`a2adesk agents list` shows them.")
}
