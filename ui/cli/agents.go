package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"a2adesk/core/base/human"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/cli/output"
)

func newAgentsGroup(app *app) *cobra.Command {
	return newGroup("agents", "Keep a list of agents, and share it as an AI Catalog",
		newAgentsListCommand(app),
		newAgentsAddCommand(app),
		newAgentsRemoveCommand(app),
		newAgentsImportCommand(app),
		newAgentsExportCommand(app),
	)
}

type agentJSON struct {
	ID       string       `json:"id"`
	Name     string       `json:"name"`
	CardName string       `json:"cardName"`
	URL      string       `json:"url,omitempty"`
	File     string       `json:"file,omitempty"`
	CardURL  string       `json:"cardUrl,omitempty"`
	Protocol string       `json:"protocol,omitempty"`
	Matches  []agents.Hit `json:"matches,omitempty"`
}

func newAgentJSON(agent agents.Agent, hits []agents.Hit) agentJSON {
	return agentJSON{
		ID:       agent.ID,
		Name:     agent.Name(),
		CardName: agent.CardName,
		URL:      agent.Ref.URL,
		File:     agent.Ref.File,
		CardURL:  agent.CardURL,
		Protocol: agent.Protocol,
		Matches:  hits,
	}
}

// printAgentChange reports a change to the list, such as "Added".
func printAgentChange(out *output.Printer, change string, agent agents.Agent) error {
	if out.IsJSON() {
		return out.JSON(newAgentJSON(agent, nil))
	}

	out.Field(change, agent.Name())
	out.Field("ID", agent.ID)
	return nil
}

type agentsListCommand struct {
	app *app
}

func newAgentsListCommand(app *app) *cobra.Command {
	c := &agentsListCommand{app: app}

	return &cobra.Command{
		Use:   "list [WORDS]",
		Short: "List the saved agents, or those with all the words in their names, skills and tags",
		RunE:  app.workbenchAction(c.run),
	}
}

func (c *agentsListCommand) run(_ context.Context, bench *workbench.Workbench, words []string) error {
	out := c.app.out
	matches := bench.Agents.Search(strings.Join(words, " "))

	if out.IsJSON() {
		listed := make([]agentJSON, len(matches))
		for i, match := range matches {
			listed[i] = newAgentJSON(match.Agent, match.Hits)
		}
		return out.JSON(listed)
	}

	if len(matches) == 0 && len(bench.Agents.Saved()) > 0 {
		out.Warn("No saved agent has all of those words.")
		return nil
	}

	isSearch := len(words) > 0
	return out.Table(agentRows(matches, isSearch))
}

// agentRows returns the table of agents. For a search, a last column says why each one matched.
func agentRows(matches []agents.SearchResult, isSearch bool) [][]string {
	header := []string{"ID", "NAME", "PROTOCOL", "FROM"}
	if isSearch {
		header = append(header, "MATCH")
	}

	rows := [][]string{header}
	for _, match := range matches {
		agent := match.Agent
		row := []string{
			agent.ID,
			human.Line(agent.Name(), 40),
			human.Line(cmp.Or(agent.Protocol, "-"), 10),
			human.Line(agent.Ref.String(), 200),
		}
		if isSearch {
			row = append(row, human.Line(match.DescribeHits(), 100))
		}
		rows = append(rows, row)
	}

	return rows
}

type agentsExportCommand struct {
	app *app
}

func newAgentsExportCommand(app *app) *cobra.Command {
	c := &agentsExportCommand{app: app}

	return &cobra.Command{
		Use:   "export",
		Short: "Print the saved agents as an AI Catalog, with no secret and no local path",
		Args:  cobra.NoArgs,
		RunE:  app.workbenchAction(c.run),
	}
}

func (c *agentsExportCommand) run(_ context.Context, bench *workbench.Workbench, _ []string) error {
	export := bench.ExportAgents()

	c.app.out.RawJSON(strings.TrimSuffix(export.Text, "\n"))
	for _, warning := range export.Warnings {
		c.app.out.Warn("Warning: " + warning)
	}

	return nil
}
